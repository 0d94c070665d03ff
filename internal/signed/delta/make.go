package delta

import (
	"unicode/utf8"

	"github.com/passport/passport/internal/base/canon"
)

// blockSize is the length of the shortest text that [Make] looks for in the base. A shorter copy
// would save little, and would chop up the text that a person reads in the delta.
const blockSize = 48

type block = [blockSize]byte

// A match is a stretch of the document that the base has too.
type match struct {
	start, end int // in the document
	offset     int // of its start in the base
}

// Make returns the delta that turns a base into a document. Both must be UTF-8. Its time is
// proportional to their lengths.
func Make(base, document []byte) ([]byte, error) {
	offsets := indexBlocks(base)
	var pieces []any
	covered := 0 // how much of the document the pieces stand for
	for position := 0; position+blockSize <= len(document); position++ {
		offset, found := offsets[block(document[position:])]
		if !found {
			continue
		}
		m := match{start: position, end: position + blockSize, offset: offset}
		m.widen(base, document, covered)
		if m.start > covered {
			pieces = append(pieces, string(document[covered:m.start]))
		}
		pieces = append(pieces, []int{m.offset, m.end - m.start})
		covered = m.end
		position = covered - 1
	}
	if covered < len(document) {
		pieces = append(pieces, string(document[covered:]))
	}
	return canon.Marshal(map[string]any{"pieces": pieces})
}

// indexBlocks cuts the base into blocks, and returns the offset of the first that has each content.
func indexBlocks(base []byte) map[block]int {
	offsets := make(map[block]int, len(base)/blockSize)
	for offset := 0; offset+blockSize <= len(base); offset += blockSize {
		content := block(base[offset:])
		if _, ok := offsets[content]; !ok {
			offsets[content] = offset
		}
	}
	return offsets
}

// widen extends a match for as long as the two texts agree, but to no earlier than floor. It then
// gives back any part of a character at either end, so that the text between matches is UTF-8.
func (m *match) widen(base, document []byte, floor int) {
	shift := m.offset - m.start
	for m.start > floor && m.start+shift > 0 && document[m.start-1] == base[m.start+shift-1] {
		m.start--
	}
	for m.end < len(document) && m.end+shift < len(base) && document[m.end] == base[m.end+shift] {
		m.end++
	}

	for !utf8.RuneStart(document[m.start]) {
		m.start++
	}
	for m.end < len(document) && !utf8.RuneStart(document[m.end]) {
		m.end--
	}
	m.offset = m.start + shift
}
