package mcp

import (
	"bytes"
	"errors"
	"io"
	"regexp"
	"sync/atomic"
	"time"

	"github.com/passport/passport/internal/model/surface"
)

var errFramed = &Error{
	State: surface.ProtocolError,
	Err: errors.New("the program frames its replies with Content-Length, as a language server does, " +
		"but MCP takes one message on each line"),
	cannotConnect: true,
}

// lineEndGrace is how long a message that follows a Content-Length header has to end its line.
const lineEndGrace = time.Second

var contentLength = regexp.MustCompile(`(?i)^content-length: *[0-9]+$`)

// A frameDetector splits a program's output into lines, and notices a message that is framed by
// Content-Length. Such a message ends in no line break, so waiting for its line is futile.
//
// The header alone proves nothing. A program may log one, or may end the line after all.
type frameDetector struct {
	lines lineSplitter
	// output is closed when a frame is found, which ends the wait for its line.
	output io.Closer
	found  atomic.Bool

	afterHeader bool
	timer       *time.Timer // nil unless a message that follows a header has begun
}

// split is a [bufio.SplitFunc].
func (d *frameDetector) split(data []byte, atEOF bool) (advance int, line []byte, err error) {
	advance, line, err = d.lines.split(data, atEOF)
	if contentLength.Match(line) {
		d.afterHeader = true
	}
	if d.afterHeader && d.timer == nil && bytes.HasPrefix(bytes.TrimSpace(data), []byte("{")) {
		d.timer = time.AfterFunc(lineEndGrace, func() {
			d.found.Store(true)
			d.output.Close()
		})
	}
	// In a run of frames, the header of each is on the line of the message before it.
	isWholeLine := bytes.HasPrefix(line, []byte("{")) && !endsInHeader.Match(line[max(0, len(line)-64):])
	if isWholeLine {
		d.reset()
	}
	return advance, line, err
}

var endsInHeader = regexp.MustCompile(`(?i)\}content-length: *[0-9]+$`)

// reset forgets the header.
func (d *frameDetector) reset() {
	if d.timer != nil {
		d.timer.Stop()
	}
	d.timer = nil
	d.afterHeader = false
}

// sawFrame reports whether the output, which has ended, had a framed message.
func (d *frameDetector) sawFrame() bool {
	return d.found.Load() || d.timer != nil
}
