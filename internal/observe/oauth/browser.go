package oauth

import (
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/env"
)

// OpenBrowser starts the user's browser at an address, and reports whether it could start a program. It
// does not wait for that, since a browser may run for days.
func OpenBrowser(environment env.Env, address string) bool {
	for _, words := range browserCommands(environment) {
		// In $BROWSER, %s stands for the address.
		if i := slices.Index(words, "%s"); i > 0 {
			words[i] = address
		} else {
			words = append(words, address)
		}
		cmd := exec.Command(words[0], words[1:]...)
		if err := cmd.Start(); err == nil {
			go cmd.Wait() //nolint:errcheck // The address is printed too, so a browser that fails stops nothing.
			return true
		}
	}
	return false
}

func browserCommands(environment env.Env) [][]string {
	var commands [][]string
	for _, command := range filepath.SplitList(environment.Get("BROWSER")) {
		if _, err := exec.LookPath(command); err == nil {
			commands = append(commands, []string{command}) // Its path may have spaces.
		} else if words := strings.Fields(command); len(words) > 0 {
			commands = append(commands, words)
		}
	}
	switch {
	case len(commands) > 0:
		return commands
	case runtime.GOOS == "darwin":
		return [][]string{{"open"}}
	case runtime.GOOS == "windows":
		return [][]string{{"rundll32", "url.dll,FileProtocolHandler"}}
	case environment.Get("DISPLAY") != "" || environment.Get("WAYLAND_DISPLAY") != "":
		return [][]string{{"xdg-open"}}
	}
	return nil
}
