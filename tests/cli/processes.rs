//! How `stress` and `bench` start, measure and end a program.

use std::fs;

use crate::sandbox::{STRESS, Sandbox, wait_until};

#[test]
fn a_process_that_the_program_did_not_start_is_left_alone() {
    let sandbox = Sandbox::new();
    sandbox.ok("mkfifo pipe");
    // After `exec`, `cat` is grundy's child.
    for (command, report) in [
        ("stress nim --cases 100 -- false", "crash: exit code 1"),
        ("bench nim --size 1K --rounds 1", "read only"),
    ] {
        let ran = sandbox.run(&format!("cat pipe & exec grundy {command} > pipe"));
        assert!(ran.stdout.contains(report), "{ran:#?}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn one_run_does_not_end_the_workers_of_another() {
    let program = "sh -c 'cat | setsid -f sh -c \"sleep 0.0$(($$ % 5)); grundy solve nim\" | cat'";
    let script = format!("{STRESS} nim -j 2 --max-cases 1 --cases 20 -- {program}");
    Sandbox::new().expect_stdout(&script, 0, "No failure found");
}

#[test]
#[cfg(target_os = "linux")]
fn no_process_outlives_a_time_out_or_a_signal() {
    const FAMILY: &str = "sh -c 'sleep 600 & echo $! >> pids; setsid sleep 600 & echo $! >> pids; echo $$ >> pids; wait'";
    for signal in [None, Some("TERM"), Some("KILL")] {
        let sandbox = Sandbox::new();
        let pids = || fs::read_to_string(sandbox.path("pids")).unwrap_or_default();
        let limit = if signal.is_some() { "10m" } else { "1s" };
        let script = format!("exec grundy stress nim --time-limit {limit} -- {FAMILY} > log");
        let mut stress = sandbox.command(&script).spawn().unwrap();
        wait_until(|| pids().lines().count() == 3);
        if let Some(signal) = signal {
            sandbox.ok(&format!("kill -{signal} {}", stress.id()));
        }
        assert!(!stress.wait().unwrap().success());
        let are_gone = || (pids().lines()).all(|pid| fs::metadata(format!("/proc/{pid}")).is_err());
        if signal == Some("KILL") {
            wait_until(are_gone);
        }
        assert!(are_gone());
    }
}

/// The program needs 100 ms, and gets an eighth of a core.
#[test]
#[cfg(target_os = "linux")]
fn waiting_for_a_busy_core_is_not_counted() {
    let script = r#"
        taskset -cp "$(taskset -cp $$ | sed 's/.*[ ,-]//')" $$ > /dev/null
        for hog in 1 2 3 4 5 6 7; do (while [ ! -e done ]; do :; done) & done
        trap ': > done; wait' EXIT
        grundy stress nim --cases 1 --time-limit 500ms -- ./contestant nim 100-ms"#;
    let sandbox = Sandbox::with_contestant();
    assert!(sandbox.ok(script).starts_with("No failure found"));
    let script = "grundy stress nim --cases 1 --time-limit 50ms -- ./contestant nim 100-ms";
    sandbox.expect_stdout(script, 1, "time limit exceeded");
}

#[test]
fn the_stack_may_use_the_memory_limit() {
    let program = "./contestant nim large-stack";
    Sandbox::with_contestant().ok(&format!(
        "ulimit -Ss 8192; {STRESS} nim --cases 3 -- {program} && grundy bench nim --size 1K --rounds 1 --vs '{program}'"
    ));
}

#[test]
fn memory_is_the_programs_own_whatever_started_grundy() {
    let sandbox = Sandbox::with_contestant();
    // A process started from this one is charged with this one's peak.
    let ballast = std::hint::black_box(vec![1u8; 100 << 20]);
    let stress = format!("exec {STRESS} nim --cases 1 -- ./contestant nim");
    for _ in 0..10 {
        sandbox.expect_stdout(&format!("{stress} 66-mib"), 1, "memory limit exceeded");
    }
    sandbox.expect_stdout(&format!("{stress} none"), 0, "No failure found");
    drop(ballast);
}

/// A limit on the size of files stands in for a full disk.
#[test]
fn a_full_disk_is_not_the_programs_fault_and_leaves_no_file() {
    let sandbox = Sandbox::new();
    let script = format!("ulimit -f 0; {STRESS} nim -- grundy solve nim");
    sandbox.expect_stderr(&script, 2, "cannot copy the input to a temporary file");

    let (win, lose) = ("y".repeat(60), "n".repeat(60));
    let stress = format!(
        "ulimit -f 1; {STRESS} nim --words {win},{lose} --max-piles 1 --max-heap 9 --max-cases 24 --cases 200"
    );
    let solve = format!("grundy solve nim --words {win},{lose}");
    sandbox.expect_stdout(&format!("{stress} -- {solve}"), 0, "No failure found");
    let script = format!("{stress} --save found -- sh -c '{solve} | head -n 19'");
    sandbox.expect_stderr(&script, 2, "cannot save in found");
    assert!(sandbox.names_in("found").is_empty());
}

#[test]
fn an_ignored_sigchld_is_harmless() {
    // Some shells do not pass it on.
    let script =
        format!("bash -c \"trap '' CHLD; exec {STRESS} nim --cases 9 -- grundy solve nim\"");
    Sandbox::new().expect_stdout(&script, 0, "No failure found");
}

#[test]
fn the_end_of_endless_debug_output_is_shown() {
    let script = r#"grundy stress nim --time-limit 300ms -- sh -c 'yes "$(printf "a\tb")" >&2'"#;
    let ran = Sandbox::new().expect_stdout(script, 1, "Stderr:\n");
    assert!(ran.stdout.contains("  a    b\n  a    b\n"), "{ran:#?}");
}

#[test]
fn odd_use_of_the_standard_streams_is_harmless() {
    let sandbox = Sandbox::new();
    let script = r#"grundy bench nim --size 1K --rounds 2 --vs 'sh -c "grundy solve nim; echo x >&0; true"' --vs 'grundy solve nim'"#;
    sandbox.ok(script);
    let program = "sh -c 'grundy solve nim | while read a; do echo $a > /dev/stdout; done'";
    sandbox.ok(&format!("{STRESS} nim --cases 50 -- {program}"));
}

#[test]
fn a_common_slip_gets_a_hint() {
    let sandbox = Sandbox::new();
    sandbox.ok("echo x | tee a.cpp a.py Main.class plain unmarked; printf '#!/bin/sh\\r\\n' > sol; chmod +x sol plain");
    for (command, hint) in [
        ("sol", "write ./sol"),
        ("'python3 a.py'", "drop the quotes: python3 a.py"),
        ("./a.cpp", "compile it"),
        ("a.cpp", "compile it"),
        ("./a.py", "name the interpreter: python3 ./a.py"),
        ("Main.class", "java Main"),
        ("./sol", "CRLF"),
        ("./plain", "add a #! line"),
        ("./unmarked", "chmod +x ./unmarked"),
    ] {
        sandbox.expect_stderr(&format!("{STRESS} nim -- {command}"), 2, hint);
    }
    sandbox.expect_stdout(&format!("{STRESS} nim -- true"), 1, "freopen");
}

#[test]
fn arguments_reach_the_program_untouched() {
    let sandbox = Sandbox::new();
    sandbox.expect_stdout(
        &format!("{STRESS} nim --cases 1 -- echo '$(touch marker);*'"),
        1,
        "  $(touch marker);*\n",
    );
    assert!(!sandbox.path("marker").exists());
}

#[test]
fn slips_on_the_command_line_get_a_hint() {
    let sandbox = Sandbox::new();
    sandbox.expect_stderr("grundy stress nim ./solution", 2, "comes after `--`");
    let unknown = sandbox.expect_stderr("grundy solve nim --reference cat", 2, "unexpected");
    assert!(!unknown.stderr.contains("quotes"), "{unknown:?}");
    let unquoted = "grundy suite nim tests --right python3 a.py";
    sandbox.expect_stderr(unquoted, 2, "needs quotes, as in: --right 'python3 a.py'");
    let script = "grundy stress nim --memory-limit 256 -- grundy solve nim";
    sandbox.expect_stderr(script, 2, "write 256M");
}

#[test]
fn the_lines_of_stderr_that_name_the_fault_are_shown() {
    let sandbox = Sandbox::new();
    let stress = format!("{STRESS} nim -- sh crash");
    let sanitizer = "seq 50000; echo ==1==ERROR: AddressSanitizer: overflow; seq 300; echo SUMMARY: in a.c:3; yes legend | head -n 40";
    sandbox.ok(&format!("echo '({sanitizer}) >&2; exit 1' > crash"));
    let report = sandbox
        .expect_stdout(&stress, 1, "overflow\n  1\n  2\n")
        .stdout;
    assert!(
        report.contains("  11\n  ... and 289 more lines\n  SUMMARY: in a.c:3\n")
            && !report.contains("legend"),
        "{report}"
    );

    let java = "echo Exception in thread main java.lang.StackOverflowError; yes at Main.f | head -n 1024; echo the end";
    sandbox.ok(&format!("echo '({java}) >&2; exit 1' > crash"));
    let report = sandbox.expect_stdout(&stress, 1, "-Xss").stdout;
    assert!(report.contains("Stderr:\n  Exception in") && report.contains("  the end\n"));
    sandbox.expect_stdout("grundy suite nim t --right 'sh crash'", 1, "-Xss");
}

#[test]
fn too_much_memory_for_a_tiny_input_gets_a_hint() {
    let script = format!("{STRESS} nim -- ./contestant nim 66-mib");
    Sandbox::with_contestant().expect_stdout(&script, 1, "--memory-limit 256M");
}

#[test]
fn a_crash_dumps_no_core() {
    let sandbox = Sandbox::new();
    let program = "sh -c 'ulimit -c > limit; kill -ABRT $$'";
    let script = format!("ulimit -Sc $(ulimit -Hc); {STRESS} nim -- {program}");
    sandbox.expect_stdout(&script, 1, "SIGABRT");
    assert_eq!(sandbox.ok("cat limit"), "0\n");
    assert_eq!(sandbox.names_in("."), ["limit", "testdata", "tmp"]);
}
