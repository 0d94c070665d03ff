package uses

import (
	"bytes"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"
)

// maxQualifier bounds the text before a tool's name that is read as its server, in bytes.
const maxQualifier = 256

// A matcher finds one name.
type matcher struct {
	name Name
	tool []byte
	// qualifier matches what a client may join to the front of the tool's name.
	qualifier *regexp.Regexp
}

var (
	// anyQualifier has the forms that can be told from a longer name without knowing the server.
	anyQualifier = regexp.MustCompile(`^([\w-]+__|mcp_[A-Za-z0-9-]+_)$`)
	// notInQualifier matches what clients replace in a server's name, and what they replace it with.
	notInQualifier = regexp.MustCompile(`[^A-Za-z0-9]+`)
	qualifiedName  = regexp.MustCompile(`^mcp__(.+?)__(.+)$`)
)

// ParseName reads TOOL or mcp__SERVER__TOOL.
func ParseName(name string) Name {
	match := qualifiedName.FindStringSubmatch(name)
	if match == nil {
		return Name{Tool: name}
	}
	return Name{Server: match[1], Tool: match[2]}
}

func newMatchers(names []Name) []matcher {
	var matchers []matcher
	seen := map[Name]bool{}
	for _, name := range names {
		if name.Tool == "" || seen[name] {
			continue
		}
		seen[name] = true
		m := matcher{name: name, tool: []byte(name.Tool), qualifier: anyQualifier}
		if name.Server != "" {
			// The forms are mcp__SERVER__, mcp__plugin_NAME_SERVER__, mcp_SERVER_, SERVER__, SERVER_ and SERVER-.
			server := notInQualifier.ReplaceAllString(name.Server, `[_-]*`)
			m.qualifier = regexp.MustCompile(`(?i)^(mcp__(plugin_[\w-]+_)?|mcp_)?` + server + `(__|_|-)$`)
		}
		matchers = append(matchers, m)
	}
	return matchers
}

// mentions returns up to limit lines of a file that have the name.
func (m matcher) mentions(file string, data []byte, limit int) []Mention {
	var mentions []Mention
	line := 1
	counted := 0
	for from := 0; len(mentions) < limit; {
		offset := bytes.Index(data[from:], m.tool)
		if offset < 0 {
			break
		}
		start := from + offset
		from = start + 1
		written, ok := m.written(data[:start], data[start+len(m.tool):])
		if !ok {
			continue
		}
		line += bytes.Count(data[counted:start], []byte("\n"))
		counted = start
		if len(mentions) == 0 || mentions[len(mentions)-1].Line != line {
			mentions = append(mentions, Mention{File: file, Line: line, Text: written})
		}
	}
	return mentions
}

// written returns the name as it stands between two texts, or false if it is part of another name.
func (m matcher) written(before, after []byte) (string, bool) {
	first, _ := utf8.DecodeRune(m.tool)
	last, _ := utf8.DecodeLastRune(m.tool)
	previous, _ := utf8.DecodeLastRune(before)
	next, _ := utf8.DecodeRune(after)
	if isInName(next) || continuesWord(last, next) || continuesWord(first, previous) {
		return "", false
	}

	before = before[max(0, len(before)-maxQualifier):]
	rest := bytes.TrimRightFunc(before, isInName)
	qualifier := string(before[len(rest):])
	// In a string, \n or \t ends the word before it.
	if bytes.HasSuffix(rest, []byte(`\`)) && strings.IndexAny(qualifier, "nrt") == 0 {
		qualifier = qualifier[1:]
	}
	qualifier = strings.TrimLeft(qualifier, "-")
	switch {
	case qualifier == "":
		return m.name.Tool, true
	case !m.qualifier.MatchString(qualifier):
		return "", false
	case m.name.Server == "" && !strings.HasPrefix(qualifier, "mcp_"):
		return m.name.Tool, true // Nothing shows that this is a server's name and no secret.
	}
	return qualifier + m.name.Tool, true
}

func isInName(c rune) bool {
	return c == '_' || c == '-' || c < utf8.RuneSelf && (unicode.IsLetter(c) || unicode.IsDigit(c))
}

// continuesWord reports whether two letters beyond ASCII stand together. Chinese and Japanese put
// no space around an ASCII name, so such a letter does not continue one of those.
func continuesWord(edge, neighbour rune) bool {
	return edge >= utf8.RuneSelf && neighbour >= utf8.RuneSelf && unicode.IsLetter(edge) && unicode.IsLetter(neighbour)
}
