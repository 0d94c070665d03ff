//go:build unix

package main

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/passport/passport/internal/dev/fixture"
	"github.com/passport/passport/internal/dev/fixture/manual"
)

// TestManualSessions types the "console" blocks of each page into one shell, which starts in an
// empty folder. docs/design/testing.md says how the output is compared.
func TestManualSessions(t *testing.T) {
	t.Parallel()
	examples := t.TempDir()
	build := exec.Command("go", "build", "-o", examples, "./cmd/example-engine", "./cmd/example-server")
	build.Dir = fixture.Top(t)
	out, err := build.CombinedOutput()
	if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}

	mustHaveSession := []string{"README.md", "docs/tutorial.md"}
	for _, page := range manual.Pages(t) {
		steps := page.Session()
		if len(steps) == 0 {
			if slices.Contains(mustHaveSession, page.Path) {
				t.Errorf("%s has no session", page.Path)
			}
			continue
		}
		t.Run(page.Path, func(t *testing.T) {
			shell := startManualShell(t, examples, page.Text)
			for _, step := range steps {
				shell.check(step)
			}
		})
	}
}

// A manualShell is the shell that the reader of one page types into.
type manualShell struct {
	t        *testing.T
	input    io.Writer
	statuses *bufio.Scanner
	outputs  string // is a folder with a file for the output of each command
	commands int

	// The page's own ports may be in use on this machine, so others stand in for them.
	toRealPorts, toShownPorts *strings.Replacer
}

func startManualShell(t *testing.T, examples, page string) *manualShell {
	home := t.TempDir()
	cmd := exec.Command("sh")
	cmd.Dir = t.TempDir()
	cmd.Env = []string{
		"PATH=" + examples + string(filepath.ListSeparator) + os.Getenv("PATH"),
		"HOME=" + home,
		"TMPDIR=" + t.TempDir(),
		"GIT_CONFIG_NOSYSTEM=1",
		"GIT_CONFIG_GLOBAL=" + filepath.Join(fixture.Top(t), fixture.GitConfig),
		// Whatever tries to leave loopback fails here.
		"HTTPS_PROXY=http://127.0.0.1:0",
		"HTTP_PROXY=http://127.0.0.1:0",
	}
	cmd.Stderr = t.Output()
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	input, err := cmd.StdinPipe()
	if err != nil {
		t.Fatal(err)
	}
	statuses, err := cmd.StdoutPipe()
	if err != nil {
		t.Fatal(err)
	}

	shell := &manualShell{t: t, input: input, statuses: bufio.NewScanner(statuses), outputs: t.TempDir()}
	shell.choosePorts(page)
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		// This ends the shell and any server that it left running. Wait then reports the signal.
		_ = syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL)
		_ = cmd.Wait()
	})
	return shell
}

var loopbackAddress = regexp.MustCompile(`127\.0\.0\.1:\d+`)

// choosePorts finds a free port for each loopback address that a page names. It looks below the
// range that the kernel hands out, so that no other test is given a port while its server restarts.
// Each process begins at a place of its own, in case the tests run twice at once.
func (s *manualShell) choosePorts(page string) {
	shown := loopbackAddress.FindAllString(page, -1)
	slices.Sort(shown)

	var toReal, toShown []string
	port := 10_000 + os.Getpid()%2_000*10
	for _, address := range slices.Compact(shown) {
		port = s.nextFreePort(port)
		standIn := "127.0.0.1:" + strconv.Itoa(port)
		toReal = append(toReal, address, standIn)
		toShown = append(toShown, standIn, address)
	}
	s.toRealPorts = strings.NewReplacer(toReal...)
	s.toShownPorts = strings.NewReplacer(toShown...)
}

func (s *manualShell) nextFreePort(after int) int {
	for port := after + 1; port < after+100; port++ {
		listener, err := net.Listen("tcp", "127.0.0.1:"+strconv.Itoa(port))
		if err == nil {
			listener.Close()
			return port
		}
	}
	s.t.Fatalf("no port after %d is free", after)
	return 0
}

// check runs one step, and ends the test if its exit status or its output is not what the page shows.
func (s *manualShell) check(step manual.Step) {
	s.commands++
	file := filepath.Join(s.outputs, strconv.Itoa(s.commands))
	status := s.run(s.toRealPorts.Replace(step.Command), file)

	// A server in the background is ready once it has printed its address.
	if strings.HasSuffix(step.Command, "&") {
		deadline := time.Now().Add(2 * time.Minute)
		for !step.Shows(s.read(file)) && time.Now().Before(deadline) {
			time.Sleep(20 * time.Millisecond)
		}
	}

	output := s.read(file)
	failed := status != "0"
	if failed != step.Fails() {
		s.t.Fatalf("line %d: $ %s\nexited with %s:\n%s", step.Line, step.Command, status, output)
	}
	if !step.Shows(output) {
		s.t.Fatalf("line %d: $ %s\nprinted:\n%s\nbut the page shows:\n%s", step.Line, step.Command, output, step.Output)
	}
}

// run has the shell run a command with its output going to a file, and returns the exit status.
func (s *manualShell) run(command, file string) string {
	_, err := fmt.Fprintf(s.input, "{ %s\n} >'%s' 2>&1 </dev/null; echo $?\n", command, file)
	if err != nil {
		s.t.Fatal(err)
	}
	if !s.statuses.Scan() {
		s.t.Fatalf("the shell ended at: %s", command)
	}
	return s.statuses.Text()
}

func (s *manualShell) read(file string) string {
	output, err := os.ReadFile(file)
	if err != nil {
		s.t.Fatal(err)
	}
	return s.toShownPorts.Replace(string(output))
}

var (
	listedCommand = regexp.MustCompile(`(?m)^  ([a-z][a-z-]*)  +\S`)
	listedFlag    = regexp.MustCompile(`(?m)^ +(?:-\w, )?(--[a-z-]+)`)
	shownCommand  = regexp.MustCompile("(?m)(?:^|^\\$ |^ +|`|\\| )passport ([a-z][^`|#\n]*)")
)

// helpOfCommands returns the help of every command below a parent, by names such as "keys rotate".
func helpOfCommands(t *testing.T, parent string) map[string]string {
	out, err := exec.Command("passport", append(strings.Fields(parent), "--help")...).Output()
	if err != nil {
		t.Fatalf("passport %s --help: %v", parent, err)
	}
	help := map[string]string{parent: string(out)}
	for paragraph := range strings.SplitSeq(string(out), "\n\n") {
		if strings.HasPrefix(paragraph, "Examples:") || strings.HasPrefix(paragraph, "Usage:") {
			continue
		}
		for _, match := range listedCommand.FindAllStringSubmatch(paragraph, -1) {
			child := strings.TrimSpace(parent + " " + match[1])
			for name, text := range helpOfCommands(t, child) {
				help[name] = text
			}
		}
	}
	return help
}

// TestManualCommands covers the commands that no session runs, because they have placeholders or need
// a network. Each must exist with the flags that it is given, and the reference must list them all.
func TestManualCommands(t *testing.T) {
	t.Parallel()
	help := helpOfCommands(t, "")
	if help["keys rotate"] == "" {
		t.Fatal("the list of commands was not read")
	}

	reference := manual.Read(t, "docs/reference/commands.md")
	for name := range help {
		isListed := strings.Contains(reference.Text, "`"+name) || strings.Contains(reference.Text, "`passport "+name)
		if !isListed && !strings.HasPrefix(name, "completion ") {
			t.Errorf("%s does not list %q", reference.Path, name)
		}
	}

	for _, page := range manual.Pages(t) {
		text := strings.ReplaceAll(page.Code(), "\\\n", "")
		for _, match := range shownCommand.FindAllStringSubmatch(text, -1) {
			if err := checkAgainstHelp(strings.Fields(match[1]), help); err != nil {
				t.Errorf("%s: passport %s: %v", page.Path, match[1], err)
			}
		}
	}
}

func checkAgainstHelp(words []string, help map[string]string) error {
	name := words[0]
	if len(words) > 1 && help[name+" "+words[1]] != "" {
		name += " " + words[1]
	}
	if help[name] == "" {
		return fmt.Errorf("there is no command %q", name)
	}

	var flags []string
	for _, match := range listedFlag.FindAllStringSubmatch(help[name], -1) {
		flags = append(flags, match[1])
	}
	for _, word := range words {
		if word == "--" {
			break // The rest is a server's own command.
		}
		if strings.HasPrefix(word, "--") && !slices.Contains(flags, word) {
			return fmt.Errorf("%s has no flag %s", name, word)
		}
	}
	return nil
}
