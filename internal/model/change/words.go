package change

import (
	"regexp"
	"strings"
)

// A Span is a run of words in a word diff.
type Span struct {
	Op   SpanOp `json:"op"`
	Text string `json:"text"`
}

// A SpanOp says which of two texts has a span.
type SpanOp string

// The operations of a word diff.
const (
	Equal  SpanOp = "equal"  // both texts have the span
	Delete SpanOp = "delete" // only the old text has it
	Insert SpanOp = "insert" // only the new text has it
)

// maxTableCells bounds the table of a word diff. Past it, all that lies between the common start
// and the common end of two texts is shown as replaced.
const maxTableCells = 1 << 20

// unspacedScripts put no space between words, so they are compared by character.
const unspacedScripts = `\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}`

// wordToken matches a run of white space, one character of an unspaced script, or a word.
var wordToken = regexp.MustCompile(`\s+|[` + unspacedScripts + `]|[^\s` + unspacedScripts + `]+`)

// Words returns the spans that turn one text into another. It keeps a longest common
// subsequence of their tokens, and deletes and inserts the rest.
func Words(before, after string) []Span {
	old := wordToken.FindAllString(before, -1)
	current := wordToken.FindAllString(after, -1)

	start := 0
	for start < min(len(old), len(current)) && old[start] == current[start] {
		start++
	}
	oldEnd := len(old)
	currentEnd := len(current)
	for start < min(oldEnd, currentEnd) && old[oldEnd-1] == current[currentEnd-1] {
		oldEnd--
		currentEnd--
	}

	var b spanBuilder
	b.keep(old[:start]...)
	b.align(old[start:oldEnd], current[start:currentEnd])
	b.keep(old[oldEnd:]...)
	return b.finish()
}

// A spanBuilder gathers tokens into spans. It holds a replacement, which is some deleted and some
// inserted text, and the kept text that follows it.
type spanBuilder struct {
	spans                   []Span
	deleted, inserted, kept strings.Builder
}

// align adds two lists of tokens, and keeps a longest common subsequence of them.
func (b *spanBuilder) align(old, current []string) {
	if (len(old)+1)*(len(current)+1) > maxTableCells {
		b.replace(strings.Join(old, ""), strings.Join(current, ""))
		return
	}
	common := commonSubsequenceLengths(old, current)
	var i, j int
	for i < len(old) && j < len(current) {
		switch {
		case old[i] == current[j]:
			b.keep(old[i])
			i++
			j++
		case common[i+1][j] >= common[i][j+1]:
			b.replace(old[i], "")
			i++
		default:
			b.replace("", current[j])
			j++
		}
	}
	b.replace(strings.Join(old[i:], ""), strings.Join(current[j:], ""))
}

// commonSubsequenceLengths returns a table whose cell [i][j] is the length of a longest common
// subsequence of a[i:] and b[j:].
func commonSubsequenceLengths(a, b []string) [][]int32 {
	table := make([][]int32, len(a)+1)
	for i := range table {
		table[i] = make([]int32, len(b)+1)
	}
	for i := len(a) - 1; i >= 0; i-- {
		for j := len(b) - 1; j >= 0; j-- {
			if a[i] == b[j] {
				table[i][j] = table[i+1][j+1] + 1
			} else {
				table[i][j] = max(table[i+1][j], table[i][j+1])
			}
		}
	}
	return table
}

// keep adds tokens that both texts have.
func (b *spanBuilder) keep(tokens ...string) {
	for _, token := range tokens {
		b.kept.WriteString(token)
	}
}

// replace adds text that only the old side has, and text that only the new side has.
func (b *spanBuilder) replace(deleted, inserted string) {
	if deleted == "" && inserted == "" {
		return
	}
	followsReplacement := b.deleted.Len()+b.inserted.Len() > 0
	if followsReplacement && b.kept.String() == " " {
		// A lone space between two replacements joins them, so that a rewritten phrase is shown
		// as one and not word by word.
		b.deleted.WriteString(" ")
		b.inserted.WriteString(" ")
		b.kept.Reset()
	}
	if b.kept.Len() > 0 {
		b.flush()
	}
	b.deleted.WriteString(deleted)
	b.inserted.WriteString(inserted)
}

func (b *spanBuilder) finish() []Span {
	b.flush()
	return b.spans
}

// flush turns the text that the builder holds into spans.
func (b *spanBuilder) flush() {
	b.emit(Delete, &b.deleted)
	b.emit(Insert, &b.inserted)
	b.emit(Equal, &b.kept)
}

func (b *spanBuilder) emit(op SpanOp, text *strings.Builder) {
	if text.Len() > 0 {
		b.spans = append(b.spans, Span{Op: op, Text: text.String()})
		text.Reset()
	}
}
