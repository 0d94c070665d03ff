//go:build interop

package interop

import (
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	formats "github.com/transparency-dev/formats/witness"

	"github.com/passport/passport/internal/dev/fixture/testreg"
	"github.com/passport/passport/internal/log/store"
)

// litewitnessAddress is free, since the tests have a network of their own.
const litewitnessAddress = "127.0.0.1:7380"

// A litewitness is torchwood's witness, behind a proxy that can lose its replies.
type litewitness struct {
	db         string
	vkey       string
	url        string
	losesReply atomic.Bool
}

func startLitewitness(t *testing.T) *litewitness {
	dir := t.TempDir()
	key := filepath.Join(dir, "key")
	socket := filepath.Join(dir, "agent")
	logFile := filepath.Join(dir, "log")
	w := &litewitness{db: filepath.Join(dir, "db")}

	mustRun(t, "ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key)
	startServer(t, os.DevNull, "ssh-agent", "-D", "-a", socket)
	awaitListener(t, "unix", socket)
	mustRun(t, "env", "SSH_AUTH_SOCK="+socket, "ssh-add", key)
	fingerprint := strings.Fields(mustRun(t, "ssh-keygen", "-l", "-f", key+".pub"))[1]

	startServer(t, logFile, "litewitness", "-db", w.db, "-name", "witness.example/lite",
		"-ssh-agent", socket, "-key", fingerprint, "-listen", litewitnessAddress)
	awaitListener(t, "tcp", litewitnessAddress)
	w.vkey = regexp.MustCompile(`vkey="?([^"\s]+)`).FindStringSubmatch(mustRun(t, "cat", logFile))[1]

	proxy := httptest.NewServer(http.HandlerFunc(w.forward))
	t.Cleanup(proxy.Close)
	w.url = proxy.URL
	return w
}

func (w *litewitness) forward(reply http.ResponseWriter, request *http.Request) {
	answer, err := http.Post("http://"+litewitnessAddress+request.URL.Path, "text/plain", request.Body)
	if err != nil {
		panic(err)
	}
	defer answer.Body.Close()
	if w.losesReply.Load() {
		panic(http.ErrAbortHandler)
	}
	reply.WriteHeader(answer.StatusCode)
	_, _ = io.Copy(reply, answer.Body)
}

// startServer runs a program until the test ends.
func startServer(t *testing.T, logFile, program string, args ...string) {
	log, err := os.Create(logFile)
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	cmd := exec.CommandContext(t.Context(), program, args...)
	cmd.Stderr = log
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = cmd.Wait() }) // It is killed, so it always ends in an error.
}

func awaitListener(t *testing.T, network, address string) {
	for range 600 {
		conn, err := net.Dial(network, address)
		if err == nil {
			conn.Close()
			return
		}
		time.Sleep(100 * time.Millisecond)
	}
	t.Fatalf("nothing listens at %s", address)
}

func TestLitewitness(t *testing.T) {
	program := filepath.Join(buildPassport(t), "passport")
	// passport wants an exit status and some words from a command, and returns all that it printed.
	passport := func(r *testreg.Registry, status int, want string, args ...string) string {
		t.Helper()
		cmd := exec.Command(program, args...)
		cmd.Dir = r.Dir
		cmd.Env = append(os.Environ(), "PASSPORT_KEY_FILE="+r.KeyFile)
		output, _ := cmd.CombinedOutput()
		if cmd.ProcessState.ExitCode() != status || !strings.Contains(string(output), want) {
			t.Fatalf("%s: want exit %d and %q, got %s:\n%s", args, status, want, cmd.ProcessState, output)
		}
		return string(output)
	}

	w := startLitewitness(t)
	r := testreg.New(t, false)
	policy := fmt.Appendf(nil, "witness lite %s %s\nquorum lite\n", w.vkey, w.url)
	r.Write(store.WitnessPolicyFile, policy)
	pinned := filepath.Join(t.TempDir(), "jwks.json")
	r.Check(os.WriteFile(pinned, r.Read(store.JWKSFile), 0o644))
	trust := []string{"--jwks", pinned, "--issuer", testreg.Issuer, "--witness-policy", r.Path(store.WitnessPolicyFile)}

	publishCosigned := func(step string) {
		t.Helper()
		t.Log(step)
		passport(r, 0, "1 of 1 cosigned", "publish")
		passport(r, 0, "cosigned by lite", append([]string{"audit", "site"}, trust...)...)
		passport(r, 0, "cosigned by lite", append([]string{"verify", "site/e/notes/passport.json"}, trust...)...)
		theirs, err := formats.ParsePolicy(policy)
		r.Check(err)
		if !theirs.Satisfied(r.Read("site/log/checkpoint")) {
			t.Fatal("transparency-dev/formats does not accept the served checkpoint")
		}
	}

	r.Observe("notes", 1)
	passport(r, 0, "does not know this log", "publish")
	joining := regexp.MustCompile(`origin +(\S+)\n +vkey +(\S+)`).FindStringSubmatch(passport(r, 0, "To join", "status"))
	mustRun(t, "witnessctl", "add-log", "-db", w.db, "-origin", joining[1])
	mustRun(t, "witnessctl", "add-key", "-db", w.db, "-origin", joining[1], "-key", joining[2])
	publishCosigned("the first checkpoint")

	r.Observe("notes", 2)
	publishCosigned("growth")

	r.Observe("second", 1)
	w.losesReply.Store(true)
	passport(r, 0, "0 of 1 cosigned", "publish")
	w.losesReply.Store(false)
	publishCosigned("the same checkpoint, after a lost reply")

	r.Observe("third", 1)
	w.losesReply.Store(true)
	passport(r, 0, "0 of 1 cosigned", "publish")
	w.losesReply.Store(false)
	r.Observe("fourth", 1)
	publishCosigned("a later checkpoint, after a lost reply")

	for range 2 {
		passport(r, 0, "is retired", "keys", "rotate")
		publishCosigned("a rotation")
	}

	fork := r.Copy(t)
	// Each seal adds a head, so the fork's second checkpoint has the size of this one.
	for _, slug := range []string{"ours-1", "ours-2", "ours-3"} {
		r.Observe(slug, 1)
	}
	publishCosigned("one side of a fork")
	fork.Observe("smaller", 1)
	passport(fork, 1, "that tree is larger", "publish")
	for _, slug := range []string{"as-large", "larger"} {
		fork.Observe(slug, 1)
		passport(fork, 1, "it knows a tree that this log does not extend\n", "publish")
	}
	passport(fork, 0, "Built", "build")
	passport(fork, 3, "no cosignature by lite", append([]string{"audit", "site"}, trust...)...)

	r.Observe("after", 1)
	publishCosigned("growth after the fork was refused")
}
