package cli

import "fmt"

// Exit codes. An error that carries none ends the process with CouldNotRun.
const (
	FoundProblem = 1
	BadInput     = 2
	CouldNotRun  = 3
)

type exitError struct {
	code  int
	cause error
	usage bool
}

func (e *exitError) Error() string {
	if e.cause == nil {
		return fmt.Sprintf("exit %d", e.code)
	}
	return e.cause.Error()
}

func (e *exitError) Unwrap() error { return e.cause }

// Exit ends the command with that code and no further message.
func Exit(code int) error { return &exitError{code: code} }

// Fail prints err and ends the command with that code. A nil err stays nil.
func Fail(code int, err error) error {
	if err == nil {
		return nil
	}
	return &exitError{code: code, cause: err}
}

// Usagef reports a mistake on the command line.
func Usagef(format string, args ...any) error {
	return &exitError{code: BadInput, cause: fmt.Errorf(format, args...), usage: true}
}
