package ci

import (
	"slices"
	"testing"

	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/config/target"
	"github.com/passport/passport/internal/model/kind"
)

func TestAReviewSaysWhereASubjectSignsIn(t *testing.T) {
	subject := &content.Subject{Kind: kind.Service, PublishAuthenticated: true, Source: target.Source{URL: "https://notes.example/mcp"}}
	if got := cautions(subject); !slices.Equal(got, []string{"it uses any login that is stored for its URL"}) {
		t.Errorf("got %q", got)
	}
	subject.OAuth = target.OAuth{ClientID: "desk", ClientSecretEnv: "DESK_SECRET", AuthIssuer: "https://login.example"}
	if got := cautions(subject); !slices.Equal(got, []string{"it is sent the variables DESK_SECRET", "it signs in at https://login.example"}) {
		t.Errorf("got %q", got)
	}
	subject.PublishAuthenticated = false
	if got := cautions(subject); len(got) > 0 {
		t.Errorf("without consent: got %q", got)
	}
}
