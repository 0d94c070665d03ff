package site

import (
	"fmt"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/passport/passport/internal/base/version"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/site/output"
	"github.com/passport/passport/internal/site/pages"
	"github.com/passport/passport/internal/site/sitedata"
)

// A Report describes a rendered site to its operator.
type Report struct {
	Dir      string   `json:"dir"`
	Files    int      `json:"files"`
	Bytes    int64    `json:"bytes"`
	Subjects int      `json:"subjects"`
	TreeSize int64    `json:"tree_size"`
	Unsealed int64    `json:"unsealed"`
	Warnings []string `json:"warnings"`
	// LeftOut has an error for each about.md that could not be shown. Warnings repeats them.
	LeftOut []error `json:"-"`
}

// Render passes each file of the site to emit, from several goroutines, and [BuildFile] last.
func (s *Site) Render(emit output.Func) (*Report, error) {
	// A fault in one subject's folder is only a warning, but this one would hide every subject's.
	if err := content.CheckFolder(s.fsys, content.SubjectsDir); err != nil {
		return nil, err
	}
	index, err := sitedata.IndexOf(s.ledger, s.config.Name, s.config.BaseURL)
	if err != nil {
		return nil, err
	}
	index.MarkUnobserved(s.fsys, s.ledger)

	out := output.NewWriter(emit)
	renderer, err := pages.NewRenderer(s.fsys, s.config, s.ledger, index, out)
	if err != nil {
		return nil, err
	}

	var unrecorded []string
	findUnrecorded := func() error {
		unrecorded = Unrecorded(s.fsys, s.ledger)
		return nil
	}
	jobs := append([]func() error{findUnrecorded}, s.fileJobs(index, renderer, out)...)
	if err := runInParallel(jobs); err != nil {
		return nil, err
	}

	// The order matters from here on. The search index needs every subject, a static file must not
	// take the name of a file that the site has, and the build file lists all the others.
	if err := renderer.WriteSearchIndex(); err != nil {
		return nil, err
	}
	if err := s.writeHostFiles(out); err != nil {
		return nil, err
	}
	if err := s.copyStaticFiles(out); err != nil {
		return nil, err
	}
	if err := s.writeBuildInfo(out); err != nil {
		return nil, err
	}
	return s.report(out.Totals(), renderer, unrecorded), nil
}

// fileJobs returns the jobs that write every file that depends on no other file.
func (s *Site) fileJobs(index *sitedata.Index, renderer *pages.Renderer, out *output.Writer) []func() error {
	jobs := []func() error{
		func() error { return sitedata.WriteLog(s.ledger, out.WriteBytes) },
		func() error { return sitedata.WriteKeysAndSchemas(s.ledger, out.WriteBytes) },
		func() error { return out.WriteJSON(sitedata.IndexFile, index) },
	}
	jobs = append(jobs, renderer.RegistryJobs()...)
	for _, listing := range index.Subjects {
		jobs = append(jobs, func() error { return s.writeSubject(listing.Subject, renderer, out) })
	}
	for _, hash := range s.ledger.Objects() {
		jobs = append(jobs, func() error { return out.Write(sitedata.ObjectFile(s.ledger, hash)) })
	}
	return jobs
}

// writeSubject writes a subject's data files and then its pages, which reuse the work done for
// the data files.
func (s *Site) writeSubject(slug string, renderer *pages.Renderer, out *output.Writer) error {
	subject := sitedata.NewSubject(s.ledger, slug)
	for file := range subject.Files() {
		if err := out.Write(file); err != nil {
			return fmt.Errorf("%s: %w", file.Name, err)
		}
	}
	if err := sitedata.WriteReceipts(s.ledger, slug, out.WriteBytes); err != nil {
		return err
	}
	return renderer.WriteSubject(subject)
}

// runInParallel runs jobs on every core. After a job has failed, it starts no more.
func runInParallel(jobs []func() error) error {
	var started atomic.Int64
	var failed atomic.Bool
	work := func() error {
		for !failed.Load() {
			next := int(started.Add(1)) - 1
			if next >= len(jobs) {
				break
			}
			if err := jobs[next](); err != nil {
				failed.Store(true)
				return err
			}
		}
		return nil
	}

	var workers errgroup.Group
	for range runtime.GOMAXPROCS(0) {
		workers.Go(work)
	}
	return workers.Wait()
}

func (s *Site) report(totals output.Totals, renderer *pages.Renderer, unrecorded []string) *Report {
	warnings := slices.Concat(unrecorded, s.generatorWarnings(), renderer.Warnings(), s.unusedContentWarnings())
	leftOut := renderer.LeftOut()
	for _, err := range leftOut {
		warnings = append(warnings, err.Error()+"; the passport is built without it")
	}
	warnings = append(warnings, hostWarnings(totals)...)

	return &Report{
		Files:    totals.Files,
		Bytes:    totals.Bytes,
		Subjects: len(s.ledger.Subjects()),
		TreeSize: s.ledger.SealedSize(),
		Unsealed: s.ledger.Unsealed(),
		Warnings: warnings,
		LeftOut:  leftOut,
	}
}

// generatorWarnings warns if the registry pins another version of this program.
func (s *Site) generatorWarnings() []string {
	pinned := s.config.Generator.Version
	if pinned == "" || pinned == version.Number {
		return nil
	}
	const format = "%s pins generator %s and this is %s, so the workflow builds other bytes"
	return []string{fmt.Sprintf(format, content.ConfigFile, pinned, version.Number)}
}
