// Package uses finds where a project mentions the names of tools: in code, in prompts, and in a
// client's lists of what is allowed or denied.
package uses

import (
	"bytes"
	"context"
	"errors"
	"io"
	"io/fs"
	"os"
	"time"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
)

// MaxMentions is the most that are returned for one name.
const MaxMentions = 1000

// The other limits of a search.
const (
	maxFiles    = 500_000
	maxFileSize = 64 << 20
	timeLimit   = time.Minute
)

// A Name is a tool's name. Without a server, it stands for the tool of that name on any server.
type Name struct{ Server, Tool string }

// A Mention is a line that has a name.
type Mention struct {
	// File is a path with slashes from the project's folder.
	File string `json:"file"`
	Line int    `json:"line"`
	// Text is the name as it is written there, such as mcp__SERVER__TOOL. The rest of the line
	// is left out, because it may have a secret and the result goes to the log of a CI job.
	Text string `json:"text"`
}

// Find returns the mentions of each name that has any, in order of file and line. It reads each
// text file once, and leaves out what git ignores, lockfiles, links, and the files in skip, whose
// paths are absolute or from projectDir.
//
// If a file cannot be read or a limit is reached, Find returns what it found together with an error.
func Find(ctx context.Context, projectDir string, names []Name, skip ...string) (map[Name][]Mention, error) {
	found := map[Name][]Mention{}
	if len(names) == 0 {
		return found, nil
	}
	ctx, cancel := context.WithTimeoutCause(ctx, timeLimit, problem.Unknownf("the search did not finish in a minute"))
	defer cancel()

	files, listErr := projectFiles(ctx, projectDir, skip)
	root, err := os.OpenRoot(orCurrent(projectDir))
	if err != nil {
		return found, problem.Usagef("%w", err)
	}
	defer root.Close()

	matchers := newMatchers(names)
	var unread []error
	for _, file := range files {
		data, err := readText(root, file)
		if err != nil {
			unread = append(unread, problem.Unknownf("%s: %w", text.Visible(file), err))
		}
		for _, m := range matchers {
			if ctx.Err() != nil {
				return found, context.Cause(ctx)
			}
			mentions := m.mentions(file, data, MaxMentions-len(found[m.name]))
			if len(mentions) > 0 {
				found[m.name] = append(found[m.name], mentions...)
			}
		}
	}
	if len(unread) > 0 {
		return found, problem.Unknownf("%s could not be searched, such as %w", text.Count(len(unread), "file"), unread[0])
	}
	return found, listErr
}

// readText returns a file's text in UTF-8, or nothing if it is no text file.
func readText(root *os.Root, name string) ([]byte, error) {
	// Git still lists a file that has been deleted.
	info, err := root.Lstat(name)
	if errors.Is(err, fs.ErrNotExist) || err == nil && !info.Mode().IsRegular() {
		return nil, nil
	}
	file, err := root.Open(name)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	defer file.Close()

	// As for git, a file is binary if it has a NUL near its start.
	const sniffed = 8000
	decoded := transform.NewReader(file, unicode.BOMOverride(transform.Nop))
	start, err := io.ReadAll(io.LimitReader(decoded, sniffed))
	if err != nil || bytes.IndexByte(start, 0) >= 0 {
		return nil, err
	}
	return text.ReadAll(io.MultiReader(bytes.NewReader(start), decoded), maxFileSize)
}
