package main

import (
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/signed/anchor"
	"github.com/passport/passport/internal/site/fetch"
)

func parseFile[T any](file string, limit int, parse func([]byte) (T, error)) (v T, err error) {
	data, err := text.ReadFile(file, limit)
	if err != nil {
		return v, problem.Usagef("%w", err)
	}
	if v, err = parse(data); err != nil {
		return v, problem.Usagef("%s: %w", text.Visible(file), err)
	}
	return v, nil
}

// parseFlagFile reads the file that a flag names, or returns nil if it names none.
func parseFlagFile[T any](flag, name string, limit int, parse func([]byte) (*T, error)) (*T, error) {
	if name == "" {
		return nil, nil
	} else if fetch.IsURL(name) {
		return nil, problem.Usagef("%s takes a file, not a URL", flag).Hintf("download it once and keep it: what is fetched with the evidence cannot vouch for it")
	}
	v, err := parseFile(name, limit, parse)
	if err != nil {
		return nil, problem.Usagef("%s: %w", flag, err)
	}
	return v, nil
}

// readTrustedRoot returns the bytes of --trusted-root, once they have parsed.
func readTrustedRoot(name string) (data []byte, err error) {
	_, err = parseFlagFile("--trusted-root", name, anchor.MaxRootSize, func(read []byte) (*anchor.Root, error) {
		data = read
		return anchor.ParseRoot(read)
	})
	return data, err
}

func allowPrivateFlag(cmd *cobra.Command, allow *bool) {
	cmd.Flags().BoolVar(allow, "allow-private", false, "admit the named origin even on a private network, loopback or plain HTTP")
}

// completeSlugs offers the subjects that are not on the command line yet.
func (a *app) completeSlugs(_ *cobra.Command, args []string, _ string) (slugs []string, _ cobra.ShellCompDirective) {
	if dir, err := content.FindRoot(a.dir); err == nil {
		slugs, _ = content.Slugs(os.DirFS(dir)) // a shell has nowhere to show an error
	}
	return slices.DeleteFunc(slugs, func(s string) bool { return slices.Contains(args, s) }), cobra.ShellCompDirectiveNoFileComp
}

func required(cmd *cobra.Command, flags ...string) {
	for _, name := range flags {
		cobra.CheckErr(cmd.MarkFlagRequired(name))
	}
}

// optionalArg returns a command's one argument, or what stands for it if there is none.
func optionalArg(args []string, otherwise string) string {
	if len(args) == 0 || args[0] == "" {
		return otherwise
	}
	return args[0]
}
