package site

import (
	"cmp"
	"fmt"
	"html/template"
	"io/fs"
	"maps"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/base/version"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/model/engine"
	"github.com/passport/passport/internal/site/pack"
)

// A renderer is the state of one call of [Site.Render].
type renderer struct {
	*Site
	out    output
	theme  *theme
	pages  []prosePage
	common basis

	mu     sync.Mutex // guards what emit keeps
	hashes map[string]string
	built  Built
	// largest is the name of the largest file so far.
	largest     string
	largestSize int

	summaries  []summary // by slug
	newest     time.Time // of the log's last receipt, so that one dated far ahead does not stretch every timeline
	privateLog bool
}

// Render passes each file of the site to emit, from several goroutines, and [BuildFile] last.
func (s *Site) Render(emit pack.Emit) (*Built, error) { return s.render(emitter(emit)) }

func (s *Site) render(out output) (*Built, error) {
	l := s.ledger
	r := &renderer{Site: s, out: out, hashes: map[string]string{}, privateLog: usesPrivateLog(l)}
	r.newest = l.Entries[len(l.Entries)-1].Time()
	r.built = Built{Subjects: len(l.Subjects()), TreeSize: l.SealedSize(), Unsealed: l.Unsealed()}
	if pinned := s.config.Generator.Version; pinned != "" && pinned != version.Number {
		r.built.Warnings = append(r.built.Warnings, fmt.Sprintf("%s pins generator %s and this is %s, so the workflow builds other bytes", content.ConfigFile, pinned, version.Number))
	}
	for _, step := range []func() error{
		r.loadTheme, r.loadProse, r.loadBasis, r.loadIndex, r.bulk, r.hostFiles, r.static, r.buildFile,
	} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	slices.SortFunc(r.built.LeftOut, func(a, b error) int { return cmp.Compare(a.Error(), b.Error()) })
	for _, fault := range r.built.LeftOut {
		r.built.Warnings = append(r.built.Warnings, fault.Error()+"; the passport is built without it")
	}
	r.built.Warnings = append(r.built.Warnings, hostWarnings(r.built.Files, r.built.Bytes, r.largest, r.largestSize)...)
	return &r.built, nil
}

// bulk renders, on every core, all that depends on no other file.
func (r *renderer) bulk() error {
	jobs := []func() error{
		func() error { return pack.Write(r.ledger, r.emit) },
		r.warnUnrecorded, r.directory, r.prose, r.log, r.sitemap, r.llms, r.fixedFiles, r.toolFiles,
	}
	for _, s := range r.summaries {
		jobs = append(jobs, func() error { return r.subject(s) })
	}
	for _, hash := range r.ledger.Objects() {
		object := File{pack.ObjectPath(hash), func() ([]byte, error) { return r.ledger.Object(hash) }, basis(hash)}
		jobs = append(jobs, func() error { return r.emitFile(object) })
	}
	var next atomic.Int64
	var workers errgroup.Group
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() (err error) {
			for i := next.Add(1) - 1; i < int64(len(jobs)); i = next.Add(1) - 1 {
				if err = jobs[i](); err != nil {
					next.Store(int64(len(jobs)))
					break
				}
			}
			return err
		})
	}
	return workers.Wait()
}

func (r *renderer) warnUnrecorded() error {
	warnings := Unrecorded(r.fsys, r.ledger)
	r.mu.Lock()
	defer r.mu.Unlock()
	r.built.Warnings = append(warnings, r.built.Warnings...)
	return nil
}

func (r *renderer) emit(name string, data []byte) error {
	return r.emitFile(File{Name: name, Make: func() ([]byte, error) { return data, nil }})
}

func (r *renderer) emitFile(f File) error {
	if f.from != "" {
		f.from += r.common
		if hash, size, ok := r.out.reuse(f.Name, f.from); ok {
			r.count(f.Name, hash, int(size))
			return nil
		}
	}
	data, err := f.Make()
	if err != nil {
		return err
	}
	hash := canon.Hash(data)
	r.count(f.Name, hash, len(data))
	return r.out.put(f.Name, f.from, hash, data)
}

func (r *renderer) count(name, hash string, size int) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.hashes[name] = hash
	if r.built.Files++; size > r.largestSize || size == r.largestSize && name < r.largest {
		r.largest, r.largestSize = name, size
	}
	r.built.Bytes += int64(size)
}

func (r *renderer) emitJSON(name string, v any) error {
	data, err := canon.Format(v)
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return r.emit(name, data)
}

func (r *renderer) fixedFiles() error {
	jwks, err := r.ledger.Keys.JWKS(r.ledger.Origin())
	if err != nil {
		return err
	}
	files := map[string][]byte{JWKSFile: jwks, WellKnownJWKS: jwks, NoJekyllFile: nil}
	maps.Copy(files, r.theme.assets)
	schemas, err := fs.Glob(engine.Schemas, "schemas/*.json")
	if err != nil {
		return err
	}
	for _, name := range schemas {
		if files[name], err = text.ReadFS(engine.Schemas, name, maxTemplateSize); err != nil {
			return err
		}
	}
	for name, data := range files {
		if err := r.emit(name, data); err != nil {
			return err
		}
	}
	return cmp.Or(
		r.emitFile(r.feed("", r.config.Name, r.ledger.Entries, "")),
		r.page("verify/index.html", "verify.html", view{Title: "Verify a file", Page: r.verifyPage()}),
		r.page("404.html", "notfound.html", view{Title: "Not found", Page: template.CSS(notFoundStyle)}))
}

func (r *renderer) buildFile() error {
	b := Build{Issuer: r.ledger.Issuer, TreeSize: r.ledger.SealedSize(), Checkpoint: r.ledger.Checkpoint(), Files: r.hashes}
	b.Generator.Name, b.Generator.Version = "passport", version.Number
	return r.emitJSON(BuildFile, b)
}
