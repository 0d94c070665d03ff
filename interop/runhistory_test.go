//go:build interop

package interop

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"
)

// A runHistory is what GitHub's API says of a repository's runs. The runner writes each reply to a file
// under actions/, where the stub of gh finds it.
type runHistory struct {
	// runs has the newest first.
	runs []*workflowRun
	// ticks counts events. It gives each its own second, and each run and artifact its id.
	ticks int
}

type workflowRun struct {
	ID         int    `json:"id"`
	Event      string `json:"event"`
	Conclusion string `json:"conclusion"`

	workflow  string
	jobs      []startedJob
	artifacts []artifact
}

type startedJob struct {
	Name      string    `json:"name"`
	StartedAt time.Time `json:"started_at"`
}

type artifact struct {
	ID        int       `json:"id"`
	Name      string    `json:"name"`
	CreatedAt time.Time `json:"created_at"`
	Expired   bool      `json:"expired"`
}

func (h *runHistory) tick() (id int, at time.Time) {
	h.ticks++
	return h.ticks, time.Date(2026, time.January, 1, 0, 0, h.ticks, 0, time.UTC)
}

func (r *runner) beginRun(workflow string) {
	completed := []*workflowRun{}
	for _, run := range r.history.runs {
		if run.workflow == workflow {
			completed = append(completed, run)
		}
	}
	r.writeJSONReply("workflows/"+workflow+"/runs", "workflow_runs", completed)

	id, _ := r.history.tick()
	run := &workflowRun{ID: id, Event: "schedule", Conclusion: "success", workflow: workflow, artifacts: []artifact{}}
	r.history.runs = slices.Insert(r.history.runs, 0, run)
}

func (r *runner) endRun() {
	run := r.history.runs[0]
	r.writeJSONReply(fmt.Sprintf("runs/%d/jobs", run.ID), "jobs", run.jobs)
	r.writeJSONReply(fmt.Sprintf("runs/%d/artifacts", run.ID), "artifacts", run.artifacts)
}

func (r *runner) noteJob(name string) {
	run := r.history.runs[0]
	_, now := r.history.tick()
	run.jobs = append(run.jobs, startedJob{Name: name, StartedAt: now})
}

// upload makes an artifact of a file or a folder, if there is one, in place of any that has its name. It
// returns the artifact's id.
func (r *runner) upload(name, path string) string {
	info, err := os.Stat(path)
	if err != nil {
		return ""
	}
	if info.IsDir() {
		path += "/."
	}
	// An artifact does not keep the modes of its files.
	dir := filepath.Join(r.dir, "artifacts", name)
	r.sh("rm -rf %q; mkdir -p %[1]q; cp -R --no-preserve=mode %q %[1]q", dir, path)

	var archive bytes.Buffer
	writer := zip.NewWriter(&archive)
	// Compressing the program would take seconds, and no step asks for it as an archive.
	if name != "passport" {
		r.check(writer.AddFS(os.DirFS(dir)))
	}
	r.check(writer.Close())
	id, now := r.history.tick()
	r.writeReply(fmt.Sprintf("artifacts/%d/zip", id), archive.Bytes())

	run := r.history.runs[0]
	run.artifacts = slices.DeleteFunc(run.artifacts, func(old artifact) bool { return old.Name == name })
	run.artifacts = append(run.artifacts, artifact{ID: id, Name: name, CreatedAt: now})
	r.writeJSONReply(fmt.Sprintf("runs/%d/artifacts", run.ID), "artifacts", run.artifacts)
	return strconv.Itoa(id)
}

// download copies an artifact of this run into a folder, and reports whether there is one with that id.
func (r *runner) download(id, dir string) bool {
	for _, uploaded := range r.history.runs[0].artifacts {
		if strconv.Itoa(uploaded.ID) == id {
			r.sh("cp -R artifacts/%q %q", uploaded.Name, dir)
			return true
		}
	}
	return false
}

func (r *runner) writeJSONReply(path, member string, list any) {
	data, err := json.Marshal(map[string]any{member: list})
	r.check(err)
	r.writeReply(path, data)
}

func (r *runner) writeReply(path string, data []byte) {
	file := filepath.Join(r.dir, "actions", path+".reply")
	r.check(os.MkdirAll(filepath.Dir(file), 0o755))
	r.check(os.WriteFile(file, data, 0o644))
}
