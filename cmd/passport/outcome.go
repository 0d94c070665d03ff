package main

import (
	"context"
	"fmt"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/operator/signer"
	"github.com/passport/passport/internal/operator/subjects"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/receipt"
)

func (a *app) outcomeCommand() *cobra.Command {
	parent := &cobra.Command{
		Use:     "outcome",
		Short:   "Sign, check and record an agent's word on another subject",
		Example: "  passport outcome submit outcome.jws",
	}
	return withSubcommands(parent, a.outcomeSignCommand(), a.outcomeCheckCommand(), a.outcomeSubmitCommand())
}

type signFlags struct {
	signer    signer.Options
	statement signer.Statement
	output    string
}

func (a *app) outcomeSignCommand() *cobra.Command {
	var f signFlags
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
			f.statement.Subject = args[0]
			return a.signOutcome(&f)
		},
	}
	signerFlags(cmd, &f.signer)
	flags := cmd.Flags()
	flags.StringVar(&f.statement.Domain, "domain", "", "the `field` of the work, such as code-review")
	flags.StringVar(&f.statement.Result, "result", "", "`how` it went: success, partial or failure")
	flags.StringVar(&f.statement.EvidenceFile, "evidence", "", "the `file` that shows it, of which only the hash is signed")
	flags.StringVar(&f.statement.EvidenceHash, "evidence-hash", "", "that SHA-256 `hash` itself, in hex")
	flags.StringVar(&f.statement.ID, "id", "", "an `id` that this signer has not used (default: a random one)")
	flags.StringVarP(&f.output, "output", "o", "", "write it to this `file`")
	markRequired(cmd, "domain", "result")
	cmd.MarkFlagsOneRequired("evidence", "evidence-hash")
	cmd.MarkFlagsMutuallyExclusive("evidence", "evidence-hash")
	return cmd
}

func (a *app) signOutcome(f *signFlags) error {
	agentSigner, err := signer.Load(f.signer)
	if err != nil {
		return err
	}
	outcome, compact, err := agentSigner.SignOutcome(f.statement, time.Now())
	if err != nil {
		return err
	}
	if f.output != "" {
		if err := signer.SaveOutcome(f.output, compact); err != nil {
			return err
		}
	}
	return a.result(map[string]any{"outcome": outcome, "kid": agentSigner.Key.ID, "jws": compact}, func() {
		if f.output == "" {
			fmt.Println(compact)
		} else {
			sayf("Signed outcome %s, in %s", outcome.ID, f.output)
		}
	})
}

// outcomeFilesHelp ends the help of both check and submit.
const outcomeFilesHelp = `

A file holds one outcome on each line, and - is standard input. With no file, it
takes those in content/outcomes/. It exits 1 if any is refused, with a code:
UNKNOWN_SIGNER, REVOKED_SIGNER, BAD_SIGNATURE, REPLAY, SELF_OUTCOME,
WRONG_REGISTRY, UNKNOWN_SUBJECT or MALFORMED.`

func (a *app) outcomeCheckCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "check [FILE...]",
		Short: "Say whether outcomes would be recorded, with no key",
		Long: `Check judges outcomes as submit would, and changes nothing. It is for a pull
request's CI.` + outcomeFilesHelp,
		Example: `  passport outcome check
  passport outcome check outcome.jws`,
		RunE: func(cmd *cobra.Command, files []string) error {
			return a.judgeOutcomes(cmd.Context(), files, workspace.Read)
		},
	}
}

func (a *app) outcomeSubmitCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "submit [FILE...]",
		Short: "Record signed outcomes",
		Long: `Submit signs a receipt for each outcome that holds, and makes one commit, which also
removes each file in content/outcomes/ that it has recorded.` + outcomeFilesHelp,
		Example: `  passport outcome submit outcome.jws
  passport outcome submit`,
		RunE: func(cmd *cobra.Command, files []string) error {
			return a.judgeOutcomes(cmd.Context(), files, workspace.Extend)
		},
	}
}

// judgeOutcomes checks outcomes. Given access to write, it also records those that hold.
func (a *app) judgeOutcomes(ctx context.Context, files []string, access workspace.Access) error {
	// A pipe may be slow, so the files are read before the registry is locked.
	submissions, err := readSubmissions(files)
	if err != nil {
		return err
	}
	w, err := a.openRegistry(ctx, access)
	if err != nil {
		return err
	}
	defer w.Close()
	if len(files) == 0 {
		submissions, err = subjects.WaitingOutcomes(w)
		if err != nil {
			return err
		}
	}

	if access == workspace.Extend {
		if err := subjects.SubmitOutcomes(ctx, w, submissions); err != nil {
			return err
		}
	} else {
		subjects.CheckOutcomes(w, submissions)
	}
	return a.resultWithVerdict(submissions.Err(), map[string]any{"outcomes": submissions}, func() {
		printSubmissions(submissions)
	})
}

func readSubmissions(files []string) (subjects.Submissions, error) {
	var submissions subjects.Submissions
	for _, name := range files {
		isCompactJWS := strings.HasPrefix(name, "eyJ") && strings.Count(name, ".") == 2
		if isCompactJWS {
			return nil, problem.Usagef("that is an outcome, not a file's name").Hintf("save it, or pipe it in and give -")
		}
		data, err := readFileOrStdin(name, subjects.MaxOutcomesFileSize)
		if err != nil {
			return nil, problem.Usagef("%w", err)
		}
		submissions = append(submissions, subjects.ParseSubmissions(name, data)...)
	}
	return submissions, nil
}

func readFileOrStdin(name string, limit int) ([]byte, error) {
	if name == "-" {
		return text.Read(os.Stdin, limit)
	}
	return text.ReadFile(name, limit)
}

func printSubmissions(submissions subjects.Submissions) {
	if len(submissions) == 0 {
		sayf("No outcome waits in %s.", content.OutcomesDir)
	}
	for _, submission := range submissions {
		sayf("%s: %s", submission.From, describeSubmission(submission))
	}
}

func describeSubmission(submission *subjects.Submission) string {
	if !submission.Accepted {
		return fmt.Sprintf("refused, %s: %s", submission.Code, submission.Error)
	}
	if submission.Already {
		return fmt.Sprintf("already recorded, as receipt %s; it counts once", receipt.Short(submission.ReceiptID))
	}
	outcome := submission.Outcome
	statement := fmt.Sprintf("%s reports %s for %s in %s", outcome.Signer, outcome.Result, outcome.Subject, outcome.Domain)
	if submission.ReceiptID == "" {
		return "would be recorded: " + statement
	}
	return fmt.Sprintf("receipt %s: %s", receipt.Short(submission.ReceiptID), statement)
}
