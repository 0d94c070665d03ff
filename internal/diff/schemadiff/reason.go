package schemadiff

import (
	"encoding/json"
	"strings"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/base/schematree"
	"github.com/passport/passport/internal/model/change"
)

const restricted, relaxed = change.ReasonSchemaRestricted, change.ReasonSchemaRelaxed

var annotationReasons = map[string]change.Reason{
	"description": change.ReasonDescriptionChanged,
	"default":     change.ReasonDefaultChanged,
	"title":       change.ReasonTitleChanged,
}

var bounds = map[string]struct{ raised, lowered change.Reason }{
	"minimum":          {raised: change.ReasonLowerBoundRaised, lowered: change.ReasonLowerBoundLowered},
	"exclusiveMinimum": {raised: change.ReasonLowerBoundRaised, lowered: change.ReasonLowerBoundLowered},
	"maximum":          {raised: change.ReasonUpperBoundRaised, lowered: change.ReasonUpperBoundLowered},
	"exclusiveMaximum": {raised: change.ReasonUpperBoundRaised, lowered: change.ReasonUpperBoundLowered},
	"minLength":        {raised: change.ReasonMinLengthRaised, lowered: change.ReasonMinLengthLowered},
	"maxLength":        {raised: change.ReasonMaxLengthRaised, lowered: change.ReasonMaxLengthLowered},
	"minItems":         {raised: change.ReasonMinItemsRaised, lowered: change.ReasonMinItemsLowered},
	"maxItems":         {raised: change.ReasonMaxItemsRaised, lowered: change.ReasonMaxItemsLowered},
	"minProperties":    {raised: change.ReasonMinPropertiesRaised, lowered: change.ReasonMinPropertiesLowered},
	"maxProperties":    {raised: change.ReasonMaxPropertiesRaised, lowered: change.ReasonMaxPropertiesLowered},
	"minContains":      {raised: change.ReasonMinContainsRaised, lowered: change.ReasonMinContainsLowered},
	"maxContains":      {raised: change.ReasonMaxContainsRaised, lowered: change.ReasonMaxContainsLowered},
}

var constraints = map[string]struct{ restricted, relaxed change.Reason }{
	"type":                  {restricted: change.ReasonTypeSetRestricted, relaxed: change.ReasonTypeSetRelaxed},
	"additionalProperties":  {restricted: change.ReasonAdditionalPropertiesRestricted, relaxed: change.ReasonAdditionalPropertiesRelaxed},
	"unevaluatedProperties": {restricted: change.ReasonAdditionalPropertiesRestricted, relaxed: change.ReasonAdditionalPropertiesRelaxed},
	"properties":            {restricted: change.ReasonPropertySchemaRestricted, relaxed: change.ReasonPropertySchemaRelaxed},
	"patternProperties":     {restricted: change.ReasonPatternPropertiesRestricted, relaxed: change.ReasonPatternPropertiesRelaxed},
	"propertyNames":         {restricted: change.ReasonPropertyNamesRestricted, relaxed: change.ReasonPropertyNamesRelaxed},
	"items":                 {restricted: change.ReasonArrayItemsRestricted, relaxed: change.ReasonArrayItemsRelaxed},
	"prefixItems":           {restricted: change.ReasonArrayItemsRestricted, relaxed: change.ReasonArrayItemsRelaxed},
	"additionalItems":       {restricted: change.ReasonArrayItemsRestricted, relaxed: change.ReasonArrayItemsRelaxed},
	"unevaluatedItems":      {restricted: change.ReasonArrayItemsRestricted, relaxed: change.ReasonArrayItemsRelaxed},
	"contains":              {restricted: change.ReasonArrayItemsRestricted, relaxed: change.ReasonArrayItemsRelaxed},
	"pattern":               {restricted: change.ReasonPatternRestricted, relaxed: change.ReasonPatternRelaxed},
	"format":                {restricted: change.ReasonFormatRestricted, relaxed: change.ReasonFormatRelaxed},
	"multipleOf":            {restricted: change.ReasonMultipleOfRestricted, relaxed: change.ReasonMultipleOfRelaxed},
	"uniqueItems":           {restricted: change.ReasonUniqueItemsRestricted, relaxed: change.ReasonUniqueItemsRelaxed},
	"dependencies":          {restricted: change.ReasonDependenciesRestricted, relaxed: change.ReasonDependenciesRelaxed},
	"dependentRequired":     {restricted: change.ReasonDependenciesRestricted, relaxed: change.ReasonDependenciesRelaxed},
	"dependentSchemas":      {restricted: change.ReasonDependenciesRestricted, relaxed: change.ReasonDependenciesRelaxed},
	"anyOf":                 {restricted: change.ReasonAlternativesRestricted, relaxed: change.ReasonAlternativesRelaxed},
	"oneOf":                 {restricted: change.ReasonAlternativesRestricted, relaxed: change.ReasonAlternativesRelaxed},
}

// name gives an edit its reason code, and that in words. Tighter says which way it
// went, for keywords whose two sides do not show that.
func (p *schemaPair) name(e edit, tighter bool) (reason change.Reason, message string) {
	_, hasDefault := schematree.At(e.siblings, "properties", e.name, "default")
	if oneSided := e.before.Present != e.after.Present; oneSided && constraints[e.keyword].relaxed != "" && e.keyword != "anyOf" && e.keyword != "oneOf" && e.keyword != "type" {
		tighter = e.after.Present && e.after.V != true || e.after.Present && e.keyword == "uniqueItems"
	}
	switch {
	case e.keyword == "required" && e.named && e.after.Present:
		reason = pick(hasDefault, change.ReasonRequiredPropertyWithDefaultAdded, change.ReasonRequiredPropertyAdded)
		return reason, "a property is now required" + pick(hasDefault, ", though it has a default", "")
	case e.keyword == "required" && e.named:
		return change.ReasonRequiredPropertyRemoved, "a property is no longer required"
	case e.keyword == "properties" && e.named:
		return pick(e.after.Present, change.ReasonOptionalPropertyAdded, change.ReasonPropertyRemoved), "a property was " + pick(e.after.Present, "added", "removed")
	case e.keyword == "enum" || e.keyword == "const":
		reason = pick(tighter, change.ReasonEnumNarrowed, change.ReasonEnumWidened)
	case bounds[e.keyword].raised != "":
		reason = pick(raised(e), bounds[e.keyword].raised, bounds[e.keyword].lowered)
	case constraints[e.keyword].relaxed != "":
		reason = pick(tighter, constraints[e.keyword].restricted, constraints[e.keyword].relaxed)
	default:
		reason = pick(tighter, restricted, relaxed)
	}
	return reason, strings.ToLower(strings.ReplaceAll(string(reason), "_", " "))
}

// raised takes an absent bound as infinitely far out.
func raised(e edit) bool {
	before, ok1 := e.before.V.(json.Number)
	after, ok2 := e.after.V.(json.Number)
	if a, b := canon.Rat(string(before)), canon.Rat(string(after)); ok1 && ok2 && a != nil && b != nil {
		return b.Cmp(a) > 0
	}
	return strings.Contains(strings.ToLower(e.keyword), "min") == e.after.Present
}

func pick[T any](first bool, a, b T) T {
	if first {
		return a
	}
	return b
}
