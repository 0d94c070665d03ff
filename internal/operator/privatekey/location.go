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

const (
	// FileVariable is the environment variable that names the signing key's file.
	FileVariable = "PASSPORT_KEY_FILE"
	// TextVariable is the environment variable that holds the signing key's text.
	TextVariable = "PASSPORT_SIGNING_KEY"
)

const maxKeySize = 16 << 10

// A Location is where a registry's signing key is kept.
type Location struct {
	// File holds the key, or would hold a new one. It is empty if the key is given as text and the
	// user has no config folder.
	File string

	keyText   string // the value of TextVariable, if the key comes from there
	fileNamed bool   // whether the user chose File
}

// Locate finds the signing key. It takes the first of these that is given:
//
//  1. the file that flag names, which is the value of --key-file;
//  2. the file that [FileVariable] names;
//  3. the text of [TextVariable];
//  4. a file in the user's config folder.
//
// The last is named after the registry's first key, whose id is the same in every clone and does
// not change with a rotation.
func Locate(environment env.Env, flag, firstKeyID string) (Location, error) {
	file := cmp.Or(flag, environment.Get(FileVariable))
	if file != "" {
		return namedFile(file)
	}

	location := Location{keyText: environment.Get(TextVariable)}
	configDir, err := os.UserConfigDir()
	if err != nil {
		if location.IsText() {
			return location, nil
		}
		return location, problem.Usagef("there is no config folder to keep the signing key in: %w", err).
			Hintf("name a file with --key-file")
	}
	location.File = filepath.Join(configDir, "passport", "keys", firstKeyID+".key")
	return location, nil
}

func namedFile(file string) (Location, error) {
	// A key that was taken for a path would be printed in the error about the missing file.
	if strings.Contains(file, pemType) {
		return Location{}, problem.Usagef("--key-file and %s take a path, not the key itself", FileVariable).
			Hintf("put the key's text in %s", TextVariable)
	}
	absolute, err := filepath.Abs(file)
	return Location{File: absolute, fileNamed: true}, err
}

// IsText reports whether the key comes from [TextVariable].
func (l Location) IsText() bool {
	return l.keyText != ""
}

// Named reports whether the user said where the key is.
func (l Location) Named() bool {
	return l.fileNamed || l.IsText()
}

// String names the file or the variable, and never shows the key.
func (l Location) String() string {
	if l.IsText() {
		return "$" + TextVariable
	}
	return l.File
}

// Load reads the key. If there is none, the error wraps [fs.ErrNotExist].
func (l Location) Load() (*Key, error) {
	data, err := l.read()
	if err != nil {
		return nil, problem.Usagef("reading the signing key: %w", err).
			Hintf("give it with --key-file, %s or %s", FileVariable, TextVariable)
	}
	key, err := Parse(bytes.TrimSpace(data))
	if err != nil {
		return nil, problem.Usagef("%s: %w", l, err)
	}
	return key, nil
}

func (l Location) read() ([]byte, error) {
	if l.IsText() {
		return text.Read(strings.NewReader(l.keyText), maxKeySize)
	}
	return text.ReadFile(l.File, maxKeySize)
}

// Exposed reports whether other users of the machine may read the key's file.
func (l Location) Exposed() bool {
	// On Windows, a file's mode does not say who may read it.
	if l.IsText() || runtime.GOOS == "windows" {
		return false
	}
	info, err := os.Stat(l.File)
	if err != nil {
		return false
	}
	const groupAndOthers = 0o077
	return info.Mode().IsRegular() && info.Mode().Perm()&groupAndOthers != 0
}

// CheckOutside refuses a key file within the registry in dir, where one "git add" would publish it.
func (l Location) CheckOutside(dir string) error {
	if l.File == "" {
		return nil
	}
	relative, err := filepath.Rel(resolveLinks(dir), resolveLinks(l.File))
	if err == nil && filepath.IsLocal(relative) {
		return problem.Usagef("the signing key %s would be inside the registry, where it could be committed", l.File).
			Hintf("keep it outside %s", dir)
	}
	return nil
}

// resolveLinks follows the symbolic links in as much of an absolute path as exists.
func resolveLinks(name string) string {
	resolved, err := filepath.EvalSymlinks(name)
	if err == nil {
		return resolved
	}
	parent := filepath.Dir(name)
	if parent == name {
		return name
	}
	return filepath.Join(resolveLinks(parent), filepath.Base(name))
}

// Save writes a [Key] or an [AgentKey] to a new file that only its owner can read.
func (l Location) Save(key interface{ Encode() ([]byte, error) }) error {
	if _, err := os.Lstat(l.File); !errors.Is(err, fs.ErrNotExist) {
		return errInTheWay(l.File)
	}
	return l.write(key)
}

// Update writes a key over its own file, after its witness key has changed.
func (l Location) Update(key *Key) error {
	saved, err := l.Load()
	if err != nil {
		return err
	}
	if saved.ID != key.ID {
		return errInTheWay(l.File)
	}
	return l.write(key)
}

func (l Location) write(key interface{ Encode() ([]byte, error) }) error {
	data, err := key.Encode()
	if err != nil {
		return err
	}

	dir := filepath.Dir(l.File)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return fmt.Errorf("saving the signing key: %w", err)
	}
	root, err := os.OpenRoot(dir)
	if err != nil {
		return fmt.Errorf("saving the signing key: %w", err)
	}
	defer root.Close()
	return disk.Write(root, filepath.Base(l.File), data, 0o600)
}

// Next returns where a key's successor waits until its rotation is final.
func (l Location) Next() Location {
	return Location{File: l.File + ".next"}
}

// Promote moves the successor into the key's place. It keeps the file that was there, and returns
// that file's new name, or "" if there was none.
//
// If Promote is killed between its two renames, the place is empty and the successor still waits,
// so calling it again finishes the move.
func (l Location) Promote(retiredID string) (retiredFile string, err error) {
	if _, err := os.Lstat(l.File); err != nil {
		return "", os.Rename(l.Next().File, l.File)
	}

	retiredFile = l.File + ".retired-" + retiredID
	if _, err := os.Lstat(retiredFile); err == nil {
		return "", errInTheWay(retiredFile)
	}
	if err := os.Rename(l.File, retiredFile); err != nil {
		return "", err
	}
	return retiredFile, os.Rename(l.Next().File, l.File)
}

func errInTheWay(file string) error {
	return problem.Usagef("%s is in the way, and a key is never overwritten", file)
}
