package run

import (
	"errors"
	"slices"

	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/content"
	"github.com/passport/passport/internal/model/kind"
	"github.com/passport/passport/internal/operator/subjects"
	"github.com/passport/passport/internal/operator/workspace"
)

// schedule reads and checks every input of a run, and returns its tasks. It changes nothing.
//
// A subject whose files are faulty gets a task that reports the fault, so that the others still run.
// If it is the only subject, the fault is the run's error.
func schedule(w *workspace.Workspace, opts Options) ([]*task, error) {
	// These two options make sense only for an engine, so they leave the other kinds out.
	enginesOnly := opts.Benchmark != "" || opts.Endpoint != ""

	packagesOnly := opts.Packages || opts.Release != "" || opts.Backfill > 0
	if opts.Backfill < 0 || opts.Backfill > MaxBackfill {
		return nil, problem.Usagef("--backfill: want a number of releases up to %d", MaxBackfill)
	}

	benchmarks, benchmarkFault := ReadBenchmarks(w)
	if benchmarkFault != nil && enginesOnly {
		return nil, benchmarkFault
	}
	chosen, err := findBenchmark(benchmarks, opts.Benchmark)
	if err != nil {
		return nil, err
	}
	slugs, misnamed, err := SelectSubjects(w, opts.Slugs, opts.Shard)
	if err != nil {
		return nil, err
	}
	// A subject that the options leave out is passed over, unless the operator asked for it by name.
	named := len(opts.Slugs) > 0

	var tasks []*task
	for _, slug := range slugs {
		subject, fault := readSubject(w, slug)
		if fault == nil && subject.Kind == kind.Engine {
			fault = benchmarkFault
		}
		// What cannot be read is not known to be a package, and is reported where the rest are run.
		if fault != nil && opts.Packages && !named {
			continue
		}
		if fault != nil {
			if len(slugs) == 1 {
				return nil, fault
			}
			tasks = append(tasks, faultyTask(slug, fault))
			continue
		}
		if opts.NoCommands && (len(subject.Command) > 0 || subject.Package != "") {
			continue
		}
		if packagesOnly && subject.Package == "" {
			if named {
				return nil, problem.Usagef("--packages, --release and --backfill are for packages, and %s is not one", slug)
			}
			continue
		}

		if subject.Kind != kind.Engine {
			if !enginesOnly {
				tasks = append(tasks, &task{Subject: subject, allowance: allowanceOf(w.Config)})
			} else if named {
				return nil, problem.Usagef("--endpoint and --benchmark are for engines, and %s is not one", slug)
			}
			continue
		}

		current := w.Ledger.Standing(slug)
		exams := examsFor(subject.Manifest, current, benchmarks, chosen)
		if len(exams) > 0 {
			tasks = append(tasks, engineTask(subject, current, exams, opts.Again))
		} else if named {
			return nil, problem.Usagef("%s is a benchmark for %s, a market that %s does not declare", chosen.ID, chosen.Market, slug)
		}
	}

	if opts.Release != "" && len(tasks) != 1 {
		return nil, problem.Usagef("--release is for one package, and there are %d here", len(tasks)).Hintf("name its slug")
	}
	if chosen != nil && len(tasks) == 0 {
		return nil, problem.Usagef("%s is a benchmark for %s, a market that no engine here declares", chosen.ID, chosen.Market)
	}
	if opts.Packages {
		return tasks, nil
	}
	// A faulty benchmark is reported even if no engine is there to be stopped by it.
	reported := func(t *task) bool { return errors.Is(t.failure, benchmarkFault) }
	if benchmarkFault != nil && !named && !slices.ContainsFunc(tasks, reported) {
		tasks = append(tasks, faultyTask(content.BenchmarksDir, benchmarkFault))
	}
	for _, folder := range misnamed {
		tasks = append(tasks, faultyTask(text.Visible(folder.Name), folder.Fault))
	}
	return tasks, nil
}

// SelectSubjects returns the slugs of a shard's subjects, narrowed to the named ones if there are
// any. If none is named, it also returns the shard's folders whose names are not slugs.
func SelectSubjects(w *workspace.Workspace, named []string, shard Shard) ([]string, []content.Misnamed, error) {
	all, misnamed, err := content.SubjectFolders(w.FS())
	if err != nil {
		return nil, nil, err
	}
	for _, slug := range named {
		if w.Ledger.Withdrawn(slug) {
			return nil, nil, subjects.ErrWithdrawn(slug)
		}
		if !slices.Contains(all, slug) {
			return nil, nil, subjects.ErrUnknown(slug)
		}
	}

	var selected []string
	for _, slug := range all {
		wanted := len(named) == 0 || slices.Contains(named, slug)
		if !wanted || !shard.Has(slug) {
			continue
		}
		if w.Ledger.Withdrawn(slug) {
			w.Warnf(`%s was withdrawn; "passport withdraw %s" removes %s`, slug, slug, content.SubjectDir(slug))
			continue
		}
		selected = append(selected, slug)
	}

	if len(named) > 0 {
		return selected, nil, nil
	}
	misnamed = slices.DeleteFunc(misnamed, func(folder content.Misnamed) bool { return !shard.Has(folder.Name) })
	return selected, misnamed, nil
}

// readSubject reads a subject's files, and refuses a kind that is not that of its receipts.
func readSubject(w *workspace.Workspace, slug string) (*content.Subject, error) {
	subject, err := subjects.Read(w, slug)
	if err != nil {
		return nil, err
	}
	if !subjects.CanBe(w, slug, subject.Kind) {
		recorded := w.Ledger.Standing(slug).Kind()
		return nil, problem.Usagef("%s: kind: its receipts are of the kind %q, and that cannot change",
			content.SubjectFile(slug), recorded).
			Hintf("put the kind back, or choose another slug")
	}
	return subject, nil
}
