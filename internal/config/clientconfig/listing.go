package clientconfig

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/target"
)

// A listing is a server.json of the official MCP registry.
type listing struct {
	Name    string `json:"name"`
	Remotes []struct {
		URL       string           `json:"url"`
		Headers   []input          `json:"headers"`
		Variables map[string]input `json:"variables"`
	} `json:"remotes"`
	Packages []packaging `json:"packages"`
}

type packaging struct {
	Registry   string `json:"registryType"`
	Identifier string `json:"identifier"`
	Version    string `json:"version"`
	BaseURL    string `json:"registryBaseUrl"`
	Transport  struct {
		Type string `json:"type"`
	} `json:"transport"`
	RuntimeArguments []input `json:"runtimeArguments"`
	Arguments        []input `json:"packageArguments"`
	Environment      []input `json:"environmentVariables"`
}

// An input is a header, argument or variable, which the user may have to supply.
type input struct {
	Type        string           `json:"type"`
	Name        string           `json:"name"`
	Hint        string           `json:"valueHint"`
	Placeholder string           `json:"placeholder"`
	Format      string           `json:"format"`
	Choices     []any            `json:"choices"`
	Value       string           `json:"value"`
	Default     string           `json:"default"`
	Required    bool             `json:"isRequired"`
	Secret      bool             `json:"isSecret"`
	Variables   map[string]input `json:"variables"`
}

var placeholder = regexp.MustCompile(`\$?\{[\w.-]+\}`)

// fill turns each {name} into its default, or into a variable.
func fill(template, server string, variables map[string]input) string {
	return placeholder.ReplaceAllStringFunc(template, func(ref string) string {
		name := strings.Trim(ref, "${}")
		declared := variables[name]
		value := cmp.Or(declared.Value, declared.Default)
		if value != "" && !declared.Secret {
			return value
		}
		return "${" + target.VariableName(server, name) + "}"
	})
}

// template returns an input's value, with a variable for what the user must supply.
// It returns "" for an input that may be left out.
func (in input) template(server string) string {
	switch {
	case in.Value != "" && (!in.Secret || placeholder.MatchString(in.Value)):
		return fill(in.Value, server, in.Variables)
	case !in.Required && in.Value == "":
		return ""
	case in.Default != "" && !in.Secret:
		return in.Default
	}
	return "${" + target.VariableName(server, cmp.Or(in.Name, in.Hint)) + "}"
}

// isNamed reports whether an argument is a flag. Some listings leave out the type.
func (in input) isNamed() bool {
	return in.Type == "named" || in.Type == "" && strings.HasPrefix(in.Name, "-")
}

// checkArguments refuses an argument that would otherwise be dropped, or lose its flag.
func checkArguments(member string, inputs []input) error {
	for i, in := range inputs {
		if !slices.Contains([]string{"named", "positional", ""}, in.Type) {
			return fmt.Errorf(`%s[%d]: its "type" is %s; want "named" or "positional"`, member, i, text.Quote(in.Type))
		}
		if in.isNamed() && in.Name == "" {
			return fmt.Errorf(`%s[%d]: it is "named", and has no "name"`, member, i)
		}
	}
	return nil
}

// isSwitch reports whether a named argument is a flag that takes no value. The format has no
// member for that, so a switch is one that shows no sign of a value.
func (in input) isSwitch() bool {
	describesValue := in.Hint != "" || in.Placeholder != "" || in.Format != "" || len(in.Choices) > 0 || in.Secret
	return in.isNamed() && in.Value == "" && in.Default == "" && !describesValue
}

func arguments(inputs []input, server string) (args []string) {
	for _, in := range inputs {
		isRequiredSwitch := in.isNamed() && in.Format == "boolean" && in.Required && in.Value == "" && in.Default == ""
		if in.isSwitch() || isRequiredSwitch {
			args = append(args, in.Name)
			continue
		}
		value := in.template(server)
		if value == "" {
			continue
		}
		if in.isNamed() {
			args = append(args, in.Name)
		}
		args = append(args, value)
	}
	return args
}

// listedEntry returns the server of a server.json, which the registry's API wraps in "server".
// It returns nil for any other file.
func listedEntry(document object) (*entry, error) {
	if wrapped, ok := document["server"].(object); ok && !looksLikeEntry(wrapped) {
		document = wrapped
	}
	_, hasRemotes := document["remotes"].([]any)
	_, hasPackages := document["packages"].([]any)
	if !hasRemotes && !hasPackages {
		return nil, nil
	}
	data, err := json.Marshal(document)
	if err != nil {
		return nil, err
	}
	var l listing
	if err := canon.Extract(data, &l); err != nil {
		return nil, err
	}
	return l.entry(), nil
}

// entry returns one way to reach the listed server. It prefers a remote, for which no code is run.
func (l listing) entry() *entry {
	e := newEntry(path.Base(l.Name))
	// The likes of com.stripe/mcp say nothing without the owner.
	if slices.Contains([]string{"mcp", "server", "mcp-server"}, e.name) {
		e.name = strings.TrimPrefix(path.Ext(path.Dir(l.Name)), ".") + "-" + e.name
	}
	if len(l.Remotes) > 0 {
		remote := l.Remotes[0]
		e.url = fill(remote.URL, e.name, remote.Variables)
		for _, h := range remote.Headers {
			value := h.template(e.name)
			if value != "" {
				e.headers[h.Name] = value
			}
		}
		return e
	}
	for _, p := range l.Packages {
		e.command = p.command(e.name, e.env)
		if e.command == nil {
			continue
		}
		if err := checkArguments("runtimeArguments", p.RuntimeArguments); err != nil {
			e.skip("%v", err)
		}
		if err := checkArguments("packageArguments", p.Arguments); err != nil {
			e.skip("%v", err)
		}
		if p.BaseURL != "" && !usualRegistry.MatchString(p.BaseURL) {
			e.settings["registryBaseUrl"] = p.BaseURL
		}
		return e
	}
	e.skip("it has no remote, and no npm, PyPI, NuGet or OCI package that speaks over stdio")
	return e
}

// usualRegistry matches the registries that the runners use unasked.
var usualRegistry = regexp.MustCompile(`^https://(registry\.npmjs\.org|pypi\.org|api\.nuget\.org|docker\.io)(/|$)`)

// packageRunners has the command that runs a package of each registry.
var packageRunners = map[string][]string{
	"npm":   {"npx", "-y"},
	"pypi":  {"uvx"},
	"nuget": {"dnx", "--yes"},
	"oci":   {"docker", "run", "-i", "--rm"},
}

// command returns how to run the package, or nil, and adds what it needs to environment.
func (p packaging) command(server string, environment map[string]string) []string {
	runner := packageRunners[p.Registry]
	speaksStdio := p.Transport.Type == "" || p.Transport.Type == "stdio"
	if runner == nil || !speaksStdio {
		return nil
	}
	command := slices.Concat(runner, arguments(p.ownRuntimeArguments(runner), server))
	for _, in := range p.Environment {
		value := in.template(server)
		if value == "" {
			continue
		}
		environment[in.Name] = value
		if p.Registry == "oci" {
			command = append(command, "-e", in.Name)
		}
	}
	command = append(command, p.versionedName())
	args := arguments(p.Arguments, server)
	if p.Registry == "nuget" && len(args) > 0 && args[0] != "--" {
		// Without this, dnx would take flags such as --version for its own.
		command = append(command, "--")
	}
	return append(command, args...)
}

// ownRuntimeArguments leaves out the words that the runner has already, such as "run" and "--rm".
func (p packaging) ownRuntimeArguments(runner []string) []input {
	return slices.DeleteFunc(slices.Clone(p.RuntimeArguments), func(in input) bool {
		if in.isNamed() {
			return in.isSwitch() && slices.Contains(runner, in.Name)
		}
		return slices.Contains(runner[1:], in.Value)
	})
}

func (p packaging) versionedName() string {
	switch {
	case p.Version == "":
		return p.Identifier
	case p.Registry != "oci":
		return p.Identifier + "@" + p.Version
	case strings.ContainsAny(path.Base(p.Identifier), ":@"):
		return p.Identifier // The image has a tag or a digest already.
	}
	return p.Identifier + ":" + p.Version
}
