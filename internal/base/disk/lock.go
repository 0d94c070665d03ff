package disk

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/passport/passport/internal/base/text"
)

// Lock takes the lock of the registry in dir, which keeps two commands from changing the registry at
// once. If it has to wait, it first calls waiting. The system drops the lock with its process, so
// a lock is never stale.
func Lock(ctx context.Context, dir string, waiting func()) (release func(), err error) {
	name := lockFile(dir)
	if isIrregular(name) {
		return nil, fmt.Errorf("%s: %w", name, text.ErrIrregular)
	}

	const retryInterval = 50 * time.Millisecond
	lock := flock.New(name)
	held, err := lock.TryLock()
	if err == nil && !held {
		waiting()
		_, err = lock.TryLockContext(ctx, retryInterval)
	}
	if err != nil {
		return nil, fmt.Errorf("locking the registry: %w", err)
	}
	return func() { lock.Close() }, nil
}

// lockFile returns a file in the git folder if there is one, where it stays out of the work tree.
func lockFile(dir string) string {
	gitDir := filepath.Join(dir, ".git")
	info, err := os.Lstat(gitDir)
	if err == nil && info.IsDir() {
		return filepath.Join(gitDir, "passport.lock")
	}
	return filepath.Join(dir, ".passport-lock")
}
