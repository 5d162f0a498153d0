//! A user's own generator and checker, and the JSON that `stress` and `suite` print.

use std::fs;

use serde_json::Value;

use crate::sandbox::{STRESS, Sandbox};

/// It prints one case of Nim, with a trailing space. The length and the piles follow from the seed.
const GENERATOR: &str = "n=$((9 - $1 % 7)); echo $n $(seq $1 $(($1 + n - 1))) ''";

fn with_generator() -> Sandbox {
    let sandbox = Sandbox::with_contestant();
    fs::write(sandbox.path("gen"), GENERATOR).unwrap();
    sandbox
}

#[test]
fn a_generators_inputs_are_validated_and_shrunk() {
    let sandbox = with_generator();
    let stress = format!("{STRESS} nim --generator 'sh gen' --cases 30");
    sandbox.expect_stdout(
        &format!("{stress} -- ./contestant nim none"),
        0,
        "30 cases passed",
    );
    let wrong = format!("{stress} -- ./contestant nim parity");
    let ran = sandbox.expect_stdout(&wrong, 1, "Input:\n  1 2\n");
    sandbox.expect_stdout(
        ran.stdout.split("Replay: ").nth(1).unwrap(),
        1,
        "Input:\n  1 2\n",
    );
    let invalid = format!("{stress} --max-heap 9 -- ./contestant nim none");
    sandbox.expect_stderr(
        &invalid,
        2,
        "the generator's input for the seed 7 is invalid: 1:",
    );
}

#[test]
fn with_a_reference_no_problem_is_needed_and_the_shortest_failure_is_shown() {
    let sandbox = with_generator();
    let stress = format!("{STRESS} --generator 'sh gen' --cases 30");
    let with_reference =
        format!("{stress} --reference './contestant nim none' -- ./contestant nim");
    sandbox.expect_stdout(&format!("{with_reference} none"), 0, "30 cases passed");
    let shortest = "Input:\n  4 5 6 7 8 \n";
    let ran = sandbox.expect_stdout(&format!("{with_reference} parity"), 1, shortest);
    sandbox.expect_stdout(ran.stdout.split("Replay: ").nth(1).unwrap(), 1, shortest);
    sandbox.expect_stderr(&format!("{stress} -- cat"), 2, "give a --reference");
    sandbox.expect_stderr(&format!("{STRESS} --reference cat -- cat"), 2, "<PROBLEM>");
}

#[test]
fn a_failure_is_kept_if_a_tool_fails_while_it_is_shrunk() {
    let generator = r"sh -c '[ \$0 = 1 ] && echo 2 4 6'";
    let script = format!("{STRESS} nim --generator \"{generator}\" -- ./contestant nim parity");
    Sandbox::with_contestant().expect_stdout(&script, 1, "Input:\n  1 2\n");
}

#[test]
fn a_generator_that_fails_is_blamed() {
    for (generator, message) in [
        ("false", "the generator failed with the seed 1: crash"),
        ("true", "the generator printed nothing"),
        ("./missing", "cannot run \"./missing\""),
    ] {
        let script = format!("{STRESS} nim --generator {generator} -- grundy solve nim");
        let ran = Sandbox::new().expect_stderr(&script, 2, message);
        assert!(!ran.stderr.contains("Input:"), "{}", ran.stderr);
    }
}

/// Any divisor above 1 is right. The reference prints the number itself.
fn with_checker() -> Sandbox {
    let sandbox = Sandbox::new();
    let checker = "read n < $1; read d < $2; read right < $3; [ $right = $n ] || exit 3
        [ $d -gt 1 ] && [ $((n % d)) = 0 ] && exit; echo wrong answer $d is no divisor >&2; exit 1";
    for (name, text) in [
        (
            "p.toml",
            "framing = 'one'\ninput = 'n'\nlimits = { n = '2..99' }",
        ),
        ("checker", checker),
        ("right", "read n; [ $((n % 2)) = 0 ] && echo 2 || echo $n"),
    ] {
        fs::write(sandbox.path(name), text).unwrap();
    }
    sandbox
}

#[test]
fn a_checker_decides_in_stress_suite_and_test() {
    let sandbox = with_checker();
    let options = "--reference cat --checker 'sh checker'";
    let stress = format!("{STRESS} p.toml --cases 20 {options}");
    sandbox.expect_stdout(&format!("{stress} -- sh right"), 0, "No failure found");
    let verdict = "wrong answer: the checker says: 2 is no divisor\n\nInput:\n  3\n";
    sandbox.expect_stdout(&format!("{stress} -- echo 2"), 1, verdict);
    sandbox.ok(&format!(
        "grundy suite p.toml t --seed 1 {options} --right 'sh right' --wrong 'echo 2'"
    ));
    sandbox.ok("grundy test p.toml t --checker 'sh checker' -- sh right");
    sandbox.expect_stdout("grundy test p.toml t -- sh right", 1, "failed test");
    assert!(sandbox.names_in("tmp").is_empty());
}

#[test]
fn a_checker_that_fails_is_never_the_solutions_fault() {
    let sandbox = with_checker();
    for (checker, message) in [
        ("sh -c 'exit 3'", "the checker failed: crash: exit code 3"),
        ("sh missing", "the checker failed"),
        ("false", "it rejects even the right answer"),
    ] {
        let script = format!("{STRESS} p.toml --reference cat --checker \"{checker}\" -- sh right");
        sandbox.expect_stderr(&script, 2, message);
    }
}

#[test]
fn stress_and_suite_print_json() {
    let sandbox = Sandbox::with_contestant();
    let json = |script: &str, code| -> Value {
        serde_json::from_str(&sandbox.expect_stdout(script, code, "").stdout).unwrap()
    };
    let stress = format!("{STRESS} nim --json --cases 200 -- ./contestant nim");
    let passed = json(&format!("{stress} spare-line"), 0);
    assert_eq!(
        (&passed["success"], &passed["cases"]),
        (&true.into(), &200.into())
    );
    assert_eq!(
        (&passed["largest"]["n"], &passed["notes"][0]["verdict"]),
        (&20.into(), &"PE".into())
    );
    let failure = &json(&format!("{stress} parity"), 1)["failure"];
    let texts = ["verdict", "input", "expected", "actual"].map(|key| &failure[key]);
    assert_eq!(texts, ["WA", "1 2\n", "Yes\n", "No\n"]);
    sandbox.expect_stdout(failure["replay"].as_str().unwrap(), 1, "wrong answer");

    let suite = json(
        "grundy suite nim t --json --seed 1 --right './contestant nim parity'",
        1,
    );
    assert_eq!(
        (&suite["success"], &suite["solutions"][0]["as_declared"]),
        (&false.into(), &false.into())
    );
    assert_eq!(
        [
            &suite["tests"][1]["name"],
            &suite["tests"][1]["label"],
            &suite["tests"][1]["verdicts"][0]
        ],
        ["02.in", "the smallest cases", "WA"]
    );
}

#[test]
fn a_generator_that_ignores_its_seed_is_an_error() {
    let script = format!("{STRESS} nim --cases 10 --generator \"sh -c 'echo 1 5'\" -- echo Yes");
    Sandbox::new().expect_stderr(&script, 2, "the same input for every seed");
}

#[test]
fn a_script_that_counts_its_cases_starts_over_with_each_input() {
    let sandbox = Sandbox::new();
    let file = "input = 'n'\nscript = 'k = 0 function answer() k = k + 1 return k + n end'";
    fs::write(sandbox.path("p.toml"), file).unwrap();
    let script = format!("{STRESS} p.toml --cases 30 -- grundy solve p.toml");
    sandbox.expect_stdout(&script, 0, "No failure found");
}

#[test]
fn a_field_for_the_number_of_cases_gets_a_warning() {
    let script = format!("{STRESS} nim --framing count --input 't; n; a[n]' --cases 1 -- true");
    Sandbox::new().expect_stderr(&script, 1, "reads the number of cases itself");
}
