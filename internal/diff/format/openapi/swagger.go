package openapi

import (
	"encoding/json"
	"errors"
	"fmt"

	"github.com/getkin/kin-openapi/openapi2"
	"github.com/getkin/kin-openapi/openapi2conv"

	"github.com/passport/passport/internal/base/canon"
	"github.com/passport/passport/internal/diff/format"
)

const swaggerRevision = "2.0"

func isSwagger(root object) bool {
	return root["swagger"] != nil && root["openapi"] == nil
}

// convertSwagger returns a Swagger 2.0 document as OpenAPI 3.0.
func convertSwagger(root object) (converted object, err error) {
	// YAML makes a number of an unquoted 2.0, and of a version such as 1.0.
	if root["swagger"] != swaggerRevision && root["swagger"] != json.Number("2") {
		return nil, fmt.Errorf("$.swagger: %w; it reads 2.0", format.ErrVersion)
	}
	root["swagger"] = swaggerRevision
	if err := format.Require(root, nil, format.ObjectMember("info"), format.ObjectMember("paths")); err != nil {
		return nil, err
	}
	info := objectAt(root, "info")
	if version, ok := info["version"].(json.Number); ok {
		info["version"] = string(version)
	}

	// The converter trusts the shape of a document, and panics on some that are invalid.
	defer func() {
		if recover() != nil {
			err = errors.New("not valid Swagger 2.0: it has a null or an empty object where a definition belongs")
		}
	}()
	var swagger openapi2.T
	if err := json.Unmarshal(canon.Encode(root), &swagger); err != nil {
		return nil, fmt.Errorf("not valid Swagger 2.0: %.300w", err)
	}
	v3, err := openapi2conv.ToV3(&swagger)
	if err != nil {
		return nil, fmt.Errorf("not valid Swagger 2.0: %.300w", err)
	}
	data, err := json.Marshal(v3)
	if err != nil {
		return nil, err
	}
	converted, err = (&format.Document{Data: data}).JSON()
	if err != nil {
		return nil, err
	}
	if converted["paths"] == nil {
		converted["paths"] = object{}
	}
	return converted, nil
}
