package install

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/passport/passport/internal/base/env"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
)

// toolTimeout bounds one call of npm or uv.
const toolTimeout = 10 * time.Minute

// tools runs the user's npm, uv, node and python.
type tools struct {
	env   env.Env
	cache *cache
}

var installHints = map[string]string{
	"npm":  "install Node.js, which comes with npm",
	"node": "install Node.js",
	"uv":   "install uv; see https://docs.astral.sh/uv/",
}

// A toolError is a tool's own report of a failure.
type toolError struct {
	tool   string
	stderr string
}

func (e *toolError) Error() string {
	return e.tool + " failed:\n" + e.detail()
}

var urlCredentials = regexp.MustCompile(`://[^/\s]*@`)

// detail returns the start of the report, which is where both tools give the cause.
func (e *toolError) detail() string {
	const maxLines = 8
	lines := strings.Split(strings.TrimSpace(urlCredentials.ReplaceAllString(e.stderr, "://")), "\n")
	lines = slices.DeleteFunc(lines, func(line string) bool { return strings.Contains(line, "Log files were not written") })
	return fmt.Sprintf("%.2000s", strings.Join(lines[:min(len(lines), maxLines)], "\n"))
}

func (e *toolError) mentions(words ...string) bool {
	// Both tools wrap their lines.
	report := strings.Join(strings.Fields(e.stderr), " ")
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(report, word) })
}

// run finds a tool on the PATH, runs it in a folder, and returns its output.
func (t *tools) run(ctx context.Context, dir, tool string, args ...string) ([]byte, error) {
	program, err := t.env.LookPath(tool)
	if err != nil {
		return nil, problem.Usagef("%s is not on the PATH", tool).Hintf("%s", installHints[tool])
	}
	return t.runProgram(ctx, dir, tool, program, args...)
}

func (t *tools) runProgram(ctx context.Context, dir, tool, program string, args ...string) ([]byte, error) {
	unlock, err := t.cache.hold(ctx, downloadsDir)
	if err != nil {
		return nil, err
	}
	defer unlock()

	bounded, cancel := context.WithTimeout(ctx, toolTimeout)
	defer cancel()
	cmd := exec.CommandContext(bounded, program, args...)
	cmd.Dir = dir
	cmd.Env = t.environment()
	cmd.WaitDelay = time.Second
	var stderr bytes.Buffer
	cmd.Stderr = &stderr

	output, err := cmd.Output()
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case bounded.Err() != nil:
		return nil, fmt.Errorf("%s did not finish in %s", tool, toolTimeout)
	case err != nil && stderr.Len() == 0:
		return nil, fmt.Errorf("%s failed: %s", tool, text.Visible(err.Error()))
	case err != nil:
		return nil, &toolError{tool: tool, stderr: stderr.String()}
	}
	return output, nil
}

// environment returns the user's variables, since an index's token may be in any of them. It leaves out
// this program's own, among which is the signing key.
func (t *tools) environment() []string {
	names := []string{"PATH", "HOME", "npm_config_registry", "UV_DEFAULT_INDEX"}
	for _, variable := range os.Environ() {
		name, _, _ := strings.Cut(variable, "=")
		names = append(names, name)
	}
	variables := []string{"NO_COLOR=1"}
	for _, name := range names {
		value, isSet := t.env(name)
		if isSet && !strings.HasPrefix(strings.ToUpper(name), "PASSPORT_") {
			variables = append(variables, name+"="+value)
		}
	}
	return variables
}
