package mcp

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"time"

	"github.com/passport/passport/internal/model/surface"
)

// A Program is a server that speaks on its standard input and output.
type Program struct {
	Args    []string
	Env     []string // all that it gets
	Dir     string
	Timeout time.Duration // for each request; 0 is DefaultTimeout
}

// grace is how long a program has to end by itself once its input is closed.
const grace = 200 * time.Millisecond

// start runs a program until the client is closed or ctx ends, and then ends it
// with all its children. Its standard error is dropped, like any remote error text.
func start(ctx context.Context, p Program) (*Client, *streamConn, error) {
	conn := &streamConn{stop: func() {}}
	c := &Client{Transport: Stdio, conn: conn, timeout: cmp.Or(p.Timeout, DefaultTimeout)}
	cmd := exec.Command(p.Args[0], p.Args[1:]...)
	cmd.Env, cmd.Dir = append([]string{}, p.Env...), p.Dir
	ownGroup(cmd)
	stdin, err1 := cmd.StdinPipe()
	// This pipe is our own, so that Wait does not close it on what is unread.
	stdout, theirs, err2 := os.Pipe()
	if err := errors.Join(err1, err2); err != nil {
		return c, nil, err
	}
	cmd.Stdout = theirs
	err := cmd.Start()
	if theirs.Close(); err != nil {
		stdout.Close()
		if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
			return c, nil, failf(surface.Unreachable, "the program, or the folder to run it in, was not found")
		}
		return c, nil, failf(surface.Unreachable, "the program could not be started")
	}

	ctx, cancel := context.WithCancel(ctx)
	exited, gone := make(chan struct{}), make(chan struct{})
	go func() {
		_ = cmd.Wait() // its status is read from cmd
		close(exited)
	}()
	context.AfterFunc(ctx, func() {
		defer close(gone)
		stdin.Close()
		select {
		case <-exited:
		case <-time.After(grace):
		}
		killGroup(cmd)
		<-exited
		stdout.Close()
	})
	conn.stop = func() {
		cancel()
		<-gone
	}
	conn.write = func(ctx context.Context, data []byte) error {
		written := make(chan struct{})
		go func() {
			_, _ = stdin.Write(append(data, '\n')) // if the program has ended, reading says so
			close(written)
		}()
		select {
		case <-written:
			return nil
		case <-ctx.Done():
			return transportError(ctx.Err())
		}
	}
	conn.listen(ctx, func(yield func([]*message, error) bool) {
		if !readLines(&meter{r: stdout, session: new(int)}, yield) {
			return
		}
		select {
		case <-exited:
			yield(nil, failf(surface.Unreachable, "the program ended before it replied (%s); run it yourself to see why", cmd.ProcessState))
		case <-time.After(grace):
		}
	})
	return c, conn, nil
}

// readLines yields a message from each line that has one: many programs log to
// their standard output too. It reports whether it came to the end.
func readLines(out *meter, yield func([]*message, error) bool) bool {
	lines := bufio.NewScanner(out)
	lines.Buffer(nil, 2*MaxReplySize)
	lines.Split(new(lineSplitter).split)
	for lines.Scan() {
		out.reply = 0
		if batch, err := parseMessages(lines.Bytes()); err == nil && !yield(batch, nil) {
			return false
		}
	}
	return lines.Err() == nil || yield(nil, lines.Err())
}
