package target

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
)

// MaxConfigSize bounds a client's settings, which may hold much else.
const MaxConfigSize = 4 << 20

// A Server is one entry of someone else's file.
type Server struct {
	Name   string
	Source Source
	// Withheld is the values that the file had where Source has a variable.
	Withheld map[string]string
	// Skipped says why there is no Source.
	Skipped string
}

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

// ReadConfig is [ParseConfig] on a file.
func ReadConfig(file string, allowLiteral bool) ([]Server, error) {
	data, err := text.ReadFile(file, MaxConfigSize)
	if err != nil {
		return nil, problem.Usagef("%w", err)
	}
	servers, err := ParseConfig(data, allowLiteral)
	if err != nil {
		return nil, problem.Usagef("%s: %w", text.Visible(file), err)
	}
	return servers, nil
}

// ParseConfig reads an "mcpServers" file, VS Code's mcp.json or settings.json, or
// a server.json of the official registry. It may have comments and trailing
// commas. With allowLiteral, a URL is kept as it is written.
func ParseConfig(data []byte, allowLiteral bool) (servers []Server, err error) {
	if bytes.Count(data, []byte("["))+bytes.Count(data, []byte("{")) > 100_000 {
		return nil, errors.New("more than 100,000 lists and objects; copy the servers to a file of their own")
	}
	if data, err = hujson.Standardize(append(bytes.Clone(data), '\n')); err != nil {
		return nil, errSyntax(err)
	}
	var file struct {
		MCPServers map[string]json.RawMessage `json:"mcpServers"`
		Servers    map[string]json.RawMessage `json:"servers"`
		MCP        struct {
			Servers map[string]json.RawMessage `json:"servers"`
		} `json:"mcp"`
		listing
		Wrapped listing `json:"server"`
	}
	if err := canon.Extract(data, &file); err != nil {
		return nil, err
	}
	for _, entries := range []map[string]json.RawMessage{file.MCPServers, file.Servers, file.MCP.Servers} {
		for _, name := range slices.Sorted(maps.Keys(entries)) {
			servers = append(servers, parseEntry(name, entries[name]))
		}
	}
	for _, l := range []listing{file.listing, file.Wrapped} {
		if len(l.Remotes)+len(l.Packages) > 0 {
			servers = append(servers, l.server())
		}
	}
	if len(servers) == 0 {
		return nil, errors.New(`it lists no server: want "mcpServers", "servers", or a server.json with "remotes" or "packages"`)
	}
	for i := range servers {
		servers[i].withhold(allowLiteral)
	}
	return servers, nil
}

// syntaxError is as much of the parser's message as cannot hold a secret. The rest may quote the file.
var syntaxError = regexp.MustCompile(`(line \d+, column \d+): (?:parsing [a-z ]+: )?(invalid character '.{1,10}'|invalid literal: "?|unexpected EOF)?`)

func errSyntax(err error) error {
	switch found := syntaxError.FindStringSubmatch(err.Error()); {
	case found == nil:
		return errors.New("not valid JSON")
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("not valid JSON: it is empty, or ends before a bracket or a quote is closed")
	case strings.HasSuffix(found[2], `"`):
		return fmt.Errorf(`not valid JSON: %s: a string has a line break or a lone backslash; write \\ for one`, found[1])
	case strings.HasPrefix(found[2], "invalid character"):
		return fmt.Errorf("not valid JSON: %s: %s; a comma may be missing, or a quote curly", found[1], text.Visible(found[2]))
	default:
		return fmt.Errorf("not valid JSON: %s: text must be in straight double quotes", found[1])
	}
}

var editorVariable = regexp.MustCompile(`\$\{(env:|input:|workspaceFolder\b|userHome\b|pathSeparator\b|/)([^}]*)\}`)

// portable rewrites the variables of VS Code and its kin as ours.
func portable(s string) string {
	return editorVariable.ReplaceAllStringFunc(s, func(ref string) string {
		switch match := editorVariable.FindStringSubmatch(ref); match[1] {
		case "env:":
			return "${" + match[2] + "}"
		case "input:":
			return "${" + VariableName(match[2]) + "}"
		default:
			return map[string]string{"workspaceFolder": ".", "userHome": "${HOME}", "pathSeparator": "/", "/": "/"}[match[1]]
		}
	})
}

func parseEntry(name string, raw json.RawMessage) Server {
	var e configEntry
	if err := canon.Extract(raw, &e); err != nil {
		return Server{Name: name, Skipped: err.Error()}
	} else if e.Disabled {
		return Server{Name: name, Skipped: Disabled}
	}
	var members map[string]any
	_ = canon.Extract(raw, &members) // it has just been read
	for _, slip := range [][2]string{{"arg", "args"}, {"arguments", "args"}, {"header", "headers"}, {"envs", "env"}} {
		if members[slip[0]] != nil {
			return Server{Name: name, Skipped: fmt.Sprintf("it has the key %q; clients read %q", slip[0], slip[1])}
		}
	}
	if members["envFile"] != nil {
		return Server{Name: name, Skipped: `its "envFile" is not read; list those variables under "env", as "NAME": "${NAME}"`}
	}
	if e.Command+e.URL+e.ServerURL+e.HTTPURL == "" {
		return Server{Name: name, Skipped: `it has neither "url" nor "command"`}
	}
	s := Source{URL: portable(cmp.Or(e.URL, e.ServerURL, e.HTTPURL)), Headers: map[string]string{}, Env: map[string]string{}}
	if s.URL != "" {
		s.Type = "mcp"
		for header, value := range e.Headers {
			s.Headers[header] = portable(value)
		}
		return Server{Name: name, Source: s}
	}
	for _, arg := range append([]string{e.Command}, e.Args...) {
		s.Command = append(s.Command, portable(arg))
	}
	if len(e.Args) == 0 && !strings.ContainsAny(strings.SplitN(e.Command, " ", 2)[0], `/\`) {
		s.Command = strings.Fields(s.Command[0]) // some clients take a whole line
	}
	for variable, value := range e.Env {
		if value != nil {
			s.Env[variable] = portable(fmt.Sprint(value))
		}
	}
	s.Dir = portable(e.Dir)
	return Server{Name: name, Source: s}
}

// Disabled is why a server that its file turns off is skipped.
const Disabled = "it is disabled"

var bearer = regexp.MustCompile(`^(?i:bearer) +\$\{(\w+)\}$`)

func (s *Server) withhold(allowLiteral bool) {
	if s.Skipped != "" {
		return
	}
	literal := s.Source.URL
	s.Source, s.Withheld = Withhold(s.Name, s.Source)
	if allowLiteral && literal != s.Source.URL {
		s.Source.URL, s.Source.AllowLiteral = literal, true
	}
	for name, value := range s.Source.Headers {
		if match := bearer.FindStringSubmatch(value); match != nil && strings.EqualFold(name, "Authorization") {
			s.Source.TokenEnv = match[1]
			delete(s.Source.Headers, name)
		}
	}
	if key, err := s.Source.Check(); err != nil {
		s.Skipped = text.Visible(key + ": " + err.Error())
	}
}
