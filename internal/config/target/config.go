package target

import (
	"bytes"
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
func ParseConfig(data []byte, allowLiteral bool) ([]Server, error) {
	const mostContainers = 100_000
	if bytes.Count(data, []byte("["))+bytes.Count(data, []byte("{")) > mostContainers {
		return nil, errors.New("more than 100,000 lists and objects; copy the servers to a file of their own")
	}
	// The parser wants a line break after a comment on the last line.
	data, err := hujson.Standardize(append(bytes.Clone(data), '\n'))
	if err != nil {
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
	var servers []Server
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
var syntaxError = regexp.MustCompile(
	`(line \d+, column \d+): (?:parsing [a-z ]+: )?(invalid character '.{1,10}'|invalid literal: "?|unexpected EOF)?`)

// errSyntax says where a file is not JSON, and what the usual cause of that is.
func errSyntax(err error) error {
	match := syntaxError.FindStringSubmatch(err.Error())
	if match == nil {
		return errors.New("not valid JSON")
	}
	place := match[1]
	cause := match[2]
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("not valid JSON: it is empty, or ends before a bracket or a quote is closed")
	case strings.HasSuffix(cause, `"`):
		return fmt.Errorf(`not valid JSON: %s: a string has a line break or a lone backslash; write \\ for one`, place)
	case strings.HasPrefix(cause, "invalid character"):
		return fmt.Errorf("not valid JSON: %s: %s; a comma may be missing, or a quote curly", place, text.Visible(cause))
	}
	return fmt.Errorf("not valid JSON: %s: text must be in straight double quotes", place)
}

// Disabled is why a server that its file turns off is skipped.
const Disabled = "it is disabled"

var bearer = regexp.MustCompile(`^(?i:bearer) +\$\{(\w+)\}$`)

// withhold puts variables in place of all that is not public, and skips a server that is then faulty.
func (s *Server) withhold(allowLiteral bool) {
	if s.Skipped != "" {
		return
	}
	literal := s.Source.URL
	s.Source, s.Withheld = Withhold(s.Name, s.Source)
	if allowLiteral && literal != s.Source.URL {
		s.Source.URL = literal
		s.Source.AllowLiteral = true
	}
	for name, value := range s.Source.Headers {
		match := bearer.FindStringSubmatch(value)
		if match != nil && strings.EqualFold(name, "Authorization") {
			s.Source.TokenEnv = match[1]
			delete(s.Source.Headers, name)
		}
	}
	if key, err := s.Source.Check(); err != nil {
		s.Skipped = text.Visible(key + ": " + err.Error())
	}
}
