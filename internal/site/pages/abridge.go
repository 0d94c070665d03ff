package pages

import (
	"bytes"
	"errors"
	"math"
)

// An abridgeable page shows what a service sent, and can show less of it to stay within a budget.
// What the page leaves out is in its JSON file, and the page says so.
type abridgeable interface {
	// sizeLimit returns how many bytes the page may have, or 0 for no limit.
	sizeLimit() int
	// abridge makes the page show less. If nothing is left to remove, it lifts the limit.
	abridge()
}

// executeWithinBudget renders a page again and again, with less in it, until the page fits.
func (t *theme) executeWithinBudget(templateName string, v view) ([]byte, error) {
	const typicalPageSize = 32 << 10
	page, canAbridge := v.Page.(abridgeable)
	for {
		out := new(limitedBuffer)
		out.page.Grow(typicalPageSize)
		if canAbridge {
			out.limit = page.sizeLimit()
		}
		err := t.templates.ExecuteTemplate(out, templateName, v)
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

var errPageTooLarge = errors.New("the page is past its budget")

// A limitedBuffer stops a template as soon as it has written too much.
type limitedBuffer struct {
	page  bytes.Buffer
	limit int // in bytes, or 0 for no limit
}

func (b *limitedBuffer) Write(data []byte) (int, error) {
	if b.limit > 0 && b.page.Len()+len(data) > b.limit {
		return 0, errPageTooLarge
	}
	return b.page.Write(data)
}

// An abridgement is embedded in each [abridgeable] page.
type abridgement struct {
	// Abridged is set once any row has been left out.
	Abridged bool
	budget   int // in bytes, or 0 for no limit
}

func (a *abridgement) sizeLimit() int {
	return a.budget
}

// halveLists cuts every list of a page to half the length of its longest list. The function
// cutLists must pass each list through [firstRows]. It is called once to measure, and once to cut.
func (a *abridgement) halveLists(cutLists func(*rowLimit)) {
	measured := &rowLimit{maxRows: math.MaxInt}
	cutLists(measured)
	if measured.longest == 0 {
		a.budget = 0
		return
	}
	a.Abridged = true
	cutLists(&rowLimit{maxRows: measured.longest / 2})
}

// A rowLimit is the length to which lists are cut. It records the longest list that was kept.
type rowLimit struct {
	maxRows int
	longest int
}

func firstRows[T any](limit *rowLimit, rows []T) []T {
	rows = rows[:min(len(rows), limit.maxRows)]
	limit.longest = max(limit.longest, len(rows))
	return rows
}
