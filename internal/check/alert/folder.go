package alert

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/passport/passport/internal/base/disk"
	"github.com/passport/passport/internal/check/follow"
)

// Folder returns a destination that writes a file for each piece of news. The name follows from the
// receipt, so a run that was killed leaves no second copy.
func Folder(dir, extension string, render func(*follow.News) ([]byte, error)) follow.Destination {
	write := func(_ context.Context, news *follow.News) error {
		data, err := render(news)
		if err != nil {
			return err
		}
		if err := os.MkdirAll(dir, 0o755); err != nil {
			return err
		}
		name := fmt.Sprintf("%010d-%.16s%s", news.Index, news.ID, extension)
		return disk.WriteFile(filepath.Join(dir, name), data)
	}
	return follow.TellFunc(write)
}
