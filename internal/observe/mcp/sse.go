package mcp

import (
	"bytes"
	"io"
	"iter"
	"strconv"
	"time"
)

// An event is one server-sent event.
type event struct {
	name  string
	id    string
	data  []byte
	retry time.Duration // 0 if the event sets no delay
}

// isMessage reports whether the event carries JSON-RPC. Many servers open with an empty event.
func (e *event) isMessage() bool {
	hasMessageName := e.name == "" || e.name == "message"
	return hasMessageName && len(bytes.TrimSpace(e.data)) > 0
}

// addLine applies one "field: value" line. A comment, or a field that is not known, is ignored.
func (e *event) addLine(line []byte) {
	field, value, _ := bytes.Cut(line, []byte(":"))
	value = bytes.TrimPrefix(value, []byte(" "))
	switch string(field) {
	case "event":
		e.name = string(value)
	case "id":
		e.id = string(value)
	case "retry":
		milliseconds, _ := strconv.ParseUint(string(value), 10, 31) // What is no number gives 0.
		e.retry = time.Duration(milliseconds) * time.Millisecond
	case "data":
		e.data = append(e.data, value...)
		e.data = append(e.data, '\n')
	}
}

// events reads a text/event-stream, as the HTML standard defines it. If the stream ends in the
// middle of an event, that event is dropped. The caller bounds the size of the stream.
func events(stream io.Reader) iter.Seq2[event, error] {
	return func(yield func(event, error) bool) {
		lines := newLineScanner(stream)
		var current event
		for isFirst := true; lines.Scan(); isFirst = false {
			line := lines.Bytes()
			if isFirst {
				line = bytes.TrimPrefix(line, []byte("\ufeff"))
			}
			if len(line) > 0 {
				current.addLine(line)
				continue
			}
			if !yield(current, nil) {
				return
			}
			current = event{}
		}
		if err := lines.Err(); err != nil {
			yield(event{}, err)
		}
	}
}
