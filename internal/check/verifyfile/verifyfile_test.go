package verifyfile

import (
	"strings"
	"testing"
)

func TestSiteOf(t *testing.T) {
	const site = "https://you.github.io/registry"
	for name, want := range map[string]string{
		site + "/e/notes":                  site,
		site + "/e/notes/":                 site,
		site + "/e/notes/passport.json":    site,
		site + "/e/notes/snapshots/1.json": site,
		site + "/passport.json":            "",
		"site/e/notes/passport.json":       "",
	} {
		got := siteOf(name)
		if got != want {
			t.Errorf("the site of %s is %q, want %q", name, got, want)
		}
	}
}

func TestKeysAreNeverFetched(t *testing.T) {
	for _, reader := range []Reader{
		{JWKSFile: "http://127.0.0.1:0/jwks.json"},
		{RootFile: "http://127.0.0.1:0/trusted_root.json"},
	} {
		_, err := Run(t.Context(), "passport.json", Options{Reader: reader})
		if err == nil || !strings.Contains(err.Error(), "takes a file, not a URL") {
			t.Errorf("with %+v, got %v", reader, err)
		}
	}
}
