package setup

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/disk"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/model/engine"
	"github.com/passport/passport/internal/operator/ci"
	"github.com/passport/passport/internal/operator/rekor"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/site"
)

// maxScaffoldFileSize bounds each file that is read to make the scaffold.
const maxScaffoldFileSize = 1 << 20

// gitSettings has the lines that git's own files must have in a registry.
var gitSettings = []struct {
	file  string
	lines []string
}{
	{
		file:  ".gitignore",
		lines: []string{"/" + site.Dir + "/", disk.TempPrefix + "*", "*.key"},
	},
	{
		// Git must not convert the line ends of files that are signed, hashed or served as they are.
		file: ".gitattributes",
		lines: []string{
			"/" + store.Dir + "/** -text",
			"/" + store.KeysDir + "/** -text",
			"/" + content.StaticDir + "/** -text",
		},
	},
}

// A scaffold writes the files of a new registry, and remembers their paths for the first commit.
type scaffold struct {
	w       *workspace.Workspace
	written []string
}

// writeScaffold writes all of a new registry but its log and its key set, and returns the paths that
// it wrote. The trusted root is nil if the registry is not anchored.
func writeScaffold(ctx context.Context, w *workspace.Workspace, pinned rekor.Targets) ([]string, error) {
	s := &scaffold{w: w}
	for _, settings := range gitSettings {
		if err := s.addLines(settings.file, settings.lines); err != nil {
			return nil, err
		}
	}
	if err := s.write(content.ConfigFile, w.Config.Encode()); err != nil {
		return nil, err
	}
	if pinned.TrustedRoot != nil {
		if err := s.write(store.RootFile, pinned.TrustedRoot); err != nil {
			return nil, err
		}
	}
	if pinned.SigningConfig != nil {
		if err := s.write(content.SigningConfigFile, pinned.SigningConfig); err != nil {
			return nil, err
		}
	}
	if err := s.addBenchmarks(); err != nil {
		return nil, err
	}

	workflows, err := ci.WriteMissingWorkflows(ctx, w)
	if err != nil {
		return nil, err
	}
	return append(s.written, workflows...), nil
}

func (s *scaffold) write(name string, data []byte) error {
	s.written = append(s.written, name)
	return s.w.WriteFile(name, data)
}

// addLines keeps what a file has, and adds those of the wanted lines that it lacks.
func (s *scaffold) addLines(name string, wanted []string) error {
	data, err := text.ReadFS(s.w.FS(), name, maxScaffoldFileSize)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}

	var lines []string
	existing := strings.Trim(string(data), "\n")
	if existing != "" {
		lines = strings.Split(existing, "\n")
	}
	countBefore := len(lines)
	for _, line := range wanted {
		if !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	if len(lines) == countBefore {
		return nil
	}
	return s.write(name, []byte(strings.Join(lines, "\n")+"\n"))
}

// addBenchmarks writes each built-in benchmark, unless the folder has a file of that name.
func (s *scaffold) addBenchmarks() error {
	builtIn, err := fs.Glob(engine.Benchmarks, "benchmarks/*.toml")
	if err != nil {
		return err
	}
	for _, name := range builtIn {
		destination := path.Join(content.Dir, name)
		if s.w.Exists(destination) {
			continue
		}
		data, err := text.ReadFS(engine.Benchmarks, name, maxScaffoldFileSize)
		if err != nil {
			return err
		}
		if err := s.write(destination, data); err != nil {
			return err
		}
	}
	return nil
}
