package surface

import "slices"

// A Section is a part with its capabilities.
type Section struct {
	Part
	Capabilities []Capability
}

// Of returns the capabilities of a kind, in a slice of their own.
func (s *Section) Of(kind CapabilityKind) []Capability {
	return slices.DeleteFunc(slices.Clone(s.Capabilities), func(c Capability) bool { return c.Kind != kind })
}

// Finalize derives the section's id, evidence and digest, and the status of a section that was read.
// A section that was not read keeps only where it is and how the attempt went.
func (s *Section) Finalize() {
	s.ID = PartID(s.Name, s.Location)
	if s.Answered() {
		s.Status = s.statusWhenRead()
	} else {
		s.dropContents()
	}
	s.Evidence = s.evidence()
	for i := range s.Capabilities {
		s.Capabilities[i].Part = s.ID
	}
	s.Digest = s.digest()
}

func (s *Section) statusWhenRead() Status {
	isIncomplete := func(list List) bool { return list.Status == Incomplete }
	switch {
	case slices.ContainsFunc(s.Lists, isIncomplete):
		return Truncated
	case s.Name != WebMCP:
		return Valid
	case len(s.Capabilities) > 0:
		return Seen
	}
	// A page's scripts can add tools that its HTML does not show.
	return NotDetected
}

func (s *Section) dropContents() {
	*s = Section{Part: Part{
		ID:         s.ID,
		Protocol:   s.Protocol,
		Location:   s.Location,
		DeclaredBy: s.DeclaredBy,
		DeclaredAs: s.DeclaredAs,
	}}
}

// evidence returns how the section's status is known.
func (s *Section) evidence() Evidence {
	if s.Answered() && s.Status == NotDetected {
		return NotObserved
	}
	confirmedAbsent := s.Status == NotFound && s.Evidence == Observed
	if s.Access != "" || s.Status == Invalid || confirmedAbsent {
		return Observed
	}
	return NotObserved
}
