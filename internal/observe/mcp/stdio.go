package mcp

import (
	"cmp"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"time"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/model/surface"
)

// A Program is a server that speaks on its standard input and output.
type Program struct {
	// Name is what an error calls the program. Unlike Args, it may be published.
	Name    string
	Args    []string
	Env     []string // its whole environment; nothing is inherited
	Dir     string
	Timeout time.Duration // for each request; 0 means DefaultTimeout
	// Started is told the id of the program's process. It may be nil.
	Started func(pid int)
}

const (
	// exitGrace is how long a program has to end by itself once its input or output is closed.
	exitGrace = 200 * time.Millisecond
	// terminateGrace is how long it then has to clean up, between SIGTERM and SIGKILL.
	terminateGrace = 2 * time.Second
)

// startProgram runs a program until the client is closed or ctx ends, and then ends it with all
// its children. The client can be closed even after an error.
func startProgram(ctx context.Context, program Program) (*Client, *streamConn, error) {
	stream := &streamConn{stop: func() {}, changes: announcements{}}
	client := &Client{Transport: Stdio, conn: stream, timeout: cmp.Or(program.Timeout, DefaultTimeout)}
	child, err := startProcess(program)
	if err != nil {
		return client, nil, err
	}

	ctx, cancel := context.WithCancel(ctx)
	stopped := make(chan struct{})
	context.AfterFunc(ctx, func() {
		child.stop()
		client.stderr = child.stderr.finish()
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
	stderr *stderrTail
	exited chan struct{} // closed once cmd.ProcessState is set
}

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
	defer childStdout.Close()
	cmd.Stdout = childStdout
	stderr, childStderr, err := os.Pipe()
	if err != nil {
		stdout.Close()
		return nil, err
	}
	defer childStderr.Close()
	cmd.Stderr = childStderr

	if err := cmd.Start(); err != nil {
		stdout.Close()
		stderr.Close()
		return nil, startError(program, cmd.Path, err)
	}

	if program.Started != nil {
		program.Started(cmd.Process.Pid)
	}

	p := &process{cmd: cmd, stdin: stdin, stdout: stdout, stderr: readStderr(stderr), exited: make(chan struct{})}
	go func() {
		_ = cmd.Wait() // The exit status is read from cmd.ProcessState.
		close(p.exited)
	}()
	return p, nil
}

// startError words a failure to start without the program's path, which may be private.
func startError(program Program, path string, err error) error {
	name := "the program"
	if program.Name != "" {
		name += " " + text.Quote(program.Name)
	}
	if !filepath.IsAbs(path) {
		path = filepath.Join(program.Dir, path)
	}
	folder, folderErr := os.Stat(cmp.Or(program.Dir, "."))
	_, fileErr := os.Stat(path)

	switch {
	case errors.Is(err, exec.ErrNotFound):
		return failf(surface.Unreachable, "%s was not found on the PATH", name)
	case folderErr != nil || !folder.IsDir():
		return failf(surface.Unreachable, "the folder in which to run %s was not found", name)
	case errors.Is(fileErr, fs.ErrNotExist):
		return failf(surface.Unreachable, "%s was not found", name)
	case errors.Is(err, fs.ErrNotExist):
		return failf(surface.Unreachable, "%s is there, but its interpreter was not found; "+
			"see its first line, which must not end in CRLF", name)
	case errors.Is(err, fs.ErrPermission):
		return failf(surface.Unreachable, "%s is not executable", name)
	}
	return failf(surface.Unreachable, "%s could not be started", name)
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

// stop closes the program's input, then asks it to end, and then kills it. Its group is signalled
// even if it leaves by itself, since its children may not.
func (p *process) stop() {
	p.stdin.Close()
	p.exitsSoon()
	if terminateGroup(p.cmd) {
		p.awaitGroup()
	}
	killGroup(p.cmd)
	<-p.exited
	p.stdout.Close()
}

// awaitGroup gives the program and its children time to clean up. A child that has ended stays in
// the group until it is reaped, which in a container may be never. So the end of the standard error
// that they share is taken for the end of them all, with a little time for any that had closed it.
func (p *process) awaitGroup() {
	deadline := time.After(terminateGrace)
	for _, ended := range []chan struct{}{p.exited, p.stderr.closed} {
		select {
		case <-ended:
		case <-deadline:
			return
		}
	}
	if groupExists(p.cmd) {
		time.Sleep(exitGrace)
	}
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
	frames := &frameDetector{output: p.stdout}
	defer frames.reset()
	lines := newLineScanner(limited)
	lines.Split(frames.split)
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

	if frames.sawFrame() {
		yield(nil, errFramed)
		return
	}
	if err := lines.Err(); err != nil {
		yield(nil, err)
		return
	}
	if p.exitsSoon() {
		yield(nil, failf(surface.Unreachable, "%w (%s)", ErrEnded, p.cmd.ProcessState))
	}
}
