package target

import (
	"fmt"
	"strings"
	"testing"
)

func TestCommandsThatArePackages(t *testing.T) {
	const declined = ""
	for _, test := range []struct {
		command string
		env     map[string]string
		want    string
	}{
		{command: "npx -y @example/notes@1.2.3 --headless", want: "npm:@example/notes@1.2.3 [--headless] map[]"},
		{command: "cmd /c npx notes@latest", want: "npm:notes [] map[]"},
		{command: "uvx Notes_Server==1.0 ./docs", want: "pypi:notes-server@1.0 [./docs] map[]"},
		{command: "npx notes --token ${TOKEN} --mode ${MODE:-fast}", want: "npm:notes [--token placeholder --mode fast] map[]"},
		{command: "npx notes --password hunter2x", want: "npm:notes [--password placeholder] map[]"},
		{command: "npx notes", env: map[string]string{"API_KEY": "k9Zx27qLm4"}, want: "npm:notes [] map[API_KEY:placeholder]"},
		{command: "npx notes", env: map[string]string{"npm_config_registry": "https://npm.example"}, want: declined},
		{command: "npx --registry https://npm.example notes", want: declined},
		{command: "npx notes", env: map[string]string{"PATH": "./tools"}, want: declined},
		{command: "./tools/npx notes", want: declined},
		{command: "npx tsx server.ts", want: declined},
		{command: "uvx --with extra notes", want: declined},
		{command: "node server.js", want: declined},
	} {
		converted, ok := Source{Command: strings.Fields(test.command), Env: test.env}.AsPackage()
		got := declined
		if ok {
			got = fmt.Sprint(converted.Package, " ", converted.Args, " ", converted.Env)
		}
		if got != test.want {
			t.Errorf("%s: got %q, want %q", test.command, got, test.want)
		}
		if key, err := converted.CheckPublic(); ok && err != nil {
			t.Errorf("%s: it cannot be stored: %s: %v", test.command, key, err)
		}
	}
}

func TestAPackageIsGivenNothingOfTheUsers(t *testing.T) {
	for wantKey, source := range map[string]Source{
		"package": {Package: "npm:notes", Env: map[string]string{"KEY": "${KEY}"}},
		"args":    {Package: "npm:notes", Args: []string{"--password", "hunter2x"}},
		"bin":     {Package: "npm:notes", Bin: "../sh"},
		"env":     {Package: "npm:notes", Env: map[string]string{"PASSPORT_SIGNING_KEY": Placeholder}},
	} {
		if key, err := source.CheckPublic(); err == nil || key != wantKey {
			t.Errorf("%v: got %s: %v, want a fault in %s", source, key, err, wantKey)
		}
	}

	everything := func(string) (string, bool) { return "the user's", true }
	resolved, err := Source{Package: "npm:notes", Env: map[string]string{"KEY": Placeholder}}.Resolve(everything, nil)
	if err != nil {
		t.Fatal(err)
	}
	if got := strings.Join(resolved.Environment, " "); got != "KEY=placeholder" {
		t.Errorf("its environment is %s", got)
	}
}
