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

// probe observes the MCP server at a URL, or the job's command if the URL is nil. A server that
// fails gives a section that says so. There is an error only if our guard refused the address.
func (j *Job) probe(ctx context.Context, u *url.URL) (*surface.Section, error) {
	section, err := j.readServer(ctx, u)
	if errors.Is(err, mcp.ErrSessionLost) {
		// Pages from two sessions must not be joined, so we start over, but only once.
		section, err = j.readServer(ctx, u)
	}
	if errors.Is(err, safehttp.ErrBlocked) {
		return nil, mcp.Detail(err)
	}
	if err != nil {
		return j.failedSection(surface.MCP, err), nil
	}
	return section, nil
}

func (j *Job) connect(ctx context.Context, u *url.URL) (*mcp.Client, *mcp.Hello, error) {
	if u == nil {
		return mcp.Launch(ctx, j.program)
	}
	endpoint := j.endpoint
	endpoint.URL = u
	return mcp.Dial(ctx, endpoint)
}

// readServer reads, in one session, every list that a server advertises.
func (j *Job) readServer(ctx context.Context, u *url.URL) (*surface.Section, error) {
	client, hello, err := j.connect(ctx, u)
	if err != nil {
		client.Close(ctx) // A failed handshake can still leave a session or a program behind.
		return nil, err
	}
	defer client.Close(ctx)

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
	for _, mcpList := range surface.MCPLists {
		if err := readList(ctx, client, mcpList, section); err != nil {
			return nil, err
		}
	}
	return section, nil
}

// readList adds one list to a section. A list that stops short is added as far as it was read.
// There is an error only if the failure voids the whole session.
func readList(ctx context.Context, client *mcp.Client, mcpList surface.MCPList, section *surface.Section) error {
	if !section.Server.Advertises(mcpList) {
		section.AddListed(mcpList, surface.List{Status: surface.NotAdvertised}, nil)
		return nil
	}

	listing, err := client.List(ctx, mcpList.Method, mcpList.Member)
	if errors.Is(err, mcp.ErrSessionLost) {
		return err
	}
	// Some servers shake hands with anyone, and ask for a token only at the first list.
	nothingListed := len(section.Capabilities) == 0 && len(listing.Items) == 0
	if err != nil && nothingListed && deniesAccess(mcp.Detail(err)) {
		return err
	}

	list := describeListing(listing, err)
	section.AddListed(mcpList, list, listing.Items)
	if list.Status == surface.Incomplete && section.Reason == "" {
		section.Reason = err.Error()
	}
	return nil
}

// describeListing says how the reading of a list went, from what [mcp.Client.List] returned.
func describeListing(listing mcp.Listing, err error) surface.List {
	list := surface.List{Pages: listing.Pages}
	switch {
	case err == nil:
		list.Status = surface.Complete
	case mcp.IsMethodNotFound(err) && listing.Pages == 0:
		list.Status = surface.Unsupported
		list.Notes = []string{"it is advertised, but the server has no such method"}
	default:
		list.Status = surface.Incomplete
		list.TruncatedReason = string(listing.StoppedBy)
		list.Notes = []string{err.Error()}
	}

	if listing.NullItems {
		list.Notes = append(list.Notes, "the server sent null for an empty list")
	}
	if listing.EmptyCursorRestarts {
		list.Notes = append(list.Notes, "the server ends its list with an empty cursor")
	}
	return list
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
