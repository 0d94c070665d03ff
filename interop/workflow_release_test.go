//go:build interop

package interop

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/passport/passport/internal/base/version"
)

// The release's job is run for one system, since building for the others takes minutes.
func TestWorkflowOfARelease(t *testing.T) {
	t.Parallel()
	r, _ := newGitHub(t)
	r.sh(`mkdir released
		cd source
		actionlint
		sed -i "s,set -- linux/amd64 .*,set -- $(go env GOOS)/$(go env GOARCH)," scripts/dist.sh
		git commit --quiet --all --message 'Build for one system'
		git push --quiet ../remote.git main`)
	workflow := filepath.Join(r.dir, "source/.github/workflows/release.yml")

	r.env = append(r.env, "GITHUB_REF_NAME=v9.9.9")
	failed := r.runWorkflow(workflow)
	if !slices.Equal(failed, []string{"release"}) || !strings.Contains(r.log.String(), "The tag is v9.9.9") {
		t.Fatalf("a wrong tag was not refused:\n%s", &r.log)
	}

	r.env = append(r.env, "GITHUB_REF_NAME=v"+version.Number)
	if failed := r.runWorkflow(workflow); len(failed) > 0 {
		t.Fatalf("the release failed:\n%s", &r.log)
	}
	r.sh(`cd released
		sha256sum --check SHA256SUMS | grep '^passport-%s-.*: OK$'`, version.Number)
}
