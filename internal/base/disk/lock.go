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

// Lock takes the lock of the registry in dir, calling waiting first if it has
// to wait. The system drops the lock with its process, so none is ever stale.
func Lock(ctx context.Context, dir string, waiting func()) (release func(), err error) {
	name := filepath.Join(dir, ".passport-lock")
	if info, err := os.Lstat(filepath.Join(dir, ".git")); err == nil && info.IsDir() {
		name = filepath.Join(dir, ".git", "passport.lock")
	}
	if info, err := os.Lstat(name); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s: %w", name, text.ErrIrregular)
	}
	l := flock.New(name)
	held, err := l.TryLock()
	if err == nil && !held {
		waiting()
		_, err = l.TryLockContext(ctx, 50*time.Millisecond)
	}
	if err != nil {
		return nil, fmt.Errorf("locking the registry: %w", err)
	}
	return func() { l.Close() }, nil
}
