package change

import (
	"regexp"
	"strings"
)

// A Span is a run of words that two texts share, or that one of them lacks.
type Span struct {
	Op   string `json:"op"`
	Text string `json:"text"`
}

// The values of [Span.Op].
const (
	Equal  = "equal"
	Delete = "delete"
	Insert = "insert"
)

// maxCells bounds the table of a word diff. Past it, all between the common start
// and the common end is shown as replaced.
const maxCells = 1 << 20

// Scripts that put no space between words are compared by character.
var word = regexp.MustCompile(`\s+|[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]|[^\s\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]+`)

// Words returns the spans that turn one text into another.
func Words(before, after string) (spans []Span) {
	a, b := word.FindAllString(before, -1), word.FindAllString(after, -1)
	var same, deleted, inserted strings.Builder
	flush := func(op string, text *strings.Builder) {
		if text.Len() > 0 {
			spans = append(spans, Span{op, text.String()})
			text.Reset()
		}
	}
	start, end := 0, 0
	for ; start < min(len(a), len(b)) && a[start] == b[start]; start++ {
		same.WriteString(a[start])
	}
	for start+end < min(len(a), len(b)) && a[len(a)-1-end] == b[len(b)-1-end] {
		end++
	}
	tail := strings.Join(a[len(a)-end:], "")
	a, b = a[start:len(a)-end], b[start:len(b)-end]

	common := commonLengths(a, b)
	for i, j := 0, 0; i < len(a) || j < len(b); {
		switch {
		case common != nil && i < len(a) && j < len(b) && a[i] == b[j]:
			flush(Delete, &deleted)
			flush(Insert, &inserted)
			same.WriteString(a[i])
			i, j = i+1, j+1
			continue
		case j == len(b) || i < len(a) && (common == nil || common[i+1][j] >= common[i][j+1]):
			deleted.WriteString(a[i])
			i++
		default:
			inserted.WriteString(b[j])
			j++
		}
		flush(Equal, &same)
	}
	flush(Delete, &deleted)
	flush(Insert, &inserted)
	same.WriteString(tail)
	flush(Equal, &same)
	return joinAcrossSpaces(spans)
}

// commonLengths returns the length of the longest common subsequence of each two
// suffixes, or nil if there are too many.
func commonLengths(a, b []string) [][]int32 {
	if (len(a)+1)*(len(b)+1) > maxCells {
		return nil
	}
	table := make([][]int32, len(a)+1)
	for i := len(a); i >= 0; i-- {
		table[i] = make([]int32, len(b)+1)
		for j := len(b) - 1; j >= 0 && i < len(a); j-- {
			if table[i][j] = max(table[i+1][j], table[i][j+1]); a[i] == b[j] {
				table[i][j] = table[i+1][j+1] + 1
			}
		}
	}
	return table
}

// joinAcrossSpaces shows a rewritten phrase as one, and not word by word.
func joinAcrossSpaces(spans []Span) (joined []Span) {
	var deleted, inserted []string
	for i, s := range append(spans, Span{Op: Equal}) {
		between := s.Op == Equal && 0 < i && i < len(spans)-1 && s.Text == " "
		if s.Op == Delete || between {
			deleted = append(deleted, s.Text)
		}
		if s.Op == Insert || between {
			inserted = append(inserted, s.Text)
		}
		if s.Op != Equal || between {
			continue
		}
		for _, next := range []Span{{Delete, strings.Join(deleted, "")}, {Insert, strings.Join(inserted, "")}, s} {
			if next.Text != "" {
				joined = append(joined, next)
			}
		}
		deleted, inserted = nil, nil
	}
	return joined
}
