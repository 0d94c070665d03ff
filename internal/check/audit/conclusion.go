package audit

import (
	"github.com/passport/passport/internal/base/disk"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/check/verdict"
)

// Conclude returns nil only if the audit passed. Only then does it write the newest checkpoint to
// saveFile, if that names a file, so that a later audit is never held to a faulty log.
func (r *Report) Conclude(saveFile string) error {
	if err := verdict.Err(r.Verdict, "registry", ""); err != nil {
		return err
	}
	if saveFile == "" {
		return nil
	}
	if r.Log.Checkpoint == "" {
		return problem.Unknownf("--save: nothing is sealed yet, so there is no checkpoint")
	}
	return disk.WriteFile(saveFile, []byte(r.Log.Checkpoint))
}
