//! The protocol's repeated calls: timing, memory, leaks and threads.

use std::borrow::Cow;
use std::collections::HashSet;
use std::hint::black_box;
use std::sync::Barrier;
use std::time::Instant;

use crate::memory::{HeapMeter, large_thread, stack_touched_by};
use crate::scheduling::{self, Scheduling};
use crate::{Call, Handler, Outputs, Request, Result, Stop, unsupported};

struct Loop<'a> {
    count: u64,
    vary: Option<u64>,
    msg: Cow<'a, [u8]>,
    outputs: &'a mut Outputs,
}

impl Loop<'_> {
    /// Stops at the first result that is not `ok`.
    fn each(&mut self, mut step: impl FnMut(&[u8], &mut Outputs) -> Result) -> Result {
        for i in 0..self.count {
            if let Some(first) = self.vary {
                self.msg.to_mut()[..8].copy_from_slice(&first.wrapping_add(i).to_le_bytes());
            }
            self.outputs.clear();
            step(black_box(&self.msg), black_box(self.outputs))?;
        }
        Ok(())
    }
}

/// Leaves the last call's results in `outputs`, and adds what was measured to `reply`.
pub fn run(handler: Handler, request: &Request, outputs: &mut Outputs, reply: &mut Outputs) -> Result {
    let msg = request.find("msg").unwrap_or_default();
    let (count, vary) = (request.number("repeat")?.unwrap_or(1), request.number("vary")?);
    if count == 0 || (vary.is_some() && msg.len() < 8) {
        return Err(Stop::Error("repeat must be 1 or more, and vary needs a msg of 8 bytes or more".into()));
    }
    let msg = if vary.is_some() { Cow::Owned(msg.to_vec()) } else { Cow::Borrowed(msg) };
    let mut calls = Loop { count, vary, msg, outputs };
    let measure = request.text("measure");
    if !["", "time", "laps", "memory", "leak"].contains(&measure) {
        return Err(unsupported(format_args!("no such measure: {measure}")));
    }
    if measure == "leak" {
        return leak(&mut calls, handler, request, reply);
    }
    let call = handler(request)?;
    if let Some(threads) = request.number("threads")? {
        return in_threads(&mut calls, &call, threads, reply);
    }
    match measure {
        "time" => time(&mut calls, &call, reply),
        "laps" => laps(&mut calls, &call, reply),
        "memory" => memory(&mut calls, &call, reply),
        _ => calls.each(&call),
    }
}

fn time(calls: &mut Loop, call: &Call, reply: &mut Outputs) -> Result {
    let thread = Scheduling::open();
    let (helpers, cpu, queued) = (scheduling::helpers(), scheduling::cpu(), thread.queued());
    let start = Instant::now();
    let result = calls.each(call);
    reply.put("ns", start.elapsed().as_nanos().to_string());
    if thread.is_known() {
        // A thread that ends takes its count with it.
        let mut report = |name, before, after: u64| reply.put(name, after.saturating_sub(before).to_string());
        report("queued-ns", queued, thread.queued());
        report("cpu-ns", cpu, scheduling::cpu());
        let after = scheduling::helpers();
        report("helpers-cpu-ns", helpers.cpu, after.cpu);
        report("helpers-queued-ns", helpers.queued, after.queued);
    }
    result
}

fn laps(calls: &mut Loop, call: &Call, reply: &mut Outputs) -> Result {
    let (mut laps, mut queued_laps) = (Vec::new(), Vec::new());
    let thread = Scheduling::open();
    let mut queued = thread.queued();
    let result = calls.each(|msg, outputs| {
        let start = Instant::now();
        let result = call(msg, outputs);
        laps.extend((start.elapsed().as_nanos() as u64).to_le_bytes());
        let before = std::mem::replace(&mut queued, thread.queued());
        queued_laps.extend(queued.saturating_sub(before).to_le_bytes());
        result
    });
    reply.put("laps", laps);
    if thread.is_known() {
        reply.put("queued-laps", queued_laps);
    }
    result
}

fn memory(calls: &mut Loop, call: &Call, reply: &mut Outputs) -> Result {
    // A first call makes room for the outputs, which is not the operation's own cost.
    calls.outputs.clear();
    call(&calls.msg, calls.outputs)?;
    let mut heap = 0;
    let (result, stack) = stack_touched_by(|| {
        calls.each(|msg, outputs| {
            let meter = HeapMeter::start();
            let result = call(msg, outputs);
            heap = heap.max(meter.peak());
            result
        })
    });
    reply.put("heap", heap.to_string());
    if let Some(stack) = stack {
        reply.put("stack", stack.to_string());
    }
    result
}

fn leak(calls: &mut Loop, handler: Handler, request: &Request, reply: &mut Outputs) -> Result {
    let (mut growth, mut last) = ([0; 4], Ok(()));
    for round in &mut growth {
        let meter = HeapMeter::start();
        calls.each(|msg, outputs| {
            last = handler(request).and_then(|call| call(msg, outputs));
            // Early returns are where memory is most often forgotten, so refusals are measured too.
            if matches!(last, Err(Stop::Refused(_))) { Ok(()) } else { last.clone() }
        })?;
        *round = meter.growth().max(0) as u64;
    }
    let [_warm_up, first, second, third] = growth;
    reply.put("leaked", (first.min(second).min(third) / calls.count).to_string());
    last
}

fn in_threads(calls: &mut Loop, call: &Call, threads: u64, reply: &mut Outputs) -> Result {
    if !(1..=256).contains(&threads) {
        return Err(Stop::Error("threads is from 1 to 256".into()));
    }
    // Calls are short: without a common start they would hardly overlap.
    let start = Barrier::new(threads as usize);
    let (count, msg) = (calls.count, &*calls.msg);
    let lane = || {
        let (mut seen, mut outputs, mut first_failure) = (HashSet::new(), Outputs::default(), Ok(()));
        start.wait();
        for _ in 0..count {
            outputs.clear();
            let result = call(msg, &mut outputs);
            let mut whole = Outputs::default();
            whole.put_result(&result, &outputs);
            seen.insert(whole);
            first_failure = first_failure.and(result);
        }
        (seen, outputs, first_failure)
    };
    let (mut distinct, mut result) = (HashSet::new(), Ok(()));
    std::thread::scope(|scope| {
        for running in (0..threads).map(|_| large_thread(scope, lane)).collect::<Vec<_>>() {
            let (seen, outputs, first_failure) = running.join().expect("the library panicked");
            distinct.extend(seen);
            *calls.outputs = outputs;
            result = result.clone().and(first_failure);
        }
    });
    reply.put("distinct", distinct.len().to_string());
    result
}
