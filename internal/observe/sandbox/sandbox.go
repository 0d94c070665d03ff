// Package sandbox confines a stranger's program with bubblewrap, on Linux.
//
// The program sees the system's programs and libraries, and the folders that it is given, all read-only.
// Its home and its scratch folder are empty, in memory, and gone when it ends. It has no network unless it is granted
// one, no variable but those given, and no view of other processes. All its children end with it.
//
// It shares the machine's kernel, so a fault in the kernel can still let it out.
package sandbox

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/passport/passport/internal/base/env"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
)

// The folders in which a confined program can write.
const (
	Home    = "/home/user"
	Scratch = "/scratch"
)

// Limits bound a confined program together with its children.
type Limits struct {
	MemoryBytes int64
	// Tasks counts processes and threads.
	Tasks int
	// FolderBytes is the room in each folder that can be written.
	FolderBytes int64
}

// DefaultLimits leave room for any server that only has to list its tools.
var DefaultLimits = Limits{MemoryBytes: 2 << 30, Tasks: 512, FolderBytes: 128 << 20}

// A Mount shows a file or folder of the machine inside the sandbox, read-only.
type Mount struct {
	From, To string
}

// A Spec is a program to confine. Args and Env name things as they are inside.
type Spec struct {
	Args   []string
	Env    []string // each NAME=value
	Mounts []Mount
	// Folders are made, empty, within [Scratch].
	Folders []string
	Network bool
	Limits  Limits
}

// A Sandbox is a bubblewrap that has been seen to work.
type Sandbox struct {
	bwrap string
}

// ErrUnavailable means that this machine cannot confine a program.
var ErrUnavailable = errors.New("there is no sandbox")

// prlimit is part of util-linux. It sets the kernel's limits inside the sandbox.
const prlimit = "/usr/bin/prlimit"

// Find returns the machine's sandbox, once it has run a program in it. The error's hint says how to get one.
func Find(ctx context.Context, environment env.Env) (*Sandbox, error) {
	if runtime.GOOS != "linux" {
		return nil, problem.Usagef("%w: bubblewrap needs Linux", ErrUnavailable).
			Hintf("use a Linux machine, virtual machine or WSL 2")
	}
	bwrap, err := environment.LookPath("bwrap")
	if err != nil {
		return nil, problem.Usagef("%w: bwrap is not on the PATH", ErrUnavailable).
			Hintf(`install bubblewrap, as with "apt install bubblewrap"`)
	}

	s := &Sandbox{bwrap: bwrap}
	args := s.Command(Spec{Args: []string{"true"}, Env: []string{"PATH=/usr/bin:/bin"}, Limits: DefaultLimits})
	trial := exec.CommandContext(ctx, args[0], args[1:]...)
	trial.Env = []string{}
	output, err := trial.CombinedOutput()
	if ctx.Err() != nil {
		return nil, ctx.Err()
	}
	if err != nil {
		return nil, problem.Usagef("%w: bwrap failed (%w): %s", ErrUnavailable, err, text.Visible(string(bytes.TrimSpace(output)))).
			Hintf("it takes bubblewrap 0.8 or later, prlimit, and user namespaces, which Ubuntu 24.04 grants only by an AppArmor profile")
	}
	return s, nil
}

// systemPaths are what programs need of the machine. The rest of /usr is left out, since npm's tokens may be
// in /usr/etc or /usr/local/etc, and the user's project in /usr/src.
var systemPaths = []string{
	"/usr/bin", "/usr/sbin", "/usr/lib", "/usr/lib32", "/usr/lib64", "/usr/libexec", "/usr/share",
	"/usr/local/bin", "/usr/local/lib", "/usr/local/lib64", "/usr/local/libexec",
	"/bin", "/sbin", "/lib", "/lib32", "/lib64", "/etc/alternatives", "/etc/ld.so.cache",
}

// Shows reports whether a file of the machine has the same path in every sandbox.
func Shows(file string) bool {
	return slices.ContainsFunc(systemPaths, func(folder string) bool { return strings.HasPrefix(file, folder+"/") })
}

// networkPaths let a program find hosts and check their certificates.
var networkPaths = []string{"/etc/resolv.conf", "/etc/hosts", "/etc/ssl/certs", "/etc/pki/tls/certs", "/etc/pki/ca-trust"}

// Command returns the command that runs a program confined. The caller must give that command an empty
// environment, since the program can read bubblewrap's own, and should [Watch] it.
func (s *Sandbox) Command(spec Spec) []string {
	args := []string{
		s.bwrap, "--unshare-all", "--unshare-user", "--disable-userns", "--cap-drop", "ALL",
		"--uid", "1000", "--gid", "1000", "--hostname", "sandbox",
		"--die-with-parent", "--new-session", "--clearenv",
		"--proc", "/proc", "--dev", "/dev",
	}
	for _, path := range systemPaths {
		if target, err := os.Readlink(path); err == nil {
			args = append(args, "--symlink", target, path)
		} else {
			args = append(args, "--ro-bind-try", path, path)
		}
	}
	if spec.Network {
		args = append(args, "--share-net")
		for _, path := range networkPaths {
			args = append(args, "--ro-bind-try", path, path)
		}
	}
	for _, folder := range []string{"/tmp", "/dev/shm", Home, Scratch} {
		args = append(args, "--size", strconv.FormatInt(spec.Limits.FolderBytes, 10), "--tmpfs", folder)
	}
	for _, folder := range spec.Folders {
		args = append(args, "--dir", Scratch+"/"+folder)
	}
	for _, mount := range spec.Mounts {
		args = append(args, "--ro-bind", mount.From, mount.To)
	}
	// These two are in memory too, and have no limit of size.
	args = append(args, "--remount-ro", "/dev", "--remount-ro", "/")

	args = append(args, "--chdir", Scratch, "--setenv", "HOME", Home)
	for _, variable := range spec.Env {
		name, value, _ := strings.Cut(variable, "=")
		args = append(args, "--setenv", name, value)
	}

	// The kernel's limits stop a burst that falls between two looks of Watch. They are looser than
	// Watch's, so that it is usually Watch that ends a program, and can say why.
	args = append(args, "--", prlimit, "--core=0",
		fmt.Sprintf("--data=%d", 2*spec.Limits.MemoryBytes), fmt.Sprintf("--nproc=%d", 2*spec.Limits.Tasks), "--")
	return append(args, spec.Args...)
}
