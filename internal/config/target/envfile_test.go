package target_test

import (
	"strings"
	"testing"

	"github.com/passport/passport/internal/config/target"
)

func TestEnvFilesAsPeopleWriteThem(t *testing.T) {
	for file, want := range map[string]string{
		"A=x":             "x",
		"export A=x":      "x",
		"A = x":           "x",
		`A="x y"`:         "x y",
		`A='x\n#'`:        `x\n#`,
		"A=x  # checked":  "x",
		`A="x" # checked`: "x",
		"A=x#y=$z":        "x#y=$z",
		"A=":              "",
		"A= # none":       "",
		"B=y\rA=x\r":      "x",
		"A=x\nA=x":        "x",
		`A={"a": 1}`:      `{"a": 1}`,
	} {
		got, err := target.ParseEnvFile([]byte(file))
		if err != nil || got["A"] != want {
			t.Errorf("%q gives %q, %v", file, got, err)
		}
	}
	for file, want := range map[string]string{
		"A: SECRET":     "want NAME=value",
		`A="SECRET`:     "must end its line",
		`A="SECRET\n"`:  "single quotes",
		"A=x\nA=SECRET": "line 2: an earlier line",
	} {
		_, err := target.ParseEnvFile([]byte(file))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "SECRET") {
			t.Errorf("%q gives %v", file, err)
		}
	}
}
