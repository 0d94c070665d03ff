//go:build unix

package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/passport/passport/internal/base/jws"
	"github.com/passport/passport/internal/dev/fixture/testreg"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/model/agent"
)

func TestEpochPastItsLimit(t *testing.T) {
	slow(t)
	r := testreg.New(t, false)
	signer := r.Agent("signer", "one", jws.EdDSA)
	r.Agent("subject", "two", jws.EdDSA)
	outcomes := make([]string, store.MaxEpochReceipts+1-r.Ledger().Unsealed())
	for i := range outcomes {
		outcomes[i] = signer.Reports("subject", "work", agent.Success)
	}
	r.Submit(outcomes...)
	runCommands(r, "--key-file "+r.KeyFile+" publish", "audit", "audit site")
	// Each epoch ends in a head, so the second has two leaves.
	const firstSize = store.MaxEpochReceipts + 1
	epochs := r.Ledger().Epochs
	if len(epochs) != 2 || epochs[1].Start != firstSize || epochs[1].Size != firstSize+2 {
		t.Errorf("there are %d epochs, and the last is %+v", len(epochs), epochs[len(epochs)-1])
	}
}

func TestRacesPastTheirLimit(t *testing.T) {
	slow(t)
	r, remote := testreg.New(t, false), t.TempDir()
	r.Git("clone", "--quiet", "--bare", ".", remote)
	r.Git("remote", "add", "origin", remote)
	// Before each push a rival's gets there first, until it has won so many times.
	const rival = `#!/bin/sh
echo >>.git/pushes
[ "$(wc -l <.git/pushes)" -gt %d ] && exit
export GIT_DIR=%q
git update-ref HEAD "$(git commit-tree -p HEAD -m Rival HEAD^{tree})"
`
	limit{29, "once a push can succeed", func(n int) string {
		r.Remove(".git/pushes")
		r.Write(".git/hooks/pre-push", fmt.Appendf(nil, rival, n, remote))
		r.Check(os.Chmod(r.Path(".git/hooks/pre-push"), 0o755))
		return "--key-file " + r.KeyFile + " publish"
	}}.try(r)
}

func TestDeploymentPastTheCommitsThatAreTried(t *testing.T) {
	slow(t)
	r := testreg.New(t, false)
	r.Publish()
	for newer := 1; newer <= 50; newer++ {
		r.Write("content/index.md", fmt.Append(nil, newer))
		r.Git("add", "content")
		r.Git("commit", "--quiet", "--message", "Edit")
		if newer < 49 {
			continue
		}
		if out, _ := capped(r, "reproduce site --json"); strings.Contains(out, `"verdict": "older"`) != (newer < 50) {
			t.Errorf("after %d commits: %.400s", newer, out)
		}
	}
}
