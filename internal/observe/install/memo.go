package install

import "sync"

// A memo computes each of its values once, even if several goroutines ask at the same time.
type memo[K comparable, V any] struct {
	results sync.Map
}

func (m *memo[K, V]) get(key K, compute func() (V, error)) (V, error) {
	result, _ := m.results.LoadOrStore(key, sync.OnceValues(compute))
	return result.(func() (V, error))()
}
