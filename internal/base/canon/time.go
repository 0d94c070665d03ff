package canon

import (
	"errors"
	"time"
)

// TimeLayout is the one spelling of a signed time. It sorts as text.
const TimeLayout = "2006-01-02T15:04:05.000Z"

// ParseTime reads that spelling, and no other.
func ParseTime(s string) (time.Time, error) {
	t, err := time.Parse(time.RFC3339, s)
	if err != nil || string(AppendTime(make([]byte, 0, 32), t)) != s {
		return t, errors.New("want a UTC time with milliseconds")
	}
	return t, nil
}

// AppendTime writes [TimeLayout] by way of RFC 3339, with which package time is four times as fast.
func AppendTime(b []byte, t time.Time) []byte {
	b, ms := t.UTC().AppendFormat(b, time.RFC3339), t.Nanosecond()/1e6
	return append(b[:len(b)-len("Z")], '.', byte('0'+ms/100), byte('0'+ms/10%10), byte('0'+ms%10), 'Z')
}

// FormatTime writes [TimeLayout].
func FormatTime(t time.Time) string { return string(AppendTime(nil, t)) }
