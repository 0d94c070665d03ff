package snapshot

import (
	"encoding/json"
	"maps"
	"slices"

	"github.com/passport/passport/internal/base/canon"
)

// Commitments are the four hashes of a snapshot.
type Commitments struct {
	PassportHash   string `json:"passportHash"`
	ReputationRoot string `json:"reputationRoot"`
	EvidenceRoot   string `json:"evidenceRoot"`
	SnapshotHash   string `json:"snapshotHash,omitempty"`
}

// Commit returns the commitments that the rest of the snapshot gives. It does not change s.
func (s Snapshot) Commit() (Commitments, error) {
	_, err := s.setCommitments()
	return s.Commitments, err
}

// setCommitments sets the four hashes, and returns the canonical snapshot. To save time the
// snapshot is written only once, and each hashed part is put together from its members.
func (s *Snapshot) setCommitments() ([]byte, error) {
	s.Commitments = Commitments{}
	data, err := canon.Marshal(s)
	if err != nil {
		return nil, err
	}
	var members canonicalMembers
	if err := canon.Unmarshal(data, &members); err != nil {
		return nil, err
	}

	s.PassportHash = canon.Hash(members["passport"])
	s.ReputationRoot = canon.Hash(members.object("reputation", "reputationProofs"))
	s.EvidenceRoot = canon.Hash(members.object("evidence", "networkValue"))
	members.setHash("passportHash", s.PassportHash)
	members.setHash("reputationRoot", s.ReputationRoot)
	members.setHash("evidenceRoot", s.EvidenceRoot)

	// The member snapshotHash is absent so far, because it was empty.
	s.SnapshotHash = canon.Hash(members.whole())
	members.setHash("snapshotHash", s.SnapshotHash)
	return members.whole(), nil
}

// canonicalMembers has the canonical value of each member of a snapshot. The names are plain ASCII,
// so they need no escapes, and their order as Go strings is their order in RFC 8785.
type canonicalMembers map[string]json.RawMessage

func (m canonicalMembers) setHash(name, hash string) {
	m[name] = json.RawMessage(`"` + hash + `"`)
}

// object returns the canonical object that has some of the members, whose names are given in order.
func (m canonicalMembers) object(names ...string) []byte {
	object := []byte{'{'}
	for i, name := range names {
		if i > 0 {
			object = append(object, ',')
		}
		object = append(object, `"`+name+`":`...)
		object = append(object, m[name]...)
	}
	return append(object, '}')
}

// whole returns the canonical object that has all the members.
func (m canonicalMembers) whole() []byte {
	return m.object(slices.Sorted(maps.Keys(m))...)
}
