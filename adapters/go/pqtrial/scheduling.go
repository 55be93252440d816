package pqtrial

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"syscall"
	"unsafe"
)

const clockThreadCPUTime = 3

// threadTimes are in nanoseconds, since each thread started. A queued thread is ready to run, but has no CPU.
type threadTimes struct{ cpu, queued uint64 }

// scheduling reads what Linux's scheduler says of the worker's threads, so that pqtrial can keep other processes
// out of a timing. Until it is closed, it holds the goroutine to one thread and the program to one core.
type scheduling struct {
	file  *os.File
	known bool // if not, its answers mean nothing
	procs int  // GOMAXPROCS before, or 0 if it is left alone
}

func openScheduling() (s scheduling) {
	// With more, the collector's work is hidden on an idle core, and its threads spin on a busy machine.
	if os.Getenv("GOMAXPROCS") == "" {
		s.procs = runtime.GOMAXPROCS(1)
	}
	runtime.LockOSThread()
	s.file, _ = os.Open("/proc/thread-self/schedstat")
	_, s.known = readSchedstat(s.file)
	return s
}

func (s scheduling) close() {
	s.file.Close()
	runtime.UnlockOSThread()
	runtime.GOMAXPROCS(s.procs)
}

func (s scheduling) queued() uint64 {
	times, _ := readSchedstat(s.file)
	return times.queued
}

// cpu may end in a switch of threads, so read queued nearer to the timed calls.
func (scheduling) cpu() uint64 {
	var now syscall.Timespec
	syscall.RawSyscall(syscall.SYS_CLOCK_GETTIME, clockThreadCPUTime, uintptr(unsafe.Pointer(&now)), 0)
	return uint64(now.Nano())
}

// helpers is the sum over the process's other threads, which include the collector's.
func (scheduling) helpers() (sum threadTimes) {
	own, _ := os.Readlink("/proc/thread-self")
	tasks, _ := os.ReadDir("/proc/self/task")
	for _, task := range tasks {
		if task.Name() == filepath.Base(own) {
			continue
		}
		file, _ := os.Open(filepath.Join("/proc/self/task", task.Name(), "schedstat"))
		times, _ := readSchedstat(file)
		file.Close()
		sum.cpu += times.cpu
		sum.queued += times.queued
	}
	return sum
}

// readSchedstat takes a file with the time on a CPU, the time queued, and the number of turns, or nil. All are 0 if
// the kernel keeps no count.
func readSchedstat(file *os.File) (times threadTimes, known bool) {
	var text [80]byte
	size, _ := file.ReadAt(text[:], 0)
	words := bytes.Fields(text[:size])
	if len(words) < 3 {
		return times, false
	}
	times.cpu, _ = strconv.ParseUint(string(words[0]), 10, 64)
	times.queued, _ = strconv.ParseUint(string(words[1]), 10, 64)
	return times, string(words[2]) != "0"
}

// growth is 0 if a thread has ended, and taken its count with it.
func growth(before, after uint64) uint64 {
	return max(before, after) - before
}
