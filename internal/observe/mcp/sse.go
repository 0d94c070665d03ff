package mcp

import (
	"bufio"
	"bytes"
	"io"
	"iter"
	"strconv"
	"time"
)

// An event is one server-sent event.
type event struct {
	name, id string
	data     []byte
	retry    time.Duration
}

func (e event) isMessage() bool {
	return (e.name == "" || e.name == "message") && len(bytes.TrimSpace(e.data)) > 0
}

// events reads a text/event-stream, as the HTML standard defines it. An event
// that the stream ends in the middle of is dropped. The caller bounds r.
func events(r io.Reader) iter.Seq2[event, error] {
	return func(yield func(event, error) bool) {
		lines := bufio.NewScanner(r)
		lines.Buffer(nil, 2*MaxReplySize)
		lines.Split(new(lineSplitter).split)
		var e event
		for first := true; lines.Scan(); first = false {
			line := lines.Bytes()
			if first {
				line = bytes.TrimPrefix(line, []byte("\ufeff"))
			}
			field, value, _ := bytes.Cut(line, []byte(":"))
			value = bytes.TrimPrefix(value, []byte(" "))
			switch {
			case len(line) == 0:
				if !yield(e, nil) {
					return
				}
				e = event{}
			case string(field) == "event":
				e.name = string(value)
			case string(field) == "id":
				e.id = string(value)
			case string(field) == "retry":
				milliseconds, _ := strconv.ParseUint(string(value), 10, 31) // or else it is ignored
				e.retry = time.Duration(milliseconds) * time.Millisecond
			case string(field) == "data":
				e.data = append(append(e.data, value...), '\n')
			}
		}
		if err := lines.Err(); err != nil {
			yield(event{}, err)
		}
	}
}

// A lineSplitter ends lines at CR, LF or CRLF, without waiting to see whether
// an LF follows a CR: the server may be waiting for us.
type lineSplitter struct {
	afterCR bool
	scanned int // bytes already searched, so that a long line is searched once
}

func (s *lineSplitter) split(data []byte, _ bool) (advance int, line []byte, err error) {
	start := 0
	if s.afterCR && len(data) > 0 && data[0] == '\n' {
		start = 1
	}
	from := max(start, s.scanned)
	i := bytes.IndexAny(data[from:], "\r\n")
	if i < 0 {
		s.scanned = len(data)
		return 0, nil, nil
	}
	end := from + i
	s.afterCR, s.scanned = data[end] == '\r', 0
	return end + 1, data[start:end], nil
}
