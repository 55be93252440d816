// Package pqtrial turns a Go library into a worker: it speaks docs/protocol.md on standard input and output.
//
// Importing it sends everything else that is written to standard output to standard error.
package pqtrial

import (
	"errors"
	"fmt"
	"io"
)

// An Adapter says what a library is and how to call it.
type Adapter struct {
	Library, Version string
	Sets             map[string]Handlers // by parameter set
	Can              map[string]string   // by family: its features, with spaces between
	Cannot           map[string]string   // by "FAMILY FEATURE", family or set: the reason
	Files            []string            // loaded files of the library, beside the worker's own program
	Slowness         int                 // roughly how many times slower than portable C
	ParsesOutside    bool                // handlers parse keys, so that calls do not
	Threads          bool                // the library promises that one key works from several threads
	Variant, Wraps   string
	NewSession       func() io.Closer // if set, declares sessions, and makes the state of each; it is closed at the end
}

// Handlers holds one parameter set's handlers, by operation.
type Handlers map[string]Handler

// A Handler prepares a request and returns the call to make. Only the call is timed.
type Handler func(*Request) (Call, error)

// A Call runs the library. It may be made many times, and from several goroutines if Adapter.Threads is set.
// An error that is neither [Refused] nor [Unsupported] means that the adapter broke.
type Call func() (Outputs, error)

// Outputs are a call's results. Those that are nil are left out of the reply.
// Beside an error they are dropped, but for the Data of a refusal in a session.
type Outputs struct{ PK, SK, Seed, CT, SS, Sig, Data, Cert []byte }

// A Route is the way by which a handler reached the library.
type Route string

// The routes other than the public API.
const (
	Internal Route = "internal" // an entry point not meant for users
	RNG      Route = "rng"      // a replaced random source
	Framed   Route = "framed"   // the adapter built M′ for an internal entry point
)

// A Request holds one operation's inputs. They last until its reply is written.
type Request struct {
	Route   Route     // set by a handler that leaves the public API
	Session io.Closer // from Adapter.NewSession; nil outside a session
	fields  []field
}

// Bytes returns a field's value: nil if it is absent, and never nil if it is present.
// A call must use this slice, not a copy, since "vary" rewrites the message in place.
func (r *Request) Bytes(name string) []byte {
	for _, f := range r.fields {
		if string(f.name) == name {
			return f.value
		}
	}
	return nil
}

// Has reports whether a field is present, even if it is empty.
func (r *Request) Has(name string) bool { return r.Bytes(name) != nil }

// Text returns a field as text, or "" if it is absent.
func (r *Request) Text(name string) string { return string(r.Bytes(name)) }

// Sized returns a field whose length the library's types fix, or [Unsupported] if it has another length.
func (r *Request) Sized(name string, size int) ([]byte, error) {
	value := r.Bytes(name)
	if len(value) != size {
		return nil, Unsupported("the library's API fixes %s at %d bytes", name, size)
	}
	return value, nil
}

type verdict struct{ status, reason string }

func (v *verdict) Error() string { return v.reason }

// Refused marks an error as the library's own no. It returns nil for nil.
func Refused(err error) error {
	if err == nil {
		return nil
	}
	return &verdict{"refused", err.Error()}
}

// Unsupported says why a request cannot be put to the library.
func Unsupported(format string, args ...any) error {
	return &verdict{"unsupported", fmt.Sprintf(format, args...)}
}

var errInvalid = Refused(errors.New("invalid"))

// Valid is the result of a call that only says yes or no.
func Valid(valid bool) (Outputs, error) {
	if valid {
		return Outputs{}, nil
	}
	return Outputs{}, errInvalid
}
