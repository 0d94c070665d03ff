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
		if v := variables[name]; !v.Secret && cmp.Or(v.Value, v.Default) != "" {
			return cmp.Or(v.Value, v.Default)
		}
		return "${" + VariableName(server, name) + "}"
	})
}

// template returns "" for an input that may be left out.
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
		if value := in.template(server); in.Type == "named" && value != "" {
			args = append(args, in.Name, value)
		} else if value != "" {
			args = append(args, value)
		}
	}
	return args
}

// server prefers a remote, which needs no code to be run.
func (l listing) server() Server {
	s := Server{Name: path.Base(l.Name), Source: Source{Headers: map[string]string{}, Env: map[string]string{}}}
	if slices.Contains([]string{"mcp", "server", "mcp-server"}, s.Name) {
		s.Name = strings.TrimPrefix(path.Ext(path.Dir(l.Name)), ".") + "-" + s.Name
	}
	if len(l.Remotes) > 0 {
		remote := l.Remotes[0]
		s.Source.URL, s.Source.Type = fill(remote.URL, s.Name, remote.Variables), "mcp"
		for _, h := range remote.Headers {
			if value := h.template(s.Name); value != "" {
				s.Source.Headers[h.Name] = value
			}
		}
		return s
	}
	for _, p := range l.Packages {
		if s.Source.Command = p.command(s.Name, s.Source.Env); s.Source.Command != nil {
			return s
		}
	}
	return Server{Name: s.Name, Skipped: "it has no remote, and no npm, PyPI, NuGet or OCI package that speaks over stdio"}
}

// command returns how to run the package, or nil, and adds what it needs to env.
func (p packaging) command(server string, env map[string]string) []string {
	runner := map[string][]string{"npm": {"npx", "-y"}, "pypi": {"uvx"}, "nuget": {"dnx", "--yes"}, "oci": {"docker", "run", "-i", "--rm"}}[p.Registry]
	if runner == nil || p.Transport.Type != "" && p.Transport.Type != "stdio" {
		return nil
	}
	command := append(runner, arguments(p.RuntimeArguments, server)...)
	for _, in := range p.Environment {
		if value := in.template(server); value != "" {
			if env[in.Name] = value; p.Registry == "oci" {
				command = append(command, "-e", in.Name)
			}
		}
	}
	name := p.Identifier
	if p.Version != "" && p.Registry != "oci" {
		name += "@" + p.Version
	} else if p.Version != "" && !strings.ContainsAny(path.Base(name), ":@") {
		name += ":" + p.Version
	}
	return append(append(command, name), arguments(p.Arguments, server)...)
}
