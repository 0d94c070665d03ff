//go:build interop

// Package interop checks passport against real peers. Run it with "make interop",
// which starts the servers.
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

func TestInterop(t *testing.T) {
	sigstore := os.Getenv("PASSPORT_SIGSTORE")
	if sigstore == "" {
		t.Fatal(`the Sigstore servers are not running; use "make interop"`)
	}
	bin := t.TempDir()
	if out, err := exec.Command("go", "build", "-o", bin, "../cmd/passport").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
	t.Setenv("PATH", bin+string(filepath.ListSeparator)+os.Getenv("PATH"))
	caches, err := exec.Command("go", "env", "GOCACHE", "GOMODCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	buildCache, moduleCache, _ := strings.Cut(strings.TrimSpace(string(caches)), "\n")

	params := script.Params(t, "testdata")
	setup := params.Setup
	data := os.Getenv("PASSPORT_TESTDATA")
	if data == "" {
		t.Log("PASSPORT_TESTDATA is not set, so the steps that need outside data are skipped")
	}
	params.Condition = func(name string) (bool, error) { return name == "data" && data != "", nil }
	params.Setup = func(env *testscript.Env) error {
		env.Vars = append(env.Vars, "SIGSTORE="+sigstore, "DATA="+data, "ROOT="+filepath.Join(sigstore, "root.json"),
			"TSA=http://127.0.0.1:3200/api/v1/timestamp", "GOCACHE="+buildCache, "GOMODCACHE="+moduleCache)
		return setup(env)
	}
	testscript.Run(t, params)
}
