package receipt

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
)

var updateMembers = flag.Bool("update", false, "write testdata/members.txt anew; only for a version that is not released")

// A payload takes some of its types from packages that are free to change. A member that is added, renamed
// or removed there would change which stored receipts are valid, or what new ones of an old version hold.
func TestEveryVersionIsFrozen(t *testing.T) {
	const file = "testdata/members.txt"
	var got strings.Builder
	for _, receiptType := range slices.Sorted(maps.Keys(codecs)) {
		codec := codecs[receiptType]
		fmt.Fprintf(&got, "%s, up to version %d\n", receiptType, codec.newest)
		for _, member := range slices.Sorted(slices.Values(membersOf(reflect.TypeOf(codec.newPayload()), "$"))) {
			fmt.Fprintf(&got, "  %s\n", member)
		}
	}
	if *updateMembers {
		if err := os.WriteFile(file, []byte(got.String()), 0o644); err != nil {
			t.Fatal(err)
		}
	}

	want, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	if got.String() != string(want) {
		t.Errorf("the members of a payload are not those in %s; add a version, or an extension:\n%s", file, got.String())
	}
}

// membersOf lists the JSON members under a path, each with its options and its kind.
func membersOf(goType reflect.Type, path string) []string {
	switch {
	case goType.Kind() == reflect.Pointer:
		return membersOf(goType.Elem(), path)
	case marshalsItself(goType):
		return []string{path + " custom"}
	case goType.Kind() == reflect.Slice || goType.Kind() == reflect.Map:
		return membersOf(goType.Elem(), path+"[]")
	case goType.Kind() != reflect.Struct:
		return []string{path + " " + goType.Kind().String()}
	}

	var members []string
	for field := range goType.Fields() {
		tag := field.Tag.Get("json")
		switch {
		case field.Anonymous && tag == "":
			members = append(members, membersOf(field.Type, path)...)
		case field.IsExported() && tag != "-":
			members = append(members, membersOf(field.Type, path+"."+tag)...)
		}
	}
	return members
}

func marshalsItself(goType reflect.Type) bool {
	for method := range reflect.PointerTo(goType).Methods() {
		if strings.HasPrefix(method.Name, "Marshal") {
			return true
		}
	}
	return false
}
