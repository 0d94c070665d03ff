//go:build unix

package observe_test

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/passport/passport/internal/config/target"
	"github.com/passport/passport/internal/observe"
)

// program is a server in shell that does something else for server/discover.
func program(t *testing.T, prelude, onDiscover string) target.Source {
	script := prelude + `
		reply() { echo "{\"jsonrpc\":\"2.0\",\"id\":$id,\"result\":$1}"; }
		while read -r line; do
			id=$(echo "$line" | sed 's/^{"id":\([0-9]*\).*/\1/')
			case $line in
			*server/discover*) ` + onDiscover + `;;
			*'"initialize"'*) reply '{"protocolVersion":"2024-11-05","capabilities":{"tools":{}}}';;
			*tools/list*) reply "{\"tools\":[{\"name\":\"[$PASSPORT_SIGNING_KEY$OTHER$NAMED]\"}]}";;
			esac
		done`
	file := filepath.Join(t.TempDir(), "server.sh")
	if err := os.WriteFile(file, []byte(script), 0o644); err != nil {
		t.Fatal(err)
	}
	return target.Source{Command: []string{"sh", file}}
}

func TestPrograms(t *testing.T) {
	t.Parallel()
	const old, modern = "valid 2024-11-05 complete 1", `reply '{"supportedVersions":["2026-07-28"],"capabilities":{"tools":{}}}'`
	for name, c := range map[string][3]string{
		"ignores discover":            {"", ":", old},
		"dies of discover":            {"", "exit 1", old},
		"logs to its output":          {"echo starting; echo '[1] {}'", modern, "valid 2026-07-28 complete 1"},
		"is slow to start":            {"sleep 2.3", modern, "valid 2026-07-28 complete 1"},
		"refuses without an id":       {"", `echo '{"jsonrpc":"2.0","error":{"code":-32601}}'`, old},
		"refuses late, without an id": {"sleep 2.3", `echo '{"jsonrpc":"2.0","error":{"code":-32601}}'`, old},
		"logs a header":               {"echo 'Content-Length: 2'; echo; echo '{}'; sleep 1.2", modern, "valid 2026-07-28 complete 1"},
		"frames a reply, and ends":    {`printf 'Content-Length: 2\r\n\r\n{}'; exit`, ":", "protocol_error"},
		"ends at once":                {"exit 7", ":", "unreachable"},
		"writes an endless line":      {"tr -d '\\n' </dev/zero", ":", "truncated"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			o := look(t, program(t, c[0], c[1]))
			if outline(o) != c[2] {
				t.Errorf("got %+v", o)
			}
		})
	}
}

func TestAProgramMayIgnoreToolsThatItDoesNotAdvertise(t *testing.T) {
	t.Parallel()
	const hello = `reply '{"supportedVersions":["2026-07-28"],"capabilities":{"prompts":{}}}';;`
	for name, c := range map[string][3]string{
		"silence":             {`{"name":"p"}`, ":", "valid 2026-07-28 complete 1"},
		"an exit":             {`{"name":"p"}`, "exit", "valid 2026-07-28 complete 1"},
		"nothing else listed": {"", "exit", "truncated 2026-07-28 incomplete request_failed 0"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			cases := hello + `*prompts/list*) reply '{"prompts":[` + c[0] + `]}';; *tools/list*) ` + c[1]
			got := outline(look(t, program(t, "", cases)))
			if !strings.HasPrefix(got, c[2]) {
				t.Errorf("got %s, want %s", got, c[2])
			}
		})
	}
}

func TestEnvironmentIsScrubbed(t *testing.T) {
	for name, value := range map[string]string{"PASSPORT_SIGNING_KEY": "key", "OTHER": "other", "MINE": "named"} {
		t.Setenv(name, value)
	}
	s := program(t, "", "exit")
	s.Env = map[string]string{"NAMED": "${MINE}"}
	got := look(t, s).Capabilities[0].Key
	if got != "[named]" {
		t.Errorf("the program saw %s", got)
	}
}

func TestDeadlineEndsChildren(t *testing.T) {
	t.Parallel()
	// On a busy machine the deadline can pass before the child has started. That shows
	// nothing, so the test tries again with a later one.
	for timeout := 500 * time.Millisecond; timeout < time.Minute; timeout *= 2 {
		said := childSays(t, timeout)
		switch said {
		case "":
			continue
		case "started\n":
			return
		default:
			t.Fatalf("the child said %q", said)
		}
	}
	t.Fatal("the child never started")
}

// childSays observes a program that never answers, and returns all that its child wrote.
func childSays(t *testing.T, timeout time.Duration) string {
	name := filepath.Join(t.TempDir(), "pipe")
	if err := syscall.Mkfifo(name, 0o600); err != nil {
		t.Fatal(err)
	}
	// Opening must not wait for a child that may never start, but reading must wait for its end.
	fd, err := syscall.Open(name, syscall.O_RDONLY|syscall.O_NONBLOCK|syscall.O_CLOEXEC, 0)
	if err != nil {
		t.Fatal(err)
	}
	if err := syscall.SetNonblock(fd, false); err != nil {
		t.Fatal(err)
	}
	pipe := os.NewFile(uintptr(fd), name)
	defer pipe.Close()

	s := program(t, `trap '' TERM HUP; (echo started; sleep 120; echo survived) >`+name+` & sleep 120`, ":")
	job, err := observe.Prepare(s, nil, observe.Options{Env: os.LookupEnv, Now: time.Now, AllowExec: true, Timeout: timeout})
	if err != nil {
		t.Fatal(err)
	}
	o, err := job.Run(t.Context())
	if err != nil || !strings.Contains(o.Reason, "in time") {
		t.Fatalf("got %+v, %v", o, err)
	}
	said, err := io.ReadAll(pipe)
	if err != nil {
		t.Fatal(err)
	}
	return string(said)
}
