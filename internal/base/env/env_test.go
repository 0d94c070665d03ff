package env

import "testing"

func TestWithReplacesSomeVariablesAndKeepsTheRest(t *testing.T) {
	original := Of(map[string]string{"KEPT": "old", "REPLACED": "old", "EMPTIED": "old"})
	changed := original.With(map[string]string{"REPLACED": "new", "EMPTIED": ""})

	for name, want := range map[string]string{"KEPT": "old", "REPLACED": "new", "EMPTIED": ""} {
		got, set := changed(name)
		if got != want || !set {
			t.Errorf("%s: got %q, %v; want %q, true", name, got, set, want)
		}
	}
	if value, ok := changed("PATH"); ok {
		t.Errorf("the process's own PATH shows through: %q", value)
	}
	if original.Get("REPLACED") != "old" {
		t.Error("the original environment was changed")
	}
}
