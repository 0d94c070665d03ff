package compare

import (
	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
)

// A refusal is how to report one of the ways in which a part can refuse us.
type refusal struct {
	code    change.Code
	message string
}

var refusals = map[surface.Status]refusal{
	surface.AuthRequired:    {code: change.CodeAccessNowRequiresAuth, message: "it now asks for authentication"},
	surface.Forbidden:       {code: change.CodeAccessNowForbidden, message: "it now refuses this observer"},
	surface.PaymentRequired: {code: change.CodeAccessNowRequiresPayment, message: "it now asks for payment"},
}

func isRefusal(status surface.Status) bool {
	_, ok := refusals[status]
	return ok
}

// compareAccess compares an endpoint that refused us on one side or on both.
func (c *comparer) compareAccess(d format.Diff, old, current *surface.Section) {
	if old.Access == current.Access {
		return
	}
	if current.Answered() {
		reportOpened(d, old.Part, current.Part)
		// A baseline keeps the lists that the endpoint showed before it began to refuse.
		if len(old.Lists) > 0 {
			c.compareContent(d, old, current)
		}
		return
	}

	how := refusals[current.Access]
	var added *change.Change
	if old.Answered() {
		added = d.Add(how.code, change.Breaking, change.ReasonPreviouslyOpen,
			how.message+"; what it offers is not known")
	} else {
		added = d.Add(how.code, change.Indeterminate, change.ReasonPreviouslyRestricted,
			how.message+", where it refused in another way before")
	}
	showTransition(added, old.Status, current.Status)
}

// reportOpened reports a part that refused us before, and now answers.
func reportOpened(d format.Diff, old, current surface.Part) {
	added := d.Add(change.CodeAccessBecamePubliclyObservable, change.NonBreaking, change.ReasonPreviouslyRestricted,
		"it now answers this observer")
	showTransition(added, old.Status, current.Status)
}
