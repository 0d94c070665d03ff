package clientconfig

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/tailscale/hujson"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/text"
)

// maxContainers bounds the lists and objects of a file, and so the memory that parsing it takes.
const maxContainers = 100_000

// An object is a JSON object or a TOML table.
type object = map[string]any

// parse reads a file's text as TOML or as JSON, by the file's name.
func parse(file string, data []byte) (object, error) {
	if bytes.Count(data, []byte("["))+bytes.Count(data, []byte("{")) > maxContainers {
		return nil, errors.New("more than 100,000 lists and objects; copy the servers to a file of their own")
	}
	if bytes.HasPrefix(bytes.TrimSpace(data), []byte("```")) {
		return nil, errors.New("it begins with Markdown's ```; remove that line and the one that closes it")
	}
	if strings.EqualFold(filepath.Ext(file), ".toml") {
		return parseTOML(data)
	}
	return parseJSON(data, isSettings(file))
}

// onlyComments matches a file that an editor has made and nobody has filled in.
var onlyComments = regexp.MustCompile(`^(\s|//.*|/\*(?s:[^*]|\*+[^*/])*\*+/)*$`)

// parseJSON takes comments and trailing commas, as the editors do.
func parseJSON(data []byte, isSettings bool) (object, error) {
	if isSettings && onlyComments.Match(data) {
		return object{}, nil
	}
	// The parser wants a line break after a comment on the last line.
	data, err := hujson.Standardize(append(bytes.Clone(data), '\n'))
	if err != nil {
		return nil, errSyntax(err)
	}
	duplicates, err := canon.Duplicates(data)
	if err != nil {
		return nil, err
	}
	for _, path := range duplicates {
		// An editor's settings often repeat a key that has nothing to do with servers.
		if !isSettings || aboutServers.MatchString(path) {
			return nil, fmt.Errorf("%s is given twice, and clients differ on which counts; remove one", text.Visible(path))
		}
	}
	return decodeObject(data)
}

var aboutServers = regexp.MustCompile(`(?i)mcp|context_servers`)

// decodeObject keeps each number as it is written.
func decodeObject(data []byte) (object, error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	var document object
	if decoder.Decode(&document) != nil {
		return nil, errors.New("want an object, which begins with {")
	}
	return document, nil
}

// syntaxError is as much of the parser's message as cannot hold a secret. The rest may quote the file.
var syntaxError = regexp.MustCompile(
	`(line \d+, column \d+): (?:parsing [a-z ]+: )?(invalid character '.{1,10}'|invalid literal: "?|unexpected EOF)?`)

// errSyntax says where a file is not JSON, and what the usual cause of that is.
func errSyntax(err error) error {
	match := syntaxError.FindStringSubmatch(err.Error())
	if match == nil {
		return errors.New("not valid JSON")
	}
	place := match[1]
	cause := match[2]
	switch {
	case errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("not valid JSON: it is empty, or ends before a bracket or a quote is closed")
	case strings.HasSuffix(cause, `"`):
		return fmt.Errorf(`not valid JSON: %s: a string has a line break or a lone backslash; write \\ for one`, place)
	case strings.HasPrefix(cause, "invalid character"):
		return fmt.Errorf("not valid JSON: %s: %s; a comma may be missing, or a quote curly", place, text.Visible(cause))
	}
	return fmt.Errorf("not valid JSON: %s: text must be in straight double quotes", place)
}
