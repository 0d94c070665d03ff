package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"strings"
	"syscall"

	"golang.org/x/sys/unix"
)

// A fault is what befalls a command at one of its steps. A step is a system call that
// changes a file, whether the command makes it or a git that it has started does.
type fault struct {
	step int  // from 1; 0 for none
	full bool // the disk is full from then on; otherwise all its processes are killed
}

const (
	traceOptions = unix.PTRACE_O_TRACESYSGOOD | unix.PTRACE_O_EXITKILL | unix.PTRACE_O_TRACEEXEC |
		unix.PTRACE_O_TRACECLONE | unix.PTRACE_O_TRACEFORK | unix.PTRACE_O_TRACEVFORK
	// syscallStop is the signal of a thread that has stopped on its way into or out of a system call.
	syscallStop = unix.SIGTRAP | 0x80
)

// A tracer follows every thread of a command and its children. It ignores the errors of ptrace,
// since a call can fail only because its thread has been killed.
type tracer struct {
	dir   string
	fault fault

	steps int
	alive map[int]bool
	// failing has the threads that are inside a system call which is to fail.
	failing map[int]bool
	killing bool
}

// trace runs a command, whose files are under dir, with a fault. It returns how many steps
// the command took, and whether it exited 0.
func trace(cmd *exec.Cmd, dir string, f fault) (steps int, succeeded bool, err error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	// Waiting for its group alone leaves any child that another test started from this thread.
	cmd.SysProcAttr = &syscall.SysProcAttr{Ptrace: true, Setpgid: true}
	if err := cmd.Start(); err != nil {
		return 0, false, err
	}
	defer cmd.Process.Release() //nolint:errcheck // It has been waited for.

	t := &tracer{dir: dir, fault: f, alive: map[int]bool{}, failing: map[int]bool{}}
	for {
		var status unix.WaitStatus
		tid, err := unix.Wait4(-cmd.Process.Pid, &status, unix.WALL|unix.WNOTHREAD, nil)
		switch {
		case errors.Is(err, unix.ECHILD):
			return t.steps, succeeded, nil
		case err != nil:
			continue
		case status.Stopped():
			t.resume(tid, status)
		default:
			delete(t.alive, tid)
			if tid == cmd.Process.Pid {
				succeeded = status.ExitStatus() == 0
			}
		}
	}
}

// resume lets a stopped thread go on, or kills every thread if the time for that has come.
func (t *tracer) resume(tid int, status unix.WaitStatus) {
	if len(t.alive) == 0 {
		_ = unix.PtraceSetOptions(tid, traceOptions)
	}
	if status.TrapCause() == unix.PTRACE_EVENT_EXEC && isRemoteSide(tid) {
		delete(t.alive, tid)
		_ = unix.PtraceDetach(tid)
		return
	}
	t.alive[tid] = true

	signal := 0
	switch status.StopSignal() {
	case unix.SIGTRAP, unix.SIGSTOP: // Tracing itself causes these.
	case syscallStop:
		t.atSyscall(tid)
	default:
		signal = int(status.StopSignal())
	}

	if !t.killing {
		_ = unix.PtraceSyscall(tid, signal)
		return
	}
	for tid := range t.alive {
		_ = unix.Kill(tid, unix.SIGKILL)
	}
}

// isRemoteSide reports whether a process is the remote's half of a fetch or push. That is left
// alone, as it would be on another machine.
func isRemoteSide(tid int) bool {
	commandLine, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", tid))
	return strings.Contains(string(commandLine), "-pack '")
}

// atSyscall counts a step, and applies the fault if it is due.
func (t *tracer) atSyscall(tid int) {
	var registers unix.PtraceRegs
	if err := unix.PtraceGetRegs(tid, &registers); err != nil {
		return
	}
	if t.failing[tid] {
		delete(t.failing, tid)
		registers.Rax = ^uint64(unix.ENOSPC) + 1 // The kernel returns an error as its negative.
		_ = unix.PtraceSetRegs(tid, &registers)
		return
	}

	isEntering := int64(registers.Rax) == -int64(unix.ENOSYS)
	if !isEntering {
		return
	}
	isStep, takesRoom := classify(tid, &registers, t.dir)
	if !isStep {
		return
	}
	t.steps++
	if t.fault.step == 0 || t.steps < t.fault.step {
		return
	}

	if !t.fault.full {
		t.killing = true
	} else if takesRoom {
		// The kernel skips a call that has no valid number. Its result is set on the way out.
		registers.Orig_rax = ^uint64(0)
		_ = unix.PtraceSetRegs(tid, &registers)
		t.failing[tid] = true
	}
}

// classify reports whether a system call is a step, and whether it takes room on the disk.
func classify(tid int, r *unix.PtraceRegs, dir string) (isStep, takesRoom bool) {
	switch r.Orig_rax {
	case unix.SYS_WRITE, unix.SYS_PWRITE64, unix.SYS_FSYNC:
		file, _ := os.Readlink(fmt.Sprintf("/proc/%d/fd/%d", tid, r.Rdi)) // A closed descriptor is no file of ours.
		return strings.HasPrefix(file, dir), true
	case unix.SYS_OPENAT:
		return r.Rdx&unix.O_CREAT != 0 && r.Rdx&(unix.O_EXCL|unix.O_TRUNC) != 0, true
	case unix.SYS_MKDIR, unix.SYS_MKDIRAT, unix.SYS_LINK, unix.SYS_LINKAT:
		return true, true
	case unix.SYS_RENAME, unix.SYS_RENAMEAT, unix.SYS_RENAMEAT2, unix.SYS_UNLINK, unix.SYS_UNLINKAT, unix.SYS_RMDIR:
		return true, false
	}
	return false, false
}
