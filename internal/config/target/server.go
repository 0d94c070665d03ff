package target

// A Server is a named source.
type Server struct {
	Name   string
	Source Source
	// Withheld is the values that the file had where Source has a variable.
	Withheld map[string]string
	// Skipped says why there is no Source.
	Skipped string
}
