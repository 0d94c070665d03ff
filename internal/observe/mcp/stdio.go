package mcp

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"time"

	"github.com/passport/passport/internal/model/surface"
)

// A Program is a server that speaks on its standard input and output.
type Program struct {
	Args    []string
	Env     []string // its whole environment; nothing is inherited
	Dir     string
	Timeout time.Duration // for each request; 0 means DefaultTimeout
	// Started is told the id of the program's process. It may be nil.
	Started func(pid int)
}

// exitGrace is how long a program has to end by itself once its input or output is closed.
const exitGrace = 200 * time.Millisecond

// startProgram runs a program until the client is closed or ctx ends, and then kills it with all
// its children. The client can be closed even after an error.
func startProgram(ctx context.Context, program Program) (*Client, *streamConn, error) {
	stream := &streamConn{stop: func() {}}
	client := &Client{Transport: Stdio, conn: stream, timeout: cmp.Or(program.Timeout, DefaultTimeout)}
	child, err := startProcess(program)
	if err != nil {
		return client, nil, err
	}

	ctx, cancel := context.WithCancel(ctx)
	stopped := make(chan struct{})
	context.AfterFunc(ctx, func() {
		child.stop()
		close(stopped)
	})
	stream.stop = func() {
		cancel()
		<-stopped
	}
	stream.write = child.writeLine
	stream.listen(ctx, child.messages)
	return client, stream, nil
}

// A process is a running [Program].
type process struct {
	cmd    *exec.Cmd
	stdin  io.WriteCloser
	stdout *os.File
	exited chan struct{} // closed once cmd.ProcessState is set
}

// startProcess drops the program's standard error, as we drop every server's error text.
func startProcess(program Program) (*process, error) {
	cmd := exec.Command(program.Args[0], program.Args[1:]...)
	cmd.Env = append([]string{}, program.Env...) // With a nil Env it would inherit ours.
	cmd.Dir = program.Dir
	useOwnGroup(cmd)

	stdin, err := cmd.StdinPipe()
	if err != nil {
		return nil, err
	}
	// Wait would close a pipe from cmd.StdoutPipe, and what was still unread would be lost.
	stdout, childStdout, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	cmd.Stdout = childStdout

	err = cmd.Start()
	childStdout.Close()
	if err != nil {
		stdout.Close()
		return nil, startError(err)
	}

	if program.Started != nil {
		program.Started(cmd.Process.Pid)
	}

	p := &process{cmd: cmd, stdin: stdin, stdout: stdout, exited: make(chan struct{})}
	go func() {
		_ = cmd.Wait() // The exit status is read from cmd.ProcessState.
		close(p.exited)
	}()
	return p, nil
}

// startError words a failure to start without the program's path, which may be private.
func startError(err error) error {
	if errors.Is(err, exec.ErrNotFound) || errors.Is(err, fs.ErrNotExist) {
		return failf(surface.Unreachable, "the program, or the folder to run it in, was not found")
	}
	return failf(surface.Unreachable, "the program could not be started")
}

// exitsSoon waits up to exitGrace, and reports whether the process has ended.
func (p *process) exitsSoon() bool {
	select {
	case <-p.exited:
		return true
	case <-time.After(exitGrace):
		return false
	}
}

// stop ends the process. Its group is killed even if it leaves by itself, since its children may not.
func (p *process) stop() {
	p.stdin.Close()
	p.exitsSoon()
	killGroup(p.cmd)
	<-p.exited
	p.stdout.Close()
}

// writeLine sends one message. It gives up when ctx ends, since a program may never read its input.
func (p *process) writeLine(ctx context.Context, data []byte) error {
	written := make(chan struct{})
	go func() {
		_, _ = p.stdin.Write(append(data, '\n')) // If the program has ended, reading reports that.
		close(written)
	}()
	select {
	case <-written:
		return nil
	case <-ctx.Done():
		return transportError(ctx.Err())
	}
}

// messages yields the messages on the program's standard output. It skips any other line, because
// many programs write their log there too.
func (p *process) messages(yield func([]*message, error) bool) {
	limited := &limitedReader{source: p.stdout, sessionBytes: new(int)}
	lines := newLineScanner(limited)
	for lines.Scan() {
		limited.startNextReply()
		batch, err := parseMessages(lines.Bytes())
		if err != nil {
			continue
		}
		if !yield(batch, nil) {
			return
		}
	}

	if err := lines.Err(); err != nil {
		yield(nil, err)
		return
	}
	if p.exitsSoon() {
		yield(nil, failf(surface.Unreachable,
			"the program ended before it replied (%s); run it yourself to see why", p.cmd.ProcessState))
	}
}
