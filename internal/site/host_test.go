package site

import (
	"slices"
	"testing"

	"github.com/passport/passport/internal/site/output"
)

func TestHostWarnings(t *testing.T) {
	below := output.Totals{Files: 15_999, Bytes: 799e6, LargestName: "a", LargestSize: 19 << 20}
	got := hostWarnings(below)
	if len(got) != 0 {
		t.Errorf("below four fifths of each limit: got %q", got)
	}

	near := output.Totals{Files: 16_000, Bytes: 800e6, LargestName: "a", LargestSize: 20 << 20}
	want := []string{
		"the site has 16000 files, and Cloudflare Pages takes 20,000 on its free plan",
		"the site has 800 MB, and GitHub Pages takes 1,000",
		"a has 20 MiB, and Cloudflare Pages takes 25 in one file",
	}
	got = hostWarnings(near)
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
