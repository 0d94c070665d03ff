package clientconfig

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/passport/passport/internal/base/canon"
)

// maxTOMLNesting bounds the dots and open brackets of a file, since the parser's cost grows with
// the square of a key's depth.
const maxTOMLNesting = 5000

// parseTOML gives the values that the same settings would have in JSON.
func parseTOML(data []byte) (object, error) {
	nesting := bytes.Count(data, []byte(".")) + bytes.Count(data, []byte("[")) + bytes.Count(data, []byte("{"))
	if nesting > maxTOMLNesting {
		return nil, errors.New("more than 5,000 dots and brackets; copy the servers to a file of their own")
	}
	var document object
	if err := toml.Unmarshal(data, &document); err != nil {
		return nil, errTOML(err, data)
	}
	data, err := json.Marshal(document)
	if err != nil {
		return nil, errors.New("it has nan or inf, which no setting takes")
	}
	if err := canon.CheckDepth(data, canon.MaxDepth); err != nil {
		return nil, err
	}
	return decodeObject(data)
}

// errTOML says where a file is not TOML. The parser's own message may quote a secret.
func errTOML(err error, data []byte) error {
	fault, ok := errors.AsType[toml.ParseError](err)
	if !ok {
		return errors.New("not valid TOML")
	}
	cause := "want key = value or [table], with text in straight quotes"
	rest := data[min(fault.Position.Start, len(data)):]
	switch {
	case bytes.HasPrefix(rest, []byte("\u00a0")):
		cause = "it has a no-break space; type an ordinary one"
	case bytes.Contains(data, []byte("\r")) && !bytes.Contains(data, []byte("\n")):
		cause = "its lines end in CR alone; save it with LF or CRLF"
	case strings.Contains(fault.Message, "already"):
		cause = "a key or a table is given twice; remove one"
	case strings.Contains(fault.Message, "escape"), strings.Contains(fault.Message, "hexadecimal"):
		cause = "a string has a lone backslash; put it in single quotes"
	}
	return fmt.Errorf("not valid TOML: line %d, column %d: %s", fault.Position.Line, fault.Position.Col, cause)
}
