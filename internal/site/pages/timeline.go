package pages

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/log/history"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/signed/receipt"
)

// A timeline draws a subject's receipts along an axis of claimed time. Every position on the axis
// is a percentage, such as "12.5%". The template is "timeline" in passport.html.
type timeline struct {
	Start time.Time
	End   time.Time
	Marks []mark

	// The fields below are set only for a service.
	Ticks   []string // the positions of its observations
	Spans   []span
	Gaps    int
	Outages int
	// GapAfter says how long the service must go unobserved for that to be a gap, such as "2 days".
	GapAfter string
}

// A mark is a receipt that says something new.
type mark struct {
	X      string
	Label  string
	Link   string // relative to the passport
	Tone   tone
	Change bool // whether the receipt is an observation that found a change
}

// A span is a stretch of time in which a service was in one state.
type span struct {
	State spanState
	From  time.Time
	To    time.Time
	X     string
	Width string
}

// A spanState is a class of the style sheet.
type spanState string

const (
	seenSpan   spanState = "seen"   // observed, and conclusive
	outageSpan spanState = "outage" // observed, but not conclusive
	gapSpan    spanState = "gap"    // not observed for unusually long
)

// A sample is the time and the result of one observation.
type sample struct {
	at    time.Time
	state spanState
}

const (
	// axisSlots limits what is drawn, however long the history is. The axis is divided into this
	// many slots, and each has at most one tick and one mark.
	axisSlots = 100
	// spanSteps is the finer division to which the position and width of a span are rounded.
	spanSteps = 1000
	// minSpanWidth keeps a brief outage or gap wide enough to see, as a fraction of the axis.
	minSpanWidth = 0.006

	maxMarkLabelLength = 120 // in characters

	oneDay = 24 * time.Hour
	// These bound how long a service may go unobserved before that is a gap.
	minGapThreshold = 2 * oneDay
	maxGapThreshold = 21 * oneDay
)

// timelineEnd returns the time at which a subject was last heard of. Once that is over two days old, it
// returns the day of the registry's last receipt instead. So a page shows that observations have
// stopped, and yet does not change with every receipt of another subject.
func timelineEnd(entries []*ledger.Entry, samples []sample, registryTime time.Time) time.Time {
	newest := slices.MaxFunc(entries, compareClaimedTimes).Time()
	if len(samples) > 0 && samples[len(samples)-1].at.After(newest) {
		newest = samples[len(samples)-1].at
	}
	today := registryTime.Truncate(oneDay)
	if today.Sub(newest) > minGapThreshold {
		return today
	}
	return newest
}

// compareClaimedTimes relies on the fixed layout of a receipt's time, which sorts as text.
func compareClaimedTimes(a, b *ledger.Entry) int {
	return strings.Compare(a.ObservedAt, b.ObservedAt)
}

// timelineOf takes the link of each mark from links, by the id of its receipt.
func timelineOf(
	l *ledger.Ledger, entries []*ledger.Entry, sightings []history.Sighting, registryTime time.Time, links map[string]string,
) timeline {
	entries = slices.SortedStableFunc(slices.Values(entries), compareClaimedTimes)
	samples := samplesOf(sightings)
	t := timeline{Start: entries[0].Time(), End: timelineEnd(entries, samples, registryTime)}
	for _, entry := range entries {
		if getsMark(entry) {
			m := markOf(entry.Receipt, l.KeyRevoked(entry.KeyID))
			m.X = percent(t.position(entry.Time()), axisSlots)
			m.Link = cmp.Or(links[entry.ID], "#history")
			t.addMark(m)
		}
	}

	if len(samples) == 0 {
		return t
	}
	for _, s := range samples {
		t.Ticks = append(t.Ticks, percent(t.position(s.at), axisSlots))
	}
	t.Ticks = slices.Compact(t.Ticks)

	threshold := gapThreshold(samples)
	t.GapAfter = text.Count(int(threshold/oneDay), "day")
	t.addSpans(spansOf(samples, t.End, threshold))
	return t
}

// releaseTimeline marks a package's releases by the dates on which they were published. It returns nil
// if there are not two such dates.
func releaseTimeline(states []*stateView) *timeline {
	type datedState struct {
		*stateView
		at time.Time
	}
	var dated []datedState
	for _, state := range states {
		when := datingOf(state.Entry)
		published, err := canon.ParseTime(when.At)
		if err == nil && when.IsPublication && !state.OfEarlierTarget {
			dated = append(dated, datedState{stateView: state, at: published})
		}
	}
	slices.SortStableFunc(dated, func(a, b datedState) int { return a.at.Compare(b.at) })
	if len(dated) < 2 || dated[0].at.Equal(dated[len(dated)-1].at) {
		return nil
	}

	t := &timeline{Start: dated[0].at, End: dated[len(dated)-1].at}
	for _, state := range dated {
		m := mark{
			X:     percent(t.position(state.at), axisSlots),
			Label: text.Visible(state.Label()) + ", " + datingOf(state.Entry).String(),
			Link:  state.Link(),
			Tone:  quietTone,
		}
		if state.ChangePage != "" && state.Observation.Conclusive {
			m.Label += ": " + state.Observation.Comparison.String()
			m.Tone = classTone(state.Observation.Comparison.Highest)
			m.Change = true
		}
		t.addMark(m)
	}
	return t
}

// Changed reports whether the timeline has a mark for a change.
func (t timeline) Changed() bool {
	return slices.ContainsFunc(t.Marks, func(m mark) bool { return m.Change })
}

// position returns where a time is on the axis, from 0 to 1.
func (t *timeline) position(at time.Time) float64 {
	elapsed := at.Sub(t.Start).Milliseconds()
	length := max(1, t.End.Sub(t.Start).Milliseconds())
	return max(0, min(1, float64(elapsed)/float64(length)))
}

// percent rounds a fraction to the nearest of so many steps, and writes it as a percentage.
func percent(fraction float64, steps int) string {
	// The explicit conversion stops the compiler from fusing this product with the addition below.
	// A fused operation rounds differently, and a site must have the same bytes on every machine.
	scaled := float64(fraction * float64(steps))
	step := int(scaled + 0.5)
	return strconv.FormatFloat(float64(step)*100/float64(steps), 'f', -1, 64) + "%"
}

// getsMark is true of every receipt but an observation that is an outage or found no change, at the
// same target as before.
func getsMark(entry *ledger.Entry) bool {
	observation := entry.Observed()
	if observation == nil || observation.MovedFrom != nil {
		return true
	}
	return observation.Conclusive && observation.ChangesHash != "" && observation.IsNews()
}

func markOf(r *receipt.Receipt, keyRevoked bool) mark {
	prefix := day(r.ObservedAt) + ": "
	if keyRevoked {
		return mark{Label: prefix + "signed by a revoked key", Tone: quietTone}
	}
	observation := r.Observed()
	if observation != nil && observation.MovedFrom != nil {
		return mark{Label: prefix + "moved to another address", Tone: warnTone}
	}
	if observation != nil {
		comparison := observation.Comparison
		return mark{Label: prefix + observation.ReleaseLead() + comparison.String(), Tone: classTone(comparison.Highest), Change: true}
	}
	m := mark{Label: prefix + text.Visible(cut(r.Summary(), maxMarkLabelLength))}
	if r.Type.TakesBack() {
		m.Tone = stopTone
	}
	return m
}

// markUrgency ranks the tones that stand out. Any other tone has the rank 0.
var markUrgency = map[tone]int{warnTone: 1, stopTone: 2}

// addMark keeps, of two marks in the same slot, the more urgent one or else the later one.
func (t *timeline) addMark(m mark) {
	last := len(t.Marks) - 1
	if last < 0 || t.Marks[last].X != m.X {
		t.Marks = append(t.Marks, m)
		return
	}
	if markUrgency[m.Tone] >= markUrgency[t.Marks[last].Tone] {
		t.Marks[last] = m
	}
}

func samplesOf(sightings []history.Sighting) []sample {
	var samples []sample
	for _, sighting := range sightings {
		state := outageSpan
		if sighting.Observation.Observed().Conclusive {
			state = seenSpan
		}
		samples = append(samples, sample{at: sighting.Time, state: state})
	}
	return samples
}

// gapThreshold returns three times the median wait between observations, in whole days and within
// its bounds. With fewer than three waits there is no usual one, and it returns the lower bound.
func gapThreshold(samples []sample) time.Duration {
	var waits []time.Duration
	for i := 1; i < len(samples); i++ {
		waits = append(waits, samples[i].at.Sub(samples[i-1].at))
	}
	if len(waits) < 3 {
		return minGapThreshold
	}
	slices.Sort(waits)
	median := waits[len(waits)/2]
	return max(minGapThreshold, min(3*median, maxGapThreshold).Round(oneDay))
}

// spansOf takes each observation to hold until the next one, unless the wait is past the threshold.
// The spans that it returns have no position yet.
func spansOf(samples []sample, end time.Time, threshold time.Duration) []span {
	var spans []span
	extend := func(state spanState, from, to time.Time) {
		last := len(spans) - 1
		if last >= 0 && spans[last].State == state {
			spans[last].To = to
			return
		}
		spans = append(spans, span{State: state, From: from, To: to})
	}

	for i, s := range samples {
		isLast := i == len(samples)-1
		next := end
		if !isLast {
			next = samples[i+1].at
		}
		switch {
		case next.Sub(s.at) > threshold:
			extend(s.state, s.at, s.at)
			extend(gapSpan, s.at, next)
		case isLast:
			extend(s.state, s.at, s.at) // Nothing is known of the time since.
		default:
			extend(s.state, s.at, next)
		}
	}
	return spans
}

// addSpans counts the spans and gives each its position. Gaps and outages come last, so that they
// are drawn on top. Of the spans in one state that cover the same slots, only the first is drawn.
func (t *timeline) addSpans(spans []span) {
	byState := map[spanState][]span{}
	for _, s := range spans {
		byState[s.State] = append(byState[s.State], s)
	}
	t.Gaps = len(byState[gapSpan])
	t.Outages = len(byState[outageSpan])

	drawn := map[string]bool{}
	for _, s := range slices.Concat(byState[seenSpan], byState[gapSpan], byState[outageSpan]) {
		width := max(t.position(s.To)-t.position(s.From), minSpanWidth)
		left := min(t.position(s.From), 1-width)
		key := string(s.State) + percent(left, axisSlots) + percent(left+width, axisSlots)
		if drawn[key] {
			continue
		}
		drawn[key] = true
		s.X = percent(left, spanSteps)
		s.Width = percent(width, spanSteps)
		t.Spans = append(t.Spans, s)
	}
}
