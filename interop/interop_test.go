//go:build interop

// Package interop checks passport against real peers: Rekor, cosign, litewitness, the official MCP
// and A2A SDKs, jose, Chromium, and a stand-in for GitHub's runner. Run it with "make interop", which
// starts the servers.
package interop

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/passport/passport/internal/dev/fixture/script"
)

// TestInterop runs the scripts in testdata.
func TestInterop(t *testing.T) {
	sigstore := os.Getenv("PASSPORT_SIGSTORE")
	if sigstore == "" {
		t.Fatal(`the Sigstore servers are not running; use "make interop"`)
	}
	data := os.Getenv("PASSPORT_TESTDATA")
	if data == "" {
		t.Log("PASSPORT_TESTDATA is not set, so the steps that need outside data are skipped")
	}
	python := os.Getenv("PASSPORT_PYTHON_SDK")
	t.Setenv("PATH", buildPassport(t)+string(filepath.ListSeparator)+os.Getenv("PATH"))

	vars := append(goCacheVars(t),
		"SIGSTORE="+sigstore,
		"ROOT="+filepath.Join(sigstore, "root.json"),
		"TSA=http://127.0.0.1:3200/api/v1/timestamp",
		"DATA="+data,
		"PYTHON_SDK="+python,
	)
	params := script.Params(t, "testdata")
	commonSetup := params.Setup
	params.Setup = func(env *testscript.Env) error {
		env.Vars = append(env.Vars, vars...)
		return commonSetup(env)
	}
	params.Condition = func(name string) (bool, error) {
		holds := map[string]bool{"data": data != "", "python-sdk": python != ""}
		return holds[name], nil
	}
	testscript.Run(t, params)
}

// mustRun runs a program that must succeed, and returns its standard output without the space around it.
func mustRun(t testing.TB, program string, args ...string) string {
	t.Helper()
	var stderr strings.Builder
	cmd := exec.Command(program, args...)
	cmd.Stderr = &stderr
	stdout, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s%s", cmd, err, stdout, &stderr)
	}
	return strings.TrimSpace(string(stdout))
}

// buildPassport builds the command, and returns the folder that has it.
func buildPassport(t *testing.T) string {
	t.Helper()
	dir := t.TempDir()
	mustRun(t, "go", "build", "-o", dir, "../cmd/passport")
	return dir
}

// goCacheVars returns the variables that let a process with another home use the developer's Go caches.
func goCacheVars(t *testing.T) []string {
	t.Helper()
	return []string{
		"GOCACHE=" + mustRun(t, "go", "env", "GOCACHE"),
		"GOMODCACHE=" + mustRun(t, "go", "env", "GOMODCACHE"),
	}
}
