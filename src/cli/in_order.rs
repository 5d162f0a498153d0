//! Works on many inputs side by side, and reports on them in order.

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use crate::stream::Turns;

/// One thread's share of the work.
pub(super) trait Job {
    /// The state that threads share. They take it in the order of their inputs.
    type Shared: Send;
    type Prepared;

    /// Does what it can for an input before its turn, with nothing shown to the user.
    fn prepare(&mut self, index: usize) -> Self::Prepared;

    /// Does the rest. A break leaves the later inputs unfinished.
    fn finish(
        &mut self,
        index: usize,
        prepared: Self::Prepared,
        shared: &mut Self::Shared,
    ) -> ControlFlow<()>;
}

/// Works through the inputs `0..inputs`, with one job on each of up to `threads` threads.
pub(super) fn run<J: Job>(
    inputs: usize,
    threads: impl FnOnce() -> usize,
    shared: &mut J::Shared,
    new_job: impl Fn() -> J + Sync,
) {
    let next = AtomicUsize::new(0);
    let turns = Turns::new(shared);
    let work = || {
        let _guard = turns.close_on_panic();
        let mut job = new_job();
        loop {
            let index = next.fetch_add(1, Ordering::Relaxed);
            if index >= inputs {
                return;
            }
            let prepared = job.prepare(index);
            let Some(mut shared) = turns.wait(index as u64) else {
                return;
            };
            if job.finish(index, prepared, &mut shared).is_break() {
                return turns.close();
            }
        }
    };
    // Even counting the cores takes time that a single small input would notice.
    let threads = if inputs > 1 { threads().min(inputs) } else { 1 };
    thread::scope(|scope| {
        for _ in 1..threads {
            // If a thread cannot be started, the others do its work.
            let _ = thread::Builder::new().spawn_scoped(scope, work);
        }
        work();
    });
}
