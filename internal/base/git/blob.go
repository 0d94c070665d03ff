package git

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/passport/passport/internal/base/text"
)

// Contents returns the content of each blob, which is named by its id or as
// COMMIT:PATH. The content of a blob that does not exist is empty.
func (r *Repo) Contents(ctx context.Context, blobs ...string) ([]string, error) {
	if len(blobs) == 0 {
		return nil, nil
	}
	out, err := r.run(ctx, strings.Join(blobs, "\n")+"\n", "cat-file", "--batch=%(objectsize)")
	if err != nil {
		return nil, err
	}
	contents := make([]string, len(blobs))
	for i := range contents {
		// Git prints a blob's size on one line, and then its content and a line break.
		// For a blob that does not exist, it prints only the line "ID missing".
		var header string
		header, out, _ = strings.Cut(out, "\n")
		size, err := strconv.Atoi(header)
		if err != nil {
			continue
		}
		contents[i] = out[:size]
		out = out[size+1:]
	}
	return contents, nil
}

// Files returns the blob of each file that a commit has within some paths.
func (r *Repo) Files(ctx context.Context, commit string, paths ...string) (map[string]string, error) {
	args := []string{"ls-tree", "-r", "-z", commit, "--"}
	out, err := r.run(ctx, "", append(args, paths...)...)
	files := map[string]string{}
	for _, entry := range fields(out) {
		header, name, _ := strings.Cut(entry, "\t")
		files[name] = strings.Fields(header)[2] // The header is "MODE TYPE BLOB".
	}
	return files, err
}

// These stand for a file's blob where the work tree has no regular file.
const (
	absent    = ""
	irregular = "irregular"
)

// pathQuoter escapes a path as git expects it between double quotes.
var pathQuoter = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "\r", `\r`)

// saveFiles stores the exact bytes of files of the work tree, whatever the
// attributes say, and returns the blob of each.
func (r *Repo) saveFiles(ctx context.Context, names []string) (map[string]string, error) {
	return r.hashFiles(ctx, names, "-w")
}

// HashFiles returns the blob that each file of the work tree would be, byte for byte.
func (r *Repo) HashFiles(ctx context.Context, names []string) (map[string]string, error) {
	return r.hashFiles(ctx, names)
}

func (r *Repo) hashFiles(ctx context.Context, names []string, flags ...string) (map[string]string, error) {
	blobs := map[string]string{}
	var regular []string
	var input strings.Builder
	for _, name := range names {
		info, err := os.Lstat(filepath.Join(r.Dir, name))
		switch {
		case errors.Is(err, fs.ErrNotExist):
			blobs[name] = absent
		case err != nil:
			return nil, err
		case !info.Mode().IsRegular():
			blobs[name] = irregular
		default:
			regular = append(regular, name)
			input.WriteString(`"` + pathQuoter.Replace(name) + "\"\n")
		}
	}
	if len(regular) == 0 {
		return blobs, nil
	}
	args := []string{"hash-object", "--no-filters", "--stdin-paths"}
	out, err := r.run(ctx, input.String(), append(args, flags...)...)
	if err != nil {
		return nil, err
	}
	for i, blob := range strings.Fields(out) {
		blobs[regular[i]] = blob
	}
	return blobs, nil
}

// sameText reports whether two files differ in their line ends at most.
func sameText(a, b string) bool {
	return strings.ReplaceAll(a, "\r\n", "\n") == strings.ReplaceAll(b, "\r\n", "\n")
}

// ReadObject returns a file that is named as git names one, such as "main:openapi.yaml", and that has
// at most limit bytes. It looks in the repository that holds the working folder.
func ReadObject(ctx context.Context, name string, limit int) ([]byte, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	var stderr bytes.Buffer
	cmd := new(Repo).command(ctx, []string{"cat-file", "blob", "--end-of-options", name})
	cmd.Stderr = &stderr
	stdout, err := cmd.StdoutPipe()
	if err != nil {
		return nil, err
	}
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	data, readErr := text.Read(stdout, limit)
	if readErr != nil {
		cancel()
	}
	if err := cmd.Wait(); err != nil && readErr == nil {
		return nil, fmt.Errorf("git has no such file%s", quoteLines(stderr.String()))
	}
	return data, readErr
}
