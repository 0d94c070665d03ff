package engine

import (
	"cmp"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"

	"github.com/santhosh-tekuri/jsonschema/v6"
	"github.com/santhosh-tekuri/jsonschema/v6/kind"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/schematree"
)

// Schemas holds the published JSON Schemas, under schemas/. They are also the
// rules that this package enforces, so the two cannot drift apart.
//
//go:embed schemas
var Schemas embed.FS

var (
	manifestSchema = compile("schemas/engine-manifest-0.1.json")
	outputSchema   = compile("schemas/mostlyno-valuation-output-v0.json")
)

// A schema describes each of its parts with a phrase that completes "want …",
// which is how a fault comes with its remedy.
type schema struct {
	compiled *jsonschema.Schema
	source   any
}

// compile defers the work, which most commands never need.
func compile(name string) func() schema {
	return sync.OnceValue(func() schema {
		var source any
		data, err := Schemas.ReadFile(name)
		c := jsonschema.NewCompiler()
		c.AssertFormat()
		if err := errors.Join(err, json.Unmarshal(data, &source), c.AddResource("embed:///"+name, source)); err != nil {
			panic(err)
		}
		return schema{c.MustCompile("embed:///" + name), source}
	})
}

// A Fault is one broken rule in a JSON document.
type Fault struct {
	Path    string `json:"path"`
	Message string `json:"message"`
}

func (f Fault) String() string { return f.Path + ": " + f.Message }

// Faults is every broken rule in a document, in order of path.
type Faults []Fault

func (faults Faults) Error() string {
	var b strings.Builder
	for _, f := range faults {
		b.WriteString("\n  " + f.String())
	}
	return b.String()
}

func (faults Faults) sorted() Faults {
	slices.SortFunc(faults, func(a, b Fault) int { return cmp.Compare(a.String(), b.String()) })
	return slices.Compact(faults)
}

// check validates a decoded document. No message repeats a value from it,
// because an engine's answers must not reach a log.
func (s schema) check(doc any) Faults {
	e, failed := errors.AsType[*jsonschema.ValidationError](s.compiled.Validate(doc))
	if !failed {
		return nil
	}
	return s.faults(e).sorted()
}

func (s schema) faults(e *jsonschema.ValidationError) (faults Faults) {
	_, pointer, _ := strings.Cut(e.SchemaURL, "#")
	found, _ := schematree.AtPointer(s.source, pointer)
	rule, _ := found.(map[string]any)
	member := func(name string) string { return canon.Path(append(slices.Clone(e.InstanceLocation), name)...) }

	switch k := e.ErrorKind.(type) {
	case *kind.Schema, *kind.Group, *kind.Reference, *kind.AllOf:
		for _, cause := range e.Causes {
			faults = append(faults, s.faults(cause)...)
		}
	case *kind.Required:
		for _, name := range k.Missing {
			faults = append(faults, Fault{member(name), "missing; add this key"})
		}
	case *kind.AdditionalProperties:
		known, _ := rule["properties"].(map[string]any)
		message := "unknown key; the keys here are " + strings.Join(slices.Sorted(maps.Keys(known)), ", ")
		for _, name := range k.Properties {
			faults = append(faults, Fault{member(name), message})
		}
	default:
		faults = append(faults, Fault{canon.Path(e.InstanceLocation...), fmt.Sprint("want ", rule["description"])})
	}
	return faults
}
