package subjects

import (
	"context"
	"regexp"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/slug"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/clientconfig"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/config/target"
	"github.com/passport/passport/internal/observe"
	"github.com/passport/passport/internal/operator/workspace"
)

// Import registers the servers of an MCP client's configuration, in one commit. A server that cannot
// be registered is skipped, and its result says why.
func Import(
	ctx context.Context, w *workspace.Workspace, servers []clientconfig.Server, opts ServiceOptions,
) ([]*RegisteredService, error) {
	var services []*RegisteredService
	var taken, registered, files []string
	packages := observe.NewPackages(w.Env, w.Now)
	for _, server := range servers {
		server.Source = followed(server.Source)
		if !opts.PublishAuthenticated && mayBePrivate(ctx, packages, server.Source) {
			server.Skipped = "its scope has an index of its own, so it may be private; --publish-authenticated publishes it"
		}
		subject := slugFor(server.Name, taken)
		taken = append(taken, subject)

		service, err := importServer(w, subject, server, opts)
		if err != nil {
			return nil, err
		}
		service.Name = server.Name
		for _, note := range server.Notes {
			w.Warnf("%s: %s", text.Quote(server.Name), note)
		}
		services = append(services, service)

		if service.Skipped == "" {
			registered = append(registered, subject)
			files = append(files, content.SubjectFile(subject))
		}
	}
	return services, w.Commit(ctx, "Register "+workspace.NameSubjects(registered), files...)
}

// importServer writes one server's settings. It fails only for a cause that is not that server's.
func importServer(w *workspace.Workspace, subject string, server clientconfig.Server, opts ServiceOptions) (*RegisteredService, error) {
	if server.Disabled {
		return &RegisteredService{Subject: subject, Skipped: "it is disabled"}, nil
	}
	if server.Skipped != "" {
		return &RegisteredService{Subject: subject, Skipped: server.Skipped}, nil
	}
	service, err := writeService(w, subject, server.Source, opts)
	if problem.KindOf(err) == problem.Usage {
		return &RegisteredService{Subject: subject, Skipped: err.Error()}, nil
	}
	return service, err
}

// followed returns the package that an npx or uvx command runs, and any other source as it is. The version
// that a client is pinned to is left out, since a registry is there to tell of the next.
func followed(source target.Source) target.Source {
	converted, isPackage := source.AsPackage()
	if !isPackage {
		return source
	}
	converted.Package = converted.PackageName().At("").String()
	return converted
}

// mayBePrivate reports whether even the name of a package may be private. Without npm there is no telling,
// and then no run can observe it either.
func mayBePrivate(ctx context.Context, packages *observe.Packages, source target.Source) bool {
	if source.Package == "" || source.PackageName().Scope() == "" {
		return false
	}
	installer, err := packages.Installer()
	if err != nil {
		return false
	}
	hasOwnIndex, _ := installer.HasOwnIndex(ctx, source.PackageName())
	return hasOwnIndex
}

var notInSlug = regexp.MustCompile(`[^a-z0-9]+`)

// slugFor derives from a server's name a slug that is the same in every import. If the name's ASCII
// letters and digits do not tell it from other names, the slug ends with part of the name's hash.
func slugFor(name string, taken []string) string {
	const maxLength = 40
	const hashDigits = 8

	base := strings.Trim(notInSlug.ReplaceAllString(strings.ToLower(name), "-"), "-")
	isASCII := !strings.ContainsFunc(name, func(r rune) bool { return r > '~' })
	if isASCII && len(base) <= maxLength {
		// The suffix mends a name that is too short for a slug, or that is reserved.
		for _, candidate := range []string{base, base + "-mcp"} {
			if slices.Contains(taken, candidate) {
				break
			}
			if slug.Check(candidate) == nil {
				return candidate
			}
		}
	}

	prefix := base[:min(len(base), maxLength-len("-")-hashDigits)]
	prefix = strings.TrimRight(prefix, "-")
	hash := canon.Hash([]byte(name))[:hashDigits]
	if prefix == "" {
		return hash
	}
	return prefix + "-" + hash
}

// CheckImported fails if an import skipped every server.
func CheckImported(services []*RegisteredService) error {
	for _, service := range services {
		if service.Skipped == "" {
			return nil
		}
	}
	return problem.Usagef("no server was imported")
}
