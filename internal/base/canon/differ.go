package canon

import (
	"maps"
	"reflect"
	"slices"
	"strconv"
)

// Differ returns the path of the first place where two documents hold different values, or "" if
// they are equal.
func Differ(a, b []byte) (string, error) {
	valueA, err := Decode(a)
	if err != nil {
		return "", err
	}
	valueB, err := Decode(b)
	if err != nil {
		return "", err
	}
	return firstDifference(valueA, valueB, nil), nil
}

// firstDifference is [Differ] for two decoded values at some path.
func firstDifference(a, b any, path []string) string {
	objectA, aIsObject := a.(map[string]any)
	objectB, bIsObject := b.(map[string]any)
	if aIsObject && bIsObject {
		return firstDifferentMember(objectA, objectB, path)
	}

	listA, aIsList := a.([]any)
	listB, bIsList := b.([]any)
	if aIsList && bIsList && len(listA) == len(listB) {
		return firstDifferentItem(listA, listB, path)
	}

	if reflect.DeepEqual(a, b) {
		return ""
	}
	return Path(path...)
}

func firstDifferentMember(a, b map[string]any, path []string) string {
	names := slices.Collect(maps.Keys(a))
	names = slices.AppendSeq(names, maps.Keys(b))
	slices.Sort(names)

	for _, name := range slices.Compact(names) {
		memberA, inA := a[name]
		memberB, inB := b[name]
		if inA != inB {
			return Path(append(path, name)...)
		}
		difference := firstDifference(memberA, memberB, append(path, name))
		if difference != "" {
			return difference
		}
	}
	return ""
}

func firstDifferentItem(a, b []any, path []string) string {
	for i := range a {
		difference := firstDifference(a[i], b[i], append(path, strconv.Itoa(i)))
		if difference != "" {
			return difference
		}
	}
	return ""
}
