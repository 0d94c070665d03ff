package canon

import (
	"errors"
	"time"
)

// TimeLayout is the one spelling of a signed time. It sorts as text.
const TimeLayout = "2006-01-02T15:04:05.000Z"

// ParseTime reads a time in [TimeLayout], and in no other spelling.
func ParseTime(s string) (time.Time, error) {
	t, err := time.Parse(time.RFC3339, s)
	var buffer [32]byte
	if err != nil || string(AppendTime(buffer[:0], t)) != s {
		return t, errors.New("want a UTC time with milliseconds")
	}
	return t, nil
}

// AppendTime appends a time in [TimeLayout] to b. It writes RFC 3339 and adds the milliseconds,
// because package time is four times as fast with that layout as with any other.
func AppendTime(b []byte, t time.Time) []byte {
	b = t.UTC().AppendFormat(b, time.RFC3339)
	b = b[:len(b)-len("Z")]
	ms := t.Nanosecond() / int(time.Millisecond)
	return append(b, '.', byte('0'+ms/100), byte('0'+ms/10%10), byte('0'+ms%10), 'Z')
}

// FormatTime returns a time in [TimeLayout].
func FormatTime(t time.Time) string { return string(AppendTime(nil, t)) }
