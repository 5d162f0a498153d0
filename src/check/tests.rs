use std::io;

use super::spacing::SpacingChecker;
use super::*;
use crate::{Problem, Report};

fn check(
    solver: &Solver,
    input: impl Read,
    output: impl Read,
    jury: Option<&mut dyn Read>,
    strictness: Strictness,
) -> Result<Verdict, Error> {
    let checker = Checker { solver, strictness };
    match jury {
        Some(jury) => checker.check_with_answer(input, output, jury),
        None => checker.check(input, output),
    }
}

fn verdict(name: &str, report: Option<Report>, input: &str, output: &str) -> String {
    let problem: Problem = name.parse().unwrap();
    let report = report.unwrap_or(problem.template.report);
    let solver = Solver::new(problem.with_report(report).unwrap());
    let error = check(
        &solver,
        input.as_bytes(),
        output.as_bytes(),
        None,
        Strictness::default(),
    )
    .unwrap()
    .error;
    error.map_or("ok".into(), |error| format!("{:?} {error}", error.kind))
}

#[test]
fn words_are_compared_as_tokens() {
    let nim = |output| verdict("nim", None, "2 45 45\n\n3 3 6 9\n", output);
    for output in ["No\nYes\n", "No \r\nYes", "\u{FEFF}No Yes\n\n"] {
        assert_eq!(nim(output), "ok");
    }
    let second = "case 2 (input line 3, piles [3 6 9]): expected";
    assert_eq!(
        nim("No No"),
        format!("WrongAnswer {second} \"Yes\", found \"No\"")
    );
    assert_eq!(
        nim("No YES"),
        format!("WrongAnswer {second} \"Yes\", found \"YES\" (letter case counts)")
    );
    assert_eq!(
        nim("No \x1B1"),
        format!("Malformed {second} \"Yes\" or \"No\", found \"\\x1b1\"")
    );
    assert_eq!(
        nim("No"),
        format!("Malformed {second} \"Yes\" or \"No\", found the end of the output")
    );
    assert_eq!(
        nim("No Yes No"),
        "Malformed after the last case: expected the end of the output, found \"No\""
    );
}

#[test]
fn a_wrong_stones_move_is_explained() {
    let endings = [
        ("Game 1: 0 1 1", "ok"),
        ("Game 1: 1 1 1", "an illegal move"),
        ("Game 1: 0 1 -1", "an illegal move"),
        ("Game 1: 0 1 3", "an illegal move"),
        ("Game 1: 0 1 2", "a losing move"),
        ("Game 1: 0 2 2", "a winning move but not the smallest"),
        ("Game 1: -1 -1 -1", "but there is a winning move"),
        ("Game 2: 0 1 1", "not this case's number"),
        ("Game 1: 00 1 1", "found \"00\""),
    ];
    for (output, ending) in endings {
        let verdict = verdict("stones", None, "3\n1 0 5\n0\n", output);
        assert!(verdict.ends_with(ending), "{verdict}");
    }
    assert!(
        verdict("hnoi2007", None, "1\n3\n1 0 5\n", "0 1 1\n1\n")
            .ends_with("expected \"0 1 1\\n2\", found \"0 1 1\\n1\"")
    );
}

#[test]
fn elsewhere_any_winning_move_passes() {
    let endings = [
        ("0 2", "ok"),
        ("2 6", "ok"),
        ("2 5", "a losing move"),
        ("2 7", "an illegal move"),
        ("3 0", "an illegal move"),
    ];
    for (output, ending) in endings {
        assert!(
            verdict("nim", Some(Report::Move), "3 3 5 7", output).ends_with(ending),
            "{output}"
        );
    }
    for (output, ending) in [
        ("0 1 1\n0 0", "ok"),
        ("0 3 1\n0 0", "an illegal move"),
        ("0 1\n0 0", "a losing move"),
    ] {
        assert!(
            verdict("kayles", Some(Report::Move), "1 3\n1 1", output).ends_with(ending),
            "{output}"
        );
    }
}

#[test]
fn a_move_is_judged_in_a_case_longer_than_any_buffer() {
    let input = format!("400003{} 3 5 7", " 1".repeat(400_000));
    for (output, ending) in [
        ("0 0", "ok"),
        ("400002 6", "ok"),
        ("400002 5", "a losing move"),
        ("400003 0", "an illegal move"),
    ] {
        let verdict = verdict("nim", Some(Report::Move), &input, output);
        assert!(
            verdict.ends_with(ending) && verdict.len() < 300,
            "{verdict}"
        );
    }
}

#[test]
fn endless_output_ends() {
    let solver = Solver::new("nim".parse().unwrap());
    let error = check(
        &solver,
        &b"1 1"[..],
        io::repeat(b'Y'),
        None,
        Strictness::default(),
    )
    .unwrap()
    .error;
    assert_eq!(error.unwrap().kind, OutputErrorKind::Malformed);
}

#[test]
fn the_jury_and_the_input_are_checked_first() {
    let solver = Solver::new("nim".parse().unwrap());
    let result = check(
        &solver,
        &b"1 1\n1 1\n"[..],
        &b"No No"[..],
        Some(&mut &b"Yes No"[..]),
        Strictness::default(),
    );
    let error = result.unwrap_err();
    assert!(error.kind() == crate::ErrorKind::Jury && error.to_string().contains("case 2 "));
    let result = check(
        &solver,
        &b"1 1\n1 x\n"[..],
        &b"No"[..],
        None,
        Strictness::default(),
    );
    assert_eq!(result.unwrap_err().kind(), crate::ErrorKind::Input);
}

#[test]
fn words_may_hold_spaces_and_ignore_case() {
    let solver = Solver::new(
        "nim"
            .parse::<Problem>()
            .unwrap()
            .with_words("Ann wins", "Ann")
            .unwrap(),
    );
    let passes = |output: &str, ignores_case| {
        check(
            &solver,
            &b"1 1\n0\n"[..],
            output.as_bytes(),
            None,
            Strictness {
                ignores_case,
                checks_spacing: false,
            },
        )
        .unwrap()
        .error
        .is_none()
    };
    assert!(passes("Ann  wins \r\nAnn", false) && passes("ANN WINS\nann\n", true));
    assert!(!passes("Ann\nAnn", false) && !passes("ANN WINS\nann\n", false));
}

#[test]
fn spacing_is_checked_past_any_buffer_and_with_any_winning_move() {
    let problem = "kayles".parse::<Problem>().unwrap();
    let solver = Solver::new(problem.with_report(Report::Move).unwrap());
    let strict = Strictness {
        checks_spacing: true,
        ignores_case: false,
    };
    let input = "1 1\n3 3 3 3\n".repeat(30_000);
    let right = "0 0\n2 1 1\n".repeat(30_000);
    let error = |output: &str| {
        let verdict = check(&solver, input.as_bytes(), output.as_bytes(), None, strict);
        verdict.unwrap().error.map(|error| error.to_string())
    };
    assert_eq!(error(&right), None);
    let late = error(&format!("{} \n", right.trim_end())).unwrap();
    assert!(late.starts_with("line 60000 has blank space"), "{late}");
}

#[test]
fn each_difference_in_spacing_is_named_however_the_text_is_cut() {
    for (expected, output, start) in [
        ("1 2\n3\n", "10 5\n3\n", "ok"),
        ("1 2\n3\n", "1 2 3\n", "line 1 has a missing line break"),
        ("1 2\n3\n", "1 2\n3", "line 2 has a missing line break"),
        ("1 2\n3\n", "1\n2\n3\n", "line 1 has a spare line break"),
        ("1 2\n3\n", "\n1 2\n3\n", "line 1 has a spare blank line"),
        ("1 2\n3\n", "1 2\n\n3\n", "line 2 has a spare blank line"),
        ("1 2\n3\n", "1 2\n3\n\n", "line 3 has a spare blank line"),
        ("1\n\n3\n", "1\n3\n", "line 2 has a missing blank line"),
        ("1 2\n3\n", "1 2\r\n3\r\n", "line 1 has a CRLF"),
        ("1 2\n3\n", "1 2\n3 \n", "line 2 has blank space at its end"),
        ("1 2\n3\n", "1\t2\n3\n", "line 1 has other blank space"),
        ("1 2\n3\n", "1 2\n 3\n", "line 2 has other blank space"),
    ] {
        for len in 1..=output.len() {
            let mut checker = SpacingChecker::default();
            checker.expect(expected.as_bytes());
            output
                .as_bytes()
                .chunks(len)
                .for_each(|part| checker.find(part));
            let verdict = checker.finish().map_or("ok".into(), |error| error.reason);
            assert!(verdict.starts_with(start), "{output:?}: {verdict}");
        }
    }
}
