package main

import (
	"errors"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/config/target"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/observe/mcp"
)

// sourceFlags describe one service on the command line.
type sourceFlags struct {
	target.Source
	headers, env []string
}

func (f *sourceFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.Type, "type", "", "the `kind` of thing that it is: "+known.Types()+" (default: by its path)")
	flags.StringVar(&f.TokenEnv, "token-env", "", "the `variable` that holds a bearer token")
	flags.StringArrayVar(&f.headers, "header", nil, "a `header` to send, as 'Name: ${VARIABLE}'")
	flags.StringArrayVar(&f.env, "env", nil, "a `variable` to pass to a command, as NAME or NAME=VALUE")
	flags.StringArrayVar(&f.AllowEcho, "allow-echo", nil, "a `variable` whose value may be published if the server repeats it; HOME is your home folder")
	allowPrivateFlag(cmd, &f.AllowPrivate)
}

// registerStored is for a command that stores the source.
func (f *sourceFlags) registerStored(cmd *cobra.Command) {
	f.register(cmd)
	cmd.Flags().StringVar(&f.URL, "url", "", "the service's `URL`; write ${VARIABLE} in place of a secret")
	allowLiteralFlag(cmd, &f.AllowLiteral)
}

func allowLiteralFlag(cmd *cobra.Command, allow *bool) {
	cmd.Flags().BoolVar(allow, "allow-literal", false, "store the URL or command as it is written, even what is not plainly public")
}

// take moves what follows "--" into the source, and returns the arguments before it.
func (f *sourceFlags) take(cmd *cobra.Command, args []string) []string {
	if dash := cmd.ArgsLenAtDash(); dash >= 0 {
		args, f.Command = args[:dash], args[dash:]
	}
	f.parse()
	return args
}

// parse reads the flags that may be repeated.
func (f *sourceFlags) parse() {
	f.Headers, f.Env = map[string]string{}, map[string]string{}
	for _, header := range f.headers {
		name, value, _ := strings.Cut(header, ":")
		f.Headers[name] = strings.TrimSpace(value)
	}
	for _, assignment := range f.env {
		name, value, given := strings.Cut(assignment, "=")
		if f.Env[name] = value; !given {
			f.Env[name] = "${" + name + "}"
		}
	}
}

func (f *sourceFlags) given() bool { return f.URL != "" || len(f.Command) > 0 }

func (f *sourceFlags) check() error {
	if key, err := f.Check(); err != nil {
		return problem.Usagef("%s: %w", key, err)
	}
	return nil
}

func allowExecFlag(cmd *cobra.Command, allow *bool) {
	cmd.Flags().BoolVar(allow, "allow-exec", false, "run the commands of stdio servers that a file names, with your rights")
}

// timeout is a flag for a duration above zero.
type timeout time.Duration

func timeoutFlag(cmd *cobra.Command, d *time.Duration) {
	*d = mcp.DefaultTimeout
	cmd.Flags().Var((*timeout)(d), "timeout", "the longest wait for one reply")
}

func (t *timeout) String() string { return time.Duration(*t).String() }
func (t *timeout) Type() string   { return "duration" }

func (t *timeout) Set(s string) error {
	d, err := time.ParseDuration(s)
	if *t = timeout(d); err != nil || d <= 0 || d > 24*time.Hour {
		return errors.New("want a time such as 30s, of at most 24h")
	}
	return nil
}
