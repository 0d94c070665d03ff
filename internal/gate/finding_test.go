package gate

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/passport/passport/internal/model/change"
)

func readPolicy(t *testing.T, policy string) *Policy {
	t.Helper()
	lockfile := &Lockfile{file: filepath.Join(t.TempDir(), LockfileName)}
	if err := os.WriteFile(filepath.Join(lockfile.dir(), PolicyName), []byte(policy), 0o644); err != nil {
		t.Fatal(err)
	}
	parsed, err := lockfile.ReadPolicy("", "")
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func TestOutcomes(t *testing.T) {
	policy := readPolicy(t, `
		[[rule]]
		server = "docs"
		fail_on = "never"

		[[rule]]
		code = "CAPABILITY_ADDED"
		fail_on = "any"

		[[waiver]]
		entity = "old"
		reason = "Nobody calls it."
		expires = 2027-01-31`)
	removal := func(name string) change.Change {
		return change.Change{Code: "CAPABILITY_REMOVED", Class: change.Breaking, EntityID: name}
	}
	for name, c := range map[string]struct {
		server string
		change change.Change
		today  string
		want   Outcome
	}{
		"a break":                     {"web", removal("search"), "2027-01-01", Failed},
		"below the default threshold": {"web", change.Change{Class: change.NonBreaking}, "2027-01-01", Allowed},
		"under a server's rule":       {"docs", removal("search"), "2027-01-01", Allowed},
		"under the last of two rules": {"docs", change.Change{Code: "CAPABILITY_ADDED", Class: change.NonBreaking}, "2027-01-01", Failed},
		"on a waiver's last day":      {"web", removal("old"), "2027-01-31", Waived},
		"on the day after":            {"web", removal("old"), "2027-02-01", Failed},
	} {
		got := policy.judge(Finding{Server: c.server, Change: c.change}, c.today).Outcome
		if got != c.want {
			t.Errorf("%s: got %s, want %s", name, got, c.want)
		}
	}
}

func TestTheLowestClassOfAListIsTheThreshold(t *testing.T) {
	for list, want := range map[string]change.Class{
		"breaking":               change.Breaking,
		"needs review":           change.Indeterminate,
		"non-breaking, breaking": change.NonBreaking,
		"none":                   Never,
		"never,breaking":         change.Breaking,
		"severe":                 "",
	} {
		got, err := ParseThreshold(list)
		if got != want || (err != nil) != (want == "") {
			t.Errorf("%s: got %q and %v, want %q", list, got, err, want)
		}
	}
}
