package clientconfig

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/config/target"
)

// This file reads the other files that an entry names. They hold secrets, so they are often not
// committed. One that is missing is therefore a note, and no fault.

// readEnvFile returns the variables of the entry's envFile, as templates.
func (x *expander) readEnvFile() map[string]string {
	e := x.entry
	if e.envFile == "" {
		return nil
	}
	data, err := x.readSideFile(x.config.project, x.expand(e.envFile))
	if errors.Is(err, fs.ErrNotExist) {
		e.notef(`its "envFile" is not there, so those variables are not set`)
		return nil
	}
	if err != nil {
		e.skip("envFile: %v", err)
		return nil
	}
	variables, err := target.ParseEnvFile(data)
	if err != nil {
		e.skip("envFile: %v", err)
		return nil
	}
	for name, value := range variables {
		switch {
		case x.config.opts.Import:
			variables[name] = "${" + name + "}"
		case strings.Contains(value, "${"):
			// Clients expand nothing in such a file, and a value that is filled in is not expanded again.
			variables[name] = x.variable(target.VariableName(e.name, name), value)
		}
	}
	return variables
}

// expandFile rewrites opencode's {file:PATH}, which stands for the text of that file.
func (x *expander) expandFile(path, written string) string {
	if strings.HasPrefix(written, "$") && path == "" {
		x.entry.skip("it has ${file}, which only the editor can fill in")
		return written
	}
	name := target.VariableName(x.entry.name, filepath.Base(path))
	for n := 2; x.values[name] != ""; n++ {
		name = target.VariableName(x.entry.name, filepath.Base(path), strconv.Itoa(n))
	}
	data, err := x.readSideFile(filepath.Dir(x.config.file), path)
	if err != nil {
		x.entry.notef("a {file:…} of its could not be read, so %s must be set in its place", name)
	}
	return x.variable(name, strings.TrimSpace(string(data)))
}

// readSideFile reads a file whose path may have variables, and may be relative to a folder.
// Its errors do not repeat the path, which may name a person.
func (x *expander) readSideFile(dir, template string) ([]byte, error) {
	if rest, ok := strings.CutPrefix(template, "~/"); ok {
		template = "${HOME}/" + rest
	}
	resolved, err := target.Source{Dir: template, AllowLiteral: true}.Resolve(x.config.opts.Env, x.values)
	if err != nil {
		return nil, err
	}
	path := resolved.Dir
	if !filepath.IsAbs(path) {
		path = filepath.Join(dir, path)
	}
	info, err := os.Stat(path)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	// Reading a pipe or a device might never end.
	if !info.Mode().IsRegular() {
		return nil, errors.New("not a regular file")
	}
	data, err := text.ReadFile(path, target.MaxEnvFileSize)
	if err != nil {
		return nil, errors.Unwrap(err)
	}
	return data, nil
}
