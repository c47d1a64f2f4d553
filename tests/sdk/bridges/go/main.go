// Bridge makes each call that it reads through the generated Go client: see `clients.py`.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"log"
	"maps"
	"os"
	"reflect"
	"regexp"
	"strings"

	kharman "example.com/kharman/client"
)

type params = map[string]json.RawMessage

type call struct {
	Name, Tag, Path, Token string
	PathParams             params `json:"path_params"`
	Query, Header          params
	Body                   json.RawMessage
}

var placeholder = regexp.MustCompile(`\{(\w+)\}`)

func main() {
	config := kharman.NewConfiguration()
	config.Servers[0].URL = os.Args[1]
	client := reflect.ValueOf(*kharman.NewAPIClient(config))
	calls, answers := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for {
		var next call
		err := calls.Decode(&next)
		if errors.Is(err, io.EOF) {
			return
		}
		check(err)
		decoded := answer(client, next)
		if answers.Encode(decoded) != nil {
			// An unknown variant is read as an empty union, which has no JSON.
			check(answers.Encode(fmt.Sprintf("%+v", decoded)))
		}
	}
}

func answer(client reflect.Value, c call) any {
	ctx := context.Background()
	if c.Token != "" {
		ctx = context.WithValue(ctx, kharman.ContextAccessToken, c.Token)
	}
	api := client.FieldByNameFunc(func(name string) bool { return plain(name) == c.Tag+"api" })
	operation := method(api, plain(c.Name))
	arguments := []reflect.Value{reflect.ValueOf(ctx)}
	for _, name := range placeholder.FindAllStringSubmatch(c.Path, -1) {
		arguments = append(arguments, decode(c.PathParams[name[1]], operation, len(arguments)))
	}
	request := operation.Call(arguments)[0]

	maps.Copy(c.Query, c.Header)
	if c.Body != nil {
		c.Query[".*request|export|body"] = c.Body
	}
	for name, value := range c.Query {
		set := method(request, plain(name))
		request = set.Call([]reflect.Value{decode(value, set, 0)})[0]
	}

	results := method(request, "execute").Call(nil)
	err, _ := results[len(results)-1].Interface().(error)
	var refusal *kharman.GenericOpenAPIError
	if errors.As(err, &refusal) && refusal.Model() != nil {
		return refusal.Model()
	}
	check(err)
	if len(results) < 3 {
		return nil
	}
	return results[0].Interface()
}

func method(of reflect.Value, pattern string) reflect.Value {
	wanted := regexp.MustCompile("^(" + pattern + ")$")
	for index := range of.NumMethod() {
		if wanted.MatchString(plain(of.Type().Method(index).Name)) {
			return of.Method(index)
		}
	}
	panic(of.Type().String() + " has no " + pattern)
}

// decode reads JSON as the type of one of a function's parameters.
func decode(value json.RawMessage, function reflect.Value, index int) reflect.Value {
	target := reflect.New(function.Type().In(index))
	check(json.Unmarshal(value, target.Interface()))
	return target.Elem()
}

func plain(name string) string {
	return strings.ToLower(strings.NewReplacer("-", "", "_", "").Replace(name))
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}
