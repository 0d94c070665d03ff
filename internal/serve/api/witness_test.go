package api_test

import (
	"os"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/passport/passport/internal/check/verifyfile"
	"github.com/passport/passport/internal/dev/fixture/fakewitness"
	"github.com/passport/passport/internal/dev/fixture/testreg"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/serve/api"
)

func TestToolsObeyAWitnessPolicy(t *testing.T) {
	t.Parallel()
	s := &fixture{Registry: testreg.New(t, false)}
	w := s.AddWitnesses("ash")[0]
	s.Observe("notes", 1)
	w.Fail(fakewitness.Garbage)
	s.Publish()

	flags := verifyfile.Reader{WitnessPolicyFile: s.Path(store.WitnessPolicyFile)}
	opts := workspace.Options{Env: os.LookupEnv, Now: time.Now, Notef: t.Logf, Warnf: t.Logf}
	connect := func() *mcp.ClientSession {
		handler, closeHandler, err := api.Open(t.Context(), s.Path("site"), flags, opts)
		s.Check(err)
		t.Cleanup(closeHandler)
		return s.connect(handler, nil)
	}
	session := connect()

	tools := []string{"get_passport", "get_network_value", "list_target_changes", "get_state"}
	for _, tool := range tools {
		s.call(session, tool, args{"agentPublicId": "notes"}, "no cosignature by ash")
	}
	w.Fail("")
	s.Publish()
	session = connect() // A build replaces the folder.
	for _, tool := range tools {
		answer := s.call(session, tool, args{"agentPublicId": "notes"}, "notes")
		if answer["error"] != nil {
			t.Errorf("%s: got %v", tool, answer)
		}
	}
}
