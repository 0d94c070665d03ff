package witness

import (
	"bytes"
	"encoding/base64"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	cosignature "github.com/transparency-dev/formats/note"
	"golang.org/x/mod/sumdb/note"

	"github.com/passport/passport/internal/base/text"
)

// MaxPolicySize bounds a policy's file.
const MaxPolicySize = 128 << 10

// The limits on witnesses ensure that all of their lines fit in one checkpoint.
const (
	maxOfEachKind     = 32
	maxMLDSAWitnesses = 16
	maxKeyNameSize    = 255
)

const (
	typeMLDSA = 6
	noQuorum  = "none"
)

// A Policy says whose cosignatures a checkpoint needs.
type Policy struct {
	Witnesses []Witness

	logs   []note.Verifier
	groups []group // each after all of its members
	quorum string
}

// A Witness is one witness of a policy.
type Witness struct {
	Name string // It has a meaning only within the policy.
	Key  note.Verifier
	URL  string // where it takes checkpoints, or ""
}

type group struct {
	name      string
	threshold int
	members   []string
}

// ParsePolicy reads a policy, whose lines end in LF.
//
// The parser in transparency-dev/formats cannot serve here. It refuses a witness without a URL, which is
// what a reader writes, and it lets one key count twice.
func ParsePolicy(data []byte) (*Policy, error) {
	if len(data) > MaxPolicySize {
		return nil, fmt.Errorf("%w: a policy has at most %d bytes", text.ErrTooLarge, MaxPolicySize)
	}
	p := &parser{defined: map[string]bool{}, grouped: map[string]bool{}}
	isBlank := func(r rune) bool { return r == ' ' || r == '\t' }
	for i, line := range strings.Split(string(data), "\n") {
		fields := strings.FieldsFunc(line, isBlank)
		if len(fields) == 0 || strings.HasPrefix(fields[0], "#") {
			continue
		}
		if err := p.parseLine(fields[0], fields[1:]); err != nil {
			return nil, fmt.Errorf("line %d: %w", i+1, err)
		}
	}
	if p.quorum == "" {
		return nil, errors.New(`there is no quorum; end the policy with "quorum NAME" or "quorum none"`)
	}
	return &p.Policy, nil
}

type parser struct {
	Policy
	defined     map[string]bool
	grouped     map[string]bool
	logKeys     [][]byte
	witnessKeys [][]byte
	mldsaKeys   int
}

func (p *parser) parseLine(keyword string, args []string) error {
	switch keyword {
	case "log":
		return p.parseLog(args)
	case "witness":
		return p.parseWitness(args)
	case "group":
		return p.parseGroup(args)
	case "quorum":
		return p.parseQuorum(args)
	}
	return fmt.Errorf("want log, witness, group or quorum, not %s", text.Quote(keyword))
}

func (p *parser) parseLog(args []string) error {
	if len(args) != 1 && len(args) != 2 {
		return errors.New(`want "log VKEY [URL]"`)
	}
	if len(p.logs) == maxOfEachKind {
		return errTooMany("logs")
	}
	verifier, err := note.NewVerifier(args[0])
	if err != nil {
		return errors.New("want an Ed25519 verifier key, NAME+ID+BASE64")
	}
	_, key := splitKey(args[0])
	if hasKey(p.logKeys, key) {
		return errors.New("an earlier log has the same key")
	}
	p.logKeys = append(p.logKeys, key)
	p.logs = append(p.logs, verifier)
	return nil
}

func (p *parser) parseWitness(args []string) error {
	if len(args) != 2 && len(args) != 3 {
		return errors.New(`want "witness NAME VKEY [URL]"`)
	}
	if len(p.Witnesses) == maxOfEachKind {
		return errTooMany("witnesses")
	}
	if err := p.define(args[0]); err != nil {
		return err
	}
	verifier, err := parseWitnessKey(args[1])
	if err != nil {
		return err
	}

	keyType, key := splitKey(args[1])
	if hasKey(p.witnessKeys, key) {
		return errors.New("an earlier witness has the same key, which would count twice")
	}
	p.witnessKeys = append(p.witnessKeys, key)
	if keyType == typeMLDSA {
		p.mldsaKeys++
	}
	if p.mldsaKeys > maxMLDSAWitnesses {
		return fmt.Errorf("a policy has at most %d ML-DSA witnesses", maxMLDSAWitnesses)
	}

	witness := Witness{Name: args[0], Key: verifier}
	if len(args) == 3 {
		witness.URL = args[2]
	}
	p.Witnesses = append(p.Witnesses, witness)
	return nil
}

// parseWitnessKey also takes an Ed25519 key in the form that a log's has, as some witnesses publish it.
func parseWitnessKey(vkey string) (note.Verifier, error) {
	converted, err := cosignature.VKeyToCosignatureV1(vkey)
	if err == nil {
		vkey = converted
	}
	verifier, err := cosignature.NewVerifierForCosignatureV1(vkey)
	if err != nil || len(verifier.Name()) > maxKeyNameSize {
		return nil, errors.New("want an Ed25519 or ML-DSA-44 verifier key, NAME+ID+BASE64")
	}
	// The library does not look at the id, which is what shows a mistake in copying a key.
	if !strings.HasPrefix(vkey, fmt.Sprintf("%s+%08x+", verifier.Name(), verifier.KeyHash())) {
		return nil, errors.New("the key's id does not match its name and its bytes; copy it again")
	}
	return verifier, nil
}

// splitKey returns the type and the bytes of a verifier key that has parsed.
func splitKey(vkey string) (keyType byte, key []byte) {
	encoded := strings.SplitN(vkey, "+", 3)[2]
	decoded, _ := base64.StdEncoding.DecodeString(encoded)
	return decoded[0], decoded[1:]
}

func hasKey(keys [][]byte, key []byte) bool {
	return slices.ContainsFunc(keys, func(other []byte) bool { return bytes.Equal(other, key) })
}

func (p *parser) parseGroup(args []string) error {
	if len(args) < 3 {
		return errors.New(`want "group NAME all|any|NUMBER MEMBER…"`)
	}
	if len(p.groups) == maxOfEachKind {
		return errTooMany("groups")
	}
	members := args[2:]
	for _, member := range members {
		if !p.defined[member] {
			return errUndefined(member)
		}
		if p.grouped[member] {
			return fmt.Errorf("%s is a member already, and would count twice", text.Quote(member))
		}
		p.grouped[member] = true
	}
	threshold, err := parseThreshold(args[1], len(members))
	if err != nil {
		return err
	}
	p.groups = append(p.groups, group{name: args[0], threshold: threshold, members: members})
	return p.define(args[0])
}

func parseThreshold(word string, members int) (int, error) {
	switch word {
	case "any":
		return 1, nil
	case "all":
		return members, nil
	}
	threshold, err := strconv.ParseUint(word, 10, 8)
	if err != nil || threshold < 1 || int(threshold) > members {
		return 0, fmt.Errorf("want all, any or a number from 1 to %d, not %s", members, text.Quote(word))
	}
	return int(threshold), nil
}

func (p *parser) parseQuorum(args []string) error {
	if len(args) != 1 {
		return errors.New(`want "quorum NAME" or "quorum none"`)
	}
	if p.quorum != "" {
		return errors.New("a policy has only one quorum")
	}
	if args[0] != noQuorum && !p.defined[args[0]] {
		return errUndefined(args[0])
	}
	p.quorum = args[0]
	return nil
}

func (p *parser) define(name string) error {
	if name == noQuorum || p.defined[name] {
		return fmt.Errorf("the name %s is taken", text.Quote(name))
	}
	p.defined[name] = true
	return nil
}

func errUndefined(name string) error {
	return fmt.Errorf("no earlier line defines %s", text.Quote(name))
}

func errTooMany(kind string) error {
	return fmt.Errorf("a policy has at most %d %s", maxOfEachKind, kind)
}
