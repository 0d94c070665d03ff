package content

import (
	"bytes"
	"errors"
	"regexp"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
)

// MaxJobs is how many jobs a matrix of GitHub's may have.
const MaxJobs = 256

// OwnSource is the [Generator.Repository] of a fork, which holds the program itself.
const OwnSource = "."

// InstallAction is the file by which a registry's workflows build the generator that it pins.
const InstallAction = ".github/actions/passport/action.yml"

// Generator pins the program that a registry's workflows build and run.
type Generator struct {
	Repository string `toml:"repository"`
	Revision   string `toml:"revision"`
	Version    string `toml:"version"`
}

// plainName leaves out all that is special to a shell, since a workflow uses these values.
var plainName = regexp.MustCompile(`^([A-Za-z0-9][A-Za-z0-9._/+-]{0,99})?$`)

func (g Generator) check() (key string, err error) {
	if g.Repository != "" && g.Repository != OwnSource {
		if _, err := CleanURL(g.Repository); err != nil {
			return "repository", errors.New(`want the https URL of a git repository, or "." for this one`)
		}
	}
	if !plainName.MatchString(g.Revision) {
		return "revision", errors.New("want a commit or a tag")
	}
	if !plainName.MatchString(g.Version) {
		return "version", errors.New(`want what "passport version" prints, such as 0.1.0`)
	}
	return "", nil
}

// GeneratorOf returns the pin in some copy of [ConfigFile], such as a committed one.
func GeneratorOf(saved []byte) (Generator, error) {
	data, err := text.Read(bytes.NewReader(saved), maxTOMLSize)
	if err != nil {
		return Generator{}, problem.Usagef("%s: %w", ConfigFile, err)
	}
	var config struct {
		Generator Generator `toml:"generator"`
	}
	_, err = decodeTOML(ConfigFile, data, &config)
	return config.Generator, err
}
