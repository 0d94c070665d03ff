package pages

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/signed/receipt"
)

// A timeline is a subject's receipts on one axis of claimed time. Places are percentages.
type timeline struct {
	Start, End time.Time
	Spans      []span
	Ticks      []string // where there are observations
	Marks      []mark
	// GapAfter says how long a service must go unobserved for that to be a gap.
	GapAfter      string
	Gaps, Outages int
}

// A span is a stretch of time in one state: "seen", "outage" or "gap".
type span struct {
	State, X, Width string
	From, To        time.Time
}

// A mark is a receipt that says something new.
type mark struct {
	X, Label string
	Tone     tone
	Change   bool
}

// A look is one observation, which may have been an outage.
type look struct {
	at       time.Time
	answered bool
}

// slots bounds what is drawn, however long the history: to one tick, and one mark, in
// each of so many parts of the axis.
const slots = 100

const oneDay = 24 * time.Hour

// timelineEnd returns the time of a subject's last receipt or, once that is over two days old,
// the day of the registry's newest, since a build has no clock. So a page shows that
// observations have stopped, and yet does not change with every receipt of another subject.
func timelineEnd(history []*ledger.Entry, newest time.Time) time.Time {
	last, today := newestTime(history), newest.Truncate(oneDay)
	if today.Sub(last) > 2*oneDay {
		return today
	}
	return last
}

func newestTime(entries []*ledger.Entry) time.Time {
	return slices.MaxFunc(entries, func(a, b *ledger.Entry) int { return cmp.Compare(a.ObservedAt, b.ObservedAt) }).Time()
}

func timelineOf(l *ledger.Ledger, history []*ledger.Entry, end time.Time) timeline {
	history = slices.SortedStableFunc(slices.Values(history), func(a, b *ledger.Entry) int { return a.Time().Compare(b.Time()) })
	t := timeline{Start: history[0].Time(), End: end}
	var observations []look
	for _, e := range history {
		x, o := percent(t.at(e.Time()), slots), e.Observed()
		if o != nil && !l.KeyRevoked(e.KeyID) {
			for at := range e.Times {
				observations = append(observations, look{at, o.Conclusive})
			}
		}
		if o == nil || o.ChangesHash != "" && o.Conclusive {
			t.mark(markOf(e.Receipt, x, l.KeyRevoked(e.KeyID)))
		}
	}
	slices.SortStableFunc(observations, func(a, b look) int { return a.at.Compare(b.at) })
	for _, o := range observations {
		t.Ticks = append(t.Ticks, percent(t.at(o.at), slots))
	}
	if t.Ticks = slices.Compact(t.Ticks); len(observations) > 0 {
		t.addSpans(observations)
	}
	return t
}

// at returns a time's place, from 0 to 1.
func (t *timeline) at(moment time.Time) float64 {
	return max(0, min(1, float64(moment.Sub(t.Start).Milliseconds())/float64(max(1, t.End.Sub(t.Start).Milliseconds()))))
}

// percent rounds to one of so many steps. The conversion keeps any machine from fusing
// the arithmetic, and so from rounding otherwise.
func percent(place float64, steps int) string {
	return strconv.FormatFloat(float64(int(float64(place*float64(steps))+0.5))*100/float64(steps), 'f', -1, 64) + "%"
}

func markOf(r *receipt.Receipt, x string, keyRevoked bool) mark {
	m := mark{X: x, Label: day(r.ObservedAt) + ": " + text.Visible(fmt.Sprintf("%.120s", r.Summary()))}
	switch o := r.Observed(); {
	case keyRevoked:
		m.Label, m.Tone = day(r.ObservedAt)+": signed by a revoked key", quietTone
	case o != nil:
		m.Label, m.Tone, m.Change = day(r.ObservedAt)+": "+o.Comparison.String(), classTone(o.Comparison.Highest), true
	case r.Type.TakesBack():
		m.Tone = stopTone
	}
	return m
}

// mark keeps, of two in one place, the one that stands out more.
func (t *timeline) mark(m mark) {
	rank := func(m mark) int { return slices.Index([]tone{warnTone, stopTone}, m.Tone) }
	if last := len(t.Marks) - 1; last < 0 || t.Marks[last].X != m.X {
		t.Marks = append(t.Marks, m)
	} else if rank(m) >= rank(t.Marks[last]) {
		t.Marks[last] = m
	}
}

// addSpans takes each observation to stand until the next, unless that is long in coming:
// over two days, and over three times what is usual for this service.
func (t *timeline) addSpans(observations []look) {
	var waits []time.Duration
	for i := 1; i < len(observations); i++ {
		waits = append(waits, observations[i].at.Sub(observations[i-1].at))
	}
	patience := 2 * oneDay
	if slices.Sort(waits); len(waits) > 2 {
		patience = max(patience, min(3*waits[len(waits)/2], 21*oneDay).Round(oneDay))
	}
	t.GapAfter = text.Count(int(patience/oneDay), "day")
	var all []span
	add := func(state string, from, to time.Time) {
		if last := len(all) - 1; last >= 0 && all[last].State == state {
			all[last].To = to
		} else {
			all = append(all, span{State: state, From: from, To: to})
		}
	}
	for i, e := range observations {
		state, from, to := "seen", e.at, t.End
		if !e.answered {
			state = "outage"
		}
		if i+1 < len(observations) {
			to = observations[i+1].at
		}
		if to.Sub(from) > patience {
			add(state, from, from)
			state = "gap"
		} else if i+1 == len(observations) {
			to = from // nothing is known of the time since
		}
		add(state, from, to)
	}
	t.draw(all)
}

// draw gives even a brief outage or gap a width that can be seen, above the rest.
func (t *timeline) draw(all []span) {
	const steps, narrowest = 1000, 0.006
	drawn := map[string]bool{}
	for _, state := range []string{"seen", "gap", "outage"} {
		for _, s := range all {
			if s.State != state {
				continue
			} else if state == "gap" {
				t.Gaps++
			} else if state == "outage" {
				t.Outages++
			}
			width := max(t.at(s.To)-t.at(s.From), narrowest)
			from := min(t.at(s.From), 1-width)
			s.X, s.Width = percent(from, steps), percent(width, steps)
			if key := state + percent(from, slots) + percent(from+width, slots); !drawn[key] {
				drawn[key], t.Spans = true, append(t.Spans, s)
			}
		}
	}
}

// Changed reports whether there is a mark for a change.
func (t timeline) Changed() bool {
	return slices.ContainsFunc(t.Marks, func(m mark) bool { return m.Change })
}
