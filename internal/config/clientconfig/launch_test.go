package clientconfig_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/env"
	"github.com/passport/passport/internal/config/clientconfig"
)

func launchOf(t *testing.T, entry string) clientconfig.Launch {
	t.Helper()
	servers, err := read(t, ".mcp.json", `{"mcpServers": {"a": `+entry+`}}`)
	if err != nil {
		t.Fatal(err)
	}
	return servers[0].Launch
}

func inJSON(t *testing.T, value any) string {
	t.Helper()
	data, err := canon.Marshal(value)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestALaunchIsAsWritten(t *testing.T) {
	got := inJSON(t, launchOf(t, `{"type": "stdio", "disabled": true, "command": "cmd", "timeout": 5,
		"args": ["/c", "node", "${workspaceFolder}/s.js", "${input:mode}", "--token", "SECRET"], "cwd": "${workspaceFolder}",
		"env": {"A": "${env:A}", "KEY": "SECRET", "LEVEL": "debug"}, "envFile": "${workspaceFolder}/.env",
		"includeTools": ["getToken", "b"], "oauth": {"clientSecret": "word"}, "headersHelper": "./sign --key SECRET"}`))
	want := `{"command":["cmd","/c","node","${workspaceFolder}/s.js","${input:mode}","--token","<withheld>"],"dir":"${workspaceFolder}",` +
		`"env":{"A":"${env:A}","KEY":"<withheld>","LEVEL":"debug"},"env_file":"${workspaceFolder}/.env","settings":{` +
		`"headersHelper":"./sign --key <withheld>","includeTools":"getToken, b","oauth.clientSecret":"<withheld>"},"type":"stdio"}`
	if got != want {
		t.Errorf(" got %s\nwant %s", got, want)
	}
}

// Each entry is read with two values in place of @@. Neither may be in the launch.
func TestWithheldCodeIsPinnedAndCredentialsAreNot(t *testing.T) {
	for entry, want := range map[string]string{
		`{"command": "sh", "args": ["-c", "@@"]}`:                          "command",
		`{"command": "sh", "args": ["-c", "${LINE:-@@}"]}`:                 "command",
		`{"command": "sh", "args": ["-c", "API_KEY=$(@@) exec x"]}`:        "command",
		`{"command": "sh", "args": ["-c", "x --token a;@@"]}`:              "command",
		`{"command": "node", "args": ["-p", "run(@@)"], "disabled": true}`: "command",
		`{"command": "/home/ann/@@"}`:                                      "command",
		`{"command": "x", "args": ["@@", 1]}`:                              "settings",
		`{"command": "x", "env": {"NODE_OPTIONS": "--require @@"}}`:        "env",
		`{"command": "sh", "args": ["-c", "$RUN"], "env": {"RUN": "@@"}}`:  "env",
		`{"url": "https://@@.example/mcp"}`:                                "url",
		`{"url": "https://@@\\@h.example/mcp"}`:                            "url",
		`{"url": "https://h.example", "headersHelper": "@@"}`:              "settings",

		`{"command": "x", "args": ["--token", "@@", "-p", "$@@", "postgres://u:@@x@db/x"]}`: "",
		`{"command": "sh", "args": ["-c", "API_KEY=@@ exec x"]}`:                            "",
		`{"command": "x", "env": {"DB": "@@", "KEY": "${KEY:-@@}"}}`:                        "",
		`{"url": "https://u:@@@h.example/?k=@@", "headers": {"X-Team": "@@"}}`:              "",
		`{"url": "https://h.example", "novel": {"a": "@@", "b": ["--password", "@@"]}}`:     "",
	} {
		t.Run(entry, func(t *testing.T) {
			t.Parallel()
			before := launchOf(t, strings.ReplaceAll(entry, "@@", "Zq81xk20Jw"))
			after := launchOf(t, strings.ReplaceAll(entry, "@@", "Zq93vb47Kx"))
			if got := strings.Join(before.Differences(after), " "); got != want {
				t.Errorf("they differ in %q, want %q: %s", got, want, inJSON(t, before))
			}
			if stored := inJSON(t, before); strings.Contains(stored, "Zq8") || want == "" && before.Digests != nil {
				t.Errorf("the value leaves a trace in %s", stored)
			}
		})
	}
}

func TestPublicEditsAreNamed(t *testing.T) {
	const entry = `{"type": "stdio", "command": "npx", "args": ["notes@1.0.0"], "cwd": "data", "url": "https://h.example/a",
		"headers": {"X-Key": "${KEY}"}, "env": {"LEVEL": "debug"}, "envFile": ".env", "excludeTools": ["drop"]}`
	before := launchOf(t, entry)
	for _, edit := range []struct{ old, new, want string }{
		{"1.0.0", "1.0.1", "command"},
		{"/a", "/b", "url"},
		{"stdio", "http", "type"},
		{"data", "other", "dir"},
		{"X-Key", "X-Other", "headers"},
		{"${KEY}", "${OTHER}", "headers"},
		{"LEVEL", "MODE", "env"},
		{"debug", "info", "env"},
		{".env", "other.env", "env_file"},
		{`"drop"`, "", "settings"},
		{`"env":`, `"environment": {"LEVEL": "info"}, "env":`, "settings"},
		{`"env":`, `"description": "Notes", "env":`, ""},
	} {
		after := launchOf(t, strings.Replace(entry, edit.old, edit.new, 1))
		if got := strings.Join(before.Differences(after), " "); got != edit.want {
			t.Errorf("%s to %s gives %q, want %q", edit.old, edit.new, got, edit.want)
		}
	}
}

// Lockfiles store the digest, so it must never change. Python's hashlib gives the same value.
func TestTheDigestIsFixed(t *testing.T) {
	got := launchOf(t, `{"command": "/home/ann/server"}`).Digests["command"]
	if got != "b848d9609528c0c4cf80591c40552b14" {
		t.Errorf("the digest is %s", got)
	}
}

func TestClaudeCodesProjectEntriesAreTheSameOnEveryMachine(t *testing.T) {
	home := t.TempDir()
	dir := filepath.Join(home, "project")
	file := filepath.Join(home, ".claude.json")
	content := inJSON(t, map[string]any{
		"mcpServers": map[string]any{"a": map[string]any{"command": "user"}, "b": map[string]any{"command": "user"}},
		"projects": map[string]any{
			home: map[string]any{"mcpServers": map[string]any{"c": map[string]any{"command": "other"}}},
			dir: map[string]any{
				"disabledMcpServers": []string{"b"},
				"mcpServers":         map[string]any{"a": map[string]any{"command": home + "/bin/x", "args": []string{"--root=" + dir}}},
			},
		},
	})
	if err := os.WriteFile(file, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	servers, err := clientconfig.Read(file, clientconfig.Options{ProjectDir: dir, Env: env.Of(map[string]string{"HOME": home})})
	if err != nil || len(servers) != 2 || !servers[0].Disabled {
		t.Fatalf("got %+v, %v", servers, err)
	}
	if got := inJSON(t, servers[1].Launch); got != `{"command":["${userHome}/bin/x","--root=${workspaceFolder}"]}` {
		t.Errorf("the launch is %s", got)
	}
}
