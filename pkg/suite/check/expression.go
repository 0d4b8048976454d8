package check

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/expr-lang/expr"
	"github.com/expr-lang/expr/builtin"
	"github.com/expr-lang/expr/checker"
	"github.com/expr-lang/expr/compiler"
	"github.com/expr-lang/expr/conf"
	"github.com/expr-lang/expr/file"
	"github.com/expr-lang/expr/parser"
	"github.com/expr-lang/expr/vm"

	"evals/pkg/base/redact"
	"evals/pkg/base/words"
)

const (
	maxSourceBytes = 20_000
	maxNodes       = 2000
)

// builtins are the functions of expr that a check may call. Those left out reach the clock or time zone files, or have no use here.
const builtins = "all any none one count filter map find findIndex findLast findLastIndex sum reduce groupBy sortBy " +
	"len first last get take uniq sort reverse concat flatten keys values toPairs fromPairs " +
	"lower upper trim trimPrefix trimSuffix split splitAfter join replace repeat indexOf lastIndexOf hasPrefix hasSuffix " +
	"abs ceil floor round min max mean median int float string type fromJSON toBase64 fromBase64"

type expression struct {
	field   string
	program *vm.Program
	uses    derived
	// clauses explains each part that must be true.
	clauses []wording
	// numbersSteps says that the source has steps[0] or the like.
	numbersSteps bool
}

// language is what every compilation shares, and only reads.
var language = sync.OnceValue(func() *conf.Config {
	config, allowed := conf.CreateNew(), strings.Fields(builtins)
	for _, b := range builtin.Builtins {
		if !slices.Contains(allowed, b.Name) {
			config.Disabled[b.Name] = true
			delete(config.Builtins, b.Name)
		}
	}
	for _, f := range functions() {
		expr.Function(f.name(), withSubject(f.call), f.types...)(config)
	}
	for name, call := range instruments() {
		expr.Function(name, withSubject(call))(config)
	}
	return config
})

// withSubject adapts a function to the call that instrument writes, whose first argument is the environment.
func withSubject(call func(*Subject, []any) any) func(...any) (any, error) {
	return func(args ...any) (any, error) { return call(args[0].(*variables).subject, args[1:]), nil }
}

// compile returns nil for a blank source.
func compile(field, source string) (*expression, error) {
	if strings.TrimSpace(source) == "" {
		return nil, nil
	}
	if len(source) > maxSourceBytes {
		return nil, &Error{Field: field, Message: fmt.Sprintf("longer than the limit of %d bytes", maxSourceBytes)}
	}
	shared := language()
	config := &conf.Config{Functions: shared.Functions, Builtins: shared.Builtins, Disabled: shared.Disabled, MaxNodes: maxNodes, ShortCircuit: true}
	config.WithEnv(&variables{})
	e := &expression{field: field}
	tree, err := parser.ParseWithConfig(source, config)
	if err == nil {
		err = e.instrument(tree, config)
	}
	if err == nil {
		e.program, err = compiler.Compile(tree, config)
	}
	if err != nil {
		problem := &Error{Field: field}
		problem.Message, _, _ = strings.Cut(err.Error(), "\n")
		if placed, ok := errors.AsType[*file.Error](err); ok {
			problem.Line, problem.Col, problem.Message = placed.Line, placed.Column+1, placed.Message
		}
		problem.Message = strings.ReplaceAll(problem.Message, "interface {}", "any") + hint(problem.Message)
		return nil, problem
	}
	return e, nil
}

func checkTypes(tree *parser.Tree, config *conf.Config) error {
	result, err := checker.Check(tree, config)
	if err == nil && result.Kind() != reflect.Bool && result.Kind() != reflect.Interface {
		return fmt.Errorf("must be true or false, but is of type %s", result)
	}
	return err
}

// hint says what to write instead, for the mistakes that habits from other languages lead to.
func hint(problem string) string {
	has := func(part string) bool { return strings.Contains(problem, part) }
	switch {
	case has("invalid char escape"):
		return "; write a regular expression between backticks: `\\d+`"
	case has("unexpected token EOF") || has("literal not terminated"):
		return `; if it was cut off at a " #", YAML took the rest for a comment: put the check in a | block`
	case has(`Operator("contains")`) || has(`Operator("matches")`) || has(`Operator("startsWith")`) || has(`Operator("endsWith")`):
		return `; it is an operator: output contains "x"`
	case has("invalid operation: not") || has("invalid operation: !"):
		return `; not binds tightly: write not (a contains b), or a not contains b`
	case has("invalid operation: in"):
		return `; in is for lists and keys: for text, write a contains b`
	case has("invalid operation: contains"):
		return `; contains is for text: for a list, write item in list`
	case has("unknown name"):
		return "; the variables are " + fieldNames[variables]() + "; the functions are " + functionNames() + ", and expr's own apart from those for dates"
	case has("check.message has no"):
		return "; a message has " + fieldNames[message]()
	case has("check.toolCall has no"):
		return "; a tool call has " + fieldNames[toolCall]()
	case has("has no method") || has("type string has no") || has("type string["):
		return "; values have no methods: write len(x), lower(x), x contains y"
	}
	return ""
}

func fieldNames[T any]() string {
	var names []string
	for field := range reflect.TypeFor[T]().Fields() {
		if field.IsExported() {
			names = append(names, field.Tag.Get("expr"))
		}
	}
	return strings.Join(names, ", ")
}

var machines = sync.Pool{New: func() any { return new(vm.VM) }}

func (e *expression) evalRaw(s *Subject) (bool, error) {
	s.derive(e.uses)
	size := rowBytes(s.row)
	s.evaluation = evaluation{steps: baseSteps + stepsPerByte*size}
	machine := machines.Get().(*vm.VM)
	machine.MemoryBudget = uint(baseAllocation + 4*size)
	value, err := machine.Run(e.program, &s.vars)
	machines.Put(machine)
	if err != nil {
		return false, e.failure(s, err)
	}
	verdict, ok := value.(bool)
	if !ok {
		return false, fmt.Errorf("%s: gave %s, not true or false", e.field, s.show(value))
	}
	return verdict, nil
}

func (e *expression) failure(s *Subject, err error) error {
	placed, ok := errors.AsType[*file.Error](err)
	if !ok {
		return fmt.Errorf("%s: %w", e.field, err)
	}
	if errors.Is(placed.Prev, ErrNotRecorded) || errors.Is(placed.Prev, errTooMuchWork) {
		return fmt.Errorf("%s: %w", e.field, placed.Prev)
	}
	message := words.Clip(redact.Text(placed.Message), 200)
	if e.uses&derivedJSON != 0 && s.notJSON != nil {
		message += "; the output is not JSON, so json is nil"
	} else if strings.Contains(message, "nil") {
		message += "; a missing field is nil: guard it with ?? or != nil"
	}
	return &Error{Field: e.field, Line: placed.Line, Col: placed.Column + 1, Message: message}
}
