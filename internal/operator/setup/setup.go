package setup

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"net/url"
	"os"
	"path"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/mod/module"

	"github.com/passport/passport/internal/base/disk"
	"github.com/passport/passport/internal/base/git"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/base/version"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/log/store"
	"github.com/passport/passport/internal/model/engine"
	"github.com/passport/passport/internal/operator/ci"
	"github.com/passport/passport/internal/operator/keys"
	"github.com/passport/passport/internal/operator/privatekey"
	"github.com/passport/passport/internal/operator/workspace"
	"github.com/passport/passport/internal/signed/keyring"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/site"
)

// Options is the choices that make a new registry.
type Options struct {
	URL, Name  string
	Repository string
	Anchor     content.Anchor
	Trust      keys.TrustSource
	Sample     bool
}

// Result describes a new registry.
type Result struct {
	Dir            string `json:"dir"`
	Issuer         string `json:"issuer"`
	KeyID          string `json:"kid"`
	KeyPlace       string `json:"key_file"`
	NewKey         bool   `json:"new_key"`
	AnchorLog      string `json:"anchor_log"`
	AnchorURL      string `json:"anchor_url,omitempty"`
	ReplacedSample bool   `json:"replaced_sample"`
}

// Init makes dir a registry. It replaces the sample registry, and no other.
func Init(ctx context.Context, dir string, plan Options, opts workspace.Options) (*Result, error) {
	config, err := plan.config()
	if err != nil {
		return nil, err
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	// All that can refuse comes before the first write.
	if _, err := sampleIn(ctx, dir); err != nil {
		return nil, err
	}
	key, place, isNew, err := firstKey(dir, opts)
	if err != nil {
		return nil, err
	}
	var trustedRoot []byte
	if config.Anchor.Enabled() {
		if trustedRoot, err = plan.Trust.Fetch(ctx, opts, true); err != nil {
			return nil, err
		}
	}

	if err := os.MkdirAll(dir, 0o755); err != nil {
		return nil, problem.Usagef("%w", err)
	}
	if _, err := git.Init(ctx, dir); err != nil {
		return nil, err
	}
	w, err := workspace.OpenNew(ctx, dir, config, opts)
	if err != nil {
		return nil, err
	}
	defer w.Close()
	sample, err := sampleIn(ctx, dir) // again, now that the lock is held
	if err != nil {
		return nil, err
	}
	if isNew {
		if err := place.Save(key); err != nil {
			return nil, err
		}
	}
	for _, name := range sample {
		if err := w.Root.RemoveAll(name); err != nil {
			return nil, err
		}
	}
	if config.Generator = generator(); plan.Sample || len(sample) > 0 && w.Exists("cmd/passport") {
		config.Generator.Repository, config.Generator.Revision = content.OwnSource, ""
	}
	if g := config.Generator; g.Revision == "v"+version.Number && !released() {
		opts.Warnf("this build does not know its own commit, so the workflows are pinned to the tag %s; if %s has no such tag, put a commit in generator.revision in %s", g.Revision, g.Repository, content.ConfigFile)
	}
	written, err := scaffold(w, trustedRoot)
	workflows, workflowErr := ci.WriteWorkflows(ctx, w, false)
	if err = errors.Join(err, workflowErr); err == nil {
		err = create(w, key, plan.Sample)
	}
	if err != nil {
		return nil, err
	}
	if err := w.Commit(ctx, "Create the registry", slices.Concat(written, workflows, sample)...); err != nil {
		return nil, problem.Unknownf("%w", err).Hintf("the registry is complete, and its key is %s: mend that, and commit the files yourself", place)
	}
	return &Result{dir, config.Issuer, key.ID, place.String(), isNew, config.Anchor.Log, config.Anchor.URL, len(sample) > 0}, nil
}

func (p Options) config() (*content.Config, error) {
	issuer, err := content.CleanURL(p.URL)
	if err != nil {
		return nil, problem.Usagef("--url: %w", err)
	}
	if !utf8.ValidString(p.Name) || len(p.Name) > 200 {
		return nil, problem.Usagef("--name must be UTF-8 text of at most 200 bytes")
	}
	if key, err := p.Anchor.Check(); err != nil {
		flags := map[string]string{"url": "--rekor-url", "read_url": "--rekor-read-url", "timestamp_url": "--timestamp-url", "log": "--anchor"}
		return nil, problem.Usagef("%s: %w", flags[key], err)
	}
	if _, err := content.CleanURL(p.Repository); p.Repository != "" && err != nil {
		return nil, problem.Usagef("--repository: %w", err)
	}
	u, _ := url.Parse(issuer) // CleanURL has parsed it
	return &content.Config{Name: cmp.Or(strings.TrimSpace(p.Name), u.Host+u.Path), Issuer: issuer, BaseURL: issuer, Repository: p.Repository, Anchor: p.Anchor}, nil
}

// released reports whether this program was installed from its release's tag.
func released() bool {
	info, ok := debug.ReadBuildInfo()
	return ok && info.Main.Version == "v"+version.Number
}

// generator pins this very program: by its commit if the build knows that, since a tag can move.
func generator() content.Generator {
	g := content.Generator{Repository: "https://" + version.Module, Revision: "v" + version.Number, Version: version.Number}
	if info, ok := debug.ReadBuildInfo(); ok {
		if revision, err := module.PseudoVersionRev(info.Main.Version); err == nil {
			g.Revision = revision
		}
		for _, s := range info.Settings {
			if s.Key == "vcs.revision" {
				g.Revision = s.Value
			}
		}
	}
	return g
}

// sampleIn returns the paths of the sample registry in dir, or none if there is
// no registry. It fails if anything would be lost by removing them.
func sampleIn(ctx context.Context, dir string) ([]string, error) {
	paths := []string{content.ConfigFile, store.Dir, store.JWKSFile, store.RootFile}
	i := slices.IndexFunc(paths, func(name string) bool {
		_, err := os.Lstat(filepath.Join(dir, name))
		return err == nil
	})
	if i < 0 {
		return nil, nil
	}
	l, err := store.Load(os.DirFS(dir))
	if err != nil || !l.Sample {
		return nil, problem.Usagef("%s already holds a registry (%s exists), and init never overwrites one", dir, paths[i]).Hintf("choose another folder")
	}
	paths = append(paths, content.PageFile(content.IntroPage))
	for _, slug := range l.Subjects() {
		paths = append(paths, content.SubjectDir(slug))
	}
	if repo := git.Open(dir); repo != nil {
		if changes, err := repo.Uncommitted(ctx, paths...); err != nil {
			return nil, err
		} else if len(changes) > 0 {
			return nil, problem.Usagef("init would replace the sample registry, but %s has uncommitted changes", text.Visible(changes[0].Path)).
				Hintf("commit, move or discard them")
		}
	}
	return append(paths, site.Dir), nil
}

// firstKey returns the key that the operator supplied, or else a new one.
func firstKey(dir string, opts workspace.Options) (key *privatekey.Key, place privatekey.Location, isNew bool, err error) {
	if key, err = privatekey.Generate(); err != nil {
		return nil, place, false, err
	}
	if place, err = privatekey.Locate(opts.Env, opts.KeyFile, key.ID); err == nil {
		err = place.CheckOutside(dir)
	}
	if err != nil {
		return nil, place, false, err
	}
	supplied, err := place.Load()
	if errors.Is(err, fs.ErrNotExist) {
		return key, place, true, nil
	}
	return supplied, place, false, err
}

// scaffold writes the files that people edit, and returns their paths.
func scaffold(w *workspace.Workspace, trustedRoot []byte) (written []string, err error) {
	write := func(name string, data []byte) {
		err, written = errors.Join(err, w.WriteFile(name, data)), append(written, name)
	}
	// addLines keeps what a file has, and adds the lines that it lacks.
	addLines := func(name string, lines ...string) {
		data, readErr := text.ReadFS(w.Root.FS(), name, 1<<20)
		if readErr != nil && !errors.Is(readErr, fs.ErrNotExist) {
			err = errors.Join(err, readErr)
			return
		}
		have := strings.FieldsFunc(string(data), func(c rune) bool { return c == '\n' })
		if lines = slices.DeleteFunc(lines, func(l string) bool { return slices.Contains(have, l) }); len(lines) > 0 {
			kept := strings.TrimRight(string(data), "\n") + "\n"
			write(name, []byte(strings.TrimLeft(kept, "\n")+strings.Join(lines, "\n")+"\n"))
		}
	}

	addLines(".gitignore", "/"+site.Dir+"/", disk.TempPrefix+"*", "*.key")
	addLines(".gitattributes", "/"+store.Dir+"/** -text", "/"+store.KeysDir+"/** -text", "/"+content.StaticDir+"/** -text")
	write(content.ConfigFile, w.Config.Encode())
	if trustedRoot != nil {
		write(store.RootFile, trustedRoot)
	}
	defaults, globErr := fs.Glob(engine.Benchmarks, "benchmarks/*.toml")
	for _, name := range defaults {
		if target := path.Join(content.Dir, name); !w.Exists(target) {
			data, readErr := text.ReadFS(engine.Benchmarks, name, 1<<20)
			err = errors.Join(err, readErr)
			write(target, data)
		}
	}
	return written, errors.Join(err, globErr)
}

// create begins the log. The key set comes first, so that the log never exists
// without it.
func create(w *workspace.Workspace, key *privatekey.Key, sample bool) error {
	creation := &receipt.Creation{Header: receipt.Header{ObservedAt: w.Timestamp()}, Key: key.Public, Sample: sample}
	keys := new(keyring.Ring)
	if err := errors.Join(creation.Apply(keys), w.WriteJWKS(keys)); err != nil {
		return err
	}
	_, err := w.Record(key, receipt.TypeCreation, "", creation)
	return err
}
