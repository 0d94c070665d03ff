// Build verifies this registry's receipts and renders site/:
//
//	go run build.go
//
// It needs no key, network, clock or git, and gives the same bytes on any machine.
package main

import (
	"context"
	"fmt"
	"os"

	"github.com/passport/passport/internal/base/disk"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/site"
)

func main() {
	if err := build(); err != nil {
		problem.Print(os.Stderr, "build", err)
		os.Exit(int(problem.KindOf(err)))
	}
}

func build() error {
	if len(os.Args) > 1 {
		return problem.Usagef("build.go takes no arguments").Hintf(`"passport build" has options`)
	}
	root, err := os.OpenRoot(".")
	if err != nil {
		return err
	}
	defer root.Close()

	onWait := func() { fmt.Fprintln(os.Stderr, "build: waiting for another command") }
	release, err := disk.Lock(context.Background(), ".", onWait)
	if err != nil {
		return err
	}
	defer release()

	s, err := site.Load(disk.FS(root))
	if err != nil {
		return err
	}
	missing := s.MissingCheckpoint(site.Dir)
	if missing != nil {
		const format = "%s has a checkpoint of size %d that this log does not extend, and may be the only record of it"
		return problem.Invalidf(format, site.Dir, missing.Size).
			Hintf(`"passport build" tells whether it counts, and how to restore it`)
	}

	report, err := s.Write(site.Dir)
	if err != nil {
		return err
	}
	for _, warning := range report.Warnings {
		problem.Warn(os.Stderr, "build", warning)
	}
	fmt.Printf("Built %d files in %s\n", report.Files, site.Dir)
	return nil
}
