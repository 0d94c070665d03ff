package clientconfig

import (
	"cmp"
	"fmt"
	"maps"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/target"
)

// An entry is one server as its file writes it, with the client's variables still in it.
type entry struct {
	name      string
	transport string
	command   []string
	dir       string
	env       map[string]string
	envFile   string
	url       string
	headers   map[string]string
	disabled  bool
	// settings has the members that no field above has taken.
	settings object

	// inputs has the values that VS Code would ask for, by id.
	inputs map[string]prompt
	// bareVariables is set if the client expands $NAME, without braces.
	bareVariables bool

	skipped string
	notes   []string
}

func newEntry(name string) *entry {
	return &entry{name: name, env: map[string]string{}, headers: map[string]string{}, settings: object{}}
}

// skip records why the server cannot be tried, unless there is a reason already.
func (e *entry) skip(format string, args ...any) {
	e.skipped = cmp.Or(e.skipped, fmt.Sprintf(format, args...))
}

func (e *entry) notef(format string, args ...any) {
	e.notes = append(e.notes, text.Visible(fmt.Sprintf(format, args...)))
}

// urlKeys are the clients' names for a server's address. The first that is given counts.
var urlKeys = []string{"httpUrl", "url", "serverUrl"}

// misspeltKeys has the slips that would otherwise launch a server without its settings.
var misspeltKeys = []struct{ written, meant string }{
	{written: "arg", meant: "args"},
	{written: "arguments", meant: "args"},
	{written: "header", meant: "headers"},
	{written: "envs", meant: "env"},
}

// parseEntry reads a server under each name that some client uses. A member of the wrong type
// skips the server, and stays among the settings so that it is still pinned.
func parseEntry(name string, value any) *entry {
	e := newEntry(name)
	members, ok := value.(object)
	if !ok {
		e.skip(`want an object with "url" or "command"`)
		return e
	}
	maps.Copy(e.settings, members)
	maps.DeleteFunc(e.settings, func(_ string, value any) bool { return value == nil })

	e.bareVariables = e.settings["httpUrl"] != nil
	e.disabled = e.takeBool("disabled", false)
	if !e.takeBool("enabled", true) {
		e.disabled = true
	}
	e.transport = e.takeString("type")
	e.takeCommand()
	e.takeAddress()

	for _, key := range misspeltKeys {
		if e.settings[key.written] != nil {
			e.skip("it has the key %q; clients read %q", key.written, key.meant)
		}
	}
	hasNeither := len(e.command) == 0 && e.url == ""
	if hasNeither && (members["settings"] != nil || members["source"] == "extension") {
		e.skip("an extension of the editor starts it, and the file does not say how")
	}
	if hasNeither {
		e.skip(`it has neither "url" nor "command"`)
	}
	return e
}

// firstGiven chooses between two clients' names for one member. They are never merged, because
// the one that a client ignores could then mask a change to the one that it reads.
func (e *entry) firstGiven(key, other string) string {
	if e.settings[key] != nil {
		return key
	}
	return other
}

// takeCommand reads the members that start a program.
func (e *entry) takeCommand() {
	// Zed used to nest them, and to call the program "path".
	if nested, ok := e.settings["command"].(object); ok && nested["path"] != nil {
		maps.Copy(e.settings, nested)
		e.settings["command"] = nested["path"]
		delete(e.settings, "path")
		maps.DeleteFunc(e.settings, func(_ string, value any) bool { return value == nil })
	}
	args := e.takeList("args")
	if _, isList := e.settings["command"].([]any); isList {
		e.command = e.takeList("command")
	} else {
		e.command = programWords(e.takeString("command"), len(args) > 0)
	}
	if len(e.command) == 0 && len(args) > 0 {
		e.settings["args"] = anyOf(args)
	} else {
		e.command = append(e.command, args...)
	}

	e.dir = e.takeString("cwd")
	e.envFile = e.takeString("envFile")
	e.takeForwardedVariables()
	maps.Copy(e.env, e.takeMap(e.firstGiven("env", "environment")))
}

// takeForwardedVariables reads Codex's list of the variables to pass on if they are set.
func (e *entry) takeForwardedVariables() {
	items, ok := e.settings["env_vars"].([]any)
	if !ok {
		return
	}
	for _, item := range items {
		name, ok := item.(string)
		if !ok {
			name, _ = at(item, "name").(string)
		}
		if e.isVariableName("env_vars", name) {
			e.env[name] = "${" + name + ":-}"
		}
	}
	delete(e.settings, "env_vars")
}

// takeAddress reads the members that reach a server over HTTP.
func (e *entry) takeAddress() {
	for _, key := range urlKeys {
		if e.url == "" {
			e.url = e.takeString(key)
		}
	}
	maps.Copy(e.headers, e.takeMap(e.firstGiven("headers", "http_headers")))
	for header, name := range e.takeMap("env_http_headers") {
		if e.isVariableName("env_http_headers", name) {
			e.headers[header] = "${" + name + "}"
		}
	}
	name := e.takeString("bearer_token_env_var")
	if name != "" && e.isVariableName("bearer_token_env_var", name) {
		e.headers["Authorization"] = "Bearer ${" + name + "}"
	}
}

// isVariableName skips the server if a member has something else, which may well be the secret itself.
func (e *entry) isVariableName(key, name string) bool {
	err := target.CheckEnv(cmp.Or(name, "="))
	if err != nil {
		e.skip("%s: %v", key, err)
	}
	return err == nil
}
