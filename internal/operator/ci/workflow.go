// Package ci is the GitHub workflows that run a registry.
package ci

import (
	"crypto/sha256"
	"embed"
	"fmt"
	"io/fs"
	"strconv"
	"strings"
)

//go:embed github
var files embed.FS

// workflowFiles returns them by their paths in a registry, which is published from a branch.
func workflowFiles(issuer, branch string) (map[string][]byte, error) {
	// Schedules on the hour run late or not at all, so each registry gets a time of its own.
	sum := sha256.Sum256([]byte(issuer))
	fill := strings.NewReplacer("CRON", fmt.Sprintf(`"%d %d * * *"`, 7+sum[0]%47, sum[1]%24), "BRANCH", strconv.Quote(branch), "\r\n", "\n")
	all := map[string][]byte{}
	return all, fs.WalkDir(files, "github", func(name string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return err
		}
		data, err := files.ReadFile(name)
		all["."+name] = []byte(fill.Replace(string(data)))
		return err
	})
}
