package gate

import (
	"bytes"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/passport/passport/internal/base/canon"
)

const (
	serverIndent = "    "
	rowIndent    = "        "
)

// layOut returns the lockfile as JSON, with a line for each setting, each member of a server and each row.
func (l *Lockfile) layOut() (string, error) {
	settings, err := membersOf(l.settings, "lockfile_version")
	if err != nil {
		return "", err
	}
	var servers []string
	for _, name := range slices.Sorted(maps.Keys(l.Servers)) {
		server, err := l.Servers[name].layOut()
		if err != nil {
			return "", err
		}
		servers = append(servers, serverIndent+memberLine(name, server))
	}

	lines := []string{fmt.Sprintf(`  "lockfile_version": %d`, lockfileVersion)}
	lines = append(lines, memberLines("  ", settings)...)
	lines = append(lines, "  "+memberLine("servers", block("{", servers, "  }")))
	return block("{", lines, "}") + "\n", nil
}

func (locked *Locked) layOut() (string, error) {
	members, err := membersOf(locked.pins)
	if err != nil {
		return "", err
	}
	const indent = serverIndent + "  "
	lines := memberLines(indent, members)
	if locked.Observation != nil {
		rows, err := rowsOf(locked.Observation)
		if err != nil {
			return "", err
		}
		var rowLines []string
		for _, r := range rows {
			rowLines = append(rowLines, fmt.Sprintf("%s[%s, %s, %s, %s]", rowIndent,
				canon.Encode(r.kind), canon.Encode(r.name), canon.Encode(r.pointer), canon.Encode(r.value)))
		}
		lines = append(lines, indent+memberLine("interface", block("[", rowLines, indent+"]")))
	}
	return block("{", lines, serverIndent+"}"), nil
}

func memberLine(name, value string) string {
	return string(canon.Encode(name)) + ": " + value
}

func memberLines(indent string, members object) []string {
	var lines []string
	for _, name := range slices.Sorted(maps.Keys(members)) {
		lines = append(lines, indent+memberLine(name, string(canon.Encode(members[name]))))
	}
	return lines
}

func block(opening string, lines []string, closing string) string {
	return opening + "\n" + strings.Join(lines, ",\n") + "\n" + closing
}

// A lineKey names a server's own line, or with a kind and a name, the lines of one of its capabilities.
type lineKey struct {
	server, kind, name string
}

// A rowLine is where a row stands in a lockfile. Its path is that of a change to its value.
type rowLine struct {
	number int
	path   string
}

// indexLines finds the servers and the rows in a lockfile as [Lockfile.layOut] writes one.
func indexLines(data []byte) map[lineKey][]rowLine {
	index := map[lineKey][]rowLine{}
	server := ""
	number := 0
	for line := range bytes.Lines(data) {
		number++
		content := bytes.TrimRight(line, ",\r\n")
		if name, ok := bytes.CutSuffix(content, []byte(": {")); ok && bytes.HasPrefix(name, []byte(serverIndent+`"`)) {
			if err := canon.Unmarshal(name, &server); err == nil {
				index[lineKey{server: server}] = []rowLine{{number: number}}
			}
		}
		if !bytes.HasPrefix(content, []byte(rowIndent+"[")) {
			continue
		}
		if r, err := parseRow(content); err == nil {
			key := lineKey{server: server, kind: r.kind, name: r.name}
			path := canon.Path(slices.Collect(jsontext.Pointer(r.pointer).Tokens())...)
			index[key] = append(index[key], rowLine{number: number, path: path})
		}
	}
	return index
}
