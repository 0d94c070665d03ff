package clientconfig

import (
	"encoding/json"
	"errors"
	"maps"
	"slices"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/problem"
	"github.com/passport/passport/internal/base/text"
)

// A Published is what a server.json offers, without its headers and its runtime arguments. Its texts are
// the publisher's and are not checked. Each has a ${NAME} wherever the user must supply a value.
type Published struct {
	Name     string
	Remotes  []string
	Packages []PublishedPackage
}

// A PublishedPackage is one of the packages of a server.json.
type PublishedPackage struct {
	Registry   string
	Identifier string
	BaseURL    string
	Transport  string
	Args       []string
	Env        map[string]string
}

// maxPlaceholders keeps one long default from being repeated until it fills the memory.
const maxPlaceholders = 16

var errManyPlaceholders = errors.New("one of its values has more than 16 placeholders")

func hasManyPlaceholders(template string) bool {
	return len(placeholder.FindAllStringIndex(template, maxPlaceholders+1)) > maxPlaceholders
}

// ParsePublished reads a server.json. It reads no other file and no variable.
func ParsePublished(data []byte) (*Published, error) {
	var l listing
	if err := canon.Extract(data, &l); err != nil {
		return nil, err
	}
	published := &Published{Name: l.Name}
	for _, remote := range l.Remotes {
		if hasManyPlaceholders(remote.URL) {
			return nil, errManyPlaceholders
		}
		published.Remotes = append(published.Remotes, fill(remote.URL, "", remote.Variables))
	}
	for _, p := range l.Packages {
		for _, in := range slices.Concat(p.Arguments, p.Environment) {
			if hasManyPlaceholders(in.Value) {
				return nil, errManyPlaceholders
			}
		}
		published.Packages = append(published.Packages, p.published())
	}
	return published, nil
}

func (p packaging) published() PublishedPackage {
	environment := map[string]string{}
	for _, in := range p.Environment {
		environment[in.Name] = in.template("")
	}
	maps.DeleteFunc(environment, func(_, value string) bool { return value == "" })
	return PublishedPackage{
		Registry:   p.Registry,
		Identifier: p.Identifier,
		BaseURL:    p.BaseURL,
		Transport:  p.Transport.Type,
		Args:       arguments(p.Arguments, ""),
		Env:        environment,
	}
}

// ReadPublished is [Read], and also returns what the file publishes if it is a server.json and no more.
func ReadPublished(file string, opts Options) ([]Server, *Published, error) {
	c, err := open(file, opts)
	if err != nil {
		return nil, nil, err
	}
	published, err := c.published()
	if err != nil {
		return nil, nil, problem.Usagef("%s: %w", text.Visible(file), err)
	}
	servers, err := c.servers()
	if err != nil {
		return nil, nil, problem.Usagef("%s: %w", text.Visible(file), err)
	}
	if len(servers) != 1 {
		return servers, nil, nil
	}
	return servers, published, nil
}

// published returns nil unless the file lists packages.
func (c *config) published() (*Published, error) {
	document := c.document
	if wrapped, ok := document["server"].(object); ok && !looksLikeEntry(wrapped) {
		document = wrapped
	}
	if _, hasPackages := document["packages"].([]any); !hasPackages {
		return nil, nil
	}
	data, err := json.Marshal(document)
	if err != nil {
		return nil, err
	}
	return ParsePublished(data)
}
