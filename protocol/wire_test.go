package protocol

import (
	"encoding/json"
	"errors"
	"math/rand/v2"
	"reflect"
	"testing"
)

// Go programs may encode the exported types with encoding/json, and must get the JSON of the wire.
func TestResultsTravelAsStandardJSON(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	types := []reflect.Type{reflect.TypeFor[WireError](), reflect.TypeFor[Event]()}
	for _, op := range Specs() {
		types = append(types, op.Result)
	}
	for _, typ := range types {
		for range 20 {
			sent, received := reflect.New(typ), reflect.New(typ)
			fillRandomly(sent.Elem(), random, 5)
			ours, err := AppendReply(nil, sent.Interface())
			if err == nil {
				err = Unmarshal(ours, received.Interface())
			}
			standard, _ := json.Marshal(sent.Interface())
			again, _ := json.Marshal(received.Interface())
			if err != nil || string(ours) != string(standard) || string(again) != string(standard) {
				t.Fatalf("%s: %v\nstandard: %s\nours:     %s\nreceived: %s", typ, err, standard, ours, again)
			}
		}
	}
}

func fillRandomly(v reflect.Value, random *rand.Rand, depth int) {
	if depth == 0 || !v.CanSet() || v.Type() == reflect.TypeFor[json.RawMessage]() || random.IntN(4) == 0 {
		return
	}
	switch v.Kind() {
	case reflect.Struct:
		for i := range v.NumField() {
			fillRandomly(v.Field(i), random, depth)
		}
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		fillRandomly(v.Elem(), random, depth-1)
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 3, 3))
		fillRandomly(v.Index(0), random, depth-1)
		v.Index(1).Set(v.Index(0))
		fillRandomly(v.Index(2), random, depth-1)
	case reflect.String:
		v.SetString("a \"quoted\"\\\n\t\b\f\x1b é 你")
	case reflect.Bool:
		v.SetBool(random.IntN(2) == 0)
	case reflect.Int, reflect.Int64:
		v.SetInt(-random.Int64N(3))
	case reflect.Float64:
		v.SetFloat(0.25)
	}
}

func TestUnmarshalAcceptsLenientInput(t *testing.T) {
	var actual struct {
		Text     string `json:"text"`
		MaxLines int    `json:"max_lines"`
	}
	input := []byte("{\"text\":\"first\",\"TEXT\":\"a\xffb\",\"maxLines\":3}")
	if err := Unmarshal(input, &actual); err != nil || !IsValidJSON(input) || actual.Text != "a\uFFFDb" || actual.MaxLines != 0 {
		t.Errorf("Unmarshal(%q) = %+v, %v", input, actual, err)
	}
}

func TestUnmarshalStrictNamesTheField(t *testing.T) {
	for input, expected := range map[string]error{
		`{"style":{"bold":"yes"}}`: &TypeError{"style.bold", "true or false", "string"},
		`{"nth":1.5}`:              &TypeError{"nth", "a whole number", "number 1.5"},
		`[]`:                       &TypeError{"", "an object", "array"},
		`{"style":{"blod":true}}`:  errors.New(`unknown field "blod"`),
	} {
		if actual := UnmarshalStrict([]byte(input), new(Locator)); !reflect.DeepEqual(actual, expected) {
			t.Errorf("%s: expected %#v, actual %#v", input, expected, actual)
		}
	}
}

func TestParamsRoundTrip(t *testing.T) {
	sent := &Request{
		Op: Run.Spec, Session: "a \"b\"", Caller: Caller{Dir: "/é", Revision: Revision, Env: []string{"A=b"}},
		Args: &RunArgs{Program: "x\n", Args: []string{"{"}, Raw: true, Spawn: Spawn{Cols: 5, TimeoutText: new(int64(0))}},
	}
	params, err := sent.EncodeParams()
	if err != nil {
		t.Fatal(err)
	}
	if received, err := DecodeRequest(Run.Spec, params); err != nil || !reflect.DeepEqual(received, sent) {
		t.Errorf("%s was decoded as %+v, %v", params, received, err)
	}
}
