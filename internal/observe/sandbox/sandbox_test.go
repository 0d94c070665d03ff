package sandbox

import (
	"context"
	"errors"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/passport/passport/internal/base/env"
	"github.com/passport/passport/internal/base/problem"
)

// confined returns a command that runs a line of bash in the sandbox.
func confined(t *testing.T, spec Spec, line string) *exec.Cmd {
	t.Helper()
	s, err := Find(t.Context(), os.LookupEnv)
	if err != nil {
		t.Skip(err)
	}
	spec.Args = []string{"bash", "-c", line}
	spec.Env = append(spec.Env, "PATH=/usr/bin:/bin")
	if spec.Limits == (Limits{}) {
		spec.Limits = DefaultLimits
	}
	args := s.Command(spec)
	cmd := exec.CommandContext(t.Context(), args[0], args[1:]...)
	cmd.Env = []string{}
	return cmd
}

func TestFilesAndSockets(t *testing.T) {
	dir := t.TempDir()
	if err := os.WriteFile(filepath.Join(dir, "file"), nil, 0o666); err != nil {
		t.Fatal(err)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	defer listener.Close()
	connect := ": </dev/tcp/" + strings.Replace(listener.Addr().String(), ":", "/", 1)
	mounted := Spec{Mounts: []Mount{{From: dir, To: "/app"}}}
	small := Spec{Limits: Limits{MemoryBytes: 1 << 30, Tasks: 64, FolderBytes: 1 << 20}}

	for _, test := range []struct {
		spec  Spec
		line  string
		works bool
	}{
		{mounted, "cat /app/file", true},
		{mounted, "cat " + dir + "/file", false},
		{mounted, "echo >/app/file", false},
		{Spec{}, `test -z "$(ls -A ~)$(ls -A .)" && echo >~/a && echo >b`, true},
		{Spec{}, "test -e /usr/src || test -e /usr/local/etc", false},
		{Spec{}, "echo >/a", false},
		{Spec{}, "echo >/dev/a", false},
		{small, "head -c 500000 /dev/zero >a", true},
		{small, "head -c 2000000 /dev/zero >a", false},
		{Spec{}, connect, false},
		{Spec{Network: true}, connect, true},
		{Spec{Env: []string{"A=b=c"}}, `test "$A" = b=c`, true},
	} {
		output, err := confined(t, test.spec, test.line).CombinedOutput()
		if (err == nil) != test.works {
			t.Errorf("%s: %v: %s", test.line, err, output)
		}
	}
}

func TestLimitsCountChildren(t *testing.T) {
	limits := Limits{MemoryBytes: 64 << 20, Tasks: 30, FolderBytes: 1 << 20}
	for line, want := range map[string]string{
		"for i in {1..40}; do (sleep 600 &); done; sleep 600": "more than 30 processes",
		// Each dd keeps a buffer of 24 MiB, since nothing reads what it writes.
		"for i in 1 2 3; do dd if=/dev/zero bs=24M | sleep 600 & done; wait": "more than 64 MiB",
	} {
		cmd := confined(t, Spec{Limits: limits}, line)
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		ctx, cancel := context.WithCancel(t.Context())
		go func() {
			_ = cmd.Wait()
			cancel()
		}()
		err := Watch(ctx, cmd.Process.Pid, limits)
		_ = cmd.Process.Kill()
		<-ctx.Done()
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v", line, err)
		}
	}
}

func TestNoSandboxSaysHowToGetOne(t *testing.T) {
	_, err := Find(t.Context(), env.Of(map[string]string{"PATH": t.TempDir()}))
	if !errors.Is(err, ErrUnavailable) || problem.HintOf(err) == "" {
		t.Errorf("got %v", err)
	}
}
