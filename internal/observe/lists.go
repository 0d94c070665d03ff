package observe

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/model/surface"
	"github.com/passport/passport/internal/observe/mcp"
)

const (
	// Some servers register their tools a moment after the handshake. A list that is empty is read
	// again after each of a few pauses, and one that has grown is read until it stays the same.
	latePause      = 300 * time.Millisecond
	maxEmptyPauses = 4
	maxLatePauses  = 10
	// patience is how long [Options.Patient] waits before it reads a program's tools again.
	patience = 400 * time.Millisecond

	// unadvertisedTimeout is how long a program that lists other things has to answer for tools that
	// it does not advertise. Some programs ignore every method that they lack.
	unadvertisedTimeout = 2 * time.Second
)

// A listReading is the latest attempt to read one of a server's lists.
type listReading struct {
	surface.MCPList
	advertised bool
	listing    mcp.Listing
	err        error
	// hadItems is set once any attempt has found an item.
	hadItems bool
	// unsteady is set if this attempt found another number of items than the one before it.
	unsteady bool
}

// A listReader reads all the lists of a server in one session.
type listReader struct {
	client *mcp.Client
	// lists has those that are asked for, in the order in which they are.
	lists []*listReading
}

// readLists adds every list to a section. A list that stops short is added as far as it was read.
// There is an error only if the failure voids the whole session.
func readLists(ctx context.Context, client *mcp.Client, section *surface.Section, isPatient bool) error {
	r := newListReader(client, section.Server)
	for _, list := range r.lists {
		if err := r.read(ctx, list); err != nil {
			return err
		}
	}
	if isPatient && client.Transport == mcp.Stdio && declaresChangingTools(section.Server) {
		if err := r.readToolsAgain(ctx); err != nil {
			return err
		}
	}
	if err := r.awaitLateItems(ctx); err != nil {
		return err
	}

	for _, mcpList := range surface.MCPLists {
		i := slices.IndexFunc(r.lists, func(list *listReading) bool { return list.Name == mcpList.Name })
		if i < 0 {
			section.AddListed(mcpList, surface.List{Status: surface.NotAdvertised}, nil)
			continue
		}
		list := r.describe(r.lists[i])
		section.AddListed(mcpList, list, r.lists[i].listing.Items)
		if list.Status == surface.Incomplete && section.Reason == "" {
			section.Reason = list.Notes[0]
		}
	}
	return nil
}

// newListReader chooses the lists that a server advertises. It adds the tools in any case, since many
// clients ask for them regardless. They then come last, in case the request ends the server.
func newListReader(client *mcp.Client, server surface.Server) *listReader {
	r := &listReader{client: client}
	var unadvertised []*listReading
	for _, mcpList := range surface.MCPLists {
		if server.Advertises(mcpList) {
			r.lists = append(r.lists, &listReading{MCPList: mcpList, advertised: true})
		} else if mcpList.Name == surface.Tool {
			unadvertised = append(unadvertised, &listReading{MCPList: mcpList})
		}
	}
	r.lists = append(r.lists, unadvertised...)
	return r
}

func (r *listReader) listedNothing() bool {
	return !slices.ContainsFunc(r.lists, func(list *listReading) bool { return len(list.listing.Items) > 0 })
}

// read reads a list from its start. There is an error only if the failure voids the whole session.
func (r *listReader) read(ctx context.Context, list *listReading) error {
	if r.mayIgnore(list) {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, unadvertisedTimeout)
		defer cancel()
	}
	list.listing, list.err = r.client.List(ctx, list.Method, list.Member)
	list.hadItems = list.hadItems || len(list.listing.Items) > 0
	if list.err == nil {
		return nil
	}

	// Some servers shake hands with anyone, and ask for a token only at the first list.
	if r.listedNothing() && deniesAccess(mcp.Detail(list.err)) {
		return list.err
	}
	if errors.Is(list.err, mcp.ErrSessionLost) && !r.isAbsent(list) {
		return list.err
	}
	return nil
}

// mayIgnore reports whether silence is an answer for a list. It never is from a server that has
// listed nothing else, because that server would pass with nothing pinned.
func (r *listReader) mayIgnore(list *listReading) bool {
	return !list.advertised && !list.hadItems && !r.listedNothing() && r.client.Transport != mcp.StreamableHTTP
}

// isAbsent reports whether a server bore out that it lacks a list which it does not advertise.
func (r *listReader) isAbsent(list *listReading) bool {
	if list.advertised || list.hadItems {
		return false
	}
	if list.err == nil {
		return true
	}
	failure := mcp.Detail(list.err)
	if failure.IsOutage() {
		return failure.HTTPStatus == 0 && r.mayIgnore(list)
	}
	return list.listing.Pages == 0 && failure.State != surface.Truncated
}

func declaresChangingTools(server surface.Server) bool {
	var declared struct {
		Tools struct {
			ListChanged bool `json:"listChanged"`
		} `json:"tools"`
	}
	_ = canon.ExtractLoosely(server.Capabilities.Value, &declared) // What cannot be read declares nothing.
	return declared.Tools.ListChanged
}

// readToolsAgain waits for a program that has listed some tools to register the rest.
func (r *listReader) readToolsAgain(ctx context.Context) error {
	tools := r.lists[slices.IndexFunc(r.lists, func(list *listReading) bool { return list.Name == surface.Tool })]
	count := len(tools.listing.Items)
	if count == 0 || tools.err != nil {
		return nil
	}
	select {
	case <-ctx.Done(): // The request below reports that.
	case <-time.After(patience):
	}
	err := r.read(ctx, tools)
	tools.unsteady = tools.err == nil && len(tools.listing.Items) != count
	return err
}

// awaitLateItems reads again the lists that may not have been ready. It costs a server that lists
// its tools at once no time.
func (r *listReader) awaitLateItems(ctx context.Context) error {
	for pauses := range maxLatePauses {
		var due []*listReading
		needsPause := false
		for _, list := range r.lists {
			isAwaited := list.unsteady || pauses < maxEmptyPauses && r.looksUnready(list)
			isAnnounced := pauses == 0 && r.client.AnnouncedChange(list.AdvertisedAs) && list.err == nil
			if isAwaited || isAnnounced {
				due = append(due, list)
			}
			needsPause = needsPause || isAwaited
		}
		if len(due) == 0 {
			return nil
		}

		if needsPause {
			select {
			case <-ctx.Done(): // The requests below report that.
			case <-time.After(latePause):
			}
		}
		for _, list := range due {
			count := len(list.listing.Items)
			if err := r.read(ctx, list); err != nil {
				return err
			}
			list.unsteady = list.err == nil && len(list.listing.Items) != count
		}
	}
	return nil
}

// looksUnready reports whether a list is empty where something is expected. Many servers advertise
// resources and prompts and have none, so those are awaited only if there is nothing else.
func (r *listReader) looksUnready(list *listReading) bool {
	answered := list.err == nil || list.advertised && mcp.IsMethodNotFound(list.err)
	// To read many empty pages again would only use up the session's limit.
	isEmpty := len(list.listing.Items) == 0 && list.listing.Pages <= 1
	return answered && isEmpty && r.isExpected(list)
}

// isExpected reports whether a list is what the server is there for.
func (r *listReader) isExpected(list *listReading) bool {
	if list.Name == surface.Template {
		return false // A server cannot advertise resources without advertising templates too.
	}
	return list.Name == surface.Tool && list.advertised || r.listedNothing()
}

// describe says how the reading of a list went. The first note on an incomplete list is the reason.
func (r *listReader) describe(reading *listReading) surface.List {
	if r.isAbsent(reading) {
		return surface.List{Status: surface.NotAdvertised}
	}

	listing := reading.listing
	list := surface.List{Pages: listing.Pages}
	lacksMethod := mcp.IsMethodNotFound(reading.err) && listing.Pages == 0
	switch {
	case reading.err == nil:
		list.Status = surface.Complete
	case lacksMethod && !r.isExpected(reading):
		list.Status = surface.Unsupported
		list.Notes = []string{"it is advertised, but the server has no such method"}
	case lacksMethod:
		list.Status = surface.Incomplete
		list.TruncatedReason = string(listing.StoppedBy)
		list.Notes = []string{fmt.Sprintf("%s: the server advertises %s, and has no such method", reading.Method, reading.Member)}
	default:
		list.Status = surface.Incomplete
		list.TruncatedReason = string(listing.StoppedBy)
		list.Notes = []string{reading.err.Error()}
	}

	if !reading.advertised {
		list.Notes = append(list.Notes, "the server does not advertise this list")
	}
	if listing.NullItems {
		list.Notes = append(list.Notes, "the server sent null for an empty list")
	}
	if listing.EmptyCursorRestarts {
		list.Notes = append(list.Notes, "the server ends its list with an empty cursor")
	}
	return list
}
