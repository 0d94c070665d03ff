package clientconfig

import (
	"maps"
	"regexp"
	"runtime"
	"slices"
	"strings"

	"github.com/passport/passport/internal/config/target"
)

// source returns how to reach an entry's server, the values that were withheld from that, and how to
// sign in. If there is no way, it records the reason in the entry.
func (c *config) source(e *entry) (target.Source, map[string]string, Login) {
	if e.skipped != "" {
		return target.Source{}, nil, Login{}
	}
	x := &expander{config: c, entry: e, values: map[string]string{}}
	var literal target.Source
	if e.url != "" && (len(e.command) == 0 || e.transport != "stdio") {
		literal = x.remote()
	} else {
		literal = x.local()
	}
	x.noteLiteralDollars()
	login := x.login()
	literal.NoLogin = login.Off && literal.URL != ""

	source, withheld := target.Withhold(e.name, literal)
	maps.Copy(withheld, x.values)
	for _, name := range source.Variables() {
		// A bridge such as mcp-remote is given ${NAME} in an argument, and NAME in its environment.
		// An input is no such reference, even if its variable happens to have the same name.
		value := literal.Env[name]
		if value != "" && !strings.Contains(value, "${") && !slices.Contains(x.inputs, name) {
			withheld[name] = value
		}
	}
	if c.opts.AllowLiteral && literal.URL != source.URL {
		source.URL = literal.URL
		source.AllowLiteral = true
	}
	moveToken(&source)
	if key, err := source.Check(); err != nil {
		e.skip("%s: %v", key, err)
	}
	return source, withheld, login
}

func (x *expander) remote() target.Source {
	e := x.entry
	if len(e.command) > 0 {
		e.notef(`it has both a URL and a "command", and only the URL is read`)
	}
	if len(e.env) > 0 || e.envFile != "" {
		e.notef("its environment is not applied, since it has a URL")
	}
	return target.Source{URL: e.url, Type: "mcp", Headers: e.headers}.Map(x.expand)
}

func (x *expander) local() target.Source {
	e := x.entry
	if e.url != "" || len(e.headers) > 0 {
		e.notef("its URL and headers are not applied, since it is a command")
	}
	command, isPortable := withoutCmd(e.command)
	if !isPortable && runtime.GOOS != "windows" && !x.config.opts.Import {
		e.skip(`its "cmd /c" does more than start one program, which only Windows can do; use "env" and "cwd" instead`)
	}
	// The folder is found from the project's, and the paths in the rest are found from the folder.
	dir := x.expand(e.dir)
	fromFile := x.readEnvFile()
	x.dir = dir
	source := target.Source{Command: command, Env: e.env}.Map(x.expand)
	source.Dir = dir
	for name, value := range fromFile {
		if _, isGiven := source.Env[name]; !isGiven {
			source.Env[name] = value
		}
	}
	return source
}

var bearer = regexp.MustCompile(`^(?i:bearer) +\$\{(\w+)\}$`)

// moveToken names a bearer token by its variable, in place of a header.
func moveToken(source *target.Source) {
	for name, value := range source.Headers {
		match := bearer.FindStringSubmatch(value)
		if match != nil && strings.EqualFold(name, "Authorization") {
			source.TokenEnv = match[1]
			delete(source.Headers, name)
		}
	}
}
