package snapshot

import (
	"fmt"

	"github.com/passport/passport/internal/model/reputation"
)

// PageContext names the format of a [Page].
const PageContext = "PASSPORT_REPUTATION_PROOFS_V1"

// PageSize is how many proofs a site puts in one file.
const PageSize = 100

// A Page is some of the outcomes that a snapshot counts, oldest first. Nothing
// signs it: its proofs lead to the snapshot's epoch.
type Page struct {
	Context    string              `json:"context"`
	Subject    string              `json:"agentPublicId"`
	SnapshotID string              `json:"snapshotId"`
	Policies   reputation.Policies `json:"policyVersions"`
	Epoch      Epoch               `json:"epoch"`
	Offset     int64               `json:"offset"`
	Total      int64               `json:"total"`
	Events     []EventProof        `json:"proofs"`
}

// Check makes every check that one page allows: each proof leads to the page's epoch, the proofs
// are in the log's order, and each has deltas that some history could give.
func (p *Page) Check() error {
	if err := p.Policies.Check(); err != nil {
		return err
	}
	for i, event := range p.Events {
		r, err := event.OpenIn(p.Subject, p.Epoch.Root)
		if err != nil {
			return err
		}
		inOrder := i == 0 || p.Events[i-1].Proof.Index < event.Proof.Index
		if !inOrder || !p.Policies.Possible(EventOf(r.Reported()), event.Delta) {
			return fmt.Errorf("the outcome at leaf %d is out of order, or has deltas that %s never gives",
				event.Proof.Index, p.Policies.Reputation)
		}
	}
	return nil
}
