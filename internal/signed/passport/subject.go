package passport

import (
	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/model/surface"
)

// A Subject is a slug. In a service's passport it is an object, as the interface
// specification has it, with the slug as one more member.
type Subject struct {
	Slug string `json:"slug"`
	*surface.Target
}

// subjectObject lacks the methods of a Subject, and so is read and written member by member.
type subjectObject Subject

// MarshalJSON writes a string or an object.
func (s Subject) MarshalJSON() ([]byte, error) {
	if s.Target == nil {
		return canon.Marshal(s.Slug)
	}
	return canon.Marshal(subjectObject(s))
}

// UnmarshalJSON reads a string or an object. It passes over an unknown member, which a later release's
// target may have. In a passport that this release can read in full, the display check refuses one.
func (s *Subject) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		return canon.Unmarshal(data, &s.Slug)
	}
	return canon.Extract(data, (*subjectObject)(s))
}
