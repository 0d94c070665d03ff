package mcp

import (
	"bytes"
	"io"
	"os"
	"time"
)

// maxStderrSize is how much is kept of the end of a program's standard error, in bytes.
const maxStderrSize = 8 << 10

// A stderrTail reads a program's standard error, and keeps only the end.
type stderrTail struct {
	pipe *os.File
	// closed is closed once no process holds the pipe. Only then may the members below be read.
	closed chan struct{}
	data   []byte
	wasCut bool
}

func readStderr(pipe *os.File) *stderrTail {
	t := &stderrTail{pipe: pipe, closed: make(chan struct{})}
	go func() {
		_, _ = io.Copy(t, pipe) // Whatever ends the reading, what came before it is kept.
		close(t.closed)
	}()
	return t
}

func (t *stderrTail) Write(p []byte) (int, error) {
	t.data = append(t.data, p...)
	excess := len(t.data) - maxStderrSize
	if excess > 0 {
		t.data = t.data[excess:]
		t.wasCut = true
	}
	return len(p), nil
}

// finish returns the end of the output. A line whose start was cut off is left out, since the
// remainder of a secret could no longer be recognised.
func (t *stderrTail) finish() string {
	select {
	case <-t.closed:
	case <-time.After(exitGrace): // A child that left the process group still holds the pipe.
	}
	t.pipe.Close()
	<-t.closed

	data := t.data
	if t.wasCut {
		_, data, _ = bytes.Cut(data, []byte("\n"))
	}
	return string(data)
}
