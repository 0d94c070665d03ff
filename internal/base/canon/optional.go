package canon

// Optional is a string that JSON shows as null when it is empty.
type Optional string

// MarshalJSON writes null or a string.
func (o Optional) MarshalJSON() ([]byte, error) {
	if o == "" {
		return []byte("null"), nil
	}
	return Marshal(string(o))
}
