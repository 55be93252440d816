package pqtrial

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"syscall"
	"time"
)

const (
	bufferSize = 256 << 10
	flushAfter = 20 * time.Millisecond
)

var protocolOut = takeStandardOutput()

// takeStandardOutput moves descriptor 1 aside and puts standard error in its place, which holds for C code too.
func takeStandardOutput() *os.File {
	private, err := syscall.Dup(1)
	exitOn(err)
	syscall.CloseOnExec(private)
	// Not every port has dup2, but dup takes the lowest free descriptor.
	exitOn(syscall.Close(1))
	_, err = syscall.Dup(2)
	exitOn(err)
	return os.NewFile(uintptr(private), "replies")
}

func exitOn(err error) {
	if err != nil {
		fmt.Fprintln(os.Stderr, "error:", err)
		os.Exit(1)
	}
}

// A link buffers replies, and flushes them whenever more input has to be read.
type link struct {
	*bufio.Writer
	flushed time.Time
}

func (l *link) flush() error {
	l.flushed = time.Now()
	return l.Flush()
}

func (l *link) Read(p []byte) (int, error) {
	if err := l.flush(); err != nil {
		return 0, err
	}
	return os.Stdin.Read(p)
}

// Serve answers requests until the input ends. A panic ends the worker, and pqtrial records a crash.
func Serve(adapter Adapter) {
	out := &link{Writer: bufio.NewWriterSize(protocolOut, bufferSize)}
	in := bufio.NewReaderSize(out, bufferSize)
	exitOn(adapter.hello().writeTo(out))
	sessions := map[string]io.Closer{}

	var (
		body, copied     []byte
		fields, original []field
		reply            frame
		err              error
	)
	for {
		if body, err = readFrame(in, body); err == io.EOF {
			return
		}
		exitOn(err)
		fields, err = splitFields(body, fields[:0])
		exitOn(err)
		copied = append(copied[:0], body...)
		original, _ = splitFields(copied, original[:0])

		request := Request{fields: fields}
		reply = reply[:0]
		reply.bytes("id", request.Bytes("id"))
		outputs, failure := adapter.answer(&request, sessions, &reply)
		if reply.result(outputs, failure) == "refused" && request.Session != nil {
			reply.bytes("data", outputs.Data)
		}
		reply.text("route", string(request.Route))
		reply.text("changed", request.changed(original))
		exitOn(reply.writeTo(out))
		if time.Since(out.flushed) >= flushAfter {
			exitOn(out.flush())
		}
	}
}

func (a *Adapter) hello() frame {
	program, err := os.Executable()
	exitOn(err)
	var hello frame
	hello.text("protocol", "1")
	hello.text("library", a.Library)
	hello.text("version", a.Version)
	for _, file := range append([]string{program}, a.Files...) {
		hello.text("file", file)
	}
	for _, set := range sortedKeys(a.Sets) {
		hello.text("set", set)
	}
	for _, family := range sortedKeys(a.Can) {
		for _, feature := range strings.Fields(a.Can[family]) {
			hello.text("can", family+" "+feature)
		}
	}
	for _, subject := range sortedKeys(a.Cannot) {
		hello.text("cannot", subject+": "+a.Cannot[subject])
	}
	hello.number("slowness", uint64(max(a.Slowness, 1)))
	if a.ParsesOutside {
		hello.text("parsing", "outside")
	}
	if a.Threads {
		hello.text("threads", "1")
	}
	if a.NewSession != nil {
		hello.text("sessions", "1")
	}
	hello.text("variant", a.Variant)
	hello.text("wraps", a.Wraps)
	return hello
}

func sortedKeys[V any](table map[string]V) []string {
	keys := make([]string, 0, len(table))
	for key := range table {
		keys = append(keys, key)
	}
	slices.Sort(keys)
	return keys
}

// answer runs a request, and adds what it measured to reply.
func (a *Adapter) answer(r *Request, sessions map[string]io.Closer, reply *frame) (Outputs, error) {
	session := r.Text("session")
	r.Session = sessions[session]
	if r.Text("op") == "end" {
		delete(sessions, session)
		if r.Session == nil {
			return Outputs{}, nil
		}
		return Outputs{}, r.Session.Close()
	}
	handler := a.Sets[r.Text("set")][r.Text("op")]
	if handler == nil {
		return Outputs{}, Unsupported("the adapter has no %s for %s", r.Text("op"), r.Text("set"))
	}
	loop, err := newLoop(r)
	if err != nil {
		return Outputs{}, err
	}
	if session != "" && r.Session == nil {
		if a.NewSession == nil {
			return Outputs{}, Unsupported("the adapter has no sessions")
		}
		r.Session = a.NewSession()
		sessions[session] = r.Session
	}
	if loop.call, err = handler(r); err != nil {
		return Outputs{}, err
	}
	return loop.run(r.Text("measure"), reply)
}

// changed names the first input that differs from what was sent, other than by "vary".
func (r *Request) changed(original []field) string {
	for i, f := range r.fields {
		skip := 0
		if string(f.name) == "msg" && r.Has("vary") {
			skip = min(counterSize, len(f.value))
		}
		if !bytes.Equal(f.value[skip:], original[i].value[skip:]) {
			return string(f.name)
		}
	}
	return ""
}
