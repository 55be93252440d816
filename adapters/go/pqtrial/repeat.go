package pqtrial

import (
	"encoding/binary"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"strconv"
	"sync"
	"time"
)

const counterSize = 8

// A loop makes a prepared call as often as its request says.
type loop struct {
	call                   Call
	repeat, threads, first uint64
	counter                []byte // the start of the message, under "vary"
}

func newLoop(r *Request) (l loop, err error) {
	number := func(name string, absent uint64) uint64 {
		if !r.Has(name) {
			return absent
		}
		value, bad := strconv.ParseUint(r.Text(name), 10, 64)
		if bad != nil {
			err = fmt.Errorf("%s is not a number", name)
		}
		return value
	}
	l = loop{repeat: number("repeat", 1), threads: number("threads", 0), first: number("vary", 0)}
	if err == nil && l.repeat == 0 {
		err = errors.New("repeat must be at least 1")
	}
	if r.Has("vary") {
		if l.counter = r.Bytes("msg"); len(l.counter) < counterSize {
			err = errors.New("vary needs a msg of at least 8 bytes")
		}
	}
	if measure := r.Text("measure"); !slices.Contains([]string{"", "time", "laps", "memory", "leak"}, measure) {
		err = Unsupported("no such measure: %s", measure)
	}
	return l, err
}

func (l *loop) run(measure string, reply *frame) (out Outputs, err error) {
	if l.threads > 0 {
		return l.inThreads(reply)
	}
	switch measure {
	case "":
		return l.all(l.call)
	case "time":
		return l.timed(reply)
	case "laps":
		return l.lapped(reply)
	case "memory":
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		out, err = l.all(l.call)
		runtime.ReadMemStats(&after)
		reply.number("heap", (after.TotalAlloc-before.TotalAlloc)/l.repeat)
	case "leak":
		err = Unsupported("Go has a garbage collector")
	}
	return out, err
}

func (l *loop) timed(reply *frame) (Outputs, error) {
	thread := openScheduling()
	defer thread.close()
	helpers, cpu, queued := thread.helpers(), thread.cpu(), thread.queued()
	start := time.Now()
	out, err := l.all(l.call)
	reply.number("ns", uint64(time.Since(start)))
	if thread.known {
		reply.number("queued-ns", growth(queued, thread.queued()))
		reply.number("cpu-ns", growth(cpu, thread.cpu()))
		after := thread.helpers()
		reply.number("helpers-cpu-ns", growth(helpers.cpu, after.cpu))
		reply.number("helpers-queued-ns", growth(helpers.queued, after.queued))
	}
	return out, err
}

func (l *loop) lapped(reply *frame) (Outputs, error) {
	laps := make([]byte, 0, 8*min(l.repeat, maxBody/16))
	queuedLaps := make([]byte, 0, cap(laps))
	thread := openScheduling()
	defer thread.close()
	queued := thread.queued()
	out, err := l.all(func() (Outputs, error) {
		start := time.Now()
		out, err := l.call()
		laps = binary.LittleEndian.AppendUint64(laps, uint64(time.Since(start)))
		before := queued
		queued = thread.queued()
		queuedLaps = binary.LittleEndian.AppendUint64(queuedLaps, growth(before, queued))
		return out, err
	})
	reply.bytes("laps", laps)
	if thread.known {
		reply.bytes("queued-laps", queuedLaps)
	}
	return out, err
}

// all returns the last call's outputs, or the first error.
func (l *loop) all(call Call) (out Outputs, err error) {
	for i := uint64(0); i < l.repeat && err == nil; i++ {
		if l.counter != nil {
			binary.LittleEndian.PutUint64(l.counter, l.first+i)
		}
		out, err = call()
	}
	return out, err
}

func (l *loop) inThreads(reply *frame) (out Outputs, err error) {
	var (
		group   sync.WaitGroup
		lock    sync.Mutex
		results = map[string]bool{}
	)
	for range l.threads {
		group.Add(1)
		go func() {
			defer group.Done()
			for range l.repeat {
				got, failure := l.call()
				var result frame
				result.result(got, failure)
				lock.Lock()
				results[string(result)] = true
				if err == nil {
					out, err = got, failure
				}
				lock.Unlock()
			}
		}()
	}
	group.Wait()
	reply.number("distinct", uint64(len(results)))
	return out, err
}
