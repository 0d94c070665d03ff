package pages

import (
	"bytes"
	"errors"
)

// An abridgeable page shows what a service sent, and can show less of it. What it
// leaves out is in its JSON file, and the page says so.
type abridgeable interface {
	// sizeLimit returns how many bytes the page may have, or 0 if it can show no less.
	sizeLimit() int
	// abridge makes the page show less.
	abridge()
}

var errPageTooLarge = errors.New("the page is past its budget")

// A limitedBuffer stops a template as soon as it has written too much. A limit of 0 is none.
type limitedBuffer struct {
	page  bytes.Buffer
	limit int
}

func (b *limitedBuffer) Write(data []byte) (int, error) {
	if b.limit > 0 && b.page.Len()+len(data) > b.limit {
		return 0, errPageTooLarge
	}
	return b.page.Write(data)
}

// execute renders a page, with less and less in it until it is within its budget.
func (t *theme) execute(templateName string, v view) ([]byte, error) {
	page, canAbridge := v.Page.(abridgeable)
	for {
		out := new(limitedBuffer)
		out.page.Grow(32 << 10)
		if canAbridge {
			out.limit = page.sizeLimit()
		}
		err := t.pages.ExecuteTemplate(out, templateName, v)
		if errors.Is(err, errPageTooLarge) {
			page.abridge()
			continue
		}
		if err != nil {
			return nil, templateError(err)
		}
		return out.page.Bytes(), nil
	}
}

// A rowLimit cuts each list of a page to the same length, and learns which was longest.
type rowLimit struct {
	most    int
	longest int
}

func firstRows[T any](limit *rowLimit, rows []T) []T {
	rows = rows[:min(len(rows), limit.most)]
	limit.longest = max(limit.longest, len(rows))
	return rows
}
