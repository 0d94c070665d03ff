package observe

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/passport/passport/internal/base/env"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/safehttp"
	"github.com/passport/passport/internal/config/target"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/observe/mcp"
	"github.com/passport/passport/internal/observe/oauth"
)

// Options apply to every service that one command observes.
type Options struct {
	// Env fills in the variables of a source. It is required.
	Env env.Env
	// Now dates the observation. It is required.
	Now func() time.Time

	AllowPrivate bool
	// AllowExec lets a command run, and lets a package run where there is no sandbox. A command that the
	// user has just typed needs no flag for it.
	AllowExec bool
	// AllowNetwork lets a package have the network if its source asks for it.
	AllowNetwork bool
	// AsOfToday resolves a package's dependencies as a client would now, and not as of its publication.
	AsOfToday bool
	// Patient reads the tools of a program twice, a moment apart, if it declares that they may change.
	Patient bool
	// PassOn has further variables that a command is given, each as NAME=value.
	PassOn []string
	// Packages is required if a source is a package.
	Packages *Packages
	// Anonymous keeps every credential back, since what a credential shows would be published.
	Anonymous bool
	Login     LoginOptions
	Dir       string        // where commands run
	Timeout   time.Duration // of one request; 0 means mcp.DefaultTimeout
}

// A Job is a service that is ready to be observed.
type Job struct {
	now           func() time.Time
	target        surface.Target
	protocol      surface.ProtocolName // "" if the path of the URL decides
	authenticated bool
	// settingsWithheld is set if the service is tried without a setting that it may need.
	settingsWithheld bool
	isPatient        bool
	// hidden has the values that must not appear in the observation.
	hidden *target.Watchlist
	// grant is set if the service is signed in to, and scopes are those of its latest token.
	grant  oauth.Grant
	scopes []string

	// The service is at endpoint.URL. If that is nil, the service is the program.
	endpoint mcp.Endpoint
	program  mcp.Program
	// Package is set in place of both if the service is a package.
	Package *Package
}

// Prepare fills in a source's variables. It contacts nothing and starts nothing. For withheld, see
// [target.Source.Resolve].
func Prepare(source target.Source, withheld map[string]string, opts Options) (*Job, error) {
	isCommand := len(source.Command) > 0
	if isCommand && !opts.AllowExec {
		return nil, problem.Usagef("it is a command, and a command from a file is not run unasked").
			Hintf("--allow-exec runs it, with your rights; read it first")
	}

	settingsWithheld := opts.Anonymous && source.HasHiddenSettings()
	if opts.Anonymous {
		source = source.Anonymous()
		if err := CheckAnonymous(source); err != nil {
			return nil, err
		}
	}
	resolved, err := source.Resolve(opts.Env, withheld)
	if err != nil {
		return nil, err
	}
	protocol, err := known.OfType(source.Type)
	if err != nil {
		return nil, problem.Usagef("type: %w", err)
	}

	timeout := cmp.Or(opts.Timeout, mcp.DefaultTimeout)
	endpoint := mcp.Endpoint{
		Token:        resolved.Token,
		Headers:      resolved.Headers,
		AllowPrivate: opts.AllowPrivate || source.AllowPrivate,
		Timeout:      timeout,
	}
	isPackage := source.Package != ""
	if !isCommand && !isPackage {
		endpoint.URL, err = safehttp.ParseURL(resolved.URL)
		if err != nil {
			return nil, problem.Usagef("%w", err)
		}
	}
	program := mcp.Program{Args: resolved.Command, Env: slices.Concat(opts.PassOn, resolved.Environment), Dir: resolved.Dir, Timeout: timeout}
	if isCommand {
		program.Name = programName(source, resolved)
	}
	if !filepath.IsAbs(program.Dir) {
		program.Dir = filepath.Join(opts.Dir, program.Dir)
	}

	// A server on the internet cannot know the user's home folder. If it names the same path, that
	// is an example and no leak. A package is not told it, and is watched only if nothing confines it.
	isRemote := endpoint.URL != nil && safehttp.LooksPublic(endpoint.URL) && !endpoint.AllowPrivate
	if !isRemote && !isPackage && !slices.Contains(source.AllowEcho, target.HomeVariable) {
		resolved.Hidden.AddHome()
	}

	job := &Job{
		now:              opts.Now,
		target:           source.Target(),
		protocol:         protocol,
		authenticated:    source.HasCredentials(),
		settingsWithheld: settingsWithheld,
		isPatient:        opts.Patient,
		hidden:           resolved.Hidden,
		endpoint:         endpoint,
		program:          program,
	}
	if endpoint.URL != nil {
		if err := job.prepareGrant(source, resolved, opts); err != nil {
			return nil, err
		}
	}
	if isPackage {
		job.Package, err = preparePackage(*job, resolved, opts)
		if err != nil {
			return nil, err
		}
	}
	return job, nil
}

const consentHint = "publish_authenticated = true in its subject.toml sends its variables, and publishes what they show; " +
	"a value that is no secret can be written out instead"

// CheckAnonymous refuses a result of [target.Source.Anonymous] that still has credentials.
func CheckAnonymous(source target.Source) error {
	if !source.HasCredentials() {
		return nil
	}
	variables := strings.Join(source.Variables(), ", ")
	return problem.Usagef("it cannot be reached without %s, and a hidden value counts as a credential", variables).
		Hintf(consentHint)
}

func (j *Job) isCommand() bool {
	return j.endpoint.URL == nil
}

// Origin returns the scheme and host that the job contacts, or "" for a command or a package.
func (j *Job) Origin() string {
	if j.isCommand() {
		return ""
	}
	return j.endpoint.URL.Scheme + "://" + j.endpoint.URL.Host
}
