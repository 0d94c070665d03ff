// Package openapi reads OpenAPI 3.0, 3.1 and 3.2. It follows no reference out of
// the document, and contacts no server, callback or example.
//
// Each operation is a capability, as it was written. The rest of the document is
// kept beside them, so that references still resolve when two are compared.
package openapi

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
)

type object = format.Object

const maxOperations = 20_000

// Format is the [format.Format].
type Format struct{}

var traits = format.Traits{
	Term: surface.Term{
		Protocol:     surface.OpenAPI,
		Noun:         "OpenAPI document",
		Capabilities: map[surface.CapabilityKind]string{surface.Operation: "operation", surface.Webhook: "webhook"},
	},
	Type:  "openapi",
	Paths: regexp.MustCompile(`[/.](openapi|swagger)\.(json|ya?ml)$`),
	MediaTypes: []string{
		"application/vnd.oai.openapi+json", "application/vnd.oai.openapi+yaml", "application/vnd.oai.openapi", "application/openapi+json", "application/openapi+yaml",
	},
	Marks:   []string{"openapi", "swagger"},
	MaxSize: 32 << 20,
}

// Traits implements [format.Format].
func (Format) Traits() format.Traits { return traits }

var (
	methods = strings.Fields("get put post delete options head patch trace query")
	// homes has the member of the document that holds each kind.
	homes   = map[surface.CapabilityKind]string{surface.Operation: "paths", surface.Webhook: "webhooks"}
	kinds   = []surface.CapabilityKind{surface.Operation, surface.Webhook}
	version = regexp.MustCompile(`^3\.[012](\.\d{1,4})?(-\w{1,10})?$`)
)

// anyMethod begins the key that stands for the operations of a path item that
// could not be read.
const anyMethod = "*"

// Read implements [format.Format].
func (Format) Read(doc *format.Document) (*format.Reading, error) {
	root, err := doc.Object(true)
	if err = cmp.Or(err, check(root)); err != nil {
		return nil, err
	}
	d := newDocument(root)
	if err := d.summarizePayments(); err != nil {
		return nil, err
	}
	d.normalize()
	unread := d.reaching(references(root), func(ref string) bool { return d.target(ref) == nil })
	remote := d.reaching(references(root), func(ref string) bool { return d.target(ref) == nil && !strings.HasPrefix(ref, "#") })

	r, size := new(format.Reading), 0
	var taken []func() // operations leave the document last, since references may lead through them
	for _, kind := range kinds {
		list, items := surface.List{Kind: kind, Status: surface.Complete}, format.As[object](root[homes[kind]])
		var all []surface.Capability
		for _, name := range slices.Sorted(maps.Keys(items)) {
			if name == "$ref" {
				list.Status, list.TruncatedReason = surface.Incomplete, string(change.ReasonRemoteRefNotResolved)
			}
			if name == "$ref" || kind == surface.Operation && strings.HasPrefix(name, "x-") {
				continue
			}
			item, operations, err := d.pathItem(items[name])
			if err != nil {
				return nil, fmt.Errorf("%s: %w", canon.Path(homes[kind], name), err)
			}
			taken = append(taken, func() { items[name] = item })
			size += len(canon.Encode(item))
			for method, operation := range operations {
				c := surface.Define(method+" "+name, operation)
				for _, ref := range references([]any{operation, item["parameters"]}) {
					if remote[ref] {
						c.Inventory.TruncatedReason = string(change.ReasonRemoteRefNotResolved)
					} else if unread[ref] {
						c.Inventory.TruncatedReason = cmp.Or(c.Inventory.TruncatedReason, string(change.ReasonLocalRefInvalid))
					}
				}
				if payment := operation[paymentKey]; payment != nil {
					c.Payment = surface.Fact{Evidence: surface.Declared, Value: canon.Encode(payment)}
				}
				all, size = append(all, c), size+len(c.Definition)
			}
			if size > 2*traits.MaxSize {
				return nil, fmt.Errorf("%w: its path items expand to more than %d MiB", text.ErrTooLarge, 2*traits.MaxSize>>20)
			} else if err := format.TooMany(len(all), maxOperations, "operations"); err != nil {
				return nil, err
			}
		}
		r.Add(list, all)
	}
	for _, take := range taken {
		take()
	}
	r.Keep(format.As[string](root["openapi"]), root)
	return r, nil
}

func check(root object) error {
	if root["swagger"] != nil && root["openapi"] == nil {
		return fmt.Errorf("it is Swagger 2.0, and %w; convert it to OpenAPI 3", format.ErrVersion)
	}
	if err := format.Need(root, nil, "openapi", "info{}"); err != nil {
		return err
	}
	v := format.As[string](root["openapi"])
	switch {
	case !version.MatchString(v):
		return fmt.Errorf("$.openapi: %w; it reads 3.0, 3.1 and 3.2", format.ErrVersion)
	case format.As[object](root["info"])["version"] == nil: // a number is let pass, which YAML makes of 1.0
		return errors.New("$.info.version: missing")
	case root["paths"] != nil || strings.HasPrefix(v, "3.0") || root["components"] == nil && root["webhooks"] == nil:
		return cmp.Or(format.Need(root["info"], []string{"info"}, "title"), format.Need(root, nil, "paths{}"))
	}
	return format.Need(root["info"], []string{"info"}, "title")
}

// pathItem splits one into its operations, by method, and the rest.
func (d *document) pathItem(v any) (rest object, operations map[string]object, err error) {
	if _, isObject := v.(object); !isObject && v != nil {
		return nil, nil, errors.New("want an object")
	}
	rest, operations = object{}, map[string]object{}
	maps.Copy(rest, d.resolve(v))
	if ref := rest["$ref"]; ref != nil {
		operations[anyMethod] = object{"$ref": ref}
	}
	written := maps.Clone(format.As[object](rest["additionalOperations"]))
	for method := range written {
		if slices.Contains(methods, strings.ToLower(method)) || method == anyMethod || strings.Contains(method, " ") {
			return nil, nil, errors.New("additionalOperations has a name that is no further method")
		}
	}
	add := func(method string, v any) {
		var isObject bool
		if operations[method], isObject = v.(object); !isObject {
			err = errors.New("an operation is not an object")
		}
	}
	for method, v := range written {
		add(method, v)
	}
	delete(rest, "additionalOperations")
	for _, method := range methods {
		if v, present := rest[method]; present {
			add(strings.ToUpper(method), v)
			delete(rest, method)
		}
	}
	return rest, operations, err
}

// open puts a document back together, with its schemas as JSON Schema 2020-12.
func open(s *surface.Section) *document {
	root := object{}
	maps.Copy(root, format.As[object](s.Document.Decoded()))
	operations := map[string]object{}
	for _, c := range s.Capabilities {
		method, name, _ := strings.Cut(c.Key, " ")
		operation := format.As[object](c.Normal())
		operations[string(c.Kind)+c.Key] = operation
		found, _ := schematree.At(root, homes[c.Kind], name)
		switch item := format.As[object](found); {
		case item == nil || method == anyMethod:
		case slices.Contains(methods, strings.ToLower(method)):
			item[strings.ToLower(method)] = operation
		default:
			more := format.As[object](item["additionalOperations"])
			if more == nil {
				more = object{}
			}
			more[method], item["additionalOperations"] = operation, more
		}
	}
	d := newDocument(root)
	d.operations = operations
	d.translate()
	return d
}
