package target

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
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
	Transport  struct {
		Type string `json:"type"`
	} `json:"transport"`
	RuntimeArguments []input `json:"runtimeArguments"`
	Arguments        []input `json:"packageArguments"`
	Environment      []input `json:"environmentVariables"`
}

// An input is a header, argument or variable, which the user may have to supply.
type input struct {
	Type      string           `json:"type"`
	Name      string           `json:"name"`
	Hint      string           `json:"valueHint"`
	Value     string           `json:"value"`
	Default   string           `json:"default"`
	Required  bool             `json:"isRequired"`
	Secret    bool             `json:"isSecret"`
	Variables map[string]input `json:"variables"`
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
		return "${" + VariableName(server, name) + "}"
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
	return "${" + VariableName(server, cmp.Or(in.Name, in.Hint)) + "}"
}

func arguments(inputs []input, server string) (args []string) {
	for _, in := range inputs {
		value := in.template(server)
		if value == "" {
			continue
		}
		if in.Type == "named" {
			args = append(args, in.Name)
		}
		args = append(args, value)
	}
	return args
}

// server returns one way to reach the listed server. It prefers a remote, for which no code is run.
func (l listing) server() Server {
	s := Server{Name: path.Base(l.Name), Source: Source{Headers: map[string]string{}, Env: map[string]string{}}}
	// The likes of com.stripe/mcp say nothing without the owner.
	if slices.Contains([]string{"mcp", "server", "mcp-server"}, s.Name) {
		s.Name = strings.TrimPrefix(path.Ext(path.Dir(l.Name)), ".") + "-" + s.Name
	}
	if len(l.Remotes) > 0 {
		remote := l.Remotes[0]
		s.Source.URL = fill(remote.URL, s.Name, remote.Variables)
		s.Source.Type = "mcp"
		for _, h := range remote.Headers {
			value := h.template(s.Name)
			if value != "" {
				s.Source.Headers[h.Name] = value
			}
		}
		return s
	}
	for _, p := range l.Packages {
		s.Source.Command = p.command(s.Name, s.Source.Env)
		if s.Source.Command != nil {
			return s
		}
	}
	return Server{Name: s.Name, Skipped: "it has no remote, and no npm, PyPI, NuGet or OCI package that speaks over stdio"}
}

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
	command := slices.Concat(runner, arguments(p.RuntimeArguments, server))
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
	return append(command, arguments(p.Arguments, server)...)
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
