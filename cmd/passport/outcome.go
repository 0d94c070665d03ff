package main

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/passport/passport/internal/base/disk"
	"github.com/passport/passport/internal/base/jws"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/model/agent"
	"github.com/passport/passport/internal/operator/subjects"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/receipt"
)

func (a *app) outcomeCommand() *cobra.Command {
	return parent("outcome", "Sign, check and record an agent's word on another subject", "  passport outcome submit outcome.jws",
		a.signCommand(), a.judgeCommand(false), a.judgeCommand(true))
}

var outcomeFlags = map[string]string{"subject": "SUBJECT", "domain": "--domain", "result": "--result", "evidenceHash": "--evidence-hash", "outcomeId": "--id"}

func (a *app) signCommand() *cobra.Command {
	var f signerFlags
	var evidence, out string
	o := agent.Outcome{Context: agent.OutcomeContext}
	cmd := &cobra.Command{
		Use:   "sign SUBJECT --key FILE --signer SLUG --domain D --result R --evidence FILE",
		Short: "Sign an outcome about another subject",
		Long: `Sign prints a compact JWS that says how some work of SUBJECT's went. It needs the
agent's key, and no registry. Only the hash of the evidence goes in: keep the file.

To have it recorded, give it to "passport outcome submit" or the MCP tool
submit_signed_outcome, or add it to content/outcomes/ in a pull request.`,
		Example: `  passport outcome sign translator --key ~/reviewer.key --signer reviewer --issuer https://you.github.io/registry \
    --domain translation --result success --evidence transcript.txt -o outcome.jws`,
		Args: cobra.ExactArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			key, err := f.load()
			if err != nil {
				return err
			}
			if o.EvidenceHash = strings.ToLower(o.EvidenceHash); evidence != "" {
				if o.EvidenceHash, err = hashFile(evidence); err != nil {
					return problem.Usagef("--evidence: %w", err)
				}
			}
			o.Registry, o.Signer, o.Subject = f.issuer, f.signer, args[0]
			o.ID, o.SignedAt = cmp.Or(o.ID, strings.ToLower(rand.Text())), time.Now().UTC().Format(time.RFC3339)
			if member, err := o.Check(); err != nil {
				return problem.Usagef("%s: %w", outcomeFlags[member], err)
			}
			if err := o.CheckParties(f.issuer); err != nil {
				return err
			}
			compact, err := key.Sign(jws.Outcome, o)
			if err == nil && out != "" {
				err = saveOutcome(out, compact)
			}
			if err != nil {
				return err
			}
			return a.result(map[string]any{"outcome": o, "kid": key.ID, "jws": compact}, func() {
				if out == "" {
					fmt.Println(compact)
				} else {
					sayf("Signed outcome %s, in %s", o.ID, out)
				}
			})
		},
	}
	f.register(cmd)
	flags := cmd.Flags()
	flags.StringVar(&o.Domain, "domain", "", "the `field` of the work, such as code-review")
	flags.StringVar((*string)(&o.Result), "result", "", "`how` it went: success, partial or failure")
	flags.StringVar(&evidence, "evidence", "", "the `file` that shows it, of which only the hash is signed")
	flags.StringVar(&o.EvidenceHash, "evidence-hash", "", "that SHA-256 `hash` itself, in hex")
	flags.StringVar(&o.ID, "id", "", "an `id` that this signer has not used (default: a random one)")
	flags.StringVarP(&out, "output", "o", "", "write it to this `file`")
	required(cmd, "domain", "result")
	cmd.MarkFlagsOneRequired("evidence", "evidence-hash")
	cmd.MarkFlagsMutuallyExclusive("evidence", "evidence-hash")
	return cmd
}

// saveOutcome replaces nothing but an earlier outcome: a slip could name the key or
// the evidence.
func saveOutcome(name, compact string) error {
	if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
		old, _ := text.ReadFile(name, agent.MaxSignedSize) // what cannot be read is no outcome
		if _, err := agent.ParseOutcome(string(old)); err != nil {
			return problem.Usagef("-o: %s holds something other than one outcome, and is not overwritten", text.Visible(name))
		}
	}
	if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
		return problem.Usagef("-o: %w", err)
	}
	return disk.WriteFile(name, []byte(compact+"\n"))
}

func hashFile(name string) (string, error) {
	const most = 16 << 30
	f, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer f.Close()
	errLarge := fmt.Errorf("%w: the limit is 16 GiB; give its hash with --evidence-hash", text.ErrTooLarge)
	if info, err := f.Stat(); err == nil && info.Size() > most {
		return "", errLarge
	}
	h := sha256.New()
	if n, err := io.Copy(h, io.LimitReader(f, most+1)); err != nil || n > most { // a pipe has no size
		return "", cmp.Or(err, errLarge)
	}
	return hex.EncodeToString(h.Sum(nil)), nil
}

// judgeCommand is "submit", or "check", which does the same and records nothing.
func (a *app) judgeCommand(submit bool) *cobra.Command {
	const rules = `

A file holds one outcome on each line, and - is standard input. With no file, it
takes those in content/outcomes/. It exits 1 if any is refused, with a code:
UNKNOWN_SIGNER, REVOKED_SIGNER, BAD_SIGNATURE, REPLAY, SELF_OUTCOME,
WRONG_REGISTRY, UNKNOWN_SUBJECT or MALFORMED.`
	cmd, access := &cobra.Command{
		Use: "check [FILE...]", Short: "Say whether outcomes would be recorded, with no key",
		Long:    "Check judges outcomes as submit would, and changes nothing. It is for a pull\nrequest's CI." + rules,
		Example: "  passport outcome check\n  passport outcome check outcome.jws",
	}, workspace.Read
	if submit {
		cmd, access = &cobra.Command{
			Use: "submit [FILE...]", Short: "Record signed outcomes",
			Long:    "Submit signs a receipt for each outcome that holds, and makes one commit, which also\nremoves each file in content/outcomes/ that it has recorded." + rules,
			Example: "  passport outcome submit outcome.jws\n  passport outcome submit",
		}, workspace.Write
	}
	cmd.RunE = func(cmd *cobra.Command, files []string) error {
		all, err := readSubmissions(files) // before the lock, since a pipe may be slow
		if err != nil {
			return err
		}
		return a.with(access, func(ctx context.Context, r *workspace.Workspace, _ []string) (err error) {
			if len(files) == 0 {
				all, err = subjects.WaitingOutcomes(r)
			}
			if err == nil && submit {
				err = subjects.SubmitOutcomes(ctx, r, all)
			} else if err == nil {
				subjects.CheckOutcomes(r, all)
			}
			if err != nil {
				return err
			}
			return a.resultThen(all.Err(), map[string]any{"outcomes": all}, func() { printSubmissions(all) })
		})(cmd, files)
	}
	return cmd
}

func readSubmissions(files []string) (all subjects.Submissions, err error) {
	for _, name := range files {
		var data []byte
		if name == "-" {
			data, err = text.Read(os.Stdin, subjects.MaxOutcomesFileSize)
		} else if strings.HasPrefix(name, "eyJ") && strings.Count(name, ".") == 2 {
			return nil, problem.Usagef("that is an outcome, not a file's name").Hintf("save it, or pipe it in and give -")
		} else {
			data, err = text.ReadFile(name, subjects.MaxOutcomesFileSize)
		}
		if err != nil {
			return nil, problem.Usagef("%w", err)
		}
		all = append(all, subjects.ParseSubmissions(name, data)...)
	}
	return all, nil
}

func printSubmissions(all subjects.Submissions) {
	if len(all) == 0 {
		sayf("No outcome waits in %s.", content.OutcomesDir)
	}
	for _, s := range all {
		switch o := s.Outcome; {
		case !s.Accepted:
			sayf("%s: refused, %s: %s", s.From, s.Code, s.Error)
		case s.Already:
			sayf("%s: already recorded, as receipt %s; it counts once", s.From, receipt.Short(s.ReceiptID))
		case s.ReceiptID == "":
			sayf("%s: would be recorded: %s reports %s for %s in %s", s.From, o.Signer, o.Result, o.Subject, o.Domain)
		default:
			sayf("%s: receipt %s: %s reports %s for %s in %s", s.From, receipt.Short(s.ReceiptID), o.Signer, o.Result, o.Subject, o.Domain)
		}
	}
}
