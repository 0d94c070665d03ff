package target_test

import (
	"strings"
	"testing"

	"github.com/passport/passport/internal/config/target"
)

func TestMask(t *testing.T) {
	t.Setenv("HOME", "/home/mina")
	values := map[string]string{
		"API_KEY":       "k9Xq27LmZt41",
		"PIN":           "7261",
		"PHRASE_SECRET": "correct horse battery staple",
		"PEM_KEY":       "first line of it\nsecond line of it",
		"LEVEL":         "debug",
	}
	source := target.Source{Command: []string{"server", "--password", "hunter2"}, Env: map[string]string{}}
	for name := range values {
		source.Env[name] = "${" + name + "}"
	}
	environment := func(name string) (string, bool) { return values[name], values[name] != "" }
	for _, allowLiteral := range []bool{false, true} {
		source.AllowLiteral = allowLiteral
		resolved, err := source.Resolve(environment, nil)
		if err != nil {
			t.Fatal(err)
		}
		resolved.Hidden.AddHome()

		for log, want := range map[string]string{
			"bad k9Xq27LmZt41 given":               "bad # given",
			"bad k9Xq\x1b[31m27LmZt41 given":       "bad # given",
			"bad k9Xq27Lm... given":                "bad # given",
			"bad azlYcTI3TG1adDQx given":           "bad # given",
			"7261 and hunter2":                     "# and #",
			"said CORRECT HORSE BATTERY STAPLE":    "#",
			"one\r\nsecond line of it\r\n":         "one|#",
			"at /home/mina/server.js:3":            "at ~/server.js:3",
			"error: token=letmein, retrying":       "error: token=#, retrying",
			`{"db_password": "let me in"}`:         `{"db_password": #}`,
			"Authorization: Basic YTpi":            "Authorization: Basic #",
			"no postgres://app:letmein@db/a":       "no postgres://app:#@db/a",
			"read ghp_8fJ2kQ9zLx0Vb7Tn3Wc5 itself": "read ghp_# itself",

			"KeyError: 'region'":                          "KeyError: 'region'",
			"missing secret: NOTES_TOKEN":                 "missing secret: NOTES_TOKEN",
			"debug: KeyError: 'API_KEY'":                  "debug: KeyError: 'API_KEY'",
			"ModuleNotFoundError: No module named 'yaml'": "ModuleNotFoundError: No module named 'yaml'",
		} {
			got := strings.Join(resolved.Hidden.Mask(log), "|")
			if got != strings.ReplaceAll(want, "#", target.Redacted) {
				t.Errorf("%q became %q; want %q", log, got, want)
			}
		}
	}
}
