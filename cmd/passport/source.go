package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/passport/passport/internal/base/env"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/config/target"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/model/release"
)

// sourceFlags describe one service on the command line.
type sourceFlags struct {
	// plain has the members that a flag sets as they are.
	plain   target.Source
	headers []string
	env     []string
}

func (f *sourceFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.plain.Type, "type", "", "the `kind` of thing that it is: "+known.Types()+" (default: by its path)")
	flags.StringVar(&f.plain.TokenEnv, "token-env", "", "the `variable` that holds a bearer token")
	flags.StringArrayVar(&f.headers, "header", nil, "a `header` to send, as 'Name: ${VARIABLE}'")
	flags.StringArrayVar(&f.env, "env", nil, "a `variable` to pass to a command, as NAME or NAME=VALUE; a package gets a placeholder for NAME")
	flags.StringVar(&f.plain.Bin, "bin", "", "which `program` of a package to run, if it has several")
	flags.BoolVar(&f.plain.Network, "allow-network", false, "give a package the network, and with it all that this machine can reach")
	flags.StringArrayVar(&f.plain.AllowEcho, "allow-echo", nil,
		"a `variable` whose value may be published if the server repeats it; HOME is your home folder")
	clientFlags(cmd, &f.plain.OAuth)
	flags.BoolVar(&f.plain.NoLogin, "no-login", false, "do not use a login that is stored for the URL")
	allowPrivateFlag(cmd, &f.plain.AllowPrivate)
}

// clientFlags adds the flags that describe an OAuth client.
func clientFlags(cmd *cobra.Command, client *target.OAuth) {
	flags := cmd.Flags()
	flags.StringVar(&client.ClientID, "client-id", "", "the `id` of an OAuth client that is registered with the issuer")
	flags.StringVar(&client.ClientSecretEnv, "client-secret-env", "", "the `variable` that holds the client's secret")
	flags.StringVar(&client.ClientKeyEnv, "client-key-env", "", "the `variable` that holds the client's private key, in place of a secret")
	flags.StringVar(&client.AuthIssuer, "auth-issuer", "", "the `URL` of the only issuer that is sent the client's credential")
	flags.StringArrayVar(&client.Scopes, "scope", nil, "a `scope` to ask for; may be repeated (default: those that the server asks for)")
}

func checkClientNames(environment env.Env, client target.OAuth) error {
	if err := target.CheckTypedNames(environment, client.ClientSecretEnv); err != nil {
		return problem.Usagef("--client-secret-env: %w", err)
	}
	if err := target.CheckTypedNames(environment, client.ClientKeyEnv); err != nil {
		return problem.Usagef("--client-key-env: %w", err)
	}
	return nil
}

// registerStored adds the flags of a command that stores the source.
func (f *sourceFlags) registerStored(cmd *cobra.Command) {
	f.register(cmd)
	cmd.Flags().StringVar(&f.plain.URL, "url", "", "the service's `URL`; write ${VARIABLE} in place of a secret")
	cmd.Flags().StringVar(&f.plain.Package, "package", "", "the service's `package`, as npm:NAME or pypi:NAME; its arguments follow --")
	allowLiteralFlag(cmd, &f.plain.AllowLiteral)
}

// source returns the source that the flags describe. The words are those after "--", which are a
// package's arguments or else a command.
func (f *sourceFlags) source(words []string) target.Source {
	return f.sourceAt(f.plain.URL, words)
}

// sourceAt is [sourceFlags.source] with an address, which may be a URL, a file, a package or empty.
func (f *sourceFlags) sourceAt(address string, words []string) target.Source {
	source := f.plain
	source.URL = address
	if release.IsName(address) && source.Package == "" {
		source.Package = address
		source.URL = ""
	}
	if source.Package != "" {
		source.Args = words
	} else {
		source.Command = words
	}

	source.Headers = map[string]string{}
	for _, header := range f.headers {
		name, value, _ := strings.Cut(header, ":")
		source.Headers[name] = strings.TrimSpace(value)
	}
	source.Env = map[string]string{}
	for _, assignment := range f.env {
		name, value, hasValue := strings.Cut(assignment, "=")
		if !hasValue && source.Package != "" {
			value = target.Placeholder
		} else if !hasValue {
			value = "${" + name + "}"
		}
		source.Env[name] = value
	}
	return source
}

// checkNames refuses a secret that was typed where the name of its variable belongs.
func (f *sourceFlags) checkNames(environment env.Env) error {
	if err := target.CheckTypedNames(environment, f.plain.TokenEnv); err != nil {
		return problem.Usagef("--token-env: %w", err)
	}
	if err := checkClientNames(environment, f.plain.OAuth); err != nil {
		return err
	}
	if err := target.CheckTypedNames(environment, f.plain.AllowEcho...); err != nil {
		return problem.Usagef("--allow-echo: %w", err)
	}
	hasValue := func(assignment string) bool { return strings.Contains(assignment, "=") }
	if err := target.CheckTypedNames(environment, slices.DeleteFunc(slices.Clone(f.env), hasValue)...); err != nil {
		return problem.Usagef("--env: %w", err)
	}
	return nil
}

// splitAtDashes returns the arguments before "--", and the server's command that follows it.
func splitAtDashes(cmd *cobra.Command, args []string) (own, command []string) {
	dashes := cmd.ArgsLenAtDash()
	if dashes < 0 {
		return args, nil
	}
	return args[:dashes], args[dashes:]
}
