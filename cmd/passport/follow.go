package main

import (
	"cmp"
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/userfile"
	"github.com/passport/passport/internal/check/alert"
	"github.com/passport/passport/internal/check/follow"
	"github.com/passport/passport/internal/check/verifyfile"
	"github.com/passport/passport/internal/diff/report"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/signed/keyring"
)

type followFlags struct {
	options  follow.Options
	reader   verifyfile.Reader
	minClass string
	markdown bool

	// At most one of these is set.
	out        string
	issues     string
	webhookEnv string
}

func (a *app) followCommand() *cobra.Command {
	var f followFlags
	cmd := &cobra.Command{
		Use:   "follow DIR|URL --jwks FILE --state FILE [SLUG...]",
		Short: "Tell what is new in a registry since the last look",
		Long: `Follow checks that a registry's log extends the one that it saw last, and tells each
new change of the named subjects, or of all, once. Run it on a schedule.

The first look only writes the state file. Each follower needs a file of its own.

It exits 0 whether or not there is news. It exits 1 on a rollback or a fork, and
saves both signed checkpoints beside the state file. It exits 3 if the site or the
destination failed, and the next run then tells what was left.`,
		Example: `  passport follow https://you.github.io/registry --jwks jwks.json --state follow.json weather
  passport follow ../registry --jwks jwks.json --state follow.json --from-start --markdown
  passport follow https://you.github.io/registry --jwks jwks.json --state chat.json --min-class breaking --webhook-env CHAT_URL`,
		Args: cobra.MinimumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error { return a.follow(cmd.Context(), args, &f) },
	}
	flags := cmd.Flags()
	flags.StringVar(&f.reader.JWKSFile, "jwks", "", "the registry's keys: a `file` that you saved and trust")
	flags.StringVar(&f.options.Issuer, "issuer", "", "the `URL` of the registry that you expect")
	flags.StringVar(&f.reader.WitnessPolicyFile, "witness-policy", "",
		"require the cosignatures that this C2SP policy `file` of yours asks for")
	flags.StringVar(&f.options.StateFile, "state", "", "the `file` that remembers what was seen and told")
	flags.StringVar(&f.minClass, "min-class", "informational", "the lowest `class` to tell: breaking, needs-review, non-breaking or informational")
	flags.BoolVar(&f.options.FromStart, "from-start", false, "at the first look, tell all that the log has")
	flags.BoolVar(&f.markdown, "markdown", false, "print Markdown")
	flags.StringVar(&f.out, "out", "", "write a file for each change to this `folder`")
	flags.StringVar(&f.issues, "github-issues", "", "open an issue for each change in this `OWNER/REPOSITORY`, with $GH_TOKEN")
	flags.StringVar(&f.webhookEnv, "webhook-env", "", "post each change to the URL in the variable of this `name`")
	flags.BoolVar(&f.options.AllowPrivate, "allow-private", false,
		"admit the registry and the destination even on a private network, loopback or plain HTTP")
	markRequired(cmd, "jwks", "state")
	cmd.MarkFlagsMutuallyExclusive("out", "github-issues", "webhook-env")
	return cmd
}

func (a *app) follow(ctx context.Context, args []string, f *followFlags) error {
	opts, err := f.read(args)
	if err != nil {
		return err
	}
	if a.json && f.markdown {
		return problem.Usagef("give --json or --markdown, not both")
	}
	destination, err := a.destinationOf(f)
	if err != nil {
		return err
	}
	if destination == nil {
		_, err := follow.Run(ctx, opts, newsPrinter{app: a, flags: f})
		return err
	}

	result, err := follow.Run(ctx, opts, destination)
	if err != nil {
		return err
	}
	return a.result(result, func() {
		for _, news := range result.News {
			sayf("Told of %s", news.Headline())
		}
		noteLook(result)
	})
}

// read returns the options, with what the flags' files have.
func (f *followFlags) read(args []string) (follow.Options, error) {
	opts := f.options
	opts.Address = args[0]
	opts.Subjects = args[1:]
	opts.Warnf = warnf
	if f.reader.JWKSFile == "" || opts.StateFile == "" {
		return opts, problem.Usagef("--jwks and --state must each name a file")
	}
	var err error
	opts.MinClass, err = change.ParseClass(f.minClass)
	if err != nil {
		return opts, problem.Usagef("--min-class: %w", err)
	}
	opts.Witnesses, err = f.reader.ReadWitnessPolicy()
	if err != nil {
		return opts, err
	}
	opts.Keys, err = userfile.ParseTrusted("--jwks", f.reader.JWKSFile, keyring.MaxJWKSSize, keyring.ParseJWKS)
	return opts, err
}

// destinationOf returns nil if the news is to be printed.
func (a *app) destinationOf(f *followFlags) (follow.Destination, error) {
	switch {
	case f.out != "":
		return a.folderDestination(f), nil
	case f.issues != "":
		token := cmp.Or(a.variable("GH_TOKEN"), a.variable("GITHUB_TOKEN"))
		if token == "" {
			return nil, problem.Usagef("--github-issues needs a token in GH_TOKEN or GITHUB_TOKEN")
		}
		apiURL := cmp.Or(a.variable("GITHUB_API_URL"), "https://api.github.com")
		issues, err := alert.NewIssues(apiURL, f.issues, token, f.options.AllowPrivate)
		if err != nil {
			return nil, problem.Usagef("--github-issues: %w", err)
		}
		return issues, nil
	case f.webhookEnv != "":
		// The flag's value is not quoted, since someone may have given the secret URL itself.
		webhook, err := alert.Webhook(a.variable(f.webhookEnv), f.options.AllowPrivate)
		if err != nil {
			return nil, problem.Usagef("--webhook-env: the variable that it names is not set to an HTTP or HTTPS URL")
		}
		return webhook, nil
	}
	return nil, nil
}

func (a *app) variable(name string) string {
	value, _ := a.env(name)
	return value
}

func (a *app) folderDestination(f *followFlags) follow.Destination {
	if a.json {
		return alert.Folder(f.out, ".json", func(news *follow.News) ([]byte, error) { return canon.Format(news) })
	}
	extension := ".txt"
	if f.markdown {
		extension = ".md"
	}
	return alert.Folder(f.out, extension, func(news *follow.News) ([]byte, error) { return []byte(f.render(news)), nil })
}

func (f *followFlags) render(news *follow.News) string {
	if f.markdown {
		return news.Markdown()
	}
	return news.Text()
}

// A newsPrinter is the destination that is standard output.
type newsPrinter struct {
	app   *app
	flags *followFlags
}

// Tell fails if the output does, so that news is not lost to a full disk.
func (p newsPrinter) Tell(ctx context.Context, result *follow.Result, begin func(*follow.News) error) error {
	if p.app.json {
		if len(result.News) > 0 {
			if err := begin(result.News[len(result.News)-1]); err != nil {
				return err
			}
		}
		return p.app.result(result, nil)
	}

	printOne := func(_ context.Context, news *follow.News) error {
		_, err := fmt.Println(p.flags.render(news))
		return err
	}
	if err := follow.TellFunc(printOne).Tell(ctx, result, begin); err != nil {
		return err
	}
	noteLook(result)
	return nil
}

// noteLook says nothing after an ordinary look, so that a scheduler mails only news.
func noteLook(result *follow.Result) {
	if result.FirstLook {
		notef("following %s from leaf %d on", report.Plain(result.Issuer), result.From)
	}
}
