package api_test

import "testing"

func TestNoListOfChangesIsWholeAfterAKeyIsRevoked(t *testing.T) {
	s := newFixture(t)
	session := s.connect(s.handler, nil)
	notes := args{"agentPublicId": "notes"}
	s.Observe("notes", 1)
	s.Observe("notes", 2)
	answer := s.call(session, "list_target_changes", notes, "breaking")
	if answer["caveat"] != nil {
		t.Errorf("with no revoked key, the answer has the caveat %q", answer["caveat"])
	}
	s.RevokeKey(s.Rotate().ID)
	s.Observe("notes", 2)
	s.call(session, "list_target_changes", notes, "only its receipts cover are not known")
}
