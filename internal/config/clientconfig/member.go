package clientconfig

import "fmt"

// Each function here removes one member from an entry's settings and returns it, if it has the
// right type. No message repeats a value.

func (e *entry) takeString(key string) string {
	return take(e, key, "", "a string")
}

func (e *entry) takeBool(key string, fallback bool) bool {
	return take(e, key, fallback, "true or false, without quotes")
}

func take[T any](e *entry, key string, fallback T, want string) T {
	value, given := e.settings[key]
	if !given {
		return fallback
	}
	typed, ok := value.(T)
	if !ok {
		e.skip("%s: want %s", key, want)
		return fallback
	}
	delete(e.settings, key)
	return typed
}

func (e *entry) takeList(key string) []string {
	items := take[[]any](e, key, nil, "a list of strings")
	var words []string
	for _, item := range items {
		word, ok := item.(string)
		if !ok {
			e.skip("%s: want a list of strings; put each item in quotes", key)
			e.settings[key] = items
			return nil
		}
		words = append(words, word)
	}
	return words
}

// takeMap reads numbers and switches as text, and leaves out a member that is null.
func (e *entry) takeMap(key string) map[string]string {
	members := take[object](e, key, nil, "an object of names and values")
	values := map[string]string{}
	for name, value := range members {
		switch value.(type) {
		case nil:
		case object, []any:
			e.skip("%s: want a string for each name", key)
			e.settings[key] = members
			return nil
		default:
			values[name] = fmt.Sprint(value)
		}
	}
	return values
}

func anyOf(words []string) []any {
	var items []any
	for _, word := range words {
		items = append(items, word)
	}
	return items
}
