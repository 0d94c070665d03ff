package target

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"

	"github.com/passport/passport/internal/model/release"
	"github.com/passport/passport/internal/model/surface"
)

// Placeholder is what a package is given where it wants a key. It is public wherever it stands.
const Placeholder = "placeholder"

// PackageName returns the package of a source that has been checked.
func (s *Source) PackageName() release.Name {
	name, _ := release.Parse(s.Package) // Check has parsed it.
	return name
}

func (s *Source) checkPackage() (key string, err error) {
	if _, err := release.Parse(s.Package); err != nil {
		return "package", err
	}
	switch {
	case s.URL != "" || len(s.Command) > 0:
		return "package", errors.New("give only one of a URL, a command and a package")
	case s.Type != "" && s.Type != "mcp":
		return "type", errors.New("a package speaks only mcp")
	case s.TokenEnv != "" || len(s.Headers) > 0 || s.Dir != "":
		return "package", errors.New("it runs in a sandbox, so it takes no token, header or folder")
	case s.Bin != "" && !release.IsBin(s.Bin):
		return "bin", errors.New("want the name of one of the package's programs")
	case len(s.Variables()) > 0:
		return "package", fmt.Errorf("it is given none of your variables; write %q in place of ${%s}", Placeholder, s.Variables()[0])
	}
	for name := range s.Env {
		if name == "" || CheckEnv(name) != nil {
			return "env", errors.New("want the name of an environment variable")
		}
	}
	return "", nil
}

// CheckFollowable is [Source.CheckPublic] for the subject of a registry. Its current release is the highest
// that was observed, which a tag need not point at.
func (s *Source) CheckFollowable() (key string, err error) {
	if key, err := s.CheckPublic(); err != nil {
		return key, err
	}
	if s.Package != "" && s.PackageName().IsTag() {
		return "package", errors.New("a tag cannot be followed; leave it out, or write a version or a range")
	}
	return "", nil
}

// packageTarget has no version, so that all the releases of a package are compared with each other.
func (s *Source) packageTarget() surface.Target {
	public := surface.Target{InputURL: s.PackageName().At("").PURL(), Bin: s.Bin, Network: s.Network}
	if len(s.Args) > 0 {
		public.Args = s.Args
	}
	if len(s.Env) > 0 {
		public.Env = s.Env
	}
	return public
}

// OfPackage returns the source that starts a release as a recorded target was started.
func OfPackage(recorded surface.Target, version string) (Source, error) {
	name, err := release.Parse(recorded.InputURL)
	if err != nil {
		return Source{}, err
	}
	s := Source{
		Package:      name.At(version).String(),
		Bin:          recorded.Bin,
		Args:         recorded.Args,
		Env:          recorded.Env,
		Network:      recorded.Network,
		AllowLiteral: true,
	}
	if key, err := s.Check(); err != nil {
		return Source{}, fmt.Errorf("%s: %w", key, err)
	}
	return s, nil
}

// installerSetting matches the variables that change what npx or uvx installs, or what else runs with it.
var installerSetting = regexp.MustCompile(`^(?i:npm_config_|uv_|pip_|xdg_|ld_|dyld_|` +
	`(path|home|userprofile|appdata|node_options|node_path|pythonpath|pythonhome)$)`)

// AsPackage returns the package that an npx or uvx command runs, with [Placeholder] in place of each
// value that is not public. It declines any other command, and one whose package only runs a script of
// the user's, as "npx tsx server.ts" does.
func (s Source) AsPackage() (Source, bool) {
	s = s.public()
	invocation, ok := release.FromCommand(s.Command)
	setsInstaller := slices.ContainsFunc(slices.Collect(maps.Keys(s.Env)), installerSetting.MatchString)
	if !ok || setsInstaller || slices.ContainsFunc(invocation.Args, script.MatchString) {
		return Source{}, false
	}

	converted := Source{Package: invocation.Name.String(), Bin: invocation.Bin, AllowLiteral: s.AllowLiteral, AllowEcho: s.AllowEcho}
	for _, arg := range invocation.Args {
		converted.Args = append(converted.Args, withPlaceholders(arg))
	}
	converted.Env = maps.Clone(s.Env)
	for name, template := range s.Env {
		converted.Env[name] = withPlaceholders(template)
	}
	return converted, true
}

func withPlaceholders(template string) string {
	return variable.ReplaceAllString(withDefaults(template), Placeholder)
}
