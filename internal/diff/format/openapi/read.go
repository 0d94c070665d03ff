package openapi

import (
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/model/change"
	"github.com/passport/passport/internal/model/surface"
)

const (
	maxOperations = 20_000
	// maxExpandedSize bounds all path items together, in bytes. Many may refer to one large item.
	maxExpandedSize = 2 * maxSize
)

var supportedVersion = regexp.MustCompile(`^3\.[012](\.\d{1,4})?(-\w{1,10})?$`)

// Read implements [format.Format].
func (Format) Read(source *format.Document) (*format.Reading, error) {
	root, err := source.JSONOrYAML()
	if err != nil {
		return nil, err
	}
	reading := new(format.Reading)
	if err := includeFiles(root, source, reading); err != nil {
		return nil, err
	}
	revision := format.As[string](root["openapi"])
	if isSwagger(root) {
		revision = swaggerRevision
		root, err = convertSwagger(root)
		if err != nil {
			return nil, err
		}
	}
	if err := checkRoot(root); err != nil {
		return nil, err
	}

	doc := newDocument(root)
	if err := doc.summarizePayments(); err != nil {
		return nil, err
	}
	references := referencesIn(root, position{})
	doc.sortUnorderedLists(references)

	r := newOperationReader(doc, references)
	for _, kind := range kinds {
		if err := r.readList(reading, kind); err != nil {
			return nil, err
		}
	}
	r.removeOperations()
	reading.Keep(revision, root)
	return reading, nil
}

func checkRoot(root object) error {
	if err := format.Require(root, nil, format.StringMember("openapi"), format.ObjectMember("info")); err != nil {
		return err
	}
	if !supportedVersion.MatchString(format.As[string](root["openapi"])) {
		return fmt.Errorf("$.openapi: %w; it reads 3.0, 3.1 and 3.2", format.ErrVersion)
	}

	// The API's version should be a string, but YAML makes a number of 1.0, so any type passes.
	info := format.As[object](root["info"])
	if info["version"] == nil {
		return errors.New("$.info.version: missing")
	}
	if err := format.Require(info, []string{"info"}, format.StringMember("title")); err != nil {
		return err
	}

	// From 3.1, components or webhooks may stand in place of paths.
	mayLackPaths := !is30(root) && (root["components"] != nil || root["webhooks"] != nil)
	if mayLackPaths && root["paths"] == nil {
		return nil
	}
	return format.Require(root, nil, format.ObjectMember("paths"))
}

// An operationReader makes capabilities of a document's operations.
type operationReader struct {
	doc *document
	// unresolved has the references that lead, in any number of steps, to one without a target.
	// Of those, remote has the ones that lead out of the document.
	unresolved map[string]bool
	remote     map[string]bool

	expandedSize int
	// remainders has, by kind and path, what is left of each path item without its operations.
	remainders map[surface.CapabilityKind]object
}

func newOperationReader(doc *document, references []reference) *operationReader {
	isUnresolved := func(ref string) bool { return doc.target(ref) == nil }
	isRemote := func(ref string) bool { return !isLocal(ref) && isUnresolved(ref) }
	graph := referenceGraph{}
	// Nearly always, every reference resolves, and there is nothing to trace.
	if slices.ContainsFunc(references, func(r reference) bool { return isUnresolved(r.ref) }) {
		graph = doc.referenceGraph(references)
	}
	return &operationReader{
		doc:        doc,
		unresolved: graph.leadingTo(isUnresolved),
		remote:     graph.leadingTo(isRemote),
		remainders: map[surface.CapabilityKind]object{},
	}
}

// readList adds the capabilities of one kind to a reading.
func (r *operationReader) readList(reading *format.Reading, kind surface.CapabilityKind) error {
	list := surface.List{Kind: kind, Status: surface.Complete}
	pathItems := r.doc.pathItems(kind)
	r.remainders[kind] = object{}

	var capabilities []surface.Capability
	for _, path := range slices.Sorted(maps.Keys(pathItems)) {
		if path == "$ref" {
			// The specification does not allow this, but authors keep their paths in another file.
			list.Status = surface.Incomplete
			list.TruncatedReason = string(change.ReasonRemoteRefNotResolved)
			continue
		}
		if kind == surface.Operation && isExtension(path) {
			continue
		}

		remainder, operations, err := r.doc.splitPathItem(pathItems[path])
		if err != nil {
			return fmt.Errorf("%s: %w", canon.Path(memberOfKind[kind], path), err)
		}
		r.remainders[kind][path] = remainder
		r.expandedSize += len(canon.Encode(remainder))
		for method, definition := range operations {
			capability := r.define(operationKey(method, path), definition, remainder)
			capabilities = append(capabilities, capability)
			r.expandedSize += len(capability.Definition)
		}

		if r.expandedSize > maxExpandedSize {
			return fmt.Errorf("%w: its path items expand to more than %d MiB", text.ErrTooLarge, maxExpandedSize>>20)
		}
		if err := format.CheckCount(len(capabilities), maxOperations, "operations"); err != nil {
			return err
		}
	}
	reading.Add(list, capabilities)
	return nil
}

// define returns the capability of an operation. It is incomplete if the operation, or a parameter
// that it inherits from its path item, depends on a reference that was not read.
func (r *operationReader) define(key string, definition, pathItem object) surface.Capability {
	capability := surface.Define(key, definition)
	for _, used := range referencesIn([]any{definition, pathItem["parameters"]}, position{}) {
		if r.remote[used.ref] {
			capability.Inventory.TruncatedReason = string(change.ReasonRemoteRefNotResolved)
			break
		}
		if r.unresolved[used.ref] {
			capability.Inventory.TruncatedReason = string(change.ReasonLocalRefInvalid)
		}
	}
	payment := definition[paymentMember]
	if payment != nil {
		capability.Payment = surface.Fact{Evidence: surface.Declared, Value: canon.Encode(payment)}
	}
	return capability
}

// removeOperations leaves in the document only what no capability holds. It runs after all
// operations have been read, because a reference may lead through any of them.
func (r *operationReader) removeOperations() {
	for kind, remainders := range r.remainders {
		maps.Copy(r.doc.pathItems(kind), remainders)
	}
}

// splitPathItem returns a path item's operations by method, and the remainder. It leaves the
// document as it is.
func (d *document) splitPathItem(pathItem any) (remainder object, operations map[string]object, err error) {
	_, isObject := pathItem.(object)
	if !isObject && pathItem != nil {
		return nil, nil, errors.New("want an object")
	}
	remainder = object{}
	maps.Copy(remainder, d.resolve(pathItem))

	written := object{}
	for method, definition := range format.As[object](remainder["additionalOperations"]) {
		// Such a name could give two operations one key, or make a key that cannot be split.
		if slices.Contains(methods, strings.ToLower(method)) || method == anyMethod || strings.Contains(method, " ") {
			return nil, nil, errors.New("additionalOperations has a name that is no further method")
		}
		written[method] = definition
	}
	delete(remainder, "additionalOperations")
	for _, method := range methods {
		if definition, ok := remainder[method]; ok {
			written[strings.ToUpper(method)] = definition
			delete(remainder, method)
		}
	}
	if remainder["$ref"] != nil {
		written[anyMethod] = object{"$ref": remainder["$ref"]}
	}

	operations = map[string]object{}
	for method, value := range written {
		definition, ok := value.(object)
		if !ok {
			return nil, nil, errors.New("an operation is not an object")
		}
		operations[method] = definition
	}
	return remainder, operations, nil
}
