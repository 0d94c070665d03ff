package mcpregistry

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/safehttp"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/content"
)

// The limits of one listing.
const (
	maxPageSize    = 8 << 20
	maxListingSize = 512 << 20
	maxPages       = 1000
	maxRows        = 100_000
	listingTimeout = 10 * time.Minute
)

const (
	// rowsPerPage is the most that the API gives.
	rowsPerPage     = 100
	maxCursorLength = 2000
)

type page struct {
	// Servers is nil if the reply is not a page at all.
	Servers  *[]json.RawMessage `json:"servers"`
	Metadata struct {
		NextCursor string `json:"nextCursor"`
	} `json:"metadata"`
}

// A row is one version of an entry.
type row struct {
	Server json.RawMessage `json:"server"`
	Meta   struct {
		Official struct {
			Status   string `json:"status"`
			IsLatest bool   `json:"isLatest"`
		} `json:"io.modelcontextprotocol.registry/official"`
	} `json:"_meta"`
}

// A lister reads the pages of one listing.
type lister struct {
	selection content.Selection
	base      *url.URL
	client    *http.Client

	entries []Entry
	// places has the index of each name in entries, and latest has the names whose latest row has been read.
	places map[string]int
	latest map[string]bool

	isEnough  func(Entry) bool
	hasEnough bool

	bytes, rows int
}

// List returns the entries of a checked selection, with the deleted ones, in the registry's order. If any page
// cannot be read, it returns none.
//
// Unless isEnough is nil, it is called with each new entry. Once it returns true, no further page is read.
func List(ctx context.Context, selection content.Selection, isEnough func(Entry) bool) ([]Entry, error) {
	base, err := safehttp.ParseURL(selection.URL)
	if err != nil {
		return nil, problem.Usagef("%w", err)
	}
	l := &lister{
		selection: selection,
		base:      base,
		client:    safehttp.Policy{Named: base, AllowPrivate: selection.AllowPrivate, Browse: true}.Client(),
		places:    map[string]int{},
		latest:    map[string]bool{},
		isEnough:  isEnough,
	}
	defer l.client.CloseIdleConnections()

	bounded, cancel := context.WithTimeout(ctx, listingTimeout)
	defer cancel()
	err = l.readPages(bounded)
	switch {
	case err == nil:
		return l.entries, nil
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, safehttp.ErrBlocked):
		return nil, fmt.Errorf("%s: %w", selection.URL, err)
	case bounded.Err() != nil:
		err = fmt.Errorf("it was not read in %s; narrow the search", listingTimeout)
	}
	return nil, problem.Unknownf("%s: %w", selection.URL, err)
}

func (l *lister) readPages(ctx context.Context) error {
	cursor := ""
	followed := map[string]bool{}
	for number := 1; number <= maxPages; number++ {
		next, err := l.readPage(ctx, cursor)
		if err != nil {
			return fmt.Errorf("page %d: %w", number, err)
		}
		if next == "" || l.hasEnough {
			return nil
		}
		if followed[next] {
			return fmt.Errorf("page %d leads back to an earlier page", number)
		}
		followed[next] = true
		cursor = next
	}
	return fmt.Errorf("it has more than %d pages; narrow the search", maxPages)
}

func (l *lister) pageURL(cursor string) *url.URL {
	query := url.Values{"limit": {strconv.Itoa(rowsPerPage)}, "version": {"latest"}, "include_deleted": {"true"}}
	if l.selection.Search != "" {
		query.Set("search", l.selection.Search)
	}
	if cursor != "" {
		query.Set("cursor", cursor)
	}
	u := l.base.JoinPath("v0.1", "servers")
	u.RawQuery = query.Encode()
	return u
}

// readPage adds the entries of a page, and returns the cursor of the next.
func (l *lister) readPage(ctx context.Context, cursor string) (string, error) {
	data, err := safehttp.Download(ctx, l.client, l.pageURL(cursor), maxPageSize, safehttp.Redact)
	if err != nil {
		return "", err
	}
	var p page
	if err := canon.ExtractLoosely(withoutByteOrderMark(data), &p); err != nil {
		return "", fmt.Errorf("it is not a list of servers: %s", text.Quote(err.Error()))
	}
	if p.Servers == nil {
		return "", errors.New(`it has no "servers"`)
	}

	l.bytes += len(data)
	l.rows += len(*p.Servers)
	if l.bytes > maxListingSize || l.rows > maxRows {
		return "", fmt.Errorf("the listing has more than %d entries or %d MiB; narrow the search", maxRows, maxListingSize>>20)
	}
	if len(p.Metadata.NextCursor) > maxCursorLength {
		return "", fmt.Errorf("its cursor is longer than %d bytes", maxCursorLength)
	}
	for _, raw := range *p.Servers {
		l.addRow(raw)
	}
	return p.Metadata.NextCursor, nil
}

// withoutByteOrderMark is for a static registry, whose pages are files that someone has saved.
func withoutByteOrderMark(data []byte) []byte {
	return bytes.TrimPrefix(data, []byte("\uFEFF"))
}

// addRow adds an entry, or replaces an earlier version of it. A registry on a static host ignores the
// query, so the search and the choice of a version are made here as well.
func (l *lister) addRow(raw []byte) {
	var r row
	var named struct {
		Name string `json:"name"`
	}
	if canon.ExtractLoosely(raw, &r) != nil || canon.ExtractLoosely(r.Server, &named) != nil {
		l.entries = append(l.entries, Entry{Skipped: "it is not an entry with a name"})
		return
	}
	name := named.Name
	if !strings.Contains(strings.ToLower(name), strings.ToLower(l.selection.Search)) || l.latest[name] {
		return
	}
	l.latest[name] = r.Meta.Official.IsLatest

	entry := l.entryOf(name, r)
	if i, isKnown := l.places[name]; isKnown {
		l.entries[i] = entry
		return
	}
	l.places[name] = len(l.entries)
	l.entries = append(l.entries, entry)
	if l.isEnough != nil && l.isEnough(entry) {
		l.hasEnough = true
	}
}

func (l *lister) entryOf(name string, r row) Entry {
	switch status := r.Meta.Official.Status; status {
	case "", "active", "deprecated":
		// We sent no credential, so what a public address has told us is public.
		return parseEntry(name, r.Server, !l.selection.AllowPrivate)
	case "deleted":
		return Entry{Name: name, Deleted: true, Skipped: "it is deleted"}
	default:
		return Entry{Name: name, Skipped: fmt.Sprintf("its status %s is not known", text.Quote(status))}
	}
}
