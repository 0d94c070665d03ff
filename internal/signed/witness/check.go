package witness

import (
	"strings"

	"golang.org/x/mod/sumdb/note"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/signed/merkle"
)

// UnmetHint is the next step for a reader whose policy is not met.
const UnmetHint = "a witness may have been down, so try again after the registry's next publication; " +
	"if this lasts, the registry may be showing you a log that its witnesses have not seen"

// Check applies a policy to a checkpoint, and returns the names of the witnesses that cosigned it. The
// error is [problem.Invalid] for a false line, and [problem.Unknown] if the policy is not met. A nil
// checkpoint stands for a log with nothing sealed.
//
// It is for the caller to check that one of the registry's keys signed the checkpoint.
func (p *Policy) Check(checkpoint *merkle.Checkpoint) (cosigners []string, err error) {
	if checkpoint == nil {
		return nil, problem.Unknownf("there is no checkpoint for a witness to have cosigned")
	}

	met := map[string]bool{noQuorum: true}
	var absent []string
	for _, witness := range p.Witnesses {
		signed, err := hasSigned(checkpoint, witness.Key)
		if err != nil {
			return nil, err
		}
		met[witness.Name] = signed
		if signed {
			cosigners = append(cosigners, witness.Name)
		} else {
			absent = append(absent, witness.Name)
		}
	}
	if err := p.checkLogs(checkpoint); err != nil {
		return cosigners, err
	}

	for _, group := range p.groups {
		count := 0
		for _, member := range group.members {
			if met[member] {
				count++
			}
		}
		met[group.name] = count >= group.threshold
	}
	if !met[p.quorum] {
		const format = "the checkpoint of size %d does not meet the quorum %s: it has no cosignature by %s"
		return cosigners, problem.Unknownf(format, checkpoint.Size, text.Quote(p.quorum), listNames(absent)).Hintf(UnmetHint)
	}
	return cosigners, nil
}

// checkLogs applies rule 3.
func (p *Policy) checkLogs(checkpoint *merkle.Checkpoint) error {
	isAccepted := len(p.logs) == 0
	for _, key := range p.logs {
		signed, err := hasSigned(checkpoint, key)
		if err != nil {
			return err
		}
		if signed && key.Name() == checkpoint.Origin {
			isAccepted = true
		}
	}
	if !isAccepted {
		return problem.Unknownf("none of the policy's logs signed the checkpoint of size %d", checkpoint.Size).
			Hintf("a policy needs no log line here, since the registry's keys come from its key set")
	}
	return nil
}

// hasSigned applies rule 1.
func hasSigned(checkpoint *merkle.Checkpoint, key note.Verifier) (bool, error) {
	signed := false
	for _, line := range LinesOf(checkpoint) {
		if !line.names(key) {
			continue
		}
		if !line.Verifies(checkpoint, key) {
			const format = "the checkpoint of size %d has a signature in the name of %s that does not verify"
			return false, problem.Invalidf(format, checkpoint.Size, text.Quote(key.Name()))
		}
		signed = true
	}
	return signed, nil
}

// Describe says in words who cosigned a checkpoint that met a policy.
func Describe(cosigners []string) string {
	if len(cosigners) == 0 {
		return "the policy requires no cosignature"
	}
	return "cosigned by " + listNames(cosigners)
}

func listNames(names []string) string {
	return text.Visible(strings.Join(names, ", "))
}
