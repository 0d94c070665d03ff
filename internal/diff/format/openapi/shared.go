package openapi

import (
	"slices"
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/diff/format"
	"github.com/passport/passport/internal/model/change"
)

// maxListed bounds the operations that a change lists. A break lists more, while the report has room.
const maxListed = 100

// A sharedKey is the same for the changes that one edit of a component makes to several operations.
type sharedKey struct {
	path, before, after string
	class               change.Class
	reason              change.Reason
	direction           change.Direction
}

// mergeShared turns the changes from an index on into one for each edit. One that reaches several
// operations becomes a change to its component.
func (c *comparer) mergeShared(d format.Diff, first int) {
	var merged []change.Change
	indexes := map[sharedKey]int{}
	for _, found := range (*d.Changes)[first:] {
		if found.Operations == nil {
			found.Operations = []string{found.EntityID}
		}
		key := sharedKey{
			path: found.Path, before: string(found.Before), after: string(found.After),
			class: found.Class, reason: found.Reason, direction: found.Direction,
		}
		if i, ok := indexes[key]; ok && strings.HasPrefix(found.Path, "$.components.") {
			merged[i].Operations = append(merged[i].Operations, found.Operations...)
			continue
		}
		indexes[key] = len(merged)
		merged = append(merged, found)
	}

	names := c.componentNames()
	listedBytes := 0
	for i := range merged {
		found := &merged[i]
		exemplar := found.Operations[0]
		others := slices.DeleteFunc(found.Operations, func(key string) bool { return key == exemplar })
		found.Operations = nil
		if len(others) == 0 {
			continue
		}
		slices.Sort(others)
		all := slices.Concat([]string{exemplar}, slices.Compact(others))
		listed := min(len(all), maxListed)
		if found.Class == change.Breaking && listedBytes < maxReportedBytes {
			listed = len(all)
			listedBytes += len(strings.Join(all, ""))
		}
		found.Operations = slices.Clone(all[:listed])
		found.MoreOperations = len(all) - listed
		found.EntityKind = change.EntityComponent
		found.EntityID = names.at(found.Path)
		found.Kind = ""
	}
	*d.Changes = append((*d.Changes)[:first], merged...)
	c.nextToCount = len(*d.Changes)
}

// componentNames has the name of each component by its path.
type componentNames map[string]string

func (c *comparer) componentNames() componentNames {
	names := componentNames{}
	for _, doc := range []*document{c.old, c.current} {
		for group, members := range objectAt(doc.root, "components") {
			for name := range format.As[object](members) {
				names[canon.Path("components", group, name)] = name
			}
		}
	}
	return names
}

// at returns the name of the component that a path is in. For any other path, it returns that.
func (names componentNames) at(path string) string {
	for end := len(path); end > 0; end = strings.LastIndexAny(path[:end], ".[") {
		if name, ok := names[path[:end]]; ok {
			return name
		}
	}
	return path
}
