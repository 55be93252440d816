//! What Linux's scheduler says of the worker's threads, so that pqtrial can keep other processes out of a timing.

use std::ffi::{c_int, c_long};
use std::fs::{self, File};
use std::os::unix::fs::FileExt;

const CLOCK_THREAD_CPUTIME_ID: c_int = 3;

unsafe extern "C" {
    safe fn clock_gettime(clock: c_int, seconds_and_nanoseconds: &mut [c_long; 2]) -> c_int;
}

/// In nanoseconds, since each thread started.
#[derive(Default)]
pub struct ThreadTimes {
    pub cpu: u64,
    /// Ready to run, but with no CPU.
    pub queued: u64,
}

/// The file has the time on a CPU, the time queued, and the number of turns. All are 0 if the kernel keeps no count.
fn read_schedstat(file: &File) -> Option<ThreadTimes> {
    let mut text = [0; 80];
    let size = file.read_at(&mut text, 0).ok()?;
    let mut numbers = std::str::from_utf8(&text[..size]).ok()?.split_whitespace().map_while(|word| word.parse().ok());
    let times = ThreadTimes { cpu: numbers.next()?, queued: numbers.next()? };
    (numbers.next()? > 0).then_some(times)
}

/// The counters of the thread that opens it.
pub struct Scheduling(Option<File>);

impl Scheduling {
    pub fn open() -> Self {
        Self(File::open("/proc/thread-self/schedstat").ok().filter(|file| read_schedstat(file).is_some()))
    }

    /// If not, the other answers mean nothing.
    pub fn is_known(&self) -> bool {
        self.0.is_some()
    }

    pub fn queued(&self) -> u64 {
        self.0.as_ref().and_then(read_schedstat).unwrap_or_default().queued
    }
}

/// The kernel may switch threads as this returns, so read `queued` nearer to the timed calls.
pub fn cpu() -> u64 {
    let mut now = [0; 2];
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &mut now);
    now[0] as u64 * 1_000_000_000 + now[1] as u64
}

/// The sum over the process's other threads.
pub fn helpers() -> ThreadTimes {
    let own = fs::read_link("/proc/thread-self").unwrap_or_default();
    let tasks = fs::read_dir("/proc/self/task").into_iter().flatten().flatten();
    tasks
        .filter(|task| !own.ends_with(task.file_name()))
        .filter_map(|task| read_schedstat(&File::open(task.path().join("schedstat")).ok()?))
        .fold(ThreadTimes::default(), |sum, one| ThreadTimes {
            cpu: sum.cpu + one.cpu,
            queued: sum.queued + one.queued,
        })
}
