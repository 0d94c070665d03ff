package registry

import (
	"cmp"
	"slices"

	"github.com/passport/passport/internal/canon"
	"github.com/passport/passport/internal/change"
	"github.com/passport/passport/internal/compare"
	"github.com/passport/passport/internal/content"
	"github.com/passport/passport/internal/document"
	"github.com/passport/passport/internal/observe"
	"github.com/passport/passport/internal/receipt"
	"github.com/passport/passport/internal/surface"
)

// lookBack is how many conclusive observations a comparison may go back for what
// a part last showed.
const lookBack = 30

// prepare makes a service ready to be observed, or notes why it cannot be.
func (r *Registry) prepare(t *task, opts RunOptions) {
	if t.HasCredentials() && !t.PublishAuthenticated {
		r.Warnf("%s is observed without its credentials; publish_authenticated = true in %s sends them, and publishes what they show", t.Slug, content.SubjectFile(t.Slug))
	}
	t.job, t.failure = observe.Prepare(t.Observable(), nil, observe.Options{AllowPrivate: opts.AllowPrivate, AllowExec: opts.AllowExec, Dir: r.Dir, Timeout: opts.Timeout})
	t.untried = t.failure != nil
}

// recordObservation signs what was seen, unless the last receipt says the same
// and is recent.
func (r *Registry) recordObservation(t *task, again bool) (RunReport, error) {
	seen, o := t.observation, t.report()
	payload := &receipt.Observation{Header: receipt.Header{ObservedAt: seen.InspectedAt}, Target: seen.Subject, Outline: seen.Outline, Fingerprint: seen.Fingerprints.Passport}

	history := r.observations(t.Slug)
	repeat, err := r.repeats(history, seen)
	if err != nil {
		return o, err
	}
	var objects [][]byte
	if repeat {
		last := history[len(history)-1]
		o.Comparison = change.New(compare.RuleVersion, nil)
		moved := !slices.Equal(last.Observed().Target.Command, seen.Subject.Command) || last.Observed().Target.InputURL != seen.Subject.InputURL
		if age := payload.Time().Sub(last.Time()); !again && !moved && !r.Ledger.Standing(t.Slug).KeyRevoked && age >= 0 && age < r.Config.Observe.Interval() {
			return o, nil
		}
		payload.InventoryHash, payload.ComparedWith = last.Observed().InventoryHash, receipt.Optional(last.ID)
	} else if objects, o.Comparison, err = r.compare(history, seen, payload); err != nil {
		return o, err
	}
	payload.Comparison = o.Comparison.Summary
	signed, err := r.record(r.key, receipt.TypeObservation, t.Slug, payload, objects...)
	if err == nil {
		o.ReceiptID = signed.ID
	}
	return o, err
}

// observations returns those that count, oldest first.
func (r *Registry) observations(slug string) (all []*receipt.Receipt) {
	for _, e := range r.Ledger.History(slug) {
		if e.Observed() != nil && !r.Ledger.KeyRevoked(e.KeyID) {
			all = append(all, e.Receipt)
		}
	}
	return all
}

// repeats reports whether seen is what the last observation saw. A fingerprint from
// another recipe is derived again, since a new recipe is no change in the service.
func (r *Registry) repeats(history []*receipt.Receipt, seen *surface.Observation) (bool, error) {
	if len(history) == 0 {
		return false, nil
	}
	last := history[len(history)-1].Observed()
	if last.Fingerprint.ProjectionVersion == surface.ProjectionVersion {
		return last.Fingerprint.Value == seen.Fingerprints.Passport.Value, nil
	}
	old, err := r.restore(last)
	return err == nil && old.Fingerprints.Passport.Value == seen.Fingerprints.Passport.Value, err
}

func (r *Registry) restore(signed *receipt.Observation) (*surface.Observation, error) {
	o, err := document.Restore(signed, r.Ledger.Object)
	if err != nil {
		return nil, err
	}
	return o.Rederived()
}

// compare completes a payload, and returns the objects that it names.
func (r *Registry) compare(history []*receipt.Receipt, seen *surface.Observation, payload *receipt.Observation) (objects [][]byte, c *change.Comparison, err error) {
	var known []*surface.Observation
	var newer string
	left := lookBack
	for _, old := range slices.Backward(history) {
		o := old.Observed()
		if !o.Conclusive {
			continue
		} else if left--; left < 0 {
			break
		} else if o.Fingerprint.Value == newer {
			continue
		}
		restored, err := r.restore(o)
		if err != nil {
			return nil, nil, err
		}
		known, newer, payload.ComparedWith = append(known, restored), o.Fingerprint.Value, cmp.Or(payload.ComparedWith, receipt.Optional(old.ID))
		if o.Fingerprint.Complete && len(restored.Parts) == 1 { // among several, one may be missing unnoticed
			break
		}
	}
	slices.Reverse(known)
	c = compare.Observations(surface.Baseline(known), seen, compare.Options{})

	add := func(v any, hash *receipt.Optional) error {
		data, err := canon.MarshalExact(v)
		objects, *hash = append(objects, data), receipt.Optional(canon.Hash(data))
		return err
	}
	if seen.HasInventory() {
		err = add(seen.Inventory, &payload.InventoryHash)
	}
	if err == nil && c.State == change.Changed {
		var stored *change.Comparison
		if stored, err = c.Storable(); err == nil {
			err = add(stored, &payload.ChangesHash)
		}
	}
	return objects, c, err
}
