package surface

import (
	"cmp"
	"slices"
)

// An Outline says how an observation went. It is small enough for a receipt.
type Outline struct {
	// Status is [Valid] if all that is there was read, [Truncated] if only some of it was, and
	// [NotDetected] if nothing is declared. Otherwise it is the status of the part that failed.
	Status Status `json:"status"`
	Reason string `json:"reason,omitempty"`
	// Conclusive is false for what may be no more than an outage.
	Conclusive bool     `json:"conclusive"`
	Observer   Observer `json:"observer"`
	// Protocols has, for each protocol that was looked for, the attempt that got furthest.
	Protocols []Protocol `json:"protocols"`
}

// HasInventory reports whether there is more to keep than the outline.
func (o Outline) HasInventory() bool {
	if !o.Conclusive {
		return false
	}
	return len(o.Protocols) > 1 || slices.ContainsFunc(o.Protocols, Protocol.Answered)
}

// MinimalInventory returns the inventory that an outline stands for when it has none. That is the
// one part that was tried, or else the root page of the origin.
func (o Outline) MinimalInventory() Inventory {
	attempt := Protocol{Name: WebMCP, Status: o.Status, Reason: o.Reason}
	if len(o.Protocols) == 1 {
		attempt = o.Protocols[0]
	}
	return Inventory{Parts: []Part{{ID: string(attempt.Name), Protocol: attempt}}}
}

// verdict returns an outline with the status, the reason and the conclusiveness of some parts.
func (v Vocabulary) verdict(parts []Part) Outline {
	if !slices.ContainsFunc(parts, Part.Found) {
		cause := firstMatch(parts, isNamedAndUnanswered, isUnavailablePage, Part.Failed)
		if cause != nil {
			// A refusal is an answer about the service. Any other failure may be an outage.
			return Outline{Status: cause.Status, Reason: cause.Reason, Conclusive: cause.Access != ""}
		}
	}
	if slices.ContainsFunc(parts, Part.Unread) {
		cause := firstMatch(parts, isNamedAndUnanswered, Part.Failed, Part.Unread)
		reason := cmp.Or(cause.Reason, "a list is incomplete")
		if len(parts) > 1 {
			reason = v.Title(*cause) + ": " + reason
		}
		return Outline{Status: Truncated, Reason: reason, Conclusive: true}
	}
	if !slices.ContainsFunc(parts, Part.Found) {
		return Outline{Status: NotDetected, Reason: "no interface was found where one would be declared", Conclusive: true}
	}
	return Outline{Status: Valid, Conclusive: true}
}

func isNamedAndUnanswered(part Part) bool {
	return part.Location == "" && !part.Answered()
}

func isUnavailablePage(part Part) bool {
	return part.Name == WebMCP && (part.Failed() || part.Status == NotFetched || part.Status.isRefusal())
}

// leadingProtocols returns the attempt that got furthest with each protocol. An observation of
// several parts comes from a crawl, which looks for every protocol, so there each one has an entry.
func (v Vocabulary) leadingProtocols(parts []Part) []Protocol {
	var protocols []Protocol
	for _, term := range v {
		leading := firstMatch(parts,
			func(p Part) bool { return p.Name == term.Protocol && p.Found() },
			func(p Part) bool { return p.Name == term.Protocol && p.Status != NotFound },
			func(p Part) bool { return p.Name == term.Protocol })
		switch {
		case leading != nil:
			protocols = append(protocols, leading.Protocol)
		case len(parts) > 1:
			protocols = append(protocols, Protocol{
				Name:     term.Protocol,
				Status:   NotDetected,
				Evidence: NotObserved,
				Reason:   "nothing that was read declares it",
			})
		}
	}
	return protocols
}

// firstMatch tries each test in turn, and returns the first part that passes one, or nil.
func firstMatch(parts []Part, tests ...func(Part) bool) *Part {
	for _, test := range tests {
		i := slices.IndexFunc(parts, test)
		if i >= 0 {
			return &parts[i]
		}
	}
	return nil
}
