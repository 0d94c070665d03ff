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
	manifestSchema = compileOnce("schemas/engine-manifest-0.1.json")
	outputSchema   = compileOnce("schemas/mostlyno-valuation-output-v0.json")
)

// A schema is a JSON Schema in which each description is a phrase that completes "want …". The
// message of a fault is made from that phrase, and so says how to mend it.
type schema struct {
	compiled *jsonschema.Schema
	source   any
}

// compileOnce returns a function that compiles a schema when it is first called, since most commands
// never need one. The schemas are part of the program, so a fault in one is a panic.
func compileOnce(name string) func() schema {
	return sync.OnceValue(func() schema {
		compiled, err := compile(name)
		if err != nil {
			panic(err)
		}
		return compiled
	})
}

func compile(name string) (schema, error) {
	data, err := Schemas.ReadFile(name)
	if err != nil {
		return schema{}, err
	}
	var source any
	if err := json.Unmarshal(data, &source); err != nil {
		return schema{}, err
	}

	url := "embed:///" + name
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	if err := compiler.AddResource(url, source); err != nil {
		return schema{}, err
	}
	compiled, err := compiler.Compile(url)
	if err != nil {
		return schema{}, err
	}
	return schema{compiled: compiled, source: source}, nil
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

// oneLine returns the faults without line breaks.
func (faults Faults) oneLine() string {
	messages := make([]string, len(faults))
	for i, fault := range faults {
		messages[i] = fault.String()
	}
	return strings.Join(messages, "; ")
}

// sorted sorts the faults in place, and returns them without repeats.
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

// faults puts a validator's error, and those that caused it, into our own words.
func (s schema) faults(e *jsonschema.ValidationError) Faults {
	_, pointer, _ := strings.Cut(e.SchemaURL, "#")
	subschema, _ := schematree.AtPointer(s.source, pointer)
	rule, _ := subschema.(map[string]any)
	pathOf := func(member string) string {
		return canon.Path(slices.Concat(e.InstanceLocation, []string{member})...)
	}

	var faults Faults
	switch broken := e.ErrorKind.(type) {
	case *kind.Schema, *kind.Group, *kind.Reference, *kind.AllOf:
		for _, cause := range e.Causes {
			faults = append(faults, s.faults(cause)...)
		}
	case *kind.Required:
		for _, member := range broken.Missing {
			faults = append(faults, Fault{Path: pathOf(member), Message: "missing; add this key"})
		}
	case *kind.AdditionalProperties:
		known, _ := rule["properties"].(map[string]any)
		message := "unknown key; the keys here are " + strings.Join(slices.Sorted(maps.Keys(known)), ", ")
		for _, member := range broken.Properties {
			faults = append(faults, Fault{Path: pathOf(member), Message: message})
		}
	default:
		message := fmt.Sprint("want ", rule["description"])
		faults = append(faults, Fault{Path: canon.Path(e.InstanceLocation...), Message: message})
	}
	return faults
}
