package openapi

// This file makes one document of a description that is spread over several files. Only what is
// referred to is taken in, and never a whole file for a reference to a part of it.

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/model/surface"
)

// An address is a place in a file. The file is named as the main document would refer to it.
type address struct {
	file    string
	pointer string
}

// An includer takes what other files hold into the main document. What has a kind becomes a
// component, and anything else is written out where it is referred to.
type includer struct {
	root    object
	source  *format.Document
	reading *format.Reading
	// name is the main document's own address.
	name string

	files map[string]any // nil for a file that could not be read
	// components has the reference to each address that has become a component.
	components map[includedKey]string
	// pending has the components whose own references are yet to be followed.
	pending []included
	size    int
}

type includedKey struct {
	address
	kind objectKind
}

type included struct {
	value object
	includedKey
}

// includeFiles rewrites each reference to another file that can be read. Any other stays, with a note.
func includeFiles(root object, source *format.Document, reading *format.Reading) error {
	in := &includer{
		root:       root,
		source:     source,
		name:       normalAddress(source.Name),
		reading:    reading,
		files:      map[string]any{},
		components: map[includedKey]string{},
	}
	main := maps.Clone(root)
	if isSwagger(root) {
		main["schemas"] = main["definitions"]
		delete(main, "definitions")
	}
	if !slices.ContainsFunc(referencesIn(main, position{}), func(r reference) bool { return !isLocal(r.ref) }) {
		return nil
	}

	in.keepComponentNames()
	if err := in.follow(main, position{}, in.name, 0); err != nil {
		return err
	}
	for ; len(in.pending) > 0; in.pending = in.pending[1:] {
		next := in.pending[0]
		if err := in.follow(next.value, position{kind: next.kind}, next.file, 0); err != nil {
			return err
		}
	}
	if err := canon.CheckDepth(canon.Encode(root), surface.MaxDepth); err != nil {
		return fmt.Errorf("with the files that it refers to: %w", err)
	}
	return nil
}

// groupPath returns where the document keeps the components of a kind, or nil if it has no such place.
func (in *includer) groupPath(kind objectKind) []string {
	switch {
	case kind == otherKind:
		return nil
	case !isSwagger(in.root):
		return []string{"components", string(kind)}
	case kind == schemaKind:
		return []string{"definitions"}
	case kind == parameterKind, kind == responseKind:
		return []string{string(kind)}
	}
	return nil
}

// keepComponentNames lets a schema that is nothing but a reference to a file keep its name, since a
// discriminator may select it by that name.
func (in *includer) keepComponentNames() {
	group := in.groupPath(schemaKind)
	schemas := objectAt(in.root, group...)
	for _, name := range slices.Sorted(maps.Keys(schemas)) {
		schema := format.As[object](schemas[name])
		ref, isReference := schema["$ref"].(string)
		if !isReference || len(schema) > 1 {
			continue
		}
		key := includedKey{address: locate(in.name, ref), kind: schemaKind}
		if key.file != in.name && in.components[key] == "" {
			in.components[key] = "#" + schematree.Pointer(format.Extend(group, name)...)
		}
	}
}

// locate returns the address of a reference that stands in a file.
func locate(file, ref string) address {
	name, fragment, _ := strings.Cut(ref, "#")
	found := address{file: file, pointer: unescape(fragment)}
	target, targetErr := url.Parse(name)
	base, baseErr := url.Parse(file)
	switch {
	case name == "":
	case targetErr != nil || baseErr != nil || target.IsAbs():
		found.file = name
	case base.IsAbs() || path.IsAbs(base.Path) || path.IsAbs(name):
		found.file = base.ResolveReference(target).String()
	default:
		found.file = path.Join(path.Dir(file), name)
	}
	found.file = normalAddress(found.file)
	return found
}

// normalAddress gives each file one spelling, so that "My Pet.yaml" is "My%20Pet.yaml".
func normalAddress(file string) string {
	u, err := url.Parse(file)
	if err != nil {
		return file
	}
	u.RawPath = ""
	return u.String()
}

// follow rewrites the references in a value that comes from a file.
func (in *includer) follow(value any, at position, file string, depth int) error {
	references := referencesIn(value, at)
	if file == in.name {
		// A reference may also name a schema of the document by its $id, or the document by its $self.
		doc := newDocument(in.root)
		references = slices.DeleteFunc(references, func(r reference) bool { return doc.target(r.ref) != nil })
	}
	slices.SortFunc(references, func(a, b reference) int {
		return cmp.Or(cmp.Compare(a.ref, b.ref), cmp.Compare(a.at.kind, b.at.kind))
	})
	in.followMappings(value, at, file)

	for _, r := range references {
		from := locate(file, format.As[string](r.holder["$ref"]))
		key := includedKey{address: from, kind: r.at.kind}
		switch {
		case from.file == in.name:
			r.holder["$ref"] = "#" + strings.ReplaceAll(from.pointer, "%", "%25")
		case !r.at.isMap && in.groupPath(r.at.kind) != nil:
			r.holder["$ref"] = in.component(key, r.holder)
		case depth < maxHops:
			if err := in.writeOut(r, from, depth); err != nil {
				return err
			}
		}
		if in.size > maxExpandedSize {
			return fmt.Errorf("%w: the files that it refers to expand to more than %d MiB", text.ErrTooLarge, maxExpandedSize>>20)
		}
	}
	return nil
}

// followMappings rewrites the references in the mapping of each discriminator.
func (in *includer) followMappings(value any, at position, file string) {
	var mappings []object
	collect := func(schema object) { mappings = append(mappings, objectAt(schema, "discriminator", "mapping")) }
	walker{visitSchema: func(root any) { schematree.Each(root, collect) }}.walk(value, at)
	mappings = slices.DeleteFunc(mappings, func(mapping object) bool { return len(mapping) == 0 })
	slices.SortFunc(mappings, func(a, b object) int { return slices.Compare(canon.Encode(a), canon.Encode(b)) })

	for _, mapping := range mappings {
		for _, tag := range slices.Sorted(maps.Keys(mapping)) {
			ref := format.As[string](mapping[tag])
			from := locate(file, ref)
			switch {
			case isComponentName(ref):
			case from.file == in.name:
				mapping[tag] = "#" + from.pointer
			default:
				mapping[tag] = in.component(includedKey{address: from, kind: schemaKind}, nil)
			}
		}
	}
}

var (
	notInName     = regexp.MustCompile(`[^A-Za-z0-9._-]+`)
	fileExtension = regexp.MustCompile(`\.(json|ya?ml)$`)
)

// isComponentName tells the name of a schema from a reference, either of which a mapping may hold.
func isComponentName(s string) bool {
	return !strings.ContainsAny(s, "/#") && !fileExtension.MatchString(s)
}

// component returns the reference to the component for an address, and makes it if it is new. If the
// address cannot be read, it returns a reference to that.
func (in *includer) component(key includedKey, referrer object) string {
	ref := in.components[key]
	group := in.groupPath(key.kind)
	if ref != "" && !in.standsFor(ref, referrer) {
		return ref
	}
	value := in.copyOf(key.address)
	if value == nil {
		return key.String()
	}

	siblings := in.root
	for _, name := range group {
		if objectAt(siblings, name) == nil {
			siblings[name] = object{}
		}
		siblings = objectAt(siblings, name)
	}
	if ref == "" {
		stem := fileExtension.ReplaceAllString(unescape(key.file), "") + key.pointer
		stem = strings.Trim(notInName.ReplaceAllString(stem, "."), ".")
		name := stem
		for n := 2; siblings[name] != nil; n++ {
			name = stem + "-" + strconv.Itoa(n)
		}
		ref = "#" + schematree.Pointer(format.Extend(group, name)...)
		in.components[key] = ref
	}
	siblings[pathOf(ref)[len(group)]] = value
	in.pending = append(in.pending, included{value: value, includedKey: key})
	return ref
}

// standsFor reports whether an object is the very component that a reference leads to.
func (in *includer) standsFor(ref string, referrer object) bool {
	target := objectAt(in.root, pathOf(ref)...)
	return referrer != nil && addressOf(target) == addressOf(referrer)
}

func (a address) String() string {
	return strings.TrimSuffix(a.file+"#"+a.pointer, "#")
}

// writeOut puts what a reference leads to in its place. The members beside the reference win.
func (in *includer) writeOut(r reference, from address, depth int) error {
	value := in.copyOf(from)
	if value == nil {
		r.holder["$ref"] = from.String()
		return nil
	}
	if err := in.follow(value, r.at, from.file, depth+1); err != nil {
		return err
	}
	delete(r.holder, "$ref")
	maps.Copy(value, r.holder)
	maps.Copy(r.holder, value)
	return nil
}

// copyOf returns a copy of the object at an address, or nil.
func (in *includer) copyOf(from address) object {
	content, wasTried := in.files[from.file]
	if !wasTried {
		var err error
		content, err = in.readFile(from.file)
		if err != nil {
			in.reading.Notef("%s was not read: %v", text.Quote(from.file), err)
		}
		in.files[from.file] = content
	}
	value, _ := schematree.AtPointer(content, from.pointer)
	in.size += len(canon.Encode(value))
	return format.As[object](schematree.Clone(value))
}

func (in *includer) readFile(name string) (any, error) {
	if in.source.Include == nil {
		return nil, errors.New("there is nowhere to look for it")
	}
	data, err := in.source.Include(name)
	if err != nil {
		return nil, err
	}
	content, err := (&format.Document{Data: data, Name: name}).JSONOrYAML()
	if err != nil {
		return nil, err
	}
	return content, nil
}
