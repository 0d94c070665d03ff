package main

import (
	"bufio"
	"bytes"
	"io"
	"net/http"
	"os"
	"os/exec"
	"regexp"
	"testing"
)

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// command runs this program, with no key within its reach.
func command(t testing.TB, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), "passport", args...)
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir()}
	return cmd
}

// startServe returns the URL and the process of "passport serve" in a registry.
func startServe(t testing.TB, dir string) (string, *os.Process) {
	cmd := command(t, "-C", dir, "serve", "--addr", "127.0.0.1:0")
	return listening(t, cmd), cmd.Process
}

// listening starts a server, and returns its URL.
func listening(t testing.TB, cmd *exec.Cmd) string {
	out, err := cmd.StdoutPipe()
	check(t, err)
	check(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // the test's context has killed it
	line, err := bufio.NewReader(out).ReadString('\n')
	check(t, err)
	return regexp.MustCompile(`http://\S+`).FindString(line)
}

func post(url string, body []byte) ([]byte, error) {
	resp, err := http.Post(url+"api/public/crypto/verify", "application/json", bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	defer resp.Body.Close()
	return io.ReadAll(resp.Body)
}
