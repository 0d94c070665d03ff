package main

import (
	"os"
	"testing"

	"github.com/passport/passport/internal/check/reproduce"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/site"
	"github.com/passport/passport/internal/site/fetch"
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
