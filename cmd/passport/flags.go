package main

import (
	"errors"
	"os"
	"slices"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/passport/passport/internal/check/verifyfile"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/diff/compare"
	"github.com/passport/passport/internal/observe"
	"github.com/passport/passport/internal/observe/mcp"
)

func markRequired(cmd *cobra.Command, names ...string) {
	for _, name := range names {
		cobra.CheckErr(cmd.MarkFlagRequired(name))
	}
}

// hasAnyFlag reports whether the command line has any of some flags.
func hasAnyFlag(cmd *cobra.Command, names ...string) bool {
	return slices.ContainsFunc(names, cmd.Flags().Changed)
}

// hasOnlyFlag reports whether the command line has a flag, and no other but the global ones.
func hasOnlyFlag(cmd *cobra.Command, name string) bool {
	hasOthers := false
	cmd.LocalFlags().VisitAll(func(flag *pflag.Flag) {
		if flag.Changed && flag.Name != name {
			hasOthers = true
		}
	})
	return cmd.Flags().Changed(name) && !hasOthers
}

// optionalArg returns a command's one argument, or a default if there is none.
func optionalArg(args []string, ifAbsent string) string {
	if len(args) == 0 || args[0] == "" {
		return ifAbsent
	}
	return args[0]
}

// completeSlugs offers the subjects that are not on the command line yet. It offers none after an
// error, since a shell has nowhere to show one.
func (a *app) completeSlugs(_ *cobra.Command, args []string, _ string) ([]string, cobra.ShellCompDirective) {
	dir, err := content.FindRoot(a.dir)
	if err != nil {
		return nil, cobra.ShellCompDirectiveNoFileComp
	}
	slugs, _ := content.Slugs(os.DirFS(dir))
	slugs = slices.DeleteFunc(slugs, func(slug string) bool { return slices.Contains(args, slug) })
	return slugs, cobra.ShellCompDirectiveNoFileComp
}

func allowPrivateFlag(cmd *cobra.Command, allow *bool) {
	cmd.Flags().BoolVar(allow, "allow-private", false,
		"admit the named origin even on a private network, loopback or plain HTTP")
}

func allowExecFlag(cmd *cobra.Command, allow *bool) {
	cmd.Flags().BoolVar(allow, "allow-exec", false,
		"run the commands of stdio servers that a file names, and packages where there is no sandbox, with your rights")
}

// packageFlags are for a command that takes a package on its command line.
type packageFlags struct {
	allowExec bool
	asOfToday bool
}

func (f *packageFlags) register(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.allowExec, "allow-exec", false, "run a package with your rights if there is no sandbox")
	cmd.Flags().BoolVar(&f.asOfToday, "today", false,
		"give a package the dependencies that a client gets now, and not those of its publication")
}

func (f *packageFlags) apply(opts observe.Options) observe.Options {
	opts.AllowExec = f.allowExec
	opts.AsOfToday = f.asOfToday
	return opts
}

func allowLiteralFlag(cmd *cobra.Command, allow *bool) {
	cmd.Flags().BoolVar(allow, "allow-literal", false,
		"store the URL or command as it is written, even what is not plainly public")
}

func strictFlag(cmd *cobra.Command, opts *compare.Options) {
	cmd.Flags().BoolVar(&opts.Strict, "strict", false,
		"judge by pure containment, under which a new optional parameter can break")
}

func reasonFlag(cmd *cobra.Command, reason *string) {
	cmd.Flags().StringVar(reason, "reason", "", "why; this `text` is public and permanent")
}

// readerFlags adds the flags that say what the reader of a registry trusts.
func readerFlags(cmd *cobra.Command, reader *verifyfile.Reader) {
	pinFlags(cmd, reader)
	allowPrivateFlag(cmd, &reader.AllowPrivate)
}

func pinFlags(cmd *cobra.Command, reader *verifyfile.Reader) {
	flags := cmd.Flags()
	flags.StringVar(&reader.JWKSFile, "jwks", "", "the registry's keys: a `file` that you saved and trust")
	flags.StringVar(&reader.Issuer, "issuer", "", "the `URL` of the registry that you expect")
	flags.StringVar(&reader.RootFile, "trusted-root", "",
		"the trusted_root.json `file` to check anchors against (default: a built-in copy of Sigstore's)")
	flags.StringVar(&reader.WitnessPolicyFile, "witness-policy", "",
		"require the cosignatures that this C2SP policy `file` of yours asks for")
}

func timeoutFlag(cmd *cobra.Command, timeout *time.Duration) {
	*timeout = mcp.DefaultTimeout
	cmd.Flags().Var((*timeoutValue)(timeout), "timeout", "the longest wait for one reply")
}

// A timeoutValue is a flag's duration, which is above zero and at most a day.
type timeoutValue time.Duration

func (t *timeoutValue) String() string { return time.Duration(*t).String() }
func (t *timeoutValue) Type() string   { return "duration" }

func (t *timeoutValue) Set(value string) error {
	duration, err := time.ParseDuration(value)
	if err != nil || duration <= 0 || duration > 24*time.Hour {
		return errors.New("want a time such as 30s, of at most 24h")
	}
	*t = timeoutValue(duration)
	return nil
}

func allFlag(cmd *cobra.Command, all *bool) {
	cmd.Flags().BoolVar(all, "all", false, "list every change, and cut no text short")
}
