// Package env is a process's variables as a value, so that only a program's entry point
// reads its own environment.
package env

// An Env returns a variable, and whether it is set. [os.LookupEnv] is one.
type Env func(name string) (value string, set bool)

// Of returns an environment that has these variables and no others.
func Of(variables map[string]string) Env {
	return func(name string) (string, bool) {
		value, set := variables[name]
		return value, set
	}
}

// Get returns a variable, or "" if it is not set.
func (e Env) Get(name string) string {
	value, _ := e(name)
	return value
}

// With returns an environment in which some variables replace those of e.
func (e Env) With(variables map[string]string) Env {
	return func(name string) (string, bool) {
		if value, set := variables[name]; set {
			return value, true
		}
		return e(name)
	}
}
