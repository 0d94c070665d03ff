package store

import "testing"

// CacheAlways has even the smallest registry cached, for the length of a test.
func CacheAlways(t *testing.T) {
	usual := worthCaching
	worthCaching = 1
	t.Cleanup(func() { worthCaching = usual })
}

// Spared returns how many files the cache spared from being read.
func (l *Loaded) Spared() int { return l.survey.unchanged }
