package mcp

import (
	"context"
	"encoding/json"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/model/surface"
)

// Limits on one list.
const (
	MaxPages = 1000
	MaxItems = 20_000
)

// Why a list stops short.
const (
	PageLimit       = "page_limit"
	ItemLimit       = "item_limit"
	ByteLimit       = "byte_limit"
	RepeatedCursor  = "repeated_cursor"
	MalformedResult = "malformed_result"
	RequestFailed   = "request_failed"
)

// A Listing is as much of a paged list as could be read.
type Listing struct {
	Items     []json.RawMessage
	Pages     int
	StoppedBy string // empty if it is whole
	// NullItems and EmptyCursorRestarts are quirks that were tolerated.
	NullItems, EmptyCursorRestarts bool
}

// List reads a list, such as "tools" of "tools/list". There is an error if, and
// only if, it stops short.
func (c *Client) List(ctx context.Context, method, member string) (l Listing, err error) {
	stop := func(why string, err error) (Listing, error) {
		l.StoppedBy = why
		return l, err
	}
	params, seen := map[string]any{}, map[string]bool{}
	for l.Pages < MaxPages {
		raw, err := c.Call(ctx, method, params)
		if err != nil && StateOf(err) == surface.Truncated {
			return stop(ByteLimit, err)
		} else if err != nil {
			return stop(RequestFailed, err)
		}
		items, cursor, ok := parsePage(raw, member)
		if !ok {
			return stop(MalformedResult, failf(surface.ProtocolError, "%s: the result is not a list of %s", method, member))
		}
		// To some servers an empty cursor is a cursor. Others mean "no more" by
		// it, and answer it by starting again.
		restarted := len(items) > 0 && len(l.Items) > 0 && string(items[0]) == string(l.Items[0]) || len(items)+len(l.Items) == 0
		if params["cursor"] == "" && restarted {
			l.EmptyCursorRestarts = true
			return l, nil
		}
		l.Items, l.Pages, l.NullItems = append(l.Items, items...), l.Pages+1, l.NullItems || items == nil
		switch {
		case len(l.Items) > MaxItems:
			l.Items = l.Items[:MaxItems]
			return stop(ItemLimit, failf(surface.Truncated, "%s: more than %d %s", method, MaxItems, member))
		case cursor == nil:
			return l, nil
		case seen[*cursor]:
			return stop(RepeatedCursor, failf(surface.Truncated, "%s: the server repeats a cursor, so the list never ends", method))
		}
		seen[*cursor], params = true, map[string]any{"cursor": *cursor}
	}
	return stop(PageLimit, failf(surface.Truncated, "%s: more than %d pages", method, MaxPages))
}

func parsePage(raw json.RawMessage, member string) (items []json.RawMessage, cursor *string, ok bool) {
	var page map[string]json.RawMessage
	ok = canon.ExtractLoosely(raw, &page) == nil && canon.ExtractLoosely(page[member], &items) == nil && // Go servers send null for none
		(page["nextCursor"] == nil || canon.Extract(page["nextCursor"], &cursor) == nil) &&
		(page["resultType"] == nil || string(page["resultType"]) == `"complete"`)
	return items, cursor, ok
}
