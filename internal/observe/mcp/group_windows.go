package mcp

import (
	"os/exec"
	"strconv"
)

// useOwnGroup has nothing to prepare on Windows.
func useOwnGroup(*exec.Cmd) {}

// terminateGroup asks nobody, because Windows has no SIGTERM.
func terminateGroup(*exec.Cmd) bool { return false }

func groupExists(*exec.Cmd) bool { return false }

// killGroup kills the program and its children. It finds the children through their parent, so it
// misses those of a program that has already ended.
func killGroup(cmd *exec.Cmd) {
	taskkill := exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(cmd.Process.Pid))
	if err := taskkill.Run(); err != nil {
		_ = cmd.Process.Kill() // It fails only if the program has ended.
	}
}
