package pages

import (
	"fmt"
	"html/template"
	"reflect"
	"strings"
	"time"

	"github.com/passport/passport/internal/base/text"
	"github.com/passport/passport/internal/diff/format/known"
	"github.com/passport/passport/internal/signed/receipt"
	"github.com/passport/passport/internal/site/sitedata"
)

// templateFuncs are the functions that templates may call. Several take any value, so that a
// template can pass a value of a named type, such as canon.Optional.
var templateFuncs = template.FuncMap{
	// These show what someone else wrote.
	"text":  foreignText,
	"plain": text.Visible, // for a title or an attribute, which can hold no markup
	"json":  foreignJSON,
	"name":  foreignName,
	"value": foreignValue,

	// These show times. The first three take a time as a receipt spells it.
	"day":    day,
	"date":   dateElement,
	"aged":   agedDateElement,
	"moment": momentElement,
	"dating": datingOf,

	// This shows this program's own commands.
	"shell": shellText,

	// These show hashes.
	"hash":  hashElement,
	"short": shortHash,

	// These return paths.
	"object": objectPath,
	"page":   pageOfJSON,

	// These put values into words.
	"address":  address,
	"capital":  capitalize,
	"count":    countNoun,
	"describe": describe,
	"reading":  observationWords,
	"noun":     known.Protocols.PartNoun,
	"signed":   withSign,
	"status":   statusWords,
	"tone":     classTone,
	"words":    underscoresToSpaces,
}

// day returns the YYYY-MM-DD at the start of a receipt's time.
func day(at string) string {
	return fmt.Sprintf("%.10s", at)
}

func dateElement(at string) template.HTML {
	return timeElement(at, day(at), "")
}

// agedDateElement is a date to which site.js adds how long ago it was. A build has no clock.
func agedDateElement(at string) template.HTML {
	return timeElement(at, day(at), ` class="age"`)
}

func momentElement(t time.Time) template.HTML {
	t = t.UTC()
	return timeElement(t.Format(time.RFC3339), t.Format("2006-01-02 15:04:05 UTC"), "")
}

func timeElement(datetime, shown, attributes string) template.HTML {
	datetime = template.HTMLEscapeString(datetime)
	shown = template.HTMLEscapeString(shown)
	return template.HTML(`<time datetime="` + datetime + `"` + attributes + `>` + shown + `</time>`)
}

// hashElement holds the whole of a hash. The style sheet shows only its start, so that selecting
// it copies all of it, with or without scripts.
func hashElement(hash any) template.HTML {
	escaped := template.HTMLEscapeString(text.Visible(fmt.Sprint(hash)))
	return template.HTML(`<code class="hash">` + escaped + `</code>`)
}

var markupEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

// shellText escapes only what is markup within an element. Commands are full of quotes, and every
// passport has them.
func shellText(commands string) template.HTML {
	return template.HTML(markupEscaper.Replace(commands))
}

func shortHash(hash any) string {
	return receipt.Short(fmt.Sprint(hash))
}

func objectPath(hash any) string {
	return sitedata.ObjectPath(fmt.Sprint(hash))
}

// pageOfJSON returns the path of the page that stands beside a JSON file.
func pageOfJSON(jsonPath string) string {
	return strings.TrimSuffix(jsonPath, ".json") + ".html"
}

// countNoun is [text.Count] for any kind of signed integer.
func countNoun(n any, noun string) string {
	return text.Count(reflect.ValueOf(n).Int(), noun)
}

// withSign writes a number as "+3", "0" or "−3", with a true minus sign.
func withSign(n int64) string {
	if n == 0 {
		return "0"
	}
	return strings.Replace(fmt.Sprintf("%+d", n), "-", "−", 1)
}

func underscoresToSpaces(name any) string {
	return strings.ReplaceAll(fmt.Sprint(name), "_", " ")
}
