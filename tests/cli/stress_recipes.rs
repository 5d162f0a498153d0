//! What `stress` and `suite` aim at the game itself, and what `stress` says of a run.

use std::fs;

use crate::sandbox::{STRESS, Sandbox};

const THIRD: &str = "\"$ROOT/tests/cli/third.toml\"";

#[test]
fn every_small_case_comes_first() {
    let sandbox = Sandbox::with_contestant();
    let script = format!(
        "{STRESS} nim --cases 10000 --small-cases 10000 -- ./contestant nim one-small-case"
    );
    sandbox.expect_stdout(&script, 1, "wrong answer");
    let script =
        format!("{STRESS} nim --profile max --cases 9 --small-cases 7 -- grundy solve nim");
    sandbox.expect_stdout(&script, 0, "the first 7 cases");

    let program = "sh -c 'tee -a sent | grundy solve poj1067'";
    let report = sandbox.ok(&format!(
        "{STRESS} poj1067 --max-heap 4 --cases 500 -- {program}"
    ));
    assert!(
        report.contains("Tried in order of size: all 25 cases.\n"),
        "{report}"
    );
    assert_eq!(
        sandbox.ok("head -n 1 sent; head -n 25 sent | sort -u | grep -c ."),
        "0 0\n25\n"
    );

    let program = "sh -c \"sed 's/^3 5$/3 6/' | grundy solve poj1067\"";
    let script = format!("{STRESS} poj1067 --cases 800 -- {program}");
    sandbox.expect_stdout(&script, 1, "Input:\n  3 5\n");
}

#[test]
fn the_suite_alone_has_both_sides_of_each_change_in_value() {
    let sandbox = Sandbox::with_contestant();
    let solutions = "--right './contestant third none' --wrong './contestant third double' --wrong './contestant third off-by-one'";
    for seed in 1..=3 {
        let report = sandbox.ok(&format!(
            "grundy suite {THIRD} {seed} --seed {seed} --time-limit 60s {solutions}"
        ));
        assert!(!report.contains("found for"), "{report}");
    }
}

#[test]
fn boundaries_come_in_pairs_that_one_step_parts() {
    let sandbox = Sandbox::new();
    for problem in ["poj2348", "hdu1846", "poj2505"] {
        let cases = sandbox.ok(&format!(
            "grundy gen {problem} --profile boundaries --cases 200 --max-cases 200 --seed 1 --framing eof > in &&
            grundy solve {problem} --framing eof in | tr -d ' .' | paste -d ' ' - in"
        ));
        let rows: Vec<Vec<&str>> = cases
            .lines()
            .map(|line| line.split(' ').collect())
            .collect();
        let distance = |pair: &[Vec<&str>]| -> u64 {
            let numbers = |row: &[&str]| {
                row[1..]
                    .iter()
                    .map(|word| word.parse().unwrap())
                    .collect::<Vec<u64>>()
            };
            numbers(&pair[0])
                .iter()
                .zip(numbers(&pair[1]))
                .map(|(a, b)| a.abs_diff(b))
                .sum()
        };
        let pairs = rows
            .windows(2)
            .filter(|pair| pair[0][0] != pair[1][0] && distance(pair) == 1);
        assert!(pairs.count() >= 60, "{problem}: {cases}");
    }
}

#[test]
fn the_edges_of_machine_arithmetic_are_sent() {
    let sandbox = Sandbox::with_contestant();
    let misere = "misere-nim --framing count --words First,Second --max-piles 100";
    for (bug, most) in [("32-bit-sum", "1e9"), ("unsigned", "1e18")] {
        let stress = format!(
            "{STRESS} {misere} --min-heap 1 --max-heap {most} --cases 3000 -- ./contestant misere"
        );
        sandbox.expect_stdout(&format!("{stress} {bug}"), 1, "wrong answer");
        sandbox.expect_stdout(&format!("{stress} none"), 0, "No failure found");
    }
}

#[test]
fn an_open_range_reaches_the_largest_int_and_says_so() {
    let sandbox = Sandbox::with_contestant();
    let stress = format!("{STRESS} poj2348 --cases 3000 -- ./contestant poj2348");
    sandbox.expect_stdout(
        &format!("{stress} overflow"),
        1,
        "The judge states no bound on `b`",
    );
    sandbox.expect_stdout(&format!("{stress} none"), 0, "up to 2147483647");
}

#[test]
fn a_kind_of_test_that_says_nothing_gives_way() {
    let sandbox = Sandbox::new();
    let plan = |problem: &str| sandbox.ok(&format!("grundy suite {problem} {problem} --seed 1"));
    assert!(plan("nim").contains("one bit from a loss"));
    let plan = plan("poj1067");
    assert!(
        !plan.contains("one bit from a loss") && plan.matches("boundaries").count() > 2,
        "{plan}"
    );
}

#[test]
fn a_script_that_would_take_hours_is_cut_off_at_the_duration() {
    let sandbox = Sandbox::new();
    let problem = "input = 'x'\nscript = 'function wins() for i = 1, x > 99 and 5e7 or 0 do end return true end'\n[limits]\nx = '1..1e9'";
    fs::write(sandbox.path("costly.toml"), problem).unwrap();
    let ran = sandbox.run(&format!(
        "{STRESS} costly.toml --duration 1s -- sed 's/.*/Yes/'"
    ));
    assert!(
        ran.code == 0 && ran.stdout.contains("Tried in order of size: "),
        "{ran:#?}"
    );
}

#[test]
fn the_closing_lines_have_the_slowest_run_and_the_peak_memory() {
    let script = format!("{STRESS} nim --cases 2 --memory-limit 1G -- ./contestant nim 66-mib");
    let report = Sandbox::with_contestant().ok(&script);
    assert!(
        report.contains(" ms of 60000 ms. Peak memory: 6") && report.contains(" MiB of 1.00 GiB."),
        "{report}"
    );
}

#[test]
fn a_sanitizers_report_is_a_note_or_with_strict_a_failure() {
    let sandbox = Sandbox::with_contestant();
    let stress = format!("{STRESS} nim --cases 500");
    let ran = sandbox.expect_stdout(
        &format!("{stress} -- ./contestant nim sanitizer"),
        0,
        "a sanitizer found a fault",
    );
    assert!(ran.stdout.contains(r#"input "1 5001\n""#), "{ran:#?}");
    sandbox.expect_stdout(
        &format!("{stress} --strict -- ./contestant nim sanitizer"),
        1,
        "runtime error: shift",
    );

    let program =
        "sh -c 'echo ==1==ERROR: LeakSanitizer: detected memory leaks >&2; grundy solve stones'";
    sandbox.expect_stdout(
        &format!("{STRESS} stones --cases 9 -- {program}"),
        0,
        "LeakSanitizer",
    );
}

#[test]
fn silence_gets_a_hint_about_output_path() {
    let program = "sh -c 'grundy solve nim > ${OUTPUT_PATH:-/dev/null}'";
    Sandbox::new().expect_stdout(&format!("{STRESS} nim -- {program}"), 1, "OUTPUT_PATH");
}

#[test]
fn shrinking_survives_a_winning_move_that_shortens_the_case() {
    let sandbox = Sandbox::new();
    let rule = "function moves(a) if #a > 1 and a[#a] == 1 then leave({table.unpack(a, 1, #a - 1)}) end end";
    let file = format!(
        "input = 'n; a[n]'\nframing = 'one'\nheap = 'a'\nlimits = {{ n = '1..6', a = '1..99' }}\nscript = '{rule}'"
    );
    fs::write(sandbox.path("list.toml"), file).unwrap();
    fs::write(
        sandbox.path("wrong"),
        "read n; read a b; [ $n -ge 2 -o $a = 1 ] && echo Yes || echo No",
    )
    .unwrap();
    let options = "--profile max --outcome lose --cases 5";
    sandbox.expect_stdout(
        &format!("{STRESS} list.toml {options} -- sh wrong"),
        1,
        "Shrunk until",
    );
}

#[test]
fn the_closing_lines_claim_only_what_was_sent() {
    let sandbox = Sandbox::new();
    let report = sandbox.ok(&format!(
        "{STRESS} agc017d --limit n=3..3 --cases 40 -- grundy solve agc017d"
    ));
    assert!(
        report.contains("of unknown outcome.\nTried in order of size: the first 2 cases, up to"),
        "{report}"
    );
    let empty = "nim --limit n=0..3";
    let report = sandbox.ok(&format!(
        "{STRESS} {empty} --cases 1 -- grundy solve {empty}"
    ));
    assert!(report.contains("n up to 0;"), "{report}");
}
