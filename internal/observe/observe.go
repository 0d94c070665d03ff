// Package observe looks at what a service exposes. It lists and reads, and never calls
// a tool, an operation or an agent. It needs the network and no key.
package observe

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/env"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/safehttp"
	"github.com/passport/passport/internal/config/target"
	"github.com/passport/passport/internal/diff/consistency"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/observe/discover"
	"github.com/passport/passport/internal/observe/mcp"
)

// requestsAllowed is how many timeouts a whole observation may take: five minutes by default.
const requestsAllowed = 10

// Options apply to every server of a command.
type Options struct {
	// Env fills in variables, and Now dates the observation. Both are required.
	Env env.Env
	Now func() time.Time

	AllowPrivate bool
	// AllowExec lets a command run. One that the user has just typed needs no flag for it.
	AllowExec bool
	// Anonymous keeps every credential back, since what it shows would be published.
	Anonymous bool
	Dir       string        // where commands run
	Timeout   time.Duration // of one request
}

// A Job is a server that is ready to be observed.
type Job struct {
	now           func() time.Time
	target        surface.Target
	protocol      surface.ProtocolName // or "" to go by the URL
	authenticated bool
	// stripped is set if the service is tried without a setting that it may need.
	stripped bool
	resolved *target.Resolved
	endpoint mcp.Endpoint
	program  mcp.Program
}

// Prepare fills in a source's variables. It contacts and starts nothing.
func Prepare(s target.Source, withheld map[string]string, opts Options) (*Job, error) {
	if len(s.Command) > 0 && !opts.AllowExec {
		return nil, problem.Usagef("it is a command, and a command from a file is not run unasked").Hintf("--allow-exec runs it, with your rights; read it first")
	}
	stripped := opts.Anonymous && s.HasHiddenSettings()
	if opts.Anonymous {
		s = s.Anonymous()
		if err := CheckAnonymous(s); err != nil {
			return nil, err
		}
	}
	r, err := s.Resolve(opts.Env, withheld)
	if err != nil {
		return nil, err
	}
	protocol, err := known.OfType(s.Type)
	if err != nil {
		return nil, problem.Usagef("type: %w", err)
	}
	timeout := cmp.Or(opts.Timeout, mcp.DefaultTimeout)
	j := &Job{now: opts.Now, target: s.Target(), protocol: protocol, authenticated: s.HasCredentials(), stripped: stripped, resolved: r}
	j.endpoint = mcp.Endpoint{Token: r.Token, Headers: r.Headers, AllowPrivate: opts.AllowPrivate || s.AllowPrivate, Timeout: timeout}
	if j.program = (mcp.Program{Args: r.Command, Env: r.Environment, Dir: r.Dir, Timeout: timeout}); !filepath.IsAbs(r.Dir) {
		j.program.Dir = filepath.Join(opts.Dir, r.Dir)
	}
	if len(s.Command) == 0 {
		if j.endpoint.URL, err = safehttp.ParseURL(r.URL); err != nil {
			return nil, problem.Usagef("%w", err)
		}
	}
	// A server on the internet cannot know the home folder, and may have its like as an example.
	isRemote := j.endpoint.URL != nil && safehttp.LooksPublic(j.endpoint.URL) && !j.endpoint.AllowPrivate
	if !isRemote && !slices.Contains(s.AllowEcho, target.HomeVariable) {
		r.Hidden.AddHome()
	}
	return j, nil
}

const consentHint = "publish_authenticated = true in its subject.toml sends its variables, and publishes what they show; a value that is no secret can be written out instead"

// CheckAnonymous refuses a result of [target.Source.Anonymous] that still has credentials.
func CheckAnonymous(s target.Source) error {
	if !s.HasCredentials() {
		return nil
	}
	return problem.Usagef("it cannot be reached without %s, and a hidden value counts as a credential", strings.Join(s.Variables(), ", ")).Hintf(consentHint)
}

// Origin returns what the job shares with others that load the same host. It is
// "" for a command.
func (j *Job) Origin() string {
	if j.endpoint.URL == nil {
		return ""
	}
	return j.endpoint.URL.Scheme + "://" + j.endpoint.URL.Host
}

// Run observes. A service that cannot be observed gives an observation that says
// so. There is an error only if the failure is ours: our guard refused the address,
// ctx ended, or the service may have failed for want of a value that we kept back.
func (j *Job) Run(ctx context.Context) (*surface.Observation, error) {
	bounded, cancel := context.WithTimeout(ctx, requestsAllowed*j.endpoint.Timeout)
	defer cancel()
	sections, err := j.sections(bounded)
	if err = cmp.Or(ctx.Err(), err); err != nil {
		return nil, err
	}
	by := surface.Observer{Authenticated: j.authenticated}
	o := known.Protocols.New(j.target, by, sections...)
	o.Consistency = consistency.Of(o)
	isOutage := j.endpoint.URL != nil && o.Status == surface.Unreachable
	mayLackSetting := j.stripped && !o.Conclusive && !isOutage
	if err := j.checkPublishable(o.Inventory); err != nil {
		refused := &surface.Section{Part: surface.Part{Protocol: j.failure(err)}}
		refused.Name = sections[0].Name
		o = known.Protocols.New(j.target, by, refused)
	}
	if mayLackSetting {
		return nil, problem.Usagef("it did not answer without its credentials (%s)", o.Status).Hintf(consentHint)
	}
	o.InspectedAt = canon.FormatTime(j.now())
	return o, nil
}

func (j *Job) sections(ctx context.Context) ([]*surface.Section, error) {
	e := j.endpoint
	if e.URL == nil {
		s, err := j.probe(ctx, nil)
		return []*surface.Section{s}, err
	}
	header := http.Header{}
	for name, value := range e.Headers {
		header.Set(name, value)
	}
	if e.Token != "" {
		header.Set("Authorization", "Bearer "+e.Token)
	}
	return discover.Crawl(ctx, discover.Options{URL: e.URL, Protocol: j.protocol, AllowPrivate: e.AllowPrivate, Timeout: e.Timeout, Header: header, Probe: j.probe})
}

// checkPublishable refuses an inventory that is too large to save, or that gives
// away a secret. Blanking the secret out would make it a false record.
func (j *Job) checkPublishable(inv surface.Inventory) error {
	data, err := canon.MarshalExact(inv)
	if err != nil {
		return err
	}
	if echo, found := j.resolved.Hidden.Find(data); found {
		const format = "the server repeats %s, so nothing that it said is kept; if that may be published, use --allow-echo %s (allow_echo = [%[2]q] in subject.toml)"
		return &mcp.Error{State: surface.Blocked, Err: fmt.Errorf(format, echo.What, echo.Variable)}
	}
	if canon.IndentedSize(data) > surface.MaxInventorySize {
		return &mcp.Error{State: surface.Truncated, Err: fmt.Errorf("the inventory would take more than %d MiB to save", surface.MaxInventorySize>>20)}
	}
	return nil
}
