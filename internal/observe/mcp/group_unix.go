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

// killGroup kills the program and its children.
func killGroup(cmd *exec.Cmd) {
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // It fails only if they have all ended.
}
