// Package replay repeats a registry's observation of a package. It installs the release from the recorded
// lock, starts it as the receipt says, and compares what it lists with what was signed. A reader then
// need not trust the issuer even for what it saw.
//
// A receipt can ask for the network, and can say that it had no sandbox. It grants neither: only the
// reader's own options do.
package replay

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/check/reader"
	"github.com/passport/passport/internal/config/target"
	"github.com/passport/passport/internal/diff/compare"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/observe"
	"github.com/passport/passport/internal/observe/install"
)

// A Verdict says whether the observation could be repeated.
type Verdict string

// The verdicts.
const (
	Same      Verdict = "same"
	Different Verdict = "different"
	// Unknown means that the two differ, and that the cause may be the machine.
	Unknown Verdict = "unknown"
)

// A Result is the outcome of a replay.
type Result struct {
	Verdict Verdict `json:"verdict"`
	// Doubt says why the verdict is [Unknown].
	Doubt    string        `json:"doubt,omitempty"`
	State    *reader.State `json:"state"`
	PURL     string        `json:"purl"`
	Recorded Side          `json:"recorded"`
	Replayed Side          `json:"replayed"`
	// Comparison is from the recorded side to the replayed one. It is null unless both started.
	Comparison *change.Comparison `json:"comparison"`
	// Stderr is the end of what a package that did not start wrote there.
	Stderr string `json:"-"`
}

// A Side is how one of the two observations went.
type Side struct {
	Status      surface.Status  `json:"status"`
	Reason      string          `json:"reason,omitempty"`
	Fingerprint string          `json:"fingerprint"`
	Runtime     surface.Runtime `json:"runtime"`
	Sandbox     surface.Sandbox `json:"sandbox"`
}

func sideOf(observation *surface.Observation) Side {
	return Side{
		Status:      observation.Status,
		Reason:      observation.Reason,
		Fingerprint: observation.Fingerprints.Passport.Value,
		Runtime:     observation.Package.Runtime,
		Sandbox:     observation.Package.Sandbox,
	}
}

// Run replays a state. An error means that the package could not be installed or tried.
func Run(ctx context.Context, state *reader.State, opts observe.Options) (*Result, error) {
	if state.Package() == nil {
		return nil, problem.Usagef("%s is not a package, so nobody can repeat what it showed then", state.Slug).
			Hintf(`"passport diff %s URL" compares it with what a server shows now`, state.Ref)
	}
	recorded, err := state.Comparable()
	if err != nil {
		return nil, err
	}
	replayed, err := observeAgain(ctx, state, recorded, opts)
	if err != nil {
		return nil, err
	}
	result := judge(recorded, replayed)
	result.State = state
	return result, nil
}

func observeAgain(ctx context.Context, state *reader.State, recorded *surface.Observation, opts observe.Options) (*surface.Observation, error) {
	lock, err := state.Lock()
	if err != nil {
		return nil, err
	}
	source, err := target.OfPackage(state.Target(), recorded.Package.Version)
	if err != nil {
		return nil, problem.Unknownf("%s cannot be started as it was recorded: %w", state.Ref, err)
	}
	job, err := observe.Prepare(source, nil, opts)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", state.Ref, err)
	}
	runtime, err := job.Package.Runtime(ctx)
	if err != nil {
		return nil, errNotInstalled(source, err)
	}

	replayed, err := job.Package.FromLock(ctx, lock)
	unfit, isUnfit := errors.AsType[*install.UnfitError](err)
	if isUnfit && recorded.Status == surface.DidNotStart && recorded.Reason == unfit.Reason {
		// That it cannot be run, and why, is all that was recorded.
		replayed = new(*recorded)
		replayed.Stderr = unfit.Detail
		err = nil
	}
	if err != nil {
		return nil, errNotInstalled(source, err)
	}
	replayed.Package = new(*recorded.Package)
	replayed.Package.Runtime = runtime
	replayed.Package.Sandbox = job.Package.Sandbox()
	return replayed, nil
}

func errNotInstalled(source target.Source, cause error) error {
	return problem.Unknownf("%s could not be installed from its recorded lock: %w", source.Package, cause).
		Hintf("%s", problem.HintOf(cause))
}

// judge compares two observations of one release.
func judge(recorded, replayed *surface.Observation) *Result {
	result := &Result{
		PURL:     recorded.Package.PURL,
		Recorded: sideOf(recorded),
		Replayed: sideOf(replayed),
		Stderr:   replayed.Stderr,
	}
	if recorded.Conclusive && replayed.Conclusive && recorded.Status != surface.DidNotStart && replayed.Status != surface.DidNotStart {
		result.Comparison = compare.Observations(recorded, replayed, compare.Options{})
	}

	// How a program fails can depend on timing, so any two failures to start are the same, unless one
	// may be no more than a slow machine.
	isSame := recorded.Status == replayed.Status && recorded.Fingerprints == replayed.Fingerprints &&
		observe.TimedOut(recorded) == observe.TimedOut(replayed)
	if isSame {
		result.Verdict = Same
		return result
	}
	result.Verdict = Different
	result.Doubt = doubt(recorded, replayed)
	if result.Doubt != "" {
		result.Verdict = Unknown
	}
	return result
}

// doubt says what, besides a false record, may explain a difference, or returns "".
func doubt(recorded, replayed *surface.Observation) string {
	then := recorded.Package
	now := replayed.Package
	switch {
	case !areAlike(then.Runtime, now.Runtime):
		return fmt.Sprintf("it was recorded under %s, and this is %s", then.Runtime, now.Runtime)
	case then.Sandbox != now.Sandbox:
		return "only one of the two ran in a sandbox"
	case observe.TimedOut(replayed):
		return "it did not answer in time here; --timeout waits longer"
	case observe.TimedOut(recorded):
		return "it did not answer in time when it was recorded, and that machine may have been slower"
	case replayed.Status != surface.DidNotStart && replayed.Status != recorded.Status && !replayed.Repeatable():
		return "it was not read in full here: " + replayed.Reason
	}
	return ""
}

// areAlike reports whether two runtimes are of one release line on one platform.
func areAlike(a, b surface.Runtime) bool {
	return a.Name == b.Name && a.Platform == b.Platform && releaseLine(a) == releaseLine(b)
}

// releaseLine returns the part of a runtime's version within which it promises to stay compatible. That is
// one number for Node.js, and two for Python.
func releaseLine(runtime surface.Runtime) string {
	numbers := strings.Split(runtime.Version, ".")
	if runtime.Name == "python" && len(numbers) > 1 {
		return numbers[0] + "." + numbers[1]
	}
	return numbers[0]
}

// Err returns the verdict as an exit status.
func (r *Result) Err() error {
	switch r.Verdict {
	case Different:
		return problem.Invalidf("the replay differs from what was recorded").
			Hintf("a package that lists something else at each start does this too; replay it again to tell")
	case Unknown:
		return problem.Unknownf("the replay differs, but %s", text.Visible(r.Doubt))
	}
	return nil
}
