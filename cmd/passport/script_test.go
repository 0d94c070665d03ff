package main

import (
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/passport/passport/internal/dev/fixture/script"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"passport": main, "fake-browser": script.FakeBrowser})
}

// TestScripts runs the sessions in testdata. Package script has their commands.
func TestScripts(t *testing.T) { testscript.Run(t, script.Params(t, "testdata")) }
