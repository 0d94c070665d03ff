package mcp

import (
	"bytes"
	"context"
	"encoding/json"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/model/surface"
)

// The limits on one list.
const (
	MaxPages = 1000
	MaxItems = 20_000
)

// A StopReason says why a list was not read to its end.
type StopReason string

// The reasons for which a list stops short.
const (
	PageLimit       StopReason = "page_limit"
	ItemLimit       StopReason = "item_limit"
	ByteLimit       StopReason = "byte_limit"
	RepeatedCursor  StopReason = "repeated_cursor"
	MalformedResult StopReason = "malformed_result"
	RequestFailed   StopReason = "request_failed"
)

// A Listing is as much of a paged list as could be read.
type Listing struct {
	Items     []json.RawMessage
	Pages     int
	StoppedBy StopReason // "" if the list is whole

	// NullItems is set if the server sent null for an empty page, as Go servers do.
	NullItems bool
	// EmptyCursorRestarts is set if the server ends its list with an empty cursor.
	EmptyCursorRestarts bool
}

// List reads every page of a list, such as the member "tools" of the method "tools/list".
// It returns an error if, and only if, the listing stops short.
func (c *Client) List(ctx context.Context, method, member string) (Listing, error) {
	var listing Listing
	stop := func(reason StopReason, err error) (Listing, error) {
		listing.StoppedBy = reason
		return listing, err
	}

	params := map[string]any{}
	seenCursors := map[string]bool{}
	for listing.Pages < MaxPages {
		raw, err := c.Call(ctx, method, params)
		if err != nil {
			if StateOf(err) == surface.Truncated {
				return stop(ByteLimit, err)
			}
			return stop(RequestFailed, err)
		}
		page, ok := parsePage(raw, member)
		if !ok {
			return stop(MalformedResult, failf(surface.ProtocolError, "%s: the result is not a list of %s", method, member))
		}

		// To some servers an empty cursor is a cursor like any other. Others mean "no more" by it,
		// and answer it by starting again.
		if params["cursor"] == "" && listing.startsAgainWith(page) {
			listing.EmptyCursorRestarts = true
			return listing, nil
		}
		listing.add(page)
		if len(listing.Items) > MaxItems {
			listing.Items = listing.Items[:MaxItems]
			return stop(ItemLimit, failf(surface.Truncated, "%s: more than %d %s", method, MaxItems, member))
		}

		if page.nextCursor == nil {
			return listing, nil
		}
		cursor := *page.nextCursor
		if seenCursors[cursor] {
			return stop(RepeatedCursor, failf(surface.Truncated, "%s: the server repeats a cursor, so the list never ends", method))
		}
		seenCursors[cursor] = true
		params = map[string]any{"cursor": cursor}
	}
	return stop(PageLimit, failf(surface.Truncated, "%s: more than %d pages", method, MaxPages))
}

func (l *Listing) add(page listPage) {
	l.Items = append(l.Items, page.items...)
	l.Pages++
	if page.items == nil {
		l.NullItems = true
	}
}

// startsAgainWith reports whether a page begins as the listing does.
func (l *Listing) startsAgainWith(page listPage) bool {
	if len(l.Items) == 0 || len(page.items) == 0 {
		return len(l.Items) == len(page.items)
	}
	return bytes.Equal(l.Items[0], page.items[0])
}

// A listPage is the result of one request for a list.
type listPage struct {
	items      []json.RawMessage // nil if the server sent null
	nextCursor *string           // nil on the last page
}

func parsePage(raw json.RawMessage, member string) (page listPage, ok bool) {
	var result map[string]json.RawMessage
	if err := canon.ExtractLoosely(raw, &result); err != nil {
		return listPage{}, false
	}
	if err := canon.ExtractLoosely(result[member], &page.items); err != nil {
		return listPage{}, false
	}
	if cursor, ok := result["nextCursor"]; ok {
		if err := canon.Extract(cursor, &page.nextCursor); err != nil {
			return listPage{}, false
		}
	}
	// A result of another type, such as one that asks for input, is not the list.
	resultType := result["resultType"]
	if resultType != nil && string(resultType) != `"complete"` {
		return listPage{}, false
	}
	return page, true
}
