package setup_test

import (
	"strings"
	"testing"

	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/operator/keys"
	"github.com/passport/passport/internal/operator/rekor"
	"github.com/passport/passport/internal/operator/setup"
)

func TestAnchorChoice(t *testing.T) {
	const public, local, ownLog = "https://you.github.io/registry", "http://localhost:8080", "https://log.example"
	none := content.Anchor{Log: content.NoLog}
	trust := keys.TrustSource{Root: []byte("{}")}
	for _, c := range []struct {
		url     string
		choice  setup.AnchorChoice
		trust   keys.TrustSource
		want    content.Anchor
		refusal string
	}{
		{url: public, choice: setup.AnchorChoice{Version: 1}, want: rekor.Public},
		{url: public, choice: setup.AnchorChoice{Version: 1, Mode: "none"}, want: none},
		{url: local, choice: setup.AnchorChoice{Version: 1}, want: none},
		{url: local, choice: setup.AnchorChoice{Version: 1, Mode: "public"}, want: rekor.Public},
		{
			url:    public,
			choice: setup.AnchorChoice{Version: 2, URL: ownLog},
			trust:  trust,
			want:   content.Anchor{Log: "rekor-v2", URL: ownLog},
		},
		{url: public, choice: setup.AnchorChoice{Version: 1, Mode: "off"}, refusal: "want public or none"},
		{url: public, choice: setup.AnchorChoice{Version: 3}, refusal: "want 1 or 2"},
		{url: public, choice: setup.AnchorChoice{Version: 1, Mode: "none"}, trust: trust, refusal: "leaves no use"},
		{url: public, choice: setup.AnchorChoice{Version: 1, URL: ownLog}, refusal: "needs the keys"},
		{url: public, choice: setup.AnchorChoice{Version: 2}, refusal: "none is named"},
		{url: local, choice: setup.AnchorChoice{Version: 1}, trust: trust, refusal: "none is named"},
	} {
		got, err := c.choice.Resolve(c.url, c.trust)
		if c.refusal == "" && (err != nil || got != c.want) {
			t.Errorf("%+v at %s: got %+v and %v, want %+v", c.choice, c.url, got, err, c.want)
		}
		if c.refusal != "" && (err == nil || !strings.Contains(err.Error(), c.refusal)) {
			t.Errorf("%+v at %s: got %v, want %q", c.choice, c.url, err, c.refusal)
		}
	}
}
