package release

import (
	"reflect"
	"strings"
	"testing"
)

func TestNames(t *testing.T) {
	for _, test := range []struct{ word, name, purl string }{
		{"npm:left-pad", "npm:left-pad", "pkg:npm/left-pad"},
		{"npm:@playwright/mcp", "npm:@playwright/mcp", "pkg:npm/%40playwright/mcp"},
		{"npm:@playwright/mcp@0.0.68", "npm:@playwright/mcp@0.0.68", "pkg:npm/%40playwright/mcp@0.0.68"},
		{"npm:notes@latest", "npm:notes", "pkg:npm/notes"},
		{"npm:notes@next", "npm:notes@next", "pkg:npm/notes"},
		{"npm:notes@^1.2", "npm:notes@^1.2", "pkg:npm/notes"},
		{"npm:JSONStream@1.0.0", "npm:JSONStream@1.0.0", "pkg:npm/JSONStream@1.0.0"},
		{"pypi:MCP_Server.Git@1!2.0+local", "pypi:mcp-server-git@1!2.0+local", "pkg:pypi/mcp-server-git@1%212.0%2Blocal"},
		{"pkg:npm/%40a/b@1.0.0-rc.1", "npm:@a/b@1.0.0-rc.1", "pkg:npm/%40a/b@1.0.0-rc.1"},
	} {
		name, err := Parse(test.word)
		if err != nil || name.String() != test.name || name.PURL() != test.purl {
			t.Errorf("%s: got %s, %s, %v", test.word, name, name.PURL(), err)
		}
		if again, err := Parse(name.PURL()); err != nil || again.Package != name.Package {
			t.Errorf("%s: its package URL reads as %s, %v", test.word, again, err)
		}
	}
}

func TestWhatIsNoName(t *testing.T) {
	for _, word := range []string{
		"npm:", "npm:a@", "npm:--registry=x", "npm:../a", "npm:user/repo", "npm:a.tgz", "npm:@a/..", "npm:a@file:b",
		"npm:a@npm:b@1", "npm:https://u:secret@example.com/a", "pypi:a[b]", "pypi:a@next", "pypi:a@1.0\n-e x",
		"pkg:npm/a?repository_url=x", "pkg:cargo/a", "npm:" + strings.Repeat("a", 215),
	} {
		name, err := Parse(word)
		if err == nil {
			t.Errorf("%q was read as %s", word, name)
		} else if strings.Contains(err.Error(), "secret") {
			t.Errorf("the error repeats the word: %v", err)
		}
	}
}

func TestVersionOrder(t *testing.T) {
	for ecosystem, line := range map[Ecosystem]string{
		NPM:  "0.9.0 0.10.0-alpha.2 0.10.0-alpha.10 0.10.0 2025.1.14 2025.10.1 2026.0.0-rc.1",
		PyPI: "0.9 0.10.dev1 0.10a2 0.10rc1 0.10 0.10.post1 2025.10.1 2026b1",
	} {
		versions := strings.Fields(line)
		for i := 1; i < len(versions); i++ {
			if ecosystem.Compare(versions[i-1], versions[i]) >= 0 {
				t.Errorf("%s: %s is not below %s", ecosystem, versions[i-1], versions[i])
			}
		}
		if got := ecosystem.Highest(versions); got != "2025.10.1" {
			t.Errorf("%s: the highest stable version is %s", ecosystem, got)
		}
		if got := ecosystem.Highest(versions[1:3]); got != versions[2] {
			t.Errorf("%s: the highest prerelease is %s", ecosystem, got)
		}
	}
}

func TestCommands(t *testing.T) {
	for command, want := range map[string]string{
		"npx -y @a/b@1.0.0 --port 1":         "npm:@a/b@1.0.0||--port 1",
		"/usr/bin/npx notes@latest":          "npm:notes||",
		`cmd /c NPX.cmd --yes notes`:         "npm:notes||",
		"/usr/local/bin/npx notes":           "npm:notes||",
		"/usr/../home/me/npx notes":          "",
		`tools\npx.cmd notes`:                "",
		"npx -p notes@^2 -y serve x":         "npm:notes@^2|serve|x",
		"npx --package=notes -- serve":       "npm:notes|serve|",
		"uvx Mcp_Git -r .":                   "pypi:mcp-git||-r .",
		"uvx mcp-git==1.2":                   "pypi:mcp-git@1.2||",
		"uv tool run --from git>=1,<2 serve": "pypi:git@>=1,<2|serve|",

		"npx":                           "",
		"npx -p":                        "",
		"npx --registry http://x notes": "",
		"npx -p a -p b serve":           "",
		"npx github:user/repo":          "",
		"npx ./local":                   "",
		"npx notes@${VERSION}":          "",
		"uvx --with extra mcp-git":      "",
		"uvx --from git+https://x a":    "",
		"node server.js":                "",
	} {
		got := ""
		if invocation, ok := FromCommand(strings.Fields(command)); ok {
			got = invocation.Name.String() + "|" + invocation.Bin + "|" + strings.Join(invocation.Args, " ")
		}
		if got != want {
			t.Errorf("%s: got %q, want %q", command, got, want)
		}
	}
}

func TestLocksHoldNoAddressOrPath(t *testing.T) {
	digests := []string{"sha1-" + strings.Repeat("A", 27) + "="}
	lock, err := NewLock(Name{Ecosystem: NPM, Package: "notes", Version: "1.0.0"}, []Locked{
		{Name: "zod", Version: "3.0.0", Digests: digests, Path: "node_modules/notes/node_modules/zod"},
		{Name: "notes", Version: "1.0.0", Digests: digests},
	})
	if err != nil {
		t.Fatal(err)
	}
	data := string(lock.Encode())
	if again, err := ParseLock([]byte(data)); err != nil || !reflect.DeepEqual(again, lock) {
		t.Fatalf("it reads back as %v, %v", again, err)
	}

	for _, edit := range [][2]string{
		{`"3.0.0"`, `"http://127.0.0.1/zod.tgz"`},
		{`"3.0.0"`, `"^3"`},
		{`"name":"zod"`, `"name":"-e"`},
		{`"name":"zod"`, `"name":"zod","resolved":"x"`},
		{`notes/node_modules/zod`, `notes/../../zod`},
		{`notes/node_modules/zod`, `notes`},
		{`notes@1.0.0`, `notes@2.0.0`},
		{`="]`, `= --index-url x"]`},
		{`"lock_version":1`, `"lock_version":2`},
	} {
		if _, err := ParseLock([]byte(strings.Replace(data, edit[0], edit[1], 1))); err == nil {
			t.Errorf("a lock with %s was taken", edit[1])
		}
	}
}
