//go:build unix

package main

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/passport/passport/internal/dev/fixture/frozen"
	"github.com/passport/passport/internal/dev/fixture/testreg"
	"github.com/passport/passport/internal/log/store"
)

// These are the limits of docs/reference/limits.md, each tried by the real program under a cap on its memory.

var slowToo = flag.Bool("slow", false, "also try the limits that take minutes to reach")

func slow(t *testing.T) {
	if !*slowToo {
		t.Skip(`"make limits" runs this`)
	}
	t.Parallel()
}

// heavy marks a test that "make test-all" runs, and "make test" does not.
func heavy(t *testing.T) {
	if testing.Short() {
		t.Skip(`"make test-all" runs this`)
	}
	t.Parallel()
}

const kib, mib = 1 << 10, 1 << 20

const (
	trust = " --issuer " + testreg.Issuer + " --jwks keys/jwks.json"
	sign  = "outcome sign notes --signer helper --domain d --result success "
)

// Each file is one byte past its limit, and then far past the memory there is.
func TestFilesPastTheirLimits(t *testing.T) {
	heavy(t)
	built := frozen.Registry(t)
	l := built.Ledger()
	runCommands(built, "build", "agent keygen "+built.Path("../agent.key"))
	packs, err := filepath.Glob(built.Path("site/log/receipts/*"))
	built.Check(err)
	for _, c := range []struct {
		name  string
		limit int64
		args  string
	}{
		{"content/subjects/engine/manifest.json", 32 * kib, "build"},
		{"content/registry.toml", 64 * kib, "build"},
		{"content/subjects/notes/subject.toml", 64 * kib, "build"},
		{"content/index.md", 128 * kib, "build"},
		{"content/static/a.bin", 25 * mib, "build"},
		{"templates/index.html", 256 * kib, "build"},
		{l.History("notes")[0].Name, mib, "audit"},
		{store.AnchorPath(l.History("engine")[0].Name), 128 * kib, "audit"},
		{l.Snapshots("notes")[0].Name, 4 * kib, "audit"},
		{l.Epochs[0].Name, 32 * mib, "audit"},
		{store.ObjectPath(l.Objects()[0]), 96 * mib, "audit"},
		{"keys/trusted_root.json", mib, "build"},
		{"keys/witness_policy.txt", 128 * kib, "build"},
		{"receipts/log/000/000001.cosigned-0123456789abcdef.json", 128 * kib, "audit"},
		{"site/log/index.json", mib, "audit site"},
		{"site/log/receipts/" + filepath.Base(packs[0]), 40 * mib, "audit site"},
		{"site/index.json", 64 * mib, "audit site"},
		{"site/build.json", 64 * mib, "reproduce site"},
		{"input.json", mib, "verify keys/jwks.json --issuer " + testreg.Issuer + " --jwks input.json"},
		{"input.json", 128 * mib, "verify input.json" + trust},
		{"input.json", 128 * mib, "diff input.json input.json"},
		{"input.json", 16 * mib, "diff --schema input input.json input.json"},
		{"input.json", 256 * mib, "check --lockfile input.json"},
		{"input.json", 4 * mib, "lock --config input.json"},
		{"input.jws", 16 * mib, "outcome check input.jws"},
		{"input.env", 256 * kib, "run --env-file input.env"},
		{"../input.key", 16 * kib, sign + "--evidence keys/jwks.json --key ../input.key"},
		{"input", 16 << 30, sign + "--key " + built.Path("../agent.key") + " --evidence input"},
	} {
		r := &testreg.Registry{T: t, Dir: t.TempDir()}
		r.Check(os.CopyFS(r.Dir, os.DirFS(built.Dir)))
		for _, size := range []int64{c.limit + 1, 64 << 30} {
			r.Write(c.name, nil)
			r.Check(os.Truncate(r.Path(c.name), size))
			out, err := capped(r, c.args)
			if !strings.Contains(out, "too large") {
				t.Errorf("%s, with %d bytes in %s: %v\n%.400s", c.args, size, c.name, err, out)
			}
		}
	}
}

func runCommands(r *testreg.Registry, commands ...string) {
	for _, args := range commands {
		if out, err := capped(r, args); err != nil {
			r.T.Fatalf("%s: %v\n%s", args, err, out)
		}
	}
}

// times repeats a pattern, in which # stands for the number of each.
func times(n int, pattern, between string) string {
	all := make([]string, n)
	for i := range all {
		all[i] = strings.ReplaceAll(pattern, "#", strconv.Itoa(i))
	}
	return strings.Join(all, between)
}

func nested(n int) string { return strings.Repeat("[", n) + strings.Repeat("]", n) }

// padded returns some JSON with white space after it, up to a size.
func padded(document string, size int) string {
	return document + strings.Repeat(" ", size-len(document))
}

// A limit is refused at one past it, and not at it.
type limit struct {
	most    int
	refusal string
	// with sets up an input that has n of whatever is counted, and returns the arguments.
	with func(n int) string
}

func (c limit) try(r *testreg.Registry) {
	for _, n := range []int{c.most + 1, c.most} {
		args := c.with(n)
		out, _ := capped(r, args)
		if strings.Contains(out, c.refusal) != (n > c.most) || strings.Contains(out, "fatal error") {
			r.T.Errorf("%.80s, with %d of %d: looked for %q in\n%.600s", args, n, c.most, c.refusal, out)
		}
	}
}

func TestWhatPeopleWritePastItsLimits(t *testing.T) {
	heavy(t)
	r := testreg.New(t, false)
	key := filepath.Join(t.TempDir(), "agent.key")
	r.Examine("engine", "1.0.0", "")
	runCommands(r, "agent keygen "+key)
	runCommands(r, strings.Split(times(17, "agent keygen "+key+"#", "\n"), "\n")...)
	file := func(name, args string, content func(n int) string) func(int) string {
		return func(n int) string {
			r.Write(name, []byte(content(n)))
			return args
		}
	}
	page := func(piece string) func(int) string {
		return file("content/index.md", "build", func(n int) string { return strings.Repeat(piece, n) })
	}
	flags := func(format string, value func(n int) string) func(int) string {
		return func(n int) string { return fmt.Sprintf(format, value(n)) }
	}
	letters := func(n int) string { return strings.Repeat("a", n) }
	agent := "add bot --replace --agent --public-key " + key + ".pub %s"
	for _, c := range []limit{
		{5000, "more than 5,000 lines", page("a\n")},
		{2000, "more than 2,000 links", page("[")},
		{10_000, "more than 10,000 marks", page("*a")},
		{40, "more than 40 columns", page("a|")},
		{40, "more than 40 lists", page(">")},
		{200, "tickers: want 1 to 200 of them", file("content/benchmarks/long.toml", "ci check", func(n int) string {
			return `market = "US"` + "\ntitle = 'x'\nas_of = 2026-01-01\ntickers = [" + times(n, `"T#"`, ",") + "]"
		})},
		{2000, "dots and brackets", file("content/subjects/engine/subject.toml", "ci check", func(n int) string {
			return strings.Repeat("a.", n) + "a = 1"
		})},
		{100_000, "lists and objects", file("config.json", "import config.json", func(n int) string {
			return `{"x": [` + times(n-2, "[]", ",") + "]}"
		})},
		{128, "128 levels", file("input.json", "verify input.json"+trust, func(n int) string {
			return `{"a":` + nested(n-1) + "}"
		})},
		{2 * mib, "too large", file("input.jwt", "verify input.jwt"+trust, func(n int) string {
			return "eyJ." + letters(n-6) + ".a"
		})},
		{4 * kib, "the limit is 4096 bytes", file("input.jws", "outcome check input.jws", letters)},
		{2000, "at most 2000 bytes", flags("--key-file "+r.KeyFile+" revoke engine --reason %s", letters)},
		{200, "text of at most 200 bytes", flags(agent, func(n int) string { return "--name " + letters(n) })},
		{32, "an agent has at most 32", flags(agent, func(n int) string { return times(n, "--domain d#", " ") })},
		{16, "at most 16 at a time", flags("add bot --replace --agent %s", func(n int) string {
			return times(n, "--public-key "+key+"#.pub", " ")
		})},
		{90, "90 days", flags("agent token --key "+key+" --signer bot --ttl %s", func(n int) string {
			return fmt.Sprint(24*n, "h")
		})},
		{1000, "N at most 1000", flags("run --out "+t.TempDir()+" --shard 1/%s", strconv.Itoa)},
		{10_000, "SCHEMA_ANALYSIS_LIMIT_REACHED", file("input.json", "diff --json --schema input empty.json input.json", func(n int) string {
			r.Write("empty.json", []byte("{}"))
			return `{"type": "object", "properties": {` + times(n-1, `"p#": {"minLength": #}`, ",") + "}}"
		})},
		{256, "matrix takes 256", func(n int) string {
			r.Remove("content/subjects")
			for i := range n {
				r.Write(fmt.Sprintf("content/subjects/tool%d/subject.toml", i), []byte("kind = 'service'\ncommand = ['true']"))
			}
			return "ci plan"
		}},
		{256, "from 1 to 256", file("content/registry.toml", "status", func(n int) string {
			return fmt.Sprintf("name = 'x'\nissuer = %q\n[observe]\nshards = %d", testreg.Issuer, n)
		})},
	} {
		c.try(r)
	}
}
