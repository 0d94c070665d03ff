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
	release, err := disk.Lock(context.Background(), ".", func() { fmt.Fprintln(os.Stderr, "build: waiting for another command") })
	if err != nil {
		return err
	}
	defer release()

	s, err := site.Load(disk.FS(root))
	if err != nil {
		return err
	}
	if c := s.MissingCheckpoint(site.Dir); c != nil {
		return problem.Invalidf("%s has a checkpoint of size %d that this log does not extend, and may be the only record of it", site.Dir, c.Size).
			Hintf(`"passport build" tells whether it counts, and how to restore it`)
	}
	built, err := s.Write(site.Dir, nil)
	if err != nil {
		return err
	}
	for _, warning := range built.Warnings {
		problem.Warn(os.Stderr, "build", warning)
	}
	fmt.Printf("Built %d files in %s\n", built.Files, site.Dir)
	return nil
}
