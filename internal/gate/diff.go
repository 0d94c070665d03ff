package gate

import (
	"context"
	"slices"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/base/userfile"
	"github.com/passport/passport/internal/config/target"
	"github.com/passport/passport/internal/diff/compare"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/observe"
)

// ObserveSide observes one side of a diff. A local file that cannot be used is the user's mistake,
// while an unusable document at a URL is something that was observed.
func ObserveSide(ctx context.Context, source target.Source, opts observe.Options) (*surface.Observation, error) {
	observation, err := observe.Inspect(ctx, source, opts)
	if err != nil {
		return nil, err
	}
	if source.URL != "" && !userfile.IsURL(source.URL) {
		if err := observe.CheckUsable(observation, source.URL); err != nil {
			return nil, problem.Usagef("%w", err)
		}
	}
	return observation, nil
}

// DiffVerdict judges the comparison of two observations. It returns nil only if no change reaches the
// threshold, and nothing was left unobserved that could hide one.
func DiffVerdict(old, current *surface.Observation, comparison *change.Comparison, threshold change.Class) error {
	unobserved := checkObserved(old, current, comparison)
	reachesThreshold := comparison.Highest.AtLeast(threshold)

	// A break is certain whatever else was missed. A lesser class may be due to the gap itself.
	if reachesThreshold && (unobserved == nil || comparison.Highest == change.Breaking) {
		return problem.Invalidf("the highest class of change is: %s", comparison.Highest.Words())
	}
	// So is a change in what a server publishes about signing in.
	isPublishedChange := func(c change.Change) bool { return c.IsAboutSignIn() && c.Class.AtLeast(threshold) }
	if slices.ContainsFunc(comparison.Changes, isPublishedChange) {
		return problem.Invalidf("the highest class of change is: %s", comparison.Highest.Words())
	}

	// If the old side had nothing to show, all that can be found out is that it has appeared or opened up.
	oldHadNothing := old.Conclusive && !slices.ContainsFunc(old.Parts, surface.Part.Found)
	if oldHadNothing && current.Status == surface.Valid {
		unobserved = nil
	}
	if unobserved == nil && compare.ObserversDiffer(old, current) {
		return problem.Unknownf("the sides were observed with different credentials or scopes, so they were not compared").
			Hintf("observe both in the same way; every variable counts as a credential")
	}
	return unobserved
}

// ComparedInFull reports whether nothing was left unobserved that could hide a change.
func ComparedInFull(old, current *surface.Observation, comparison *change.Comparison) bool {
	return checkObserved(old, current, comparison) == nil && !compare.ObserversDiffer(old, current)
}

func checkObserved(old, current *surface.Observation, comparison *change.Comparison) error {
	if err := observe.CheckComplete(current, "the new side"); err != nil {
		return err
	}
	if err := observe.CheckComplete(old, "the old side"); err != nil {
		return err
	}
	if err := checkReferences(current, "the new side"); err != nil {
		return err
	}
	if err := checkReferences(old, "the old side"); err != nil {
		return err
	}
	if slices.ContainsFunc(comparison.Changes, change.Change.Unobserved) {
		return problem.Unknownf("a part of the old side was not observed on the new")
	}
	return nil
}

// checkReferences refuses an observation in which an operation depends on a file that was not read.
func checkReferences(observation *surface.Observation, noun string) error {
	for _, capability := range observation.Capabilities {
		if capability.Inventory.TruncatedReason == string(change.ReasonRemoteRefNotResolved) {
			return problem.Unknownf("on %s, %s refers to a file that was not read", noun, text.Quote(capability.Key)).
				Hintf(`"passport inspect" names each such file, and says why`)
		}
	}
	return nil
}
