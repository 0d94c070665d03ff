package mcp

import (
	"bufio"
	"bytes"
	"io"
)

// newLineScanner returns a scanner of lines that end in CR, LF or CRLF. It has room for more than
// the largest reply, so that a [limitedReader] is the one to refuse a line that is too long.
func newLineScanner(r io.Reader) *bufio.Scanner {
	scanner := bufio.NewScanner(r)
	scanner.Buffer(nil, 2*MaxReplySize)
	scanner.Split(new(lineSplitter).split)
	return scanner
}

// A lineSplitter ends a line at a CR without waiting to see whether an LF follows, because the
// server may be waiting for us. It skips such an LF at the start of the next line.
type lineSplitter struct {
	afterCR  bool
	searched int // bytes of the current line that hold no line end, so that none is searched twice
}

// split is a [bufio.SplitFunc].
func (s *lineSplitter) split(data []byte, _ bool) (advance int, line []byte, err error) {
	start := 0
	if s.afterCR && len(data) > 0 && data[0] == '\n' {
		start = 1
	}

	from := max(start, s.searched)
	offset := bytes.IndexAny(data[from:], "\r\n")
	if offset < 0 {
		s.searched = len(data)
		return 0, nil, nil
	}

	end := from + offset
	s.afterCR = data[end] == '\r'
	s.searched = 0
	return end + 1, data[start:end], nil
}
