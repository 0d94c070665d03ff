package setup_test

import (
	"strings"
	"testing"

	"github.com/passport/passport/internal/operator/keys"
	"github.com/passport/passport/internal/operator/setup"
)

// Resolve only chooses settings, and contacts nothing.
func TestWhichLogANewRegistryAnchorsIn(t *testing.T) {
	const (
		public = "https://you.github.io/registry"
		ownLog = "https://log.example"
	)
	tests := []struct {
		registry string
		choice   setup.AnchorChoice
		hasRoot  bool
		want     string // the start of the log and its URL, or of the error
	}{
		{public, setup.AnchorChoice{Version: 1}, false, "rekor-v1 https://rekor.sigstore.dev"},
		{public, setup.AnchorChoice{Version: 1, Mode: "none"}, false, "none"},
		{"http://localhost:8080", setup.AnchorChoice{Version: 1}, false, "none"},
		{public, setup.AnchorChoice{Version: 2, URL: ownLog}, true, "rekor-v2 " + ownLog},
		{public, setup.AnchorChoice{Version: 1, URL: ownLog}, false, "--rekor-url needs the keys"},
		{public, setup.AnchorChoice{Version: 1, Mode: "none", URL: ownLog}, true, "--anchor none leaves no use"},
		{public, setup.AnchorChoice{Version: 1, Mode: "off"}, false, "--anchor: want public or none"},
		{public, setup.AnchorChoice{Version: 2}, false, "those flags describe a log of your choice"},
		{public, setup.AnchorChoice{Version: 3}, false, "--rekor-version: want 1 or 2"},
	}
	for _, test := range tests {
		var trust keys.TrustSource
		if test.hasRoot {
			trust.Root = []byte("{}")
		}
		anchor, err := test.choice.Resolve(test.registry, trust)
		got := anchor.Log + " " + anchor.URL
		if err != nil {
			got = err.Error()
		}
		if !strings.HasPrefix(got, test.want) {
			t.Errorf("%s with %+v: got %q, want %q", test.registry, test.choice, got, test.want)
		}
	}
}
