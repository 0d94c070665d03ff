package clientconfig_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/passport/passport/internal/config/clientconfig"
)

func TestConfigsGiveSourcesWithoutSecrets(t *testing.T) {
	for config, want := range map[string]string{
		`{"mcpServers": {"gh": {"command": "npx", "args": ["-y", "@a/server@1.2.3", "./docs"], "env": {"GITHUB_PAT": "SECRET", "PORT": 80, "A": "${B}"}}}}`: `{"command":["npx","-y","@a/server@1.2.3","./docs"],"env":{"A":"${B}","GITHUB_PAT":"${GH_GITHUB_PAT}","PORT":"80"}}`,

		`{"mcpServers": {"a": {"command": "x", "args": ["--api-key", "SECRET", "--token=SECRET2", "-e", "DB_PASSWORD=SECRET", "postgres://u:SECRET@db/x", "sk-SECRETSECRETSECRET"]}}}`: `{"command":["x","--api-key","${A_API_KEY}","--token=${A_TOKEN}","-e","DB_PASSWORD=${A_DB_PASSWORD}","postgres://u:${A_PASSWORD}@db/x","${A_ARG_7}"]}`,

		`{"mcpServers": {"a": {"command": "npx", "args": ["mcp-remote", "https://h.example/?k=SECRET", "--header", "Authorization: Bearer SECRET", "--config", "{\"k\":\"SECRET\"}"]}}}`: `{"command":["npx","mcp-remote","https://h.example/?k=${A_K}","--header","Authorization: Bearer ${A_AUTHORIZATION}","--config","${A_ARG_6}"]}`,

		`{"mcpServers": {"a": {"command": "npx", "args": ["git+https://h.example/r.git#v1.2", "--from=https://h.example/#subdirectory=a", "https://h.example/#token=SECRET"]}}}`: `{"command":["npx","git+https://h.example/r.git#v1.2","--from=https://h.example/#subdirectory=a","https://h.example/#token=${A_TOKEN}"]}`,

		`{"mcpServers": {"a": {"command": "sh", "args": ["-c", "API_KEY=SECRET exec server --password SECRET2 -v"]}}}`: `{"command":["sh","-c","API_KEY=${A_API_KEY} exec server --password ${A_PASSWORD} -v"]}`,

		`{"mcpServers": {"a": {"url": "https://u:SECRET@h.example/s/SECRET0123456789abcdef/mcp?key=SECRET#SECRET", "headers": {"Authorization": "Bearer SECRET", "X-Team": "SECRET2x"}}}}`: `{"url":"https://u:${A_PASSWORD}@h.example/s/${A_PATH}/mcp?key=${A_KEY}","type":"mcp","token_env":"A_TOKEN","headers":{"X-Team":"${A_X_TEAM}"}}`,

		`{"mcpServers": {"a": {"url": "${BASE:-https://h.example}/mcp", "headers": {"X-Key": "${KEY:-SECRET}"}}}}`: `{"url":"${BASE:-https://h.example}/mcp","type":"mcp","headers":{"X-Key":"${KEY}"}}`,

		`// VS Code
		{"inputs": [], "servers": {"a": {"type": "stdio", "command": "node", "args": ["${workspaceFolder}/s.js",], "env": {"K": "${input:api-key}", "L": "${env:L}"}},},}`: `{"command":["node","./s.js"],"env":{"K":"${API_KEY}","L":"${L}"}}`,

		`{"editor.tabSize": 2, "mcp": {"servers": {"a": {"type": "http", "url": "https://h.example/mcp"}}}}`: `{"url":"https://h.example/mcp","type":"mcp"}`,

		`{"name": "io.github.a/weather", "remotes": [{"type": "streamable-http", "url": "https://{region}.h.example/{tenant}/mcp", "variables": {"region": {"default": "eu"}},
			"headers": [{"name": "Authorization", "value": "Bearer {key}", "isSecret": true}, {"name": "X-Optional"}]}]}`: `{"url":"https://eu.h.example/${WEATHER_TENANT}/mcp","type":"mcp","token_env":"WEATHER_KEY"}`,

		`{"name": "io.github.a/files", "packages": [{"registryType": "npm", "identifier": "@a/files", "version": "1.0.0", "transport": {"type": "stdio"},
			"packageArguments": [{"type": "positional", "valueHint": "dir", "isRequired": true},
				{"type": "named", "name": "--mode", "value": "read"}],
			"environmentVariables": [{"name": "KEY", "isRequired": true, "isSecret": true, "default": "SECRET"}]}]}`: `{"command":["npx","-y","@a/files@1.0.0","${FILES_DIR}","--mode","read"],"env":{"KEY":"${FILES_KEY}"}}`,
	} {
		servers, err := read(t, "mcp.json", config)
		if err != nil {
			t.Fatalf("%s: %v", config, err)
		}
		got, err := json.Marshal(servers[0].Source)
		if err != nil || string(got) != want {
			t.Errorf("%s\n got %s %s\nwant %s", config, got, servers[0].Skipped, want)
		}
		key, err := servers[0].Source.CheckPublic()
		if err != nil {
			t.Errorf("%s cannot be stored: %s: %v", got, key, err)
		}
	}
}

func TestBrokenConfigsNameTheCauseAndNoSecret(t *testing.T) {
	for config, want := range map[string]string{
		``: "it is empty", `{"a": "SECRET"`: "ends before", `{"a": "C:\SECRET"}`: "backslash", `{"a": 1 "SECRET": 2}`: "a comma may be missing",
		`{"a": “SECRET”}`: "quote", `{"a": SECRET}`: "straight double quotes",
	} {
		_, err := read(t, "mcp.json", config)
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("%s gives %v", config, err)
		}
	}
}

// project writes files, given as pairs of a name and its text, to a new folder.
func project(t *testing.T, files ...string) string {
	t.Helper()
	dir := t.TempDir()
	for pair := range slices.Chunk(files, 2) {
		file := filepath.Join(dir, pair[0])
		if err := os.MkdirAll(filepath.Dir(file), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(pair[1]), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// read reads the first file of a new project.
func read(t *testing.T, files ...string) ([]clientconfig.Server, error) {
	t.Helper()
	dir := project(t, files...)
	return clientconfig.Read(filepath.Join(dir, files[0]), clientconfig.Options{ProjectDir: dir})
}
