// The protocol, which needs no changes.

package main

import (
	"encoding/json"
	"fmt"
	"io"
	"log"
	"os"
	"strconv"
	"strings"
)

// 64-bit integers and floats travel as strings, so that no JSON parser rounds them.
type (
	U64 uint64
	I64 int64
	F64 float64
)

func (n U64) MarshalText() ([]byte, error) { return strconv.AppendUint(nil, uint64(n), 10), nil }
func (n I64) MarshalText() ([]byte, error) { return strconv.AppendInt(nil, int64(n), 10), nil }

func (n F64) MarshalText() ([]byte, error) {
	text := strconv.FormatFloat(float64(n), 'g', -1, 64)
	return []byte(strings.NewReplacer("+Inf", "Infinity", "-Inf", "-Infinity").Replace(text)), nil
}

func (n *U64) UnmarshalText(text []byte) (err error) {
	*(*uint64)(n), err = strconv.ParseUint(string(text), 10, 64)
	return
}

func (n *I64) UnmarshalText(text []byte) (err error) {
	*(*int64)(n), err = strconv.ParseInt(string(text), 10, 64)
	return
}

func (n *F64) UnmarshalText(text []byte) (err error) {
	*(*float64)(n), err = strconv.ParseFloat(string(text), 64)
	return
}

// An Operation answers one item of a request.
type Operation func(item json.RawMessage) map[string]any

func operation[In, Out any](call func(In) (Out, error)) Operation {
	return func(item json.RawMessage) (result map[string]any) {
		defer func() {
			if cause := recover(); cause != nil {
				result = map[string]any{"error": fmt.Sprint(cause)}
			}
		}()
		var in In
		if err := json.Unmarshal(item, &in); err != nil {
			panic(err)
		}
		out, err := call(in)
		if err != nil {
			return map[string]any{"rejected": err.Error()}
		}
		return map[string]any{"ok": out}
	}
}

type request struct {
	Type, Operation string
	ID              json.RawMessage
	Items           []json.RawMessage
}

func reply(to request) map[string]any {
	if to.Type == "hello" {
		names := []string{}
		for each := range operations {
			names = append(names, each)
		}
		hello := map[string]any{"protocol": 1, "name": name, "version": version, "operations": names}
		for key, value := range declared {
			hello[key] = value
		}
		return hello
	}
	results := make([]any, len(to.Items))
	for index, item := range to.Items {
		results[index] = operations[to.Operation](item)
	}
	return map[string]any{"id": to.ID, "results": results}
}

func main() {
	requests, replies := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for {
		var next request
		err := requests.Decode(&next)
		if err == nil {
			err = replies.Encode(reply(next))
		}
		if err == io.EOF {
			return
		} else if err != nil {
			log.Fatal(err)
		}
	}
}
