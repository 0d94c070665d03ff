package keys_test

import (
	"testing"

	"github.com/passport/passport/internal/dev/fixture/testreg"
	"github.com/passport/passport/internal/operator/privatekey"
)

// A rotation with --lost was interrupted, and the old key has turned up since.
func TestAWaitingSuccessorInheritsTheWitnessKey(t *testing.T) {
	r := testreg.New(t, false)
	w := r.AddWitnesses("w")[0]
	successor, err := privatekey.Generate()
	r.Check(err)
	r.Check(privatekey.Location{File: r.KeyFile}.Next().Save(successor))

	r.Rotate()
	r.Publish()
	if r.Key().ID != successor.ID || w.Size() != r.Ledger().SealedSize() {
		t.Errorf("the key is %s, and the witness has cosigned %d leaves", r.Key().ID, w.Size())
	}
}

func TestARegistryOfFormat1JoinsAWitness(t *testing.T) {
	r := testreg.NewFormat1(t, false)
	r.PublishInFormat1()
	w := r.AddWitnesses("w")[0]
	r.Publish()
	if w.Size() != r.Ledger().SealedSize() {
		t.Errorf("the witness has cosigned %d leaves", w.Size())
	}
}
