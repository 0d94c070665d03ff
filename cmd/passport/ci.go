package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/passport/passport/internal/operator/ci"
	"github.com/passport/passport/internal/operator/workspace"
)

func (a *app) ciCommand() *cobra.Command {
	parent := &cobra.Command{
		Use:     "ci",
		Short:   "The steps of a registry's GitHub workflows",
		Example: "  passport ci check",
	}
	return withSubcommands(parent,
		a.ciCheckCommand(), a.ciPlanCommand(), a.ciUnobservedCommand(), a.ciPendingCommand(), a.ciWorkflowsCommand(), a.ciMaskCommand())
}

func (a *app) ciCheckCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "check",
		Short: "Check every file that people edit, with no key or network",
		Long: `Check reads each subject and benchmark as a run would, and renders the site without
writing it. It lists the subjects that have no receipt yet, with what merging each
would allow. "passport outcome check" does the same for outcomes.`,
		Example: "  passport ci check",
		Args:    cobra.NoArgs,
		RunE: a.inRegistry(workspace.Read, func(_ context.Context, w *workspace.Workspace, _ []string) error {
			proposals, err := ci.Review(w)
			if err != nil {
				return err
			}
			return a.result(map[string]any{"new_subjects": proposals}, func() {
				for _, proposal := range proposals {
					line := fmt.Sprintf("%s: a new %s", proposal.Subject, proposal.Kind)
					for _, caution := range proposal.Caution {
						line += "; " + caution
					}
					sayf("%s", line)
				}
				sayf("The files are in order, and the site builds.")
			})
		}),
	}
}

func (a *app) ciPlanCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "plan",
		Short:   "Divide a run among jobs: shards, shards of packages, and one for each stdio subject",
		Example: "  passport ci plan --json",
		Args:    cobra.NoArgs,
		RunE: a.inRegistry(workspace.Read, func(_ context.Context, w *workspace.Workspace, _ []string) error {
			jobs, err := ci.Plan(w)
			if err != nil {
				return err
			}
			return a.result(jobs, func() {
				for _, job := range jobs.Shards {
					sayf("passport run --shard %s --no-commands --out DIR", job.Target)
				}
				for _, job := range jobs.Packages {
					sayf("passport run --shard %s --packages --out DIR", job.Target)
				}
				for _, job := range jobs.Commands {
					sayf("passport run %s --allow-exec --out DIR", job.Target)
				}
				sayf("passport run --from DIR")
			})
		}),
	}
}

func (a *app) ciUnobservedCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "unobserved",
		Short: "Fail if a service has never been observed, or has never started",
		Long: `Unobserved lists each service that has no observation, and each command or package
that has never answered. It exits 1 if there is one. It leaves out the subjects that
were imported from an MCP Registry, since anyone may list a broken server there.`,
		Example: "  passport ci unobserved",
		Args:    cobra.NoArgs,
		RunE: a.inRegistry(workspace.Read, func(_ context.Context, w *workspace.Workspace, _ []string) error {
			unobserved, err := ci.FindUnobserved(w)
			if err != nil {
				return err
			}
			return a.resultWithVerdict(unobserved.Err(), map[string]any{"subjects": unobserved}, func() {
				for _, service := range unobserved {
					sayf("%s: %s", service.Subject, service.Reason)
				}
			})
		}),
	}
}

func (a *app) ciWorkflowsCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "workflows",
		Short:   "Write this release's workflows over the registry's, and commit them",
		Example: "  passport ci workflows",
		Args:    cobra.NoArgs,
		RunE: a.inRegistry(workspace.Write, func(ctx context.Context, w *workspace.Workspace, _ []string) error {
			files, err := ci.UpdateWorkflows(ctx, w)
			if err != nil {
				return err
			}
			return a.result(map[string]any{"files": files}, func() { sayf("Wrote %s", strings.Join(files, ", ")) })
		}),
	}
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
			variables, err := readEnvFile(envFile)
			if err != nil {
				return err
			}
			commands := ci.MaskCommands(variables)
			return a.result(map[string]any{"commands": commands}, func() {
				for _, command := range commands {
					// The runner must get each value exactly, and sayf would spell some characters out.
					fmt.Println(command)
				}
			})
		},
	}
	cmd.Flags().StringVar(&envFile, "env-file", "", "the `file` of NAME=value lines")
	markRequired(cmd, "env-file")
	return cmd
}
