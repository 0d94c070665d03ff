package observe

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/passport/passport/internal/base/safehttp"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/observe/mcp"
)

// maxChallenge bounds each challenge that is kept, in bytes.
const maxChallenge = 4 << 10

// probe observes the MCP server at a URL, or the job's command if that is nil.
func (j *Job) probe(ctx context.Context, u *url.URL) (*surface.Section, error) {
	s, err := j.session(ctx, u)
	if errors.Is(err, mcp.ErrSessionLost) {
		s, err = j.session(ctx, u) // from the start, and only once
	}
	if errors.Is(err, safehttp.ErrBlocked) {
		return nil, mcp.Detail(err)
	} else if err != nil {
		s = &surface.Section{Part: surface.Part{Protocol: j.failure(err)}}
	}
	s.Name = surface.MCP
	return s, nil
}

func (j *Job) session(ctx context.Context, u *url.URL) (s *surface.Section, err error) {
	var client *mcp.Client
	var hello *mcp.Hello
	if endpoint := j.endpoint; u != nil {
		endpoint.URL = u
		client, hello, err = mcp.Dial(ctx, endpoint)
	} else {
		client, hello, err = mcp.Launch(ctx, j.program)
	}
	defer client.Close(ctx)
	if err != nil {
		return nil, err
	}
	s = new(surface.Section)
	s.Server = surface.Server{Identity: surface.Declare(hello.ServerInfo), Capabilities: surface.Declare(hello.Capabilities), Instructions: surface.Declare(hello.Instructions)}
	s.Protocol = surface.Protocol{Access: surface.Open, Revision: client.Revision, Transport: client.Transport}
	for _, k := range surface.MCPLists {
		if !s.Server.Advertises(k) {
			s.AddListed(k, surface.List{Status: surface.NotAdvertised}, nil)
			continue
		}
		listing, err := client.List(ctx, k.Method, k.Member)
		// Some servers shake hands with anyone, and ask for a token only now.
		if walled := err != nil && conclusive(mcp.Detail(err)); errors.Is(err, mcp.ErrSessionLost) || walled && len(s.Capabilities)+len(listing.Items) == 0 {
			return nil, err
		}
		l := describe(listing, err)
		if s.AddListed(k, l, listing.Items); l.Status == surface.Incomplete {
			s.Reason = cmp.Or(s.Reason, err.Error())
		}
	}
	return s, nil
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

// conclusive reports whether a failure is the service's own word on access. A 403
// with a web page is more likely a firewall's word on where we are.
func conclusive(e *mcp.Error) bool {
	return e.State == surface.AuthRequired || e.State == surface.PaymentRequired || e.Status == http.StatusForbidden && !e.WebPage
}

func (j *Job) failure(err error) surface.Protocol {
	e := mcp.Detail(err)
	p := surface.Protocol{Status: e.State, Reason: err.Error(), Challenges: map[string]string{}}
	// A token that is refused has more likely expired than the service changed.
	if conclusive(e) && (!j.authenticated || e.State == surface.PaymentRequired) {
		p.Access = p.Status
	}
	for name, challenge := range e.Challenges {
		challenge = strings.ToValidUTF8(challenge, "\uFFFD")
		if len(challenge) > maxChallenge {
			continue
		}
		if _, found := j.resolved.Hidden.Find([]byte(challenge)); !found {
			p.Challenges[name] = challenge
		}
	}
	return p
}
