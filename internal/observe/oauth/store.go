package oauth

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/disk"
	"github.com/passport/passport/internal/base/env"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/target"
)

// DirVariable names a folder to keep logins in, in place of the usual one.
const DirVariable = "PASSPORT_LOGIN_DIR"

const (
	loginVersion = 1
	maxLoginSize = 1 << 20
)

// A Store keeps one user's logins, each in a file that only they can read.
type Store struct {
	dir  string // "" if the user has no home folder
	home string
}

// OpenStore finds the user's store. It reads and creates nothing.
//
// The store is with the user's state and not their settings. People copy their settings between
// machines, and two copies of a refresh token end each other.
func OpenStore(environment env.Env) *Store {
	s := &Store{home: environment.Get("HOME")}
	state := environment.Get("XDG_STATE_HOME")
	switch {
	case filepath.IsAbs(state):
	case runtime.GOOS == "windows":
		state = environment.Get("LOCALAPPDATA")
	default:
		state = filepath.Join(s.home, ".local", "state")
	}
	if filepath.IsAbs(state) {
		s.dir = filepath.Join(state, "passport", "logins")
	}
	if named := environment.Get(DirVariable); named != "" {
		s.dir = named
	}
	return s
}

// endpointKey is what a login is bound to. Any other path or query is another endpoint.
func endpointKey(endpoint *url.URL) string {
	usualPort := map[string]string{"https": ":443", "http": ":80"}[endpoint.Scheme]
	host := strings.TrimSuffix(strings.ToLower(endpoint.Host), usualPort)
	key := endpoint.Scheme + "://" + host + strings.TrimSuffix(endpoint.EscapedPath(), "/")
	return strings.TrimSuffix(key+"?"+endpoint.RawQuery, "?")
}

// fileName is a hash, since a URL may hold a secret and a file's name appears in errors.
func fileName(key, extension string) string {
	return canon.Hash([]byte(key))[:32] + extension
}

// Load returns the login for an endpoint, or nil if there is none.
func (s *Store) Load(endpoint *url.URL) (*Login, error) {
	// A relative folder could be one that a cloned project has filled.
	if !filepath.IsAbs(s.dir) {
		return nil, nil
	}
	key := endpointKey(endpoint)
	name := filepath.Join(s.dir, fileName(key, ".json"))
	info, err := os.Stat(name)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}
	if runtime.GOOS != "windows" && info.Mode().Perm()&0o077 != 0 {
		return nil, problem.Unknownf("%s holds a login, and others can read it", name).
			Hintf(`"passport logout" revokes it; then sign in again`)
	}
	return readLogin(name, key)
}

func readLogin(name, key string) (*Login, error) {
	data, err := text.ReadFile(name, maxLoginSize)
	if err != nil {
		return nil, err
	}
	login := new(Login)
	// The parser's error could repeat a token.
	isWhole := canon.Unmarshal(data, login) == nil && login.Version == loginVersion && login.Token.Access != ""
	if !isWhole || login.Endpoint != key || target.CheckIssuer(login.Issuer.URL) != nil {
		return nil, problem.Unknownf("%s is damaged, or a later release wrote it", name).
			Hintf(`"passport login" replaces it, and "passport logout" removes it`)
	}
	return login, nil
}

// Prepare creates the store's folder. It refuses one that is inside a repository.
func (s *Store) Prepare() error {
	if !filepath.IsAbs(s.dir) {
		return problem.Usagef("there is no folder to keep logins in").Hintf("set %s to an absolute path", DirVariable)
	}
	if repository := s.enclosingRepository(); repository != "" {
		return problem.Usagef("logins would be kept in %s, inside the repository %s", s.dir, repository).
			Hintf("set %s to a folder outside it", DirVariable)
	}
	return os.MkdirAll(s.dir, 0o700)
}

// enclosingRepository returns the work tree that the store is in, or "". Some people keep their whole home
// folder in git. That does not count, and the store's own .gitignore keeps it out.
func (s *Store) enclosingRepository() string {
	home, _ := filepath.EvalSymlinks(s.home) // It is "" if there is none.
	dir := s.dir
	for {
		if resolved, err := filepath.EvalSymlinks(dir); err == nil {
			dir = resolved
		}
		if dir == home {
			return ""
		}
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
		if dir == filepath.Dir(dir) {
			return ""
		}
		dir = filepath.Dir(dir)
	}
}

// lock keeps other processes from changing one key's file. The system drops the lock with its process.
func (s *Store) lock(ctx context.Context, key string) (release func(), err error) {
	const retryInterval = 20 * time.Millisecond
	if err := s.Prepare(); err != nil {
		return nil, err
	}
	lock := flock.New(filepath.Join(s.dir, fileName(key, ".lock")), flock.SetPermissions(0o600))
	if _, err := lock.TryLockContext(ctx, retryInterval); err != nil {
		return nil, fmt.Errorf("waiting for another process to finish with the login: %w", err)
	}
	return func() { lock.Close() }, nil
}

// write replaces a file, and returns once it is on the disk. The caller holds its lock.
func (s *Store) write(name string, value any) error {
	data, err := canon.Format(value)
	if err != nil {
		return err
	}
	root, err := os.OpenRoot(s.dir)
	if err != nil {
		return err
	}
	defer root.Close()
	if _, err := root.Stat(".gitignore"); err != nil {
		if err := root.WriteFile(".gitignore", []byte("*\n"), 0o600); err != nil {
			return err
		}
	}
	return disk.Write(root, name, data, 0o600)
}

func (s *Store) writeLogin(login *Login) error {
	return s.write(fileName(login.Endpoint, ".json"), login)
}

// Save stores a new login, in place of any other for its endpoint.
func (s *Store) Save(ctx context.Context, login *Login) error {
	release, err := s.lock(ctx, login.Endpoint)
	if err != nil {
		return err
	}
	defer release()
	return s.writeLogin(login)
}
