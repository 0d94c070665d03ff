package mcp

import (
	"context"
	"encoding/json"

	"github.com/passport/passport/internal/canon"
)

// Limits on one list.
const (
	MaxPages = 1000
	MaxItems = 20_000
)

// List returns every item of a paged list, such as "tools" of "tools/list". It
// fails rather than return part of one.
func (c *Client) List(ctx context.Context, method, member string) ([]json.RawMessage, error) {
	var all []json.RawMessage
	var previous string // the hash of the last page's items
	params := map[string]any{}
	seen := map[string]bool{}
	for range MaxPages {
		raw, err := c.Call(ctx, method, params)
		if err != nil {
			return nil, err
		}
		var page map[string]json.RawMessage
		var items []json.RawMessage // Go servers send null for none
		var cursor *string
		if canon.Extract(raw, &page) != nil || canon.Extract(page[member], &items) != nil ||
			page["nextCursor"] != nil && canon.Extract(page["nextCursor"], &cursor) != nil {
			return nil, failf(ProtocolError, "%s: the result is not a list of %s", method, member)
		}
		// To some servers an empty cursor is a cursor. Others mean "no more"
		// by it, and answer it by starting again.
		hash := canon.Hash(page[member])
		if params["cursor"] == "" && (hash == previous || len(items) > 0 && len(all) > 0 && string(items[0]) == string(all[0])) {
			return all, nil
		}
		all, previous = append(all, items...), hash
		switch {
		case len(all) > MaxItems:
			return nil, failf(Truncated, "%s: more than %d %s", method, MaxItems, member)
		case cursor == nil:
			return all, nil
		case seen[*cursor]:
			return nil, failf(Truncated, "%s: the server repeats a cursor, so the list never ends", method)
		}
		seen[*cursor] = true
		params = map[string]any{"cursor": *cursor}
	}
	return nil, failf(Truncated, "%s: more than %d pages", method, MaxPages)
}
