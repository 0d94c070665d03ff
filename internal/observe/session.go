package observe

import (
	"context"
	"errors"
	"net/http"
	"net/url"
	"strings"

	"github.com/passport/passport/internal/base/safehttp"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/observe/mcp"
)

// maxChallengeSize bounds each challenge that is kept, in bytes.
const maxChallengeSize = 4 << 10

// probe observes the MCP server at a URL. A server that fails gives a section that says so. There
// is an error only if our guard refused the address, or we could not sign in.
func (j *Job) probe(ctx context.Context, u *url.URL) (*surface.Section, error) {
	if j.grant != nil {
		return j.probeSignedIn(ctx, u)
	}
	section, failure := j.readServerWhole(ctx, u)
	return j.sectionOf(ctx, u, section, failure)
}

// readServerWhole reads the server at a URL. Pages from two sessions must not be joined, so it starts over
// if the server forgets the session, but only once.
func (j *Job) readServerWhole(ctx context.Context, u *url.URL) (*surface.Section, error) {
	section, _, err := j.readServer(ctx, u)
	if errors.Is(err, mcp.ErrSessionLost) {
		section, _, err = j.readServer(ctx, u)
	}
	return section, err
}

// sectionOf returns the section that was read, or else one for the failure.
func (j *Job) sectionOf(ctx context.Context, u *url.URL, read *surface.Section, failure error) (*surface.Section, error) {
	if errors.Is(failure, safehttp.ErrBlocked) {
		return nil, mcp.Detail(failure)
	}
	if failure != nil {
		return j.refusedSection(ctx, u, failure), nil
	}
	return read, nil
}

func (j *Job) connect(ctx context.Context, u *url.URL) (*mcp.Client, *mcp.Hello, error) {
	if u == nil {
		return mcp.Launch(ctx, j.program)
	}
	endpoint := j.endpoint
	endpoint.URL = u
	return mcp.Dial(ctx, endpoint)
}

// readServer reads, in one session, the server at a URL, or the job's command if the URL is nil. It
// returns the end of a command's standard error, unmasked, even with an error.
func (j *Job) readServer(ctx context.Context, u *url.URL) (section *surface.Section, stderr string, err error) {
	client, hello, err := j.connect(ctx, u)
	if err == nil {
		section, err = j.readSession(ctx, client, hello)
	}
	client.Close(ctx) // Even a failed handshake can leave a session or a program behind.
	return section, client.Stderr(), err
}

func (j *Job) readSession(ctx context.Context, client *mcp.Client, hello *mcp.Hello) (*surface.Section, error) {
	section := new(surface.Section)
	section.Protocol = surface.Protocol{
		Name:      surface.MCP,
		Access:    surface.Open,
		Revision:  client.Revision,
		Transport: string(client.Transport),
	}
	section.Server = surface.Server{
		Identity:     surface.Declare(hello.ServerInfo),
		Capabilities: surface.Declare(hello.Capabilities),
		Instructions: surface.Declare(hello.Instructions),
	}
	if err := readLists(ctx, client, section, j.isPatient); err != nil {
		return nil, err
	}
	return section, nil
}

// deniesAccess reports whether a failure is the service's own word on access. A 403 with a web page
// is not: it more likely comes from a firewall that objects to our address.
func deniesAccess(failure *mcp.Error) bool {
	if failure.State == surface.AuthRequired || failure.State == surface.PaymentRequired {
		return true
	}
	return failure.HTTPStatus == http.StatusForbidden && !failure.WebPage
}

// failedSection returns the section of a part that gave nothing but an error.
func (j *Job) failedSection(protocol surface.ProtocolName, err error) *surface.Section {
	failure := mcp.Detail(err)
	section := new(surface.Section)
	section.Protocol = surface.Protocol{
		Name:       protocol,
		Status:     failure.State,
		Reason:     err.Error(),
		Challenges: j.publishableChallenges(failure.Challenges),
	}

	// If our token is refused, it is more likely that the token expired than that the service changed.
	mayBeOurToken := j.authenticated && failure.State != surface.PaymentRequired
	if deniesAccess(failure) && !mayBeOurToken {
		section.Access = failure.State
	}
	return section
}

// publishableChallenges leaves out each challenge that is too long or that repeats a secret.
func (j *Job) publishableChallenges(challenges map[string]string) map[string]string {
	kept := map[string]string{}
	for name, challenge := range challenges {
		challenge = strings.ToValidUTF8(challenge, "\uFFFD")
		if len(challenge) > maxChallengeSize {
			continue
		}
		_, repeatsSecret := j.hidden.Find([]byte(challenge))
		if !repeatsSecret {
			kept[name] = challenge
		}
	}
	return kept
}
