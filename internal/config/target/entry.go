package target

import (
	"cmp"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/passport/passport/internal/base/canon"
)

// A configEntry is one server in a client's config, under each name that some client uses.
type configEntry struct {
	Command   string            `json:"command"`
	Args      []string          `json:"args"`
	Env       map[string]any    `json:"env"`
	Dir       string            `json:"cwd"`
	URL       string            `json:"url"`
	ServerURL string            `json:"serverUrl"`
	HTTPURL   string            `json:"httpUrl"`
	Headers   map[string]string `json:"headers"`
	Disabled  bool              `json:"disabled"`
}

// misspeltKeys has the slips that would otherwise launch a server without its settings.
var misspeltKeys = []struct{ written, meant string }{
	{written: "arg", meant: "args"},
	{written: "arguments", meant: "args"},
	{written: "header", meant: "headers"},
	{written: "envs", meant: "env"},
}

func parseEntry(name string, raw json.RawMessage) Server {
	var entry configEntry
	if err := canon.Extract(raw, &entry); err != nil {
		return Server{Name: name, Skipped: err.Error()}
	}
	reason := entry.whySkipped(raw)
	if reason != "" {
		return Server{Name: name, Skipped: reason}
	}
	address := portable(entry.address())
	if address != "" {
		return Server{Name: name, Source: entry.remote(address)}
	}
	return Server{Name: name, Source: entry.local()}
}

func (e configEntry) address() string { return cmp.Or(e.URL, e.ServerURL, e.HTTPURL) }

// whySkipped returns why an entry cannot be observed as its client would run it, or "".
func (e configEntry) whySkipped(raw json.RawMessage) string {
	if e.Disabled {
		return Disabled
	}
	var members map[string]any
	_ = canon.Extract(raw, &members) // The caller has just read it as an object.
	for _, key := range misspeltKeys {
		if members[key.written] != nil {
			return fmt.Sprintf("it has the key %q; clients read %q", key.written, key.meant)
		}
	}
	if members["envFile"] != nil {
		return `its "envFile" is not read; list those variables under "env", as "NAME": "${NAME}"`
	}
	if e.Command == "" && e.address() == "" {
		return `it has neither "url" nor "command"`
	}
	return ""
}

func (e configEntry) remote(address string) Source {
	source := Source{URL: address, Type: "mcp", Headers: map[string]string{}, Env: map[string]string{}}
	for name, value := range e.Headers {
		source.Headers[name] = portable(value)
	}
	return source
}

func (e configEntry) local() Source {
	source := Source{Dir: portable(e.Dir), Headers: map[string]string{}, Env: map[string]string{}}
	source.Command = []string{portable(e.Command)}
	for _, arg := range e.Args {
		source.Command = append(source.Command, portable(arg))
	}
	// Some clients take a whole command line. A path may have spaces of its own, so it is left whole.
	program, _, _ := strings.Cut(e.Command, " ")
	if len(e.Args) == 0 && !strings.ContainsAny(program, `/\`) {
		source.Command = strings.Fields(source.Command[0])
	}
	for name, value := range e.Env {
		if value != nil {
			source.Env[name] = portable(fmt.Sprint(value))
		}
	}
	return source
}

var editorVariable = regexp.MustCompile(`\$\{(env:|input:|workspaceFolder\b|userHome\b|pathSeparator\b|/)([^}]*)\}`)

// portable rewrites the variables of VS Code and its kin as ours.
func portable(s string) string {
	return editorVariable.ReplaceAllStringFunc(s, func(reference string) string {
		match := editorVariable.FindStringSubmatch(reference)
		switch match[1] {
		case "env:":
			return "${" + match[2] + "}"
		case "input:":
			return "${" + VariableName(match[2]) + "}"
		case "workspaceFolder":
			return "."
		case "userHome":
			return "${HOME}"
		}
		return "/"
	})
}
