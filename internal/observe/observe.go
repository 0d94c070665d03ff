// Package observe looks at what an MCP server exposes. It lists, and never calls
// a tool, reads a resource or gets a prompt. It needs the network and no key.
package observe

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"path/filepath"
	"strings"
	"time"

	"github.com/passport/passport/internal/canon"
	"github.com/passport/passport/internal/guard"
	"github.com/passport/passport/internal/mcp"
	"github.com/passport/passport/internal/problem"
	"github.com/passport/passport/internal/receipt"
	"github.com/passport/passport/internal/source"
	"github.com/passport/passport/internal/surface"
)

// maxChallenge bounds each challenge that is kept, in bytes.
const maxChallenge = 4 << 10

// requestsAllowed is how many timeouts a whole observation may take: five minutes by default.
const requestsAllowed = 10

// Options apply to every server of a command.
type Options struct {
	AllowPrivate bool
	// AllowExec lets a command run. One that the user has just typed needs no flag for it.
	AllowExec bool
	Dir       string        // where commands run
	Timeout   time.Duration // of one request
}

// ErrNoExec marks a command that was not run for want of permission.
var ErrNoExec = errors.New("it is a command, and a command from a file is not run unasked")

// A Job is a server that is ready to be observed.
type Job struct {
	target        surface.Target
	authenticated bool
	resolved      *source.Resolved
	endpoint      mcp.Endpoint
	program       mcp.Program
}

// Prepare fills in a source's variables. It contacts and starts nothing.
func Prepare(s source.Source, withheld map[string]string, opts Options) (*Job, error) {
	if len(s.Command) > 0 && !opts.AllowExec {
		return nil, problem.Usagef("%w", ErrNoExec).Hintf("--allow-exec runs it, with your rights; read it first")
	}
	r, err := s.Resolve(withheld)
	if err != nil {
		return nil, err
	}
	timeout := cmp.Or(opts.Timeout, mcp.DefaultTimeout)
	j := &Job{target: s.Target(), authenticated: s.HasCredentials(), resolved: r}
	j.endpoint = mcp.Endpoint{Token: r.Token, Headers: r.Headers, AllowPrivate: opts.AllowPrivate || s.AllowPrivate, Timeout: timeout}
	if j.program = (mcp.Program{Args: r.Command, Env: r.Environment, Dir: r.Dir, Timeout: timeout}); !filepath.IsAbs(r.Dir) {
		j.program.Dir = filepath.Join(opts.Dir, r.Dir)
	}
	if len(s.Command) == 0 {
		if j.endpoint.URL, err = guard.ParseURL(r.URL); err != nil {
			return nil, problem.Usagef("%w", err)
		}
	}
	return j, nil
}

// Origin returns what the job shares with others that load the same host. It is
// "" for a command.
func (j *Job) Origin() string {
	if j.endpoint.URL == nil {
		return ""
	}
	return j.endpoint.URL.Scheme + "://" + j.endpoint.URL.Host
}

// Run observes. A server that cannot be observed gives an observation that says
// so. There is an error only if our own guard refused the address, or ctx ended.
func (j *Job) Run(ctx context.Context) (*surface.Observation, error) {
	bounded, cancel := context.WithTimeout(ctx, requestsAllowed*j.endpoint.Timeout)
	defer cancel()
	p, inv, err := j.session(bounded)
	if errors.Is(err, mcp.ErrSessionLost) {
		p, inv, err = j.session(bounded) // from the start, and only once
	}
	if ctx.Err() != nil || errors.Is(err, guard.ErrBlocked) {
		return nil, cmp.Or(ctx.Err(), error(mcp.Detail(err)))
	}
	if err == nil {
		err = j.checkPublishable(inv)
	}
	if err != nil {
		p = j.failure(err)
	}
	p.Observer = surface.Observer{Authenticated: j.authenticated}
	o := surface.New(j.target, p, inv)
	o.InspectedAt = time.Now().UTC().Format(receipt.TimeLayout)
	return o, nil
}

func (j *Job) session(ctx context.Context) (p surface.Protocol, inv surface.Inventory, err error) {
	var client *mcp.Client
	var hello *mcp.Hello
	if j.endpoint.URL != nil {
		client, hello, err = mcp.Dial(ctx, j.endpoint)
	} else {
		client, hello, err = mcp.Launch(ctx, j.program)
	}
	defer client.Close(ctx)
	if err != nil {
		return p, inv, err
	}
	inv.Server = surface.Server{Identity: surface.Declare(hello.ServerInfo), Capabilities: surface.Declare(hello.Capabilities), Instructions: surface.Declare(hello.Instructions)}
	p = surface.Protocol{Access: surface.Open, Revision: client.Revision, Transport: client.Transport}
	for _, k := range surface.Kinds {
		if !inv.Advertises(k) {
			inv.Add(k, surface.List{Status: surface.NotAdvertised}, nil)
			continue
		}
		listing, err := client.List(ctx, k.Method, k.Member)
		// Some servers shake hands with anyone, and ask for a token only now.
		if walled := err != nil && conclusive(mcp.Detail(err)); errors.Is(err, mcp.ErrSessionLost) || walled && len(inv.Capabilities)+len(listing.Items) == 0 {
			return p, inv, err
		}
		l := describe(listing, err)
		if inv.Add(k, l, listing.Items); l.Status == surface.Incomplete {
			p.Reason = cmp.Or(p.Reason, err.Error())
		}
	}
	return p, inv, nil
}

func describe(listing mcp.Listing, err error) surface.List {
	l := surface.List{Status: surface.Complete, Pages: listing.Pages}
	if refusal, ok := errors.AsType[*mcp.RPCError](err); ok && refusal.Code == mcp.MethodNotFound && listing.Pages == 0 {
		l.Status, l.Notes = surface.Unsupported, []string{"it is advertised, but the server has no such method"}
	} else if err != nil {
		l.Status, l.TruncatedReason, l.Notes = surface.Incomplete, listing.StoppedBy, []string{err.Error()}
	}
	if listing.NullItems {
		l.Notes = append(l.Notes, "the server sent null for an empty list")
	}
	if listing.EmptyCursorRestarts {
		l.Notes = append(l.Notes, "the server ends its list with an empty cursor")
	}
	return l
}

// checkPublishable refuses an inventory that is too large to save, or that gives
// away a secret. Blanking the secret out would make it a false record.
func (j *Job) checkPublishable(inv surface.Inventory) error {
	data, err := canon.MarshalExact(inv)
	if err != nil {
		return err
	}
	if name := j.resolved.Leak(data); name != "" {
		return &mcp.Error{State: mcp.Blocked, Err: fmt.Errorf("the server repeats the secret in %s, so nothing that it said is kept; if that is no secret, write it out and use --allow-literal", name)}
	}
	if canon.IndentedSize(data) > surface.MaxInventorySize {
		return &mcp.Error{State: mcp.Truncated, Err: fmt.Errorf("the inventory would take more than %d MiB to save", surface.MaxInventorySize>>20)}
	}
	return nil
}

// conclusive reports whether a failure is the service's own word on access. A 403
// with a web page is more likely a firewall's word on where we are.
func conclusive(e *mcp.Error) bool {
	return e.State == mcp.AuthRequired || e.State == mcp.PaymentRequired || e.Status == http.StatusForbidden && !e.WebPage
}

func (j *Job) failure(err error) surface.Protocol {
	e := mcp.Detail(err)
	p := surface.Protocol{Status: string(e.State), Reason: err.Error(), Challenges: map[string]string{}}
	// A token that is refused has more likely expired than the service changed.
	if conclusive(e) && (!j.authenticated || e.State == mcp.PaymentRequired) {
		p.Access = p.Status
	}
	for name, challenge := range e.Challenges {
		challenge = strings.ToValidUTF8(challenge, "\uFFFD")
		if len(challenge) <= maxChallenge && j.resolved.Leak(canon.Encode(challenge)) == "" {
			p.Challenges[name] = challenge
		}
	}
	return p
}
