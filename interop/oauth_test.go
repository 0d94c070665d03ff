//go:build interop

package interop

import (
	"bufio"
	"encoding/json"
	"io"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// An oauthUser works with oidc-provider, and a server on the official SDK, from a home of their own.
type oauthUser struct {
	Issuer, Endpoint, Secret, Key, Document string

	t       *testing.T
	program string
	home    string
	work    string

	mu  sync.Mutex
	log strings.Builder // all that the program has printed
}

// issuerState is what the issuer has done so far.
type issuerState struct {
	Refreshes, Refusals, Revocations int
	Tokens                           []string
}

func newOAuthUser(t *testing.T) *oauthUser {
	u := &oauthUser{t: t, program: filepath.Join(buildPassport(t), "passport"), home: t.TempDir(), work: t.TempDir()}
	peers := exec.CommandContext(t.Context(), "node", "js/oauth-peers.js")
	stdout, err := peers.StdoutPipe()
	u.check(err)
	var stderr strings.Builder
	peers.Stderr = &stderr
	u.check(peers.Start())
	t.Cleanup(func() {
		_ = peers.Wait() // It has been killed.
		if t.Failed() {
			t.Log(&stderr)
		}
	})
	u.check(json.NewDecoder(stdout).Decode(u))
	return u
}

func (u *oauthUser) check(err error) {
	u.t.Helper()
	if err != nil {
		u.t.Fatal(err)
	}
}

func (u *oauthUser) command(args ...string) *exec.Cmd {
	cmd := exec.CommandContext(u.t.Context(), u.program, args...)
	cmd.Dir = u.work
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + u.home, "GIT_CONFIG_NOSYSTEM=1", "NOTES_SECRET=" + u.Secret, "NOTES_KEY=" + u.Key}
	return cmd
}

// run wants an exit status, and a text among what the program prints. It may be called from several goroutines.
func (u *oauthUser) run(status int, want string, args ...string) {
	u.t.Helper()
	cmd := u.command(args...)
	out, err := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != status || !strings.Contains(string(out), want) {
		u.t.Errorf("%q: %v, want exit status %d and %q:\n%s", args, err, status, want, out)
	}
	u.mu.Lock()
	defer u.mu.Unlock()
	u.log.Write(out)
}

// login opens the address that the program prints in Chromium.
func (u *oauthUser) login(flags ...string) {
	u.t.Helper()
	cmd := u.command(append([]string{"login", u.Endpoint, "--allow-private"}, flags...)...)
	output, err := cmd.StdoutPipe()
	u.check(err)
	cmd.Stderr = cmd.Stdout
	u.check(cmd.Start())
	lines := bufio.NewScanner(io.TeeReader(output, &u.log))
	for lines.Scan() {
		address := strings.TrimPrefix(lines.Text(), "passport: ")
		if !strings.HasPrefix(address, u.Issuer) {
			continue
		}
		if page := mustRun(u.t, "node", "js/oauth-person.js", address); !strings.Contains(page, "You can close this page") {
			u.t.Errorf("the browser came back to %q", page)
		}
	}
	if err := cmd.Wait(); err != nil {
		u.t.Fatalf("login: %v\n%s", err, &u.log)
	}
}

func (u *oauthUser) control(action string) issuerState {
	u.t.Helper()
	resp, err := http.Get(u.Issuer + "/test/" + action)
	u.check(err)
	defer resp.Body.Close()
	var state issuerState
	u.check(json.NewDecoder(resp.Body).Decode(&state))
	return state
}

// publishAndSearch locks and publishes the server, and then wants no credential in any file or output.
func (u *oauthUser) publishAndSearch(flags ...string) {
	u.t.Helper()
	source := append([]string{"notes", "--url", u.Endpoint, "--allow-private"}, flags...)
	u.run(0, "tool read_note", append([]string{"lock"}, source...)...)
	u.run(0, "notes: unchanged", "check")
	u.run(0, "", "init", "reg", "--url", "https://registry.example", "--anchor", "none")
	u.run(0, "", append([]string{"-C", "reg", "add", "--publish-authenticated"}, source...)...)
	u.run(0, "notes: valid, baseline", "-C", "reg", "run")
	u.run(0, "", "-C", "reg", "publish")
	u.run(0, "", "-C", "reg", "audit")
	mustRun(u.t, "node", "js/oauth-passport.js", filepath.Join(u.work, "reg"))

	everything := u.log.String() + mustRun(u.t, "git", "-C", filepath.Join(u.work, "reg"), "cat-file", "--batch-all-objects", "--batch")
	u.check(filepath.WalkDir(u.work, func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		data, err := os.ReadFile(name)
		everything += string(data)
		return err
	}))
	tokens := u.control("state").Tokens
	if len(tokens) == 0 || !strings.Contains(everything, `"notes:read"`) {
		u.t.Fatal("there is nothing to search for, or in")
	}
	for i, credential := range append(tokens, u.Secret, strings.Split(u.Key, "\n")[2]) {
		if strings.Contains(everything, credential) {
			u.t.Errorf("credential %d has leaked", i)
		}
	}
}

func TestOAuthClientCredentials(t *testing.T) {
	u := newOAuthUser(t)
	u.run(3, "notes:read notes:write", "inspect", u.Endpoint, "--allow-private")

	bySecret := []string{"--client-id", "by-secret", "--client-secret-env", "NOTES_SECRET", "--auth-issuer", u.Issuer}
	byAssertion := []string{"--client-id", "by-assertion", "--client-key-env", "NOTES_KEY", "--auth-issuer", u.Issuer}
	u.run(0, "1 tool, complete", append([]string{"inspect", u.Endpoint, "--allow-private", "-o", "read.json"}, bySecret...)...)
	diff := append([]string{"diff", "read.json", u.Endpoint, "--allow-private"}, byAssertion...)
	u.run(0, "unchanged", diff...)
	u.run(3, "granted different scopes", append(diff, "--scope", "notes:read", "--scope", "notes:write")...)
	u.run(3, "invalid_client", "inspect", u.Endpoint, "--allow-private",
		"--client-id", "by-assertion", "--client-secret-env", "NOTES_SECRET", "--auth-issuer", u.Issuer)
	u.publishAndSearch(byAssertion...)
}

func TestOAuthLogin(t *testing.T) {
	u := newOAuthUser(t)
	inspect := []string{"inspect", u.Endpoint, "--allow-private"}
	u.login("--auth-issuer", u.Issuer)
	u.run(0, "read_note", inspect...)

	// Eight processes find at once that the token has expired, and one refresh serves them all.
	u.control("expire")
	var running sync.WaitGroup
	for range 8 {
		running.Go(func() { u.run(0, "read_note", inspect...) })
	}
	running.Wait()
	if state := u.control("expire"); state.Refreshes != 1 || state.Refusals != 0 {
		t.Errorf("there were %d refreshes and %d refusals, want 1 and 0", state.Refreshes, state.Refusals)
	}
	u.run(0, "read_note", inspect...)

	// A process is killed after the issuer has rotated the token. The next does not replay the old one.
	u.control("expire")
	u.control("hold")
	killed := u.command(inspect...)
	u.check(killed.Start())
	u.control("held")
	u.check(killed.Process.Kill())
	_ = killed.Wait() // It has been killed.
	u.run(3, "passport login "+u.Endpoint, inspect...)
	if state := u.control("state"); state.Refusals != 0 || state.Revocations != 0 {
		t.Errorf("a refresh token was replayed: %d refusals, %d revocations", state.Refusals, state.Revocations)
	}

	// The command of the hint renews it. The other two kinds of client work too.
	u.login()
	u.run(0, "read_note", inspect...)
	u.login("--client-metadata", u.Document)
	u.run(0, "read_note", inspect...)
	u.login("--client-id", "desk", "--scope", "notes:read", "--scope", "notes:write")
	u.run(0, "write_note", inspect...)
	if log := u.log.String(); !strings.Contains(log, "client_id=https%3A") || !strings.Contains(log, "client_id=desk") {
		t.Errorf("a client was not used:\n%s", log)
	}
	u.publishAndSearch()

	u.run(0, "revoked and forgotten", "logout", u.Endpoint)
	if state := u.control("state"); state.Revocations != 1 {
		t.Errorf("the issuer revoked %d grants, want 1", state.Revocations)
	}
	u.run(3, "auth_required", inspect...)
}
