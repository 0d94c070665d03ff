package main

import (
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

// classify reports whether a system call is a step, and whether it takes room on the disk.
func classify(tid int, r *unix.PtraceRegs, dir string) (step, takesRoom bool) {
	switch r.Orig_rax {
	case unix.SYS_WRITE, unix.SYS_PWRITE64, unix.SYS_FSYNC:
		target, _ := os.Readlink(fmt.Sprintf("/proc/%d/fd/%d", tid, r.Rdi)) // one that is closed is no file of ours
		return strings.HasPrefix(target, dir), true
	case unix.SYS_OPENAT:
		return r.Rdx&unix.O_CREAT != 0 && r.Rdx&(unix.O_EXCL|unix.O_TRUNC) != 0, true
	case unix.SYS_MKDIR, unix.SYS_MKDIRAT, unix.SYS_LINK, unix.SYS_LINKAT:
		return true, true
	case unix.SYS_RENAME, unix.SYS_RENAMEAT, unix.SYS_RENAMEAT2, unix.SYS_UNLINK, unix.SYS_UNLINKAT, unix.SYS_RMDIR:
		return true, false
	}
	return false, false
}

// trace runs a command, whose files are under dir, with a fault. It returns how many steps
// it took, and whether it exited 0. The remote's half of a fetch or push is left alone, as
// it would be on another machine.
func trace(cmd *exec.Cmd, dir string, f fault) (steps int, succeeded bool, err error) {
	runtime.LockOSThread()
	defer runtime.UnlockOSThread()
	// Waiting for its group alone leaves any child that another test started from this thread.
	cmd.SysProcAttr = &syscall.SysProcAttr{Ptrace: true, Setpgid: true}
	if err := cmd.Start(); err != nil {
		return 0, false, err
	}
	defer cmd.Process.Release() //nolint:errcheck // it has been waited for
	const options = unix.PTRACE_O_TRACESYSGOOD | unix.PTRACE_O_TRACECLONE | unix.PTRACE_O_TRACEFORK | unix.PTRACE_O_TRACEVFORK | unix.PTRACE_O_TRACEEXEC | unix.PTRACE_O_EXITKILL
	// From here on a call can fail only because its process has been killed.
	alive, failing, killed := map[int]bool{}, map[int]bool{}, false
	for {
		var status unix.WaitStatus
		tid, err := unix.Wait4(-cmd.Process.Pid, &status, unix.WALL|unix.WNOTHREAD, nil)
		switch {
		case err == unix.ECHILD: //nolint:errorlint // it is a bare number
			return steps, succeeded, nil
		case err != nil:
			continue
		case !status.Stopped():
			delete(alive, tid)
			succeeded = succeeded || tid == cmd.Process.Pid && status.ExitStatus() == 0
			continue
		case len(alive) == 0:
			_ = unix.PtraceSetOptions(tid, options)
		}
		alive[tid] = true
		signal, regs := 0, new(unix.PtraceRegs)
		switch stop := status.StopSignal(); {
		case status.TrapCause() == unix.PTRACE_EVENT_EXEC:
			if line, _ := os.ReadFile(fmt.Sprintf("/proc/%d/cmdline", tid)); strings.Contains(string(line), "-pack '") {
				delete(alive, tid)
				_ = unix.PtraceDetach(tid)
				continue
			}
		case stop == unix.SIGTRAP, stop == unix.SIGSTOP:
		case stop != unix.SIGTRAP|0x80:
			signal = int(stop)
		case unix.PtraceGetRegs(tid, regs) != nil:
		case failing[tid]:
			delete(failing, tid)
			regs.Rax = ^uint64(unix.ENOSPC) + 1
			_ = unix.PtraceSetRegs(tid, regs)
		case int64(regs.Rax) == -int64(unix.ENOSYS): // on its way in
			step, takesRoom := classify(tid, regs, dir)
			if step {
				steps++
			}
			if due := step && f.step > 0 && steps >= f.step; due && !f.full {
				killed = true
			} else if due && takesRoom {
				failing[tid], regs.Orig_rax = true, ^uint64(0)
				_ = unix.PtraceSetRegs(tid, regs)
			}
		}
		if !killed {
			_ = unix.PtraceSyscall(tid, signal)
			continue
		}
		for tid := range alive {
			_ = unix.Kill(tid, unix.SIGKILL)
		}
	}
}
