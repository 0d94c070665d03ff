package privatekey

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/passport/passport/internal/base/disk"
	"github.com/passport/passport/internal/base/env"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
)

// The variables that say where the key is.
const (
	FileVariable = "PASSPORT_KEY_FILE"
	TextVariable = "PASSPORT_SIGNING_KEY"
)

const maxKeySize = 16 << 10

// A Location is where a registry's key is kept.
type Location struct {
	// File holds the key, or would hold a new one. It is empty if the key is
	// given as text and the user has no config folder.
	File  string
	text  string
	named bool
}

// Locate applies the order of precedence: the --key-file flag, then the two
// variables, then a file in the user's config folder. That file is named after
// the registry's first key, which is the same in every clone.
func Locate(environment env.Env, flag, firstKeyID string) (Location, error) {
	if file := cmp.Or(flag, environment.Get(FileVariable)); file != "" {
		if strings.Contains(file, pemType) {
			return Location{}, problem.Usagef("--key-file and %s take a path, not the key itself", FileVariable).Hintf("put the key's text in %s", TextVariable)
		}
		file, err := filepath.Abs(file)
		return Location{File: file, named: true}, err
	}
	p := Location{text: environment.Get(TextVariable)}
	if dir, err := os.UserConfigDir(); err == nil {
		p.File = filepath.Join(dir, "passport", "keys", firstKeyID+".key")
	} else if p.text == "" {
		return p, problem.Usagef("there is no config folder to keep the signing key in: %w", err).Hintf("name a file with --key-file")
	}
	return p, nil
}

// IsText reports whether the key comes from [TextVariable].
func (p Location) IsText() bool { return p.text != "" }

// Named reports whether the user said where the key is.
func (p Location) Named() bool { return p.named || p.IsText() }

func (p Location) String() string {
	if p.IsText() {
		return "$" + TextVariable
	}
	return p.File
}

// Load reads the key. If there is none, the error wraps [fs.ErrNotExist].
func (p Location) Load() (*Key, error) {
	data, err := text.Read(strings.NewReader(p.text), maxKeySize)
	if !p.IsText() {
		data, err = text.ReadFile(p.File, maxKeySize)
	}
	if err != nil {
		return nil, problem.Usagef("reading the signing key: %w", err).
			Hintf("give it with --key-file, %s or %s", FileVariable, TextVariable)
	}
	key, err := Parse(bytes.TrimSpace(data))
	if err != nil {
		return nil, problem.Usagef("%s: %w", p, err)
	}
	return key, nil
}

// Exposed reports whether other users of the machine may read the key's file.
func (p Location) Exposed() bool {
	info, err := os.Stat(p.File)
	return err == nil && !p.IsText() && runtime.GOOS != "windows" && info.Mode().IsRegular() && info.Mode().Perm()&0o077 != 0
}

// CheckOutside refuses a file within dir, where one "git add" would publish it.
func (p Location) CheckOutside(dir string) error {
	if rel, err := filepath.Rel(resolve(dir), resolve(p.File)); err == nil && p.File != "" && filepath.IsLocal(rel) {
		return problem.Usagef("the signing key %s would be inside the registry, where it could be committed", p.File).
			Hintf("keep it outside %s", dir)
	}
	return nil
}

// resolve follows the links in as much of an absolute path as exists.
func resolve(name string) string {
	if target, err := filepath.EvalSymlinks(name); err == nil {
		return target
	}
	if parent := filepath.Dir(name); parent != name {
		return filepath.Join(resolve(parent), filepath.Base(name))
	}
	return name
}

// Save writes a key to a file that does not exist yet.
func (p Location) Save(k interface{ Encode() ([]byte, error) }) error {
	if _, err := os.Lstat(p.File); !errors.Is(err, fs.ErrNotExist) {
		return problem.Usagef("%s is in the way, and a key is never overwritten", p.File)
	}
	data, err := k.Encode()
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(p.File), 0o700); err != nil {
		return fmt.Errorf("saving the signing key: %w", err)
	}
	root, err := os.OpenRoot(filepath.Dir(p.File))
	if err != nil {
		return fmt.Errorf("saving the signing key: %w", err)
	}
	defer root.Close()
	return disk.Write(root, filepath.Base(p.File), data, 0o600)
}

// Next returns where a successor waits until its rotation is final.
func (p Location) Next() Location { return Location{File: p.File + ".next"} }

// Promote moves the successor into place. The file that it displaces is kept,
// and its new name returned.
func (p Location) Promote(retiredID string) (kept string, err error) {
	kept = p.File + ".retired-" + retiredID
	if _, err := os.Lstat(p.File); err != nil {
		return "", os.Rename(p.Next().File, p.File)
	}
	if _, err := os.Lstat(kept); err == nil {
		return "", problem.Usagef("%s is in the way, and a key is never overwritten", kept)
	}
	if err := os.Rename(p.File, kept); err != nil {
		return "", err
	}
	return kept, os.Rename(p.Next().File, p.File)
}
