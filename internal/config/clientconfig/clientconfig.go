// Package clientconfig reads the files in which MCP clients keep their servers, and the
// server.json of the official registry.
//
// Each entry of a file is given in two forms. Its source is how we reach the server, with the
// client's variables rewritten as ours. Its [Launch] is what the file says, without secrets, for a
// lockfile to pin. A setting is honoured, reported in a note, or known to have no bearing on what
// a server lists. One that we have never heard of is reported.
package clientconfig

import (
	"errors"
	"path/filepath"

	"github.com/passport/passport/internal/base/env"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/target"
)

// MaxSize bounds a client's settings, which may hold much else.
const MaxSize = 4 << 20

// A Server is one entry of a client's file.
type Server struct {
	Name   string
	Source target.Source
	// Withheld has the values that the files had where Source has a variable.
	Withheld map[string]string
	// Skipped says why Source cannot be used.
	Skipped string
	// Disabled is set if the client's settings turn the server off. It then has no Source.
	Disabled bool
	// Notes reports the settings that are not honoured. It has no secret.
	Notes  []string
	Launch Launch
	Login  Login
}

// Options say how a file is read.
type Options struct {
	// ProjectDir is the folder that the client would have open, and that commands run in.
	// It is the current folder if it is "".
	ProjectDir string
	// Env has the variables that may stand in the path of a file. It may be nil.
	Env env.Env
	// Import is set if the sources are to be stored and used elsewhere. No value is then taken
	// from another file, and no Launch is made.
	Import bool
	// AllowLiteral keeps each URL as it is written.
	AllowLiteral bool
}

// Read returns the servers of a file. A settings file that has none gives none.
func Read(file string, opts Options) ([]Server, error) {
	c, err := open(file, opts)
	if err != nil {
		return nil, err
	}
	servers, err := c.servers()
	if err != nil {
		return nil, problem.Usagef("%s: %w", text.Visible(file), err)
	}
	return servers, nil
}

// A config is one parsed file, and the place where it is read.
type config struct {
	opts Options
	// file and project are absolute paths.
	file     string
	project  string
	document object
	folders  []ownFolder
	// digests counts those that have been made for the file.
	digests int
	// lookups counts the uses of inputs and of other files.
	lookups int
}

func open(file string, opts Options) (*config, error) {
	if opts.Env == nil {
		opts.Env = env.Of(nil)
	}
	project, err := filepath.Abs(opts.ProjectDir)
	if err != nil {
		return nil, err
	}
	absolute, err := filepath.Abs(file)
	if err != nil {
		return nil, err
	}
	if !opts.Import && isInside(project, absolute) && !isInside(realPath(project), realPath(absolute)) {
		return nil, problem.Usagef("%s is a link to a file outside the project", text.Visible(file)).
			Hintf("copy that file into the project, or remove the link and name the file with --config")
	}
	data, err := text.ReadFile(file, MaxSize)
	if err != nil {
		return nil, problem.Usagef("%w", err)
	}
	document, err := parse(absolute, data)
	if err != nil {
		return nil, problem.Usagef("%s: %w", text.Visible(file), err)
	}
	c := &config{opts: opts, file: absolute, project: project, document: document}
	c.folders = c.ownFolders()
	return c, nil
}

func (c *config) servers() ([]Server, error) {
	entries, err := c.entries()
	if err != nil {
		return nil, err
	}
	var servers []Server
	for _, e := range entries {
		c.lookups += e.lookups()
		if c.lookups > maxLookups {
			return nil, errors.New("more than 1,000 uses of inputs and of other files; copy some servers to a file of their own")
		}
		server := Server{Name: e.name, Disabled: e.disabled}
		if !e.disabled {
			server.Source, server.Withheld, server.Login = c.source(e)
			server.Skipped = text.Visible(e.skipped)
			server.Notes = e.allNotes()
		}
		if !c.opts.Import {
			server.Launch, err = c.launch(e)
			if err != nil {
				return nil, err
			}
		}
		servers = append(servers, server)
	}
	return servers, nil
}
