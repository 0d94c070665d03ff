package gate

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/passport/passport/internal/config/target"
	"github.com/passport/passport/internal/dev/fixture"
	"github.com/passport/passport/internal/observe"
)

// writeAndRead locks one observation, and returns the lockfile as it is read back.
func writeAndRead(t *testing.T, document []byte) *Lockfile {
	t.Helper()
	observation, err := observe.File(document, "")
	if err != nil {
		t.Fatal(err)
	}
	written := &Lockfile{file: filepath.Join(t.TempDir(), LockfileName), Servers: map[string]*Locked{
		"a": {pins: pins{Source: &target.Source{URL: "https://a.example/mcp"}}, Observation: observation},
	}}
	if err := written.Write(); err != nil {
		t.Fatal(err)
	}
	read, err := Read(written.file, false)
	if err != nil {
		t.Fatal(err)
	}
	if got := read.Servers["a"].Observation; got.Fingerprints != observation.Fingerprints {
		t.Errorf("the fingerprint is %+v, not %+v, from:\n%.2000s", got.Fingerprints, observation.Fingerprints, read.data)
	}
	return read
}

func TestRowsKeepTheFingerprint(t *testing.T) {
	for _, document := range []string{
		`{"tools":[]}`,
		`{"instructions":"a\u202e","tools":[1,null,{"name":"a"},{"name":"a","description":null},{"name":"b","title":"\ud800"}]}`,
		`{"tools":[{"name":"","inputSchema":{"properties":{"":true,"a/b~":{"maximum":9007199254740993}}},"outputSchema":[]}]}`,
		"openapi: 3.1.0\ninfo: {title: a, version: 1}\ncomponents: {schemas: {A: {}}}\n" +
			"paths: {/a: {$ref: other.yaml}, /b: {get: {x-payment-info: {method: card}, responses: {200: {}}}}}",
		`<form toolname="find" tooldescription="Finds."><input name="q"></form>`,
	} {
		writeAndRead(t, []byte(document))
	}
}

func TestARealServerTakesFewLines(t *testing.T) {
	read := writeAndRead(t, fixture.Data(t, "upgrades/chrome-devtools-mcp@1.11.0.json"))
	lines := strings.Count(string(read.data), "\n")
	tools := len(read.Servers["a"].Observation.Capabilities)
	t.Logf("%d lines for %d tools", lines, tools)
	if lines > 10*tools {
		t.Error("that is more than ten for each")
	}
}

func TestFaultyRowsAreNamed(t *testing.T) {
	const head = `["observation","","",{"schemaVersion":"0.5.0"}]`
	for rows, want := range map[string]string{
		`["part","mcp","",{}]`:                                   "interface[0]: want the observation first",
		head + `,["mcp.tool","a"]`:                               "interface[1]: want [kind, name, pointer, value]",
		head + `,["mcp.tool","a","",{}]`:                         "interface[1]: want a part first",
		head + `,["part","mcp","",{}],["mcp.tool","a","/a/b",1]`: "interface[2]: its pointer",
		head: "interface: $.parts",
	} {
		_, err := Parse("a.json", []byte(`{"lockfile_version":2,"servers":{"a":{"interface":[`+rows+`]}}}`))
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", rows, err, want)
		}
	}
}
