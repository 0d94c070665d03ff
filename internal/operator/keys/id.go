package keys

import "strings"

// ShortestPrefix is the fewest digits of a key's id that may stand for the whole.
const ShortestPrefix = 8

// FindID returns the key id that begins with prefix. It finds none if the prefix is too short, or if
// two different ids begin with it.
func FindID(ids []string, prefix string) (id string, found bool) {
	if len(prefix) < ShortestPrefix {
		return "", false
	}
	for _, candidate := range ids {
		if !strings.HasPrefix(candidate, prefix) {
			continue
		}
		if id != "" && id != candidate {
			return "", false
		}
		id = candidate
	}
	return id, id != ""
}
