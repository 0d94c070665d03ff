package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/passport/passport/internal/config/target"
	"github.com/passport/passport/internal/operator/ci"
	"github.com/passport/passport/internal/operator/workspace"
)

func (a *app) ciCommand() *cobra.Command {
	return parent("ci", "The steps of a registry's GitHub workflows", "  passport ci check", &cobra.Command{
		Use: "check", Short: "Check every file that people edit, with no key or network",
		Long: `Check reads each subject and benchmark as a run would, and renders the site without
writing it. It lists the subjects that have no receipt yet, with what merging each
would allow. "passport outcome check" does the same for outcomes.`,
		Example: "  passport ci check", Args: cobra.NoArgs,
		RunE: a.with(workspace.Read, func(_ context.Context, r *workspace.Workspace, _ []string) error {
			proposals, err := ci.Review(r)
			if err != nil {
				return err
			}
			return a.result(map[string]any{"new_subjects": proposals}, func() {
				for _, p := range proposals {
					sayf("%s", strings.Join(append([]string{p.Subject + ": a new " + string(p.Kind)}, p.Caution...), "; "))
				}
				sayf("The files are in order, and the site builds.")
			})
		}),
	}, &cobra.Command{
		Use: "plan", Short: "Divide a run among jobs: shards, and one for each stdio subject", Example: "  passport ci plan --json", Args: cobra.NoArgs,
		RunE: a.with(workspace.Read, func(_ context.Context, r *workspace.Workspace, _ []string) error {
			jobs, err := ci.Plan(r)
			if err != nil {
				return err
			}
			return a.result(jobs, func() {
				for _, job := range jobs.Shards {
					sayf("passport run --shard %s --no-commands --out DIR", job.Target)
				}
				for _, job := range jobs.Commands {
					sayf("passport run %s --allow-exec --out DIR", job.Target)
				}
				sayf("passport run --from DIR")
			})
		}),
	}, &cobra.Command{
		Use: "workflows", Short: "Write this release's workflows over the registry's, and commit them", Example: "  passport ci workflows", Args: cobra.NoArgs,
		RunE: a.with(workspace.Write, func(ctx context.Context, r *workspace.Workspace, _ []string) error {
			names, err := ci.UpdateWorkflows(ctx, r)
			if err != nil {
				return err
			}
			return a.result(map[string]any{"files": names}, func() { sayf("Wrote %s", strings.Join(names, ", ")) })
		}),
	}, a.ciMaskCommand())
}

func (a *app) ciMaskCommand() *cobra.Command {
	var envFile string
	cmd := &cobra.Command{
		Use:   "mask --env-file FILE",
		Short: "Tell GitHub Actions to hide the values of an env file in its log",
		Long: `Mask reads a file as "passport run --env-file" does, and prints an add-mask command
for each value. Its output has the secrets in it, so run it only in a workflow.`,
		Example: "  passport ci mask --env-file secrets.env",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			variables, err := parseFile(envFile, target.MaxEnvFileSize, target.ParseEnvFile)
			if err != nil {
				return err
			}
			commands := ci.MaskCommands(variables)
			return a.result(map[string]any{"commands": commands}, func() {
				for _, command := range commands {
					fmt.Println(command) // not sayf, since the runner must get each value exactly
				}
			})
		},
	}
	cmd.Flags().StringVar(&envFile, "env-file", "", "the `file` of NAME=value lines")
	required(cmd, "env-file")
	return cmd
}
