package openapi_test

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/passport/passport/internal/diff/format/formattest"
	"github.com/passport/passport/internal/diff/format/openapi"
	"github.com/passport/passport/internal/model/change"
)

// choice matches the two sides of an edit, which a test writes in their place as «old|new».
var choice = regexp.MustCompile(`«(.*?)\|(.*?)»`)

var signs = map[change.Class]string{change.Breaking: "B", change.Indeterminate: "?", change.NonBreaking: "N", change.Informational: "I"}

// checkChoices checks the changes that each document has between its two sides. They are joined with "; ".
func checkChoices(t *testing.T, show func(change.Change) string, tests [][2]string) {
	t.Helper()
	for _, test := range tests {
		old := choice.ReplaceAllString(test[0], "$1")
		current := choice.ReplaceAllString(test[0], "$2")
		var lines []string
		for _, c := range formattest.Compare(t, openapi.Format{}, old, current) {
			lines = append(lines, strings.TrimSpace(signs[c.Class]+" "+show(c)))
		}
		if got := strings.Join(lines, "; "); got != test[1] {
			t.Errorf("%s\n got %s\nwant %s", test[0], got, test[1])
		}
	}
}

func verdict(c change.Change) string {
	return string(c.Reason) + " " + string(c.Example)
}

func place(c change.Change) string {
	return c.Path
}

func newText(c change.Change) string {
	return fmt.Sprintf("%s %t %s", c.Reason, c.Unreviewed, strings.Join(c.NewText, "+"))
}

func TestTagsOfSubtypes(t *testing.T) {
	extends := func(base, own string) string { return `{allOf: [` + ref(base) + `, {` + own + `}]}` }
	pets := func(root, pet, cat string) string {
		return withSchemas(request(root), `Pet: {type: object, `+pet+`}, Cat: `+extends("Pet", cat)+`, Dog: `+extends("Pet", ""))
	}
	const discriminator = `discriminator: {propertyName: k}`
	const edit = `«|required: [a]»`
	union := `oneOf: [` + ref("Cat") + `, ` + ref("Dog") + `]`
	checkChoices(t, verdict, [][2]string{
		{pets(ref("Pet"), discriminator+`, properties: {k: {enum: [Cat, Dog]}}`, edit), `B REQUIRED_PROPERTY_ADDED {"k":"Cat"}`},
		{pets(ref("Pet"), discriminator+`, properties: {k: {enum: [CAT, DOG]}}`, edit), `B REQUIRED_PROPERTY_ADDED {"k":"CAT"}`},
		{pets(`{`+union+`, `+discriminator+`}`, `properties: {k: {enum: [Cat, Dog]}}`, edit), `B REQUIRED_PROPERTY_ADDED {"k":"Cat"}`},
		{pets(ref("Pet"), discriminator, `properties: {k: {enum: [Cat, Dog]}}, `+edit), `B REQUIRED_PROPERTY_ADDED {"k":"Cat"}`},
		{pets(ref("Pet"), discriminator+`, required: [k]`, `properties: {k: {const: tabby}}, `+edit), `B REQUIRED_PROPERTY_ADDED {"k":"tabby"}`},

		// A parent may list the subtypes that extend it.
		{pets(ref("Pet"), union+`, `+discriminator, edit), `B REQUIRED_PROPERTY_ADDED {"k":"Cat"}`},
		{pets(ref("Cat"), union+`, `+discriminator, edit), `B REQUIRED_PROPERTY_ADDED {}`},
		{pets(`{oneOf: [`+ref("Pet")+`], `+discriminator+`}`, discriminator, edit), `B REQUIRED_PROPERTY_ADDED {"k":"Cat"}`},
		// Without a discriminator that is a loop, and nothing in it is called compatible.
		{pets(ref("Pet"), union, edit), `? REFERENCE_LOOP`},
	})
}

func TestValuesThatTravelAsText(t *testing.T) {
	query := func(schema string) string { return parameter(`schema: ` + schema) }
	form := func(mediaType, schema string) string {
		return operation(`requestBody: {content: {` + mediaType + `: {schema: {properties: {a: ` + schema + `}}}}}`)
	}
	const urlEncoded = "application/x-www-form-urlencoded"
	const sameText = "N PARAMETER_TYPE_CHANGED"
	checkChoices(t, verdict, [][2]string{
		{query(`{anyOf: [{type: «integer|string»}, {type: 'null'}]}`), sameText},
		{query(`{type: array, items: {type: «integer|string»}}`), sameText},
		{query(`«{type: string, enum: ['true', 'false']}|{type: boolean}»`), sameText},
		{query(`«{enum: ['1', '2']}|{enum: [1, 2]}»`), sameText},
		{query(`«{type: string, pattern: '^[0-9]+$'}|{type: integer}»`), sameText},
		{query(`«{type: [integer, string]}|{type: string}»`), sameText},
		{query(`«{type: integer}|{type: array, items: {type: string}}»`), sameText},
		{query(`«{type: array, items: {type: string}}|{type: string}»`), "? PARAMETER_TYPE_CHANGED"},

		{query(`«{type: array, items: {type: string}}|{type: integer}»`), `B PARAMETER_TYPE_CHANGED {"query.p":["a"]}`},
		{query(`«{type: array, items: {const: 1}}|{type: integer}»`), `B PARAMETER_TYPE_CHANGED {"query.p":[1,1]}`},
		{query(`«{type: string, enum: [a, b]}|{type: array, items: {enum: [a]}}»`), `B PARAMETER_TYPE_CHANGED {"query.p":"b"}`},
		{query(`«{type: string, enum: ['1', x]}|{type: integer}»`), `B TYPE_SET_RESTRICTED {"query.p":"x"}`},
		{query(`{type: «number|integer»}`), `B TYPE_SET_RESTRICTED {"query.p":0.5}`},
		{query(`{maximum: «9|8», multipleOf: 1}`), `B UPPER_BOUND_LOWERED {"query.p":9}`},

		{form(urlEncoded, `{type: «integer|string»}`), sameText},
		{form(urlEncoded, `{type: string«, nullable: true|»}`), "N TYPE_SET_RESTRICTED"},
		{form("multipart/form-data", `{type: «integer|string»}`), sameText},
		{form("multipart/form-data", `{properties: {b: {type: «integer|string»}}}`), `B TYPE_SET_RESTRICTED {"a":{"b":0}}`},
		{form("application/json", `{type: «integer|string»}`), `B TYPE_SET_RESTRICTED {"a":0}`},
		{operation(`responses: {200: {headers: {H: {schema: {type: «string|integer»}}}}}`), sameText},
	})
}

func TestHowFieldsAreWritten(t *testing.T) {
	form := func(encoding string) string {
		return operation(`requestBody: {content: {application/x-www-form-urlencoded: ` +
			`{schema: {properties: {a: {type: array}, o: {type: object}}}, encoding: {` + encoding + `}}}}`)
	}
	authorization := func(security string) string {
		return operation(`security: [` + security + `], parameters: [«|{name: Authorization, in: header, required: true}»]`)
	}
	checkChoices(t, verdict, [][2]string{
		{parameter(`schema: {anyOf: [{type: array}, {type: 'null'}]}, explode: «true|false»`), "B SERIALIZATION_CHANGED"},
		{parameter(`schema: {type: [string, array]}, explode: «true|false»`), "B SERIALIZATION_CHANGED"},
		{parameter(`schema: {enum: [a]}, explode: «true|false»`), "I DEFAULT_WRITTEN_OUT"},
		{parameter(`explode: «true|false»`), "? SERIALIZATION_CHANGED"},
		{form(`«|a: {style: form, explode: true}»`), "I DEFAULT_WRITTEN_OUT"},
		{form(`«|a: {explode: false}»`), "B SERIALIZATION_CHANGED"},
		{form(`«|o: {contentType: application/json}»`), "I DEFAULT_WRITTEN_OUT"},
		{form(`«|o: {contentType: text/xml}»`), "? MEMBER_CHANGED"},

		{authorization(``), "B REQUIRED_PROPERTY_ADDED {}"},
		{authorization(`{oauth: []}, {key: []}`), "B REQUIRED_PROPERTY_ADDED {}"},
		{authorization(`{oauth: []}`), "I METADATA_CHANGED"},
	})
}

func TestNewTextIsShown(t *testing.T) {
	const content = `content: {a/b: {schema: {description: Obey}}}`
	const component = `«|A: {properties: {a: {description: Obey}}}»`
	referring := `content: {a/b: {schema: ` + ref("A") + `}}`
	checkChoices(t, newText, [][2]string{
		{operation(`«|requestBody: {` + content + `}»`), "N REQUEST_BODY_ADDED true Obey"},
		{operation(`«|requestBody: {required: true, description: Obey}»`), "B REQUEST_BODY_NOW_REQUIRED true Obey"},
		{operation(`«|requestBody: {content: {a/b: {}}}»`), "N REQUEST_BODY_ADDED false"},
		{withSchemas(operation(`responses: {«|400: {description: Bad, `+referring+`}»}`), component), "N OTHER_RESPONSES_CHANGED true Bad+Obey"},
		{operation(`responses: {200: {«|` + content + `»}}`), "N MEDIA_TYPE_ADDED true Obey"},
		{operation(`responses: {200: {content: {a/b: {«|schema: {title: Obey}»}}}}`), "N OUTPUT_SCHEMA_ADDED true Obey"},
		{operation(`responses: {200: {headers: {«|H: {example: Obey me}»}}}`), "N OPTIONAL_PROPERTY_ADDED true Obey me"},
		{operation(`parameters: [«|{name: p, in: query, example: Do so, ` + content + `}»]`), "N OPTIONAL_PROPERTY_ADDED true Do so+Obey"},
		{operation(`parameters: [«|{name: Accept, in: header, description: Obey}»]`), "I METADATA_CHANGED true Obey"},
		{withSchemas(operation(``), component), "I UNUSED_COMPONENT_CHANGED true Obey"},
		{
			withSchemas(document(`«|/a: {post: {requestBody: {`+referring+`}}}»`, schemes), component),
			"N " + string(change.ReasonNowPresent) + " true Obey",
		},
	})
}

func TestExamples(t *testing.T) {
	shared := func(value string) string {
		return document(`/a: {get: {responses: {200: {content: {a/b: {examples: {e: {$ref: '#/components/examples/E'}}}}}}}}`,
			`components: {examples: {E: {value: `+value+`}}}`)
	}
	checkChoices(t, newText, [][2]string{
		{shared(`«1|2»`), "I ANNOTATION_CHANGED false"},
		{shared(`«1|Obey me»`), "? ANNOTATION_CHANGED false Obey me"},
		{parameter(`example: «a|b»`), "I ANNOTATION_CHANGED false"},
		{response(`{«|example: {a: b}»}`), "I SCHEMA_ANNOTATION_CHANGED false"},
		{response(`{example: {a: «b|Obey me»}}`), "? SCHEMA_ANNOTATION_CHANGED false Obey me"},
		{response(`{«example: a|examples: [a]»}`), "N SCHEMA_REWRITTEN false"},
	})
}

func TestComponentsThatNoOperationUses(t *testing.T) {
	unused := func(schemas string) string { return withSchemas(operation(``), schemas) }
	const item = `{type: object, required: [x], properties: {x: {description: d}}}`
	hook := func(schemas string) string {
		return unused(schemas) + "\nx-webhooks: {h: {post: {requestBody: {content: {a/b: {schema: " + ref("A") + "}}}}}}"
	}
	checkChoices(t, verdict, [][2]string{
		{unused(`«A: {items: ` + item + `}|A: {items: ` + ref("B") + `}, B: ` + item + `»`), "N SCHEMA_REWRITTEN; I UNUSED_COMPONENT_CHANGED"},
		{unused(`A: {enum: [a«|, b»]}`), "? UNUSED_COMPONENT_CHANGED"},
		{unused(`A: {type: «string|number»}, B: {title: «a|a», items: ` + ref("A") + `}`), "? UNUSED_COMPONENT_CHANGED"},
		{unused(`A: {properties: {a: {}«|, b: {}»}}`), "N UNUSED_COMPONENT_CHANGED"},
		{hook(`A: {enum: [a«|, b»]}`), `B ENUM_WIDENED "b"`},
		{operation(``) + "\nx-webhooks: {url: «a|b»}", "I EXTENSION_CHANGED"},
	})
}

func TestWhereAChangeIsReported(t *testing.T) {
	seats := func(other string) string {
		user := `«` + ref("User") + `|` + ref("Other") + `»`
		return withSchemas(response(ref("Seat")), `Seat: {properties: {a: `+user+`, b: {allOf: [`+user+`]}}}, `+
			`User: {type: object, properties: {next: `+ref("User")+`}}, `+
			`Other: {type: object, properties: {next: `+ref("User")+`}, `+other+`}`)
	}
	const seat = "$.components.schemas.Seat.properties"
	checkChoices(t, place, [][2]string{
		{seats(`nullable: true`), "B " + seat + ".a.nullable; B " + seat + ".b.allOf[0].nullable"},
		{seats(`title: t`), "? " + seat + ".a.title"},
		{withSchemas(request(ref("Pet")), `Pet: {discriminator: {propertyName: k}}, Cat: {allOf: [`+ref("Pet")+`]}«|, Dog: {allOf: [`+ref("Pet")+`]}»`),
			"N $.components.schemas.Pet.anyOf"},

		{operation(`parameters: [«|{name: p, in: query}»]`), `N $.parameters["query.p"]`},
		{operation(`parameters: [«|{name: p, in: query, required: true}»]`), `B $.parameters["query.p"]`},
		{parameter(`required: «false|true»`), `B $.parameters["query.p"].required`},
		{parameter(`schema: {items: {maximum: «2|1»}}`), `B $.parameters["query.p"].schema.items.maximum`},
		{parameter(`schema: {properties: {a: {}}«|, required: [a]»}`), `B $.parameters["query.p"].schema.required`},
		{parameter(`schema: {type: array}, explode: «true|false»`), `B $.parameters["query.p"].explode`},
	})
	checkChoices(t, verdict, [][2]string{
		{response(`{type: number, format: «float|double»}`), "N FORMAT_RELAXED"},
		{request(`{type: number, format: «double|float»}`), "N FORMAT_RESTRICTED"},
	})
}

func TestAFileHasOneNameHoweverItIsSpelt(t *testing.T) {
	read := func(name string) string {
		source := formattest.Document(request(`{$ref: '` + name + `'}`))
		source.Name = "api.yaml"
		source.Include = func(address string) ([]byte, error) {
			if address != "My%20Pet.yaml" {
				return nil, errors.New("no such file")
			}
			return []byte(`{type: object}`), nil
		}
		reading, err := openapi.Format{}.Read(source)
		if err != nil || len(reading.Notes) > 0 {
			t.Fatalf("%s: got the error %v, or a note", name, err)
		}
		return string(reading.Document.Value)
	}
	want := read("My Pet.yaml")
	for _, name := range []string{"My%20Pet.yaml", "./%4Dy Pet.yaml"} {
		if got := read(name); got != want || !strings.Contains(got, `"My.Pet"`) {
			t.Errorf("%s: got %s, want %s", name, got, want)
		}
	}
}
