use std::path::{Path, PathBuf};
use std::time::Duration;

use rustix::process;

use super::usage::{ThreadTimes, Usage};

/// In milliseconds, for a run of 1000 on two cores. Each thread is its running and waiting time.
fn fair_time(threads: &[(u64, u64)]) -> u128 {
    let threads = threads.iter().enumerate().map(|(id, &(running, waiting))| {
        let [running, waiting] = [running, waiting].map(Duration::from_millis);
        (id.to_string().into(), ThreadTimes { running, waiting })
    });
    let usage = Usage {
        memory: 0,
        threads: threads.collect(),
    };
    usage.fair_time(Duration::from_secs(1), 2).as_millis()
}

#[test]
#[cfg(target_os = "linux")]
fn a_program_is_watched_though_no_list_of_children_has_it() {
    let mut usage = Usage::default();
    usage.sample(process::getpid());
    let own_threads = format!("/proc/{}", std::process::id());
    let is_own = |thread: &PathBuf| thread.starts_with(&own_threads);
    assert!(usage.memory > 0);
    assert_eq!(
        usage.threads.keys().any(is_own),
        Path::new("/proc/self/schedstat").exists()
    );
}

#[test]
fn only_waiting_for_other_programs_is_forgiven() {
    assert_eq!(fair_time(&[]), 1000, "no /proc");
    assert_eq!(fair_time(&[(1, 0)]), 1000, "asleep");
    assert_eq!(fair_time(&[(300, 700)]), 300, "a busy machine");
    assert_eq!(fair_time(&[(100, 400)]), 600, "busy, and half asleep");
    assert_eq!(fair_time(&[(300, 700), (50, 600)]), 300, "waits overlap");
    assert_eq!(fair_time(&[(250, 750); 8]), 1000, "its own threads");
    assert_eq!(fair_time(&[(0, 1000)]), 50, "starved");
}
