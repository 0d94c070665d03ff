//go:build unix

package mcp

import (
	"os/exec"
	"syscall"
)

// ownGroup also takes away the terminal, so the program cannot prompt on it.
func ownGroup(cmd *exec.Cmd) { cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} }

func killGroup(cmd *exec.Cmd) {
	_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) // it fails only if they have all ended
}
