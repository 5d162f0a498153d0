//! `validate` and `check`, under each caller's conventions.

use crate::sandbox::Sandbox;

#[test]
fn every_sample_is_valid() {
    let sandbox = Sandbox::new();
    for problem in sandbox.problems() {
        sandbox.ok(&format!(
            "grundy validate {problem} testdata/{problem}/sample.in"
        ));
    }
}

#[test]
fn validate_names_the_first_fault() {
    let sandbox = Sandbox::new();
    let faults = [
        (
            "nim",
            "",
            "1:1: case 1: expected a pile count from 1 to 20, found the end of the input",
        ),
        (
            "nim",
            r"1 1\r\n",
            "1:4: case 1: expected a line feed, found a carriage return",
        ),
        (
            "nim",
            r"1 1 \n",
            "1:4: case 1: expected a line feed, found a space",
        ),
        (
            "nim",
            r"1  1\n",
            "1:3: case 1: expected a pile from 1 to 10000000, found a space",
        ),
        (
            "nim",
            "1 1",
            "1:4: case 1: expected a line feed, found the end of the input",
        ),
        (
            "nim",
            r"1 1\n\n",
            "2:1: case 2: expected a pile count from 1 to 20, found a line feed",
        ),
        (
            "nim",
            r"1\n1\n",
            "1:2: case 1: expected a space, found a line feed",
        ),
        (
            "nim",
            r"1 01\n",
            "with no sign or leading zero, found \"01\"",
        ),
        (
            "nim",
            r"1 +1\n",
            "with no sign or leading zero, found \"+1\"",
        ),
        (
            "nim",
            r"1 10000001\n",
            "1:3: case 1: expected a pile from 1 to 10000000, found \"10000001\"",
        ),
        ("nim", r"\357\273\2771 1\n", "found a byte order mark"),
        (
            "nim --max-cases 1",
            r"1 1\n1 1\n",
            "2:1: case 2: expected at most 1 case",
        ),
        (
            "stones",
            r"1\n1\n",
            "3:1: expected a pile count with no leading zero, or the terminator, 0, found the end",
        ),
        (
            "stones",
            r"1\n1\n0\n0\n",
            "4:1: expected the end of the input, found \"0\"",
        ),
        (
            "hnoi2007",
            r"11\n",
            "1:1: expected the number of cases from 1 to 10",
        ),
    ];
    for (problem, input, fault) in faults {
        sandbox.expect(
            &format!("printf '{input}' | grundy validate {problem}"),
            1,
            fault,
        );
    }
    sandbox.expect(
        "grundy gen cses1730 --size 3M --seed 1 2>/dev/null | grundy validate cses1730",
        1,
        "at most 200000 piles in all",
    );
}

#[test]
fn validate_follows_each_callers_exit_codes() {
    let sandbox = Sandbox::new();
    for (protocol, codes) in [
        ("", [0, 1, 2, 2]),
        ("--protocol testlib --testset a --group b", [0, 3, 3, 3]),
        ("--protocol kattis", [42, 43, 2, 2]),
    ] {
        let files = [
            "< testdata/nim/sample.in",
            "testdata/nim/crlf.in testdata/nim/sample.in",
            "missing",
            "--bogus",
        ];
        assert_eq!(
            files.map(|files| sandbox
                .run(&format!("grundy validate nim {protocol} {files}"))
                .code),
            codes,
            "{protocol}"
        );
    }
}

#[test]
fn check_speaks_testlib() {
    let sandbox = Sandbox::new();
    sandbox.ok("cp testdata/nim/sample.in in; echo No Yes > right; echo No No > wrong; echo NO YES > loud; echo No > short");
    let runs = [
        (
            "in right right report --testset a --group b",
            0,
            "ok 2 cases",
        ),
        ("in wrong", 1, "wrong answer case 2 "),
        ("in loud", 1, "wrong answer case 1 "),
        ("in loud --ignore-case", 0, "ok "),
        ("in short", 2, "wrong output format case 2 "),
        ("in right wrong", 3, "FAIL the jury's answer is wrong"),
        (
            "testdata/nim/bad-word.in right",
            3,
            "FAIL testdata/nim/bad-word.in:2:5",
        ),
        ("in missing", 3, "FAIL cannot open"),
        ("in", 3, "FAIL expected the files"),
    ];
    for (arguments, code, start) in runs {
        let ran = sandbox.run(&format!("grundy check nim {arguments}"));
        assert!(
            ran.code == code && ran.stderr.starts_with(start) && ran.stderr.lines().count() == 1,
            "{arguments}: {ran:?}"
        );
    }
    assert_eq!(sandbox.ok("cat report"), "ok 2 cases\n");
    sandbox.expect(
        "grundy check nim in right --bogus",
        3,
        "FAIL unexpected argument",
    );
}

#[test]
fn check_speaks_kattis() {
    let sandbox = Sandbox::new();
    let check = |output: &str, answer: &str| {
        let call = format!(
            "grundy check nim --protocol kattis testdata/nim/sample.in {answer} tmp/ case_sensitive space_change_sensitive"
        );
        sandbox.run(&format!("echo {output} | {call}")).code
    };
    assert_eq!(
        ["No Yes", "No", "NO YES"].map(|output| check(output, "testdata/nim/sample.ans")),
        [42, 43, 43]
    );
    assert!(
        sandbox
            .ok("cat tmp/judgemessage.txt")
            .starts_with("wrong answer case 1")
    );
    assert_eq!(check("No Yes", "/dev/null"), 3);
}
