package publish_test

import (
	"strings"
	"testing"

	"github.com/passport/passport/internal/dev/fixture/testreg"
	"github.com/passport/passport/internal/log/history"
	"github.com/passport/passport/internal/log/ledger"
	"github.com/passport/passport/internal/signed/receipt"
)

// format1Clones returns two clones of a published registry that has not been upgraded.
func format1Clones(t *testing.T) (first, second *testreg.Registry) {
	heavy(t)
	first = testreg.NewFormat1(t, true)
	addRemote(first)
	first.Examine("shared", "1.0.0", "")
	first.SealInFormat1()
	first.PublishInFormat1()
	return first, first.Copy(t)
}

// onlyUpgrade returns a log's one upgrade. It checks that exactly the epochs after some number have heads.
func onlyUpgrade(t *testing.T, l *ledger.Ledger, epochsOfFormat1 int) *ledger.Entry {
	t.Helper()
	upgrades := history.OfType(l, receipt.TypeUpgrade)
	if len(upgrades) != 1 {
		t.Fatalf("the log has %d upgrades, want 1", len(upgrades))
	}
	for _, epoch := range l.Epochs {
		hasHead := epoch.HeadEntry != nil
		if hasHead != (epoch.Number > epochsOfFormat1) {
			t.Errorf("epoch %d has a head: %v", epoch.Number, hasHead)
		}
	}
	want := l.Epochs[epochsOfFormat1].Start + 1
	if l.Keys.HeadsFrom != want {
		t.Errorf("heads are required from size %d, want %d", l.Keys.HeadsFrom, want)
	}
	return upgrades[0]
}

func checkNeverPushed(r *testreg.Registry, lost *ledger.Entry) {
	r.T.Helper()
	commits := r.Git("log", "--format=%h", "-S", lost.Envelope.JWS, "origin/main")
	if commits != "" {
		r.T.Errorf("the losing %s is in %s", lost.Type, commits)
	}
}

func TestTwoClonesUpgrade(t *testing.T) {
	winner, loser := format1Clones(t)
	loser.Examine("loser", "1.0.0", "")
	loser.Seal()
	lost := onlyUpgrade(t, loser.Ledger(), 1)

	winner.Examine("winner", "1.0.0", "")
	winner.Publish()
	won := onlyUpgrade(t, winner.Ledger(), 1)
	loser.Publish()

	l := landed(loser, "loser", "shared", "winner")
	if onlyUpgrade(t, l, 1).ID != won.ID {
		t.Error("the upgrade is not the one that was pushed first")
	}
	checkNeverPushed(loser, lost)
}

func TestUpgradeThatLosesToAFormat1SealIsMadeAgain(t *testing.T) {
	old, upgraded := format1Clones(t)
	upgraded.Examine("newer", "1.0.0", "")
	upgraded.Seal()
	lost := onlyUpgrade(t, upgraded.Ledger(), 1)

	old.Examine("older", "1.0.0", "")
	old.SealInFormat1()
	old.Git("push", "--quiet", "origin", "main")
	upgraded.Publish()

	onlyUpgrade(t, landed(upgraded, "newer", "older", "shared"), 2)
	checkNeverPushed(upgraded, lost)
}

func TestUpgradeThatLosesToAnUnsealedReceiptIsMadeAgain(t *testing.T) {
	other, upgraded := format1Clones(t)
	upgraded.Examine("newer", "1.0.0", "")
	upgraded.Seal()
	other.Examine("older", "1.0.0", "")
	other.Git("push", "--quiet", "origin", "main")
	upgraded.Publish()

	onlyUpgrade(t, landed(upgraded, "newer", "older", "shared"), 1)
}

func TestUpgradeLosesToARotation(t *testing.T) {
	rotator, other := format1Clones(t)
	other.Examine("late", "1.0.0", "")
	other.Seal()
	lost := onlyUpgrade(t, other.Ledger(), 1)
	rotator.Rotate()
	rotator.Publish()

	err := other.TryPublish()
	if err == nil || !strings.Contains(err.Error(), "rotated on the remote") {
		t.Fatalf("publishing with the retired key gave %v", err)
	}
	other.KeyFile = rotator.KeyFile
	other.Publish()

	// The rotation upgraded the log before it retired the key, and that upgrade is the one that stands.
	upgrade := onlyUpgrade(t, landed(other, "late", "shared"), 1)
	if upgrade.ID != onlyUpgrade(t, rotator.Ledger(), 1).ID {
		t.Error("the upgrade is not the rotation's")
	}
	checkNeverPushed(other, lost)
}

func TestRotationCatchesUpWithAnUpgrade(t *testing.T) {
	upgraded, rotator := format1Clones(t)
	rotator.Examine("late", "1.0.0", "")
	rotator.Seal()
	upgraded.Examine("early", "1.0.0", "")
	upgraded.Publish()
	rotator.Rotate()
	rotator.Publish()

	onlyUpgrade(t, landed(rotator, "early", "late", "shared"), 1)
}
