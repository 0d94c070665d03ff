package clientconfig_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/passport/passport/internal/config/clientconfig"
)

// summary gives each server as its name, and then its source or the reason that it has none.
func summary(t *testing.T, servers []clientconfig.Server) string {
	t.Helper()
	var lines []string
	for _, s := range servers {
		source, err := json.Marshal(s.Source)
		if err != nil {
			t.Fatal(err)
		}
		switch {
		case s.Disabled:
			lines = append(lines, s.Name+" disabled"+s.Skipped)
		case s.Skipped != "":
			lines = append(lines, s.Name+" skipped: "+s.Skipped)
		default:
			lines = append(lines, s.Name+" "+string(source))
		}
		lines = append(lines, s.Notes...)
	}
	return strings.Join(lines, "\n")
}

func TestEachClientIsRead(t *testing.T) {
	for _, c := range []struct {
		name  string
		files []string
		want  string
	}{
		{
			name:  "a plugin's flat file",
			files: []string{".mcp.json", `{"$schema": "x", "servers": {"command": "${CLAUDE_PLUGIN_ROOT}/bin/notes"}}`},
			want:  `servers {"command":["./bin/notes"]}`,
		},
		{
			name: "Claude Code's shared settings and helper",
			files: []string{
				".mcp.json", `{"mcpServers": {"a": {"command": "x"}, "b": {"url": "https://h.example", "headersHelper": "./sign"}}}`,
				".claude/settings.json", `{"disabledMcpjsonServers": ["a"]}`,
			},
			want: `a disabled
b {"url":"https://h.example","type":"mcp"}
its "headersHelper" is not run, so the headers that it gives are not sent`,
		},
		{
			name:  "another client's settings turn nothing off",
			files: []string{".mcp.json", `{"mcpServers": {"a": {"command": "x", "novel": 1}}, "mcp": {"excluded": ["a"]}}`},
			want:  "a {\"command\":[\"x\"]}\nits \"novel\" is not applied",
		},
		{
			name: "cmd /c",
			files: []string{"claude_desktop_config.json", `{"mcpServers": {
				"a": {"command": "cmd", "args": ["/c", "npx", "-y", "notes", "%DATA%"]},
				"b": {"command": "C:\\Windows\\System32\\CMD.exe", "args": ["/d", "/C", "npx.cmd \"./my notes\""]},
				"c": {"command": "cmd /c node s.js"}}}`},
			want: `a {"command":["npx","-y","notes","${DATA}"]}
b {"command":["npx","./my notes"]}
c {"command":["node","s.js"]}`,
		},
		{
			name: "VS Code",
			files: []string{
				".vscode/mcp.json", `{"inputs": [{"id": "mode", "default": "fast"}, {"id": "key", "default": "word", "password": true}],
				"servers": {
					"a": {"command": "node", "args": ["${workspaceFolder}/s.js", "${input:mode}", "${input:key}"], "cwd": "${workspaceFolder}/data"},
					"b": {"command": "x", "envFile": "${workspaceFolder}/.env", "env": {"MODE": "own"}},
					"c": {"command": "x", "envFile": "missing.env"},
					"d": {"command": "${config:python.path}"},
					"e": {"command": "${workspaceFolder}/x", "cwd": "/tmp"}}}`,
				".env", "MODE=file\nLEVEL=debug\nKEY=SECRET\n",
			},
			want: `a {"command":["node","../s.js","${MODE:-fast}","${KEY}"],"dir":"./data"}
b {"command":["x"],"env":{"KEY":"${B_KEY}","LEVEL":"debug","MODE":"own"}}
c {"command":["x"]}
its "envFile" is not there, so those variables are not set
d skipped: it has a ${config:…}, which only the editor can fill in; use ${env:NAME} instead
e {"command":["${WORKSPACE_FOLDER}/x"],"dir":"/tmp"}`,
		},
		{
			name:  "Cursor does not expand $NAME",
			files: []string{".cursor/mcp.json", `{"mcpServers": {"a": {"url": "https://h.example", "headers": {"X-Key": "$KEY"}}}}`},
			want: `a {"url":"https://h.example","type":"mcp","headers":{"X-Key":"${A_X_KEY}"}}
the $ in "X-Key" is taken literally; a variable is written ${NAME}`,
		},
		{
			name: "Codex",
			files: []string{".codex/config.toml", `model = "any"
				[mcp_servers.a]
				command = "x"
				env_vars = ["TEAM"]
				env = {PORT = 80}
				enabled_tools = ["read"]
				startup_timeout_sec = 2.5
				[mcp_servers.b]
				url = "https://h.example"
				bearer_token_env_var = "TOKEN"
				http_headers = {X-Region = "eu"}
				env_http_headers = {X-Team = "TEAM"}
				[mcp_servers.c]
				command = "x"
				enabled = false`},
			want: `a {"command":["x"],"env":{"PORT":"80","TEAM":"${TEAM:-}"}}
its "enabled_tools" is not applied, so the tools that it hides are read too
b {"url":"https://h.example","type":"mcp","token_env":"TOKEN","headers":{"X-Region":"eu","X-Team":"${TEAM}"}}
c disabled`,
		},
		{
			name: "Gemini CLI",
			files: []string{".gemini/settings.json", `{"mcp": {"allowed": ["a", "b"], "excluded": ["b"]}, "mcpServers": {
				"a": {"command": "x", "env": {"KEY": "$MY_KEY", "PASSWORD": "pa$SECRET"}}, "b": {"command": "x"}, "c": {"command": "x"}}}`},
			want: `a {"command":["x"],"env":{"KEY":"${MY_KEY}","PASSWORD":"${A_PASSWORD}"}}
b disabled
c disabled`,
		},
		{
			name: "Zed",
			files: []string{".zed/settings.json", `{"tab_size": 2, "tab_size": 4, "context_servers": {
				"a": {"command": {"path": "x", "args": ["-v"], "env": null}}, "b": {"source": "custom", "command": "x"}, "c": {"settings": {}}}}`},
			want: `a {"command":["x","-v"]}
b {"command":["x"]}
c skipped: an extension of the editor starts it, and the file does not say how`,
		},
		{
			name:  "Windsurf",
			files: []string{"mcp_config.json", `{"mcpServers": {"a": {"serverUrl": "https://${env:HOST}/mcp", "disabledTools": ["drop"]}}}`},
			want: `a {"url":"https://${HOST}/mcp","type":"mcp"}
its "disabledTools" is not applied, so the tools that it hides are read too`,
		},
		{
			name: "opencode",
			files: []string{
				"opencode.jsonc", `{"tools": {"a_*": false, "bash": false}, "mcp": {
					"a": {"type": "local", "command": ["x", "-v"], "environment": {"KEY": "{env:KEY}"}},
					"b": {"type": "remote", "url": "https://h.example", "oauth": false, "headers": {"X-Key": "{file:./key}"}},
					"c": {"enabled": false}}}`,
				"key", "SECRET\n",
			},
			want: `a {"command":["x","-v"],"env":{"KEY":"${KEY}"}}
the file's filter of tools is not applied, so the tools that it hides are read too
b {"url":"https://h.example","type":"mcp","headers":{"X-Key":"${B_KEY}"},"no_login":true}
c disabled`,
		},
		{
			name: "an argument of an unknown type",
			files: []string{"server.json", `{"name": "io.a/notes", "packages": [{"registryType": "npm", "identifier": "notes",
				"packageArguments": [{"type": "Named", "name": "--read-only"}]}]}`},
			want: `notes skipped: packageArguments[0]: its "type" is "Named"; want "named" or "positional"`,
		},
		{
			name: "a named argument without a name",
			files: []string{"server.json", `{"name": "io.a/notes", "packages": [{"registryType": "npm", "identifier": "notes",
				"runtimeArguments": [{"type": "named"}]}]}`},
			want: `notes skipped: runtimeArguments[0]: it is "named", and has no "name"`,
		},
		{
			name: "a flag without a type",
			files: []string{"server.json", `{"name": "io.a/notes", "packages": [{"registryType": "npm", "identifier": "notes",
				"packageArguments": [{"name": "--read-only"}, {"value": "docs"}]}]}`},
			want: `notes {"command":["npx","-y","notes","--read-only","docs"]}`,
		},
		{
			name: "a NuGet package with switches",
			files: []string{"server.json", `{"name": "io.a/notes", "packages": [{"registryType": "nuget", "identifier": "Notes", "version": "1.0.0",
				"runtimeArguments": [{"type": "named", "name": "--yes"}],
				"packageArguments": [{"type": "named", "name": "--stdio"}, {"type": "named", "name": "--port", "format": "number"},
					{"type": "named", "name": "--dir", "valueHint": "path", "isRequired": true}]}]}`},
			want: `notes {"command":["dnx","--yes","Notes@1.0.0","--","--stdio","--dir","${NOTES_DIR}"]}`,
		},
		{name: "settings without servers", files: []string{".vscode/settings.json", `{"mcp": {"discovery": {"enabled": true}}}`}},
		{name: "settings of comments", files: []string{".zed/settings.json", "// None.\n/* Yet. */"}},
		{name: "TOML without servers", files: []string{".codex/config.toml", `model = "any"`}},
		{name: "an empty table", files: []string{".mcp.json", `{"mcpServers": {}}`}},
	} {
		t.Run(c.name, func(t *testing.T) {
			servers, err := read(t, c.files...)
			if got := summary(t, servers); err != nil || got != c.want {
				t.Errorf("got %v\n%s\nwant\n%s", err, got, c.want)
			}
		})
	}
}

func TestFaultyFilesAreRefused(t *testing.T) {
	for _, c := range []struct{ file, content, want string }{
		{"mcp.json", `{"mcpServer": {"a": {"command": "x"}}}`, "it lists no server"},
		{"mcp.json", `{"mcpServers": []}`, "mcpServers: want an object"},
		{"mcp.json", `[]`, "want an object"},
		{"mcp.json", `{"mcpServers": {"a": {"command": "x"}}, "servers": {"a": {"command": "y"}}}`, `two servers are named "a"`},
		{"settings.json", `{"mcpServers": {"a": {"command": "x", "command": "y"}}}`, "given twice"},
		{"config.toml", "[mcp_servers.a]\nkey = SECRET", "not valid TOML: line 2"},
		{"config.toml", `key = "C:\SECRET"`, "single quotes"},
		{"mcp.json", "```json\n{}\n```", "Markdown"},
		{"mcp.json", `{"a": {"command": "x", "args": ["` + strings.Repeat("${input:a}", 1001) + `"]}}`, "1,000 uses"},
		{"config.toml", "a\u00a0= 1", "no-break space"},
		{"config.toml", "a = 1\rb = 2", "CR alone"},
		{"config.toml", "a = 1\na = 2", "given twice"},
		{"config.toml", strings.Repeat("a.", 5001) + "a = 1", "5,000 dots"},
	} {
		_, err := read(t, c.file, c.content)
		if err == nil || !strings.Contains(err.Error(), c.want) || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("%.80s gives %v", c.content, err)
		}
	}
}

func TestFindListsEveryConfigAndReadStaysInside(t *testing.T) {
	dir := project(t, "opencode.json", "{}", ".codex/config.toml", "", "mcp.json", "{}", ".cursor/mcp.json", "{}", ".gemini", "")
	outside := project(t, "mcp.json", `{"a": {"command": "x"}}`)
	link := filepath.Join(dir, ".mcp.json")
	if err := os.Symlink(filepath.Join(outside, "mcp.json"), link); err != nil {
		t.Skip(err)
	}
	if got := strings.Join(clientconfig.Find(dir), " "); got != ".mcp.json .cursor/mcp.json mcp.json .codex/config.toml opencode.json" {
		t.Errorf("found %s", got)
	}
	_, err := clientconfig.Read(link, clientconfig.Options{ProjectDir: dir})
	if err == nil || !strings.Contains(err.Error(), "outside the project") {
		t.Errorf("a link out of the project gives %v", err)
	}
}
