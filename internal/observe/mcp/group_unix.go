//go:build unix

package mcp

import (
	"os/exec"
	"syscall"
)

// useOwnGroup makes the program lead a new session, so that it can be killed with its children.
// That also takes the terminal away, so the program cannot prompt on it.
func useOwnGroup(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
}

// terminateGroup asks the program and its children to end, and reports whether any was left to ask.
func terminateGroup(cmd *exec.Cmd) bool {
	return syscall.Kill(-cmd.Process.Pid, syscall.SIGTERM) == nil
}

func groupExists(cmd *exec.Cmd) bool {
	return syscall.Kill(-cmd.Process.Pid, 0) == nil
}

// killGroup kills the program and its children.
func killGroup(cmd *exec.Cmd) {
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // It fails only if they have all ended.
}
