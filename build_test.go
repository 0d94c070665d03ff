package main

import (
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/passport/passport/internal/fetch"
	"github.com/passport/passport/internal/reproduce"
	"github.com/passport/passport/internal/site"
	"github.com/passport/passport/internal/store"
	"github.com/passport/passport/internal/version"
)

func TestSampleSiteIsCommitted(t *testing.T) {
	l, err := store.Load(os.DirFS("."))
	if err != nil {
		t.Fatal(err)
	}
	if !l.Sample {
		t.Skip("this is a real registry, whose site is not committed; its receipts verify")
	}
	committed, err := fetch.Open(site.Dir, false)
	if err != nil {
		t.Fatal(err)
	}
	defer committed.Close()
	report, err := reproduce.Run(t.Context(), ".", committed)
	if err != nil || report.Verdict != reproduce.Identical {
		t.Errorf(`site/ is not what "go run build.go" gives: %+v, %v`, report, err)
	}
}

// Neither the verifier nor the generator may reach an observer, git or a private key.
func TestImportsFollowTheFlow(t *testing.T) {
	allowed := strings.Fields("agent anchor canon change document download engine jws keyring merkle problem receipt reputation schematree slug snapshot surface text")
	for target, allowed := range map[string][]string{
		"./verify": allowed,
		".":        slices.Concat(allowed, strings.Fields("atomicfile cache content disk ledger lock pack report settings site source store version")),
	} {
		out, err := exec.Command("go", "list", "-deps", target).Output()
		if err != nil {
			t.Fatal(err)
		}
		for dep := range strings.FieldsSeq(string(out)) {
			if name, ours := strings.CutPrefix(dep, version.Module+"/internal/"); ours && !slices.Contains(allowed, name) {
				t.Errorf("%s reaches %s", target, dep)
			}
		}
	}
}
