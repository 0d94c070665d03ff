package observe

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/env"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/config/target"
	"github.com/passport/passport/internal/diff/consistency"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/model/release"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/observe/install"
	"github.com/passport/passport/internal/observe/mcp"
	"github.com/passport/passport/internal/observe/sandbox"
)

// MirrorDelay is how long an index may take to list a release.
const MirrorDelay = 24 * time.Hour

// Packages is what all the packages of one command share. It looks for the cache and the sandbox only
// once a package needs them.
type Packages struct {
	Installer func() (*install.Installer, error)
	sandbox   func() (*sandbox.Sandbox, error)
}

// NewPackages starts and contacts nothing.
func NewPackages(environment env.Env, now func() time.Time) *Packages {
	const trialTimeout = time.Minute
	return &Packages{
		Installer: sync.OnceValues(func() (*install.Installer, error) { return install.New(environment, now) }),
		sandbox: sync.OnceValues(func() (*sandbox.Sandbox, error) {
			ctx, cancel := context.WithTimeout(context.Background(), trialTimeout)
			defer cancel()
			return sandbox.Find(ctx, environment)
		}),
	}
}

// A Package is a package that is ready to be observed, at any of its releases.
type Package struct {
	// Name may narrow the releases by a version, a range or a tag.
	Name release.Name

	// job has all but the program, which each release has its own of.
	job       Job
	source    *target.Resolved
	installer *install.Installer
	// sandbox is nil if there is none, and the user has allowed that.
	sandbox   *sandbox.Sandbox
	asOfToday bool
}

// An ObservedRelease is the observation of a release, with the lock that it was installed from.
type ObservedRelease struct {
	Observation *surface.Observation `json:"observation"`
	// Lock is nil if the release could not be resolved.
	Lock *release.Lock `json:"lock,omitzero"`
}

// preparePackage returns the part of a job that only a package has.
func preparePackage(job Job, source *target.Resolved, opts Options) (*Package, error) {
	if source.Network && !opts.AllowNetwork {
		return nil, problem.Usagef("it asks for the network, and a package does not get that unasked").
			Hintf("--allow-network lets it reach all that this machine can")
	}
	installer, err := opts.Packages.Installer()
	if err != nil {
		return nil, err
	}
	confinement, err := opts.Packages.sandbox()
	if err != nil && !opts.AllowExec {
		return nil, problem.Usagef("%w", err).
			Hintf("%s; or --allow-exec runs the package without one, with your rights", problem.HintOf(err))
	}
	// Even in the sandbox, a package can read from the kernel where its files were mounted from.
	job.hidden.AddText(install.CacheDirVariable, installer.CacheDir())
	if confinement == nil && !slices.Contains(source.AllowEcho, target.HomeVariable) {
		job.hidden.AddHome()
	}
	return &Package{
		Name:      source.PackageName(),
		job:       job,
		source:    source,
		installer: installer,
		sandbox:   confinement,
		asOfToday: opts.AsOfToday,
	}, nil
}

// List returns the package's releases.
func (p *Package) List(ctx context.Context) (*install.Listing, error) {
	return p.installer.List(ctx, p.Name)
}

// Chosen returns the release that npx or uvx would run.
func (p *Package) Chosen(ctx context.Context) (*install.Release, error) {
	listing, err := p.List(ctx)
	if err != nil {
		return nil, err
	}
	return listing.Choose(p.Name)
}

func (p *Package) observeChosen(ctx context.Context) (*surface.Observation, error) {
	chosen, err := p.Chosen(ctx)
	if err != nil {
		return nil, err
	}
	observeRelease := p.AsPublished
	if p.asOfToday {
		observeRelease = p.AsOfToday
	}
	observed, err := observeRelease(ctx, chosen)
	if err != nil {
		return nil, err
	}
	return observed.Observation, nil
}

// AsPublished observes a release with the dependencies that it had when it was published.
func (p *Package) AsPublished(ctx context.Context, r *install.Release) (*ObservedRelease, error) {
	resolution, err := p.installer.ResolvePublished(ctx, r)
	return p.observeResolved(ctx, r, resolution, err)
}

// AsOfToday observes a release with the dependencies that a client would get now.
func (p *Package) AsOfToday(ctx context.Context, r *install.Release) (*ObservedRelease, error) {
	resolution, err := p.installer.ResolveToday(ctx, r)
	return p.observeResolved(ctx, r, resolution, err)
}

// observeResolved takes both results of a resolution, since a release that cannot be resolved is
// something that was observed.
func (p *Package) observeResolved(ctx context.Context, r *install.Release, resolution *install.Resolution, failure error) (*ObservedRelease, error) {
	facts, err := p.Describe(ctx, r)
	if err != nil {
		return nil, err
	}
	if install.IsUnresolved(failure) && p.job.now().Sub(r.Published) < MirrorDelay {
		return nil, fmt.Errorf("%w, which may not have caught up with it yet", failure)
	}
	if failure != nil {
		observation, err := p.unfit(failure)
		if err != nil {
			return nil, err
		}
		observation.Package = facts
		return &ObservedRelease{Observation: observation}, nil
	}

	observation, err := p.FromLock(ctx, resolution.Lock)
	if _, isUnfit := errors.AsType[*install.UnfitError](err); isUnfit {
		observation, err = p.unfit(err)
	}
	if err != nil {
		return nil, err
	}
	facts.Integrity = canon.Optional(resolution.Lock.Integrity())
	facts.LockHash = canon.Optional(resolution.Lock.Hash())
	facts.ResolvedAsOf = canon.Optional(canon.FormatTime(resolution.AsOf))
	observation.Package = facts
	p.remember(observation)
	return &ObservedRelease{Observation: observation, Lock: resolution.Lock}, nil
}

// Describe returns what is known of a release before it is resolved.
func (p *Package) Describe(ctx context.Context, r *install.Release) (*surface.Package, error) {
	runtime, err := p.Runtime(ctx)
	if err != nil {
		return nil, err
	}
	facts := &surface.Package{
		PURL:    r.Name.PURL(),
		Version: r.Name.Version,
		Runtime: runtime,
		Sandbox: p.Sandbox(),
		Status:  r.Status(),
	}
	if len(r.Digests) > 0 {
		facts.Integrity = canon.Optional(slices.Max(r.Digests))
	}
	if !r.Published.IsZero() {
		facts.PublishedAt = canon.Optional(canon.FormatTime(r.Published))
	}
	return facts, nil
}

// Runtime returns what runs the package on this machine.
func (p *Package) Runtime(ctx context.Context) (surface.Runtime, error) {
	runtime, err := p.installer.Runtime(ctx, p.Name.Ecosystem)
	if err != nil {
		return surface.Runtime{}, err
	}
	return runtime.Runtime, nil
}

// Sandbox returns what confines the package on this machine.
func (p *Package) Sandbox() surface.Sandbox {
	if p.sandbox == nil {
		return surface.NoSandbox
	}
	return surface.Bubblewrap
}

// unfit returns the observation of a release that can never be installed or run here. Any other failure
// may be that of the index or of this machine, and stays an error.
func (p *Package) unfit(failure error) (*surface.Observation, error) {
	unfit, ok := errors.AsType[*install.UnfitError](failure)
	if !ok {
		return nil, fmt.Errorf("installing %s: %w", p.Name.At(""), failure)
	}
	return p.notStarted(unfit.Reason, unfit.Detail), nil
}

// notStarted returns the observation of a package that gave no answer. The reason is published, and the
// detail is only for the operator.
func (p *Package) notStarted(reason, detail string) *surface.Observation {
	section := p.job.failedSection(surface.MCP, &mcp.Error{State: surface.DidNotStart, Err: errors.New(reason)})
	observation := known.Protocols.New(p.job.target, surface.Observer{Authenticated: p.job.authenticated}, section)
	observation.Consistency = consistency.Of(observation)
	observation.InspectedAt = canon.FormatTime(p.job.now())
	observation.Stderr = p.job.showableStderr(detail)
	return observation
}

// HasPrivateDependency reports whether a lock names a package of a scope that has an index of its own.
func (p *Package) HasPrivateDependency(ctx context.Context, lock *release.Lock) (bool, error) {
	for _, locked := range lock.Packages {
		isPrivate, err := p.installer.HasOwnIndex(ctx, release.Name{Ecosystem: p.Name.Ecosystem, Package: locked.Name})
		if isPrivate || err != nil {
			return isPrivate, err
		}
	}
	return false, nil
}
