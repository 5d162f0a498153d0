//! The released API, as an outside program uses it. A change to what is here is a break, and
//! needs its upgrade step in the changelog.

use std::error::Error as StdError;
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::num::NonZeroUsize;
use std::panic::{RefUnwindSafe, UnwindSafe};

use grundy::{
    CaseResult, CatalogEntry, Checker, Component, Error, ErrorKind, Framing, Generated, Generator,
    Kernel, ListedMove, Move, OutputError, OutputErrorKind, Period, Problem, Profile, Report,
    Solver, Summary, Validator, Verdict, Warning, WarningKind,
};

trait Shared: Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static {}
impl<T: Debug + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe + 'static> Shared for T {}

/// These hold if the file compiles.
const _: () = {
    const fn shared<T: Shared>() {}
    const fn cloned<T: Shared + Clone>() {}
    const fn value<T: Shared + Copy + Eq>() {}
    const fn shown<T: Shared + Copy + Eq + Display>() {}
    const fn key<T: Hash + Ord>() {}
    const fn default<T: Default>() {}
    const fn error<T: StdError + Send + Sync + 'static>() {}
    shared::<Solver>();
    cloned::<Problem>();
    value::<(Framing, Report, Summary, WarningKind, ErrorKind, Period)>();
    shown::<Move>();
    shown::<Kernel>();
    shown::<Warning>();
    shown::<WarningKind>();
    key::<Move>();
    default::<(Kernel, Summary)>();
    error::<Error>();
    cloned::<(CaseResult, Component, Generated, ListedMove, Verdict)>();
    cloned::<(Checker<'static>, Generator<'static>)>();
    value::<(CatalogEntry, OutputErrorKind, Profile)>();
    error::<OutputError>();
};

fn solver(name: &str) -> Solver {
    Solver::new(name.parse().unwrap())
}

/// A result that can be compared.
fn kinded<T>(result: Result<T, Error>) -> Result<T, ErrorKind> {
    result.map_err(|error| error.kind())
}

#[test]
fn a_configured_solver_answers_an_input() -> Result<(), Box<dyn StdError>> {
    let problem: Problem = "POJ2234".parse()?;
    let problem = problem
        .with_framing(Framing::Count)
        .with_report(Report::Winner)?
        .with_words("A", "B")?;
    let kernel: Kernel = "portable".parse()?;
    let solver = Solver::new(problem)
        .threads(NonZeroUsize::MIN)
        .kernel(kernel)
        .strict(false)
        .loose(true)
        .table_limit(9);
    let (mut answers, mut warnings) = (Vec::new(), Vec::new());
    let summary = solver.solve(&b"2\n1 1\n0\n7"[..], &mut answers, |warning: Warning| {
        warnings.push((warning.kind(), warning.line()))
    })?;
    assert_eq!(
        (&answers[..], summary.cases, summary.bytes),
        (&b"A\nB\n"[..], 2u64, 9u64)
    );
    assert_eq!(warnings, [(WarningKind::TrailingText, 4u64)]);
    Ok(())
}

#[test]
fn each_report_keeps_its_text() {
    for (report, text) in [
        (Report::Value, "12\n"),
        (Report::Move, "2 5\n"),
        (Report::Count, "1\n"),
        (Report::MoveAndCount, "2 5\n1\n"),
    ] {
        let problem = "nim"
            .parse::<Problem>()
            .unwrap()
            .with_framing(Framing::Zero);
        let mut answers = Vec::new();
        Solver::new(problem.with_report(report).unwrap())
            .solve(&b"3 3 6 9\n0\n"[..], &mut answers, drop)
            .unwrap();
        assert_eq!(answers, text.as_bytes());
    }
}

#[test]
fn single_positions_have_outcomes_values_and_moves() {
    assert_eq!(
        kinded(solver("misere-nim").first_player_wins(&[1, 1])),
        Ok(true)
    );
    assert_eq!(kinded(solver("misere-nim").value(&[1, 1])), Ok(None));
    assert_eq!(
        kinded(solver("lasker").value(&[u64::MAX])),
        Ok(Some(1u128 << 64))
    );
    for (name, piles, first) in [
        ("nim", &[3, 6, 9][..], Move::Take { pile: 2, leaves: 5 }),
        (
            "0.77",
            &[3],
            Move::Split {
                pile: 0,
                leaves: [1, 1],
            },
        ),
        (
            "stones",
            &[1, 0, 5],
            Move::Stones {
                from: 0,
                to: [1, 1],
            },
        ),
        ("wythoff", &[4, 6], Move::Pair { leaves: [3, 5] }),
        ("nimble", &[0, 1, 1], Move::Coin { from: 2, to: 1 }),
    ] {
        assert_eq!(kinded(solver(name).winning_move(piles)), Ok(Some(first)));
    }
}

#[test]
fn errors_keep_their_kinds_and_places() {
    let small = solver("grundy").table_limit(9);
    assert_eq!(kinded(small.value(&[10])), Err(ErrorKind::TableLimit));
    assert_eq!(
        kinded(solver("stones").value(&[0; 1001])),
        Err(ErrorKind::Limit)
    );

    let error = small
        .solve(&b"0\n1 10\n"[..], Vec::new(), drop)
        .unwrap_err();
    assert_eq!(
        (error.line(), error.column(), error.case(), error.kind()),
        (Some(2), Some(3), Some(2), ErrorKind::TableLimit)
    );
    let error = small
        .solve(&b"0\n"[..], &mut [0u8; 0][..], drop)
        .unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Write);
    assert!(error.source().unwrap().is::<std::io::Error>());
    assert!("chess".parse::<Problem>().is_err() && "mmx".parse::<Kernel>().is_err());
}

#[test]
fn a_problem_from_text_solves_a_file() -> Result<(), Box<dyn StdError>> {
    let problem =
        Problem::from_toml("input = 'n a[n]'\nreport = 'value'")?.with_framing(Framing::One);
    let file = std::fs::File::open(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/testdata/nim/sample.in"
    ))?;
    let mut answers = Vec::new();
    assert_eq!(
        Solver::new(problem)
            .loose(true)
            .solve_file(&file, &mut answers, drop)?
            .cases,
        1
    );
    assert_eq!(answers, b"0\n");
    assert_eq!(
        Problem::from_toml("\ngame = 'chess'").unwrap_err().line(),
        Some(2)
    );
    assert_eq!(kinded(solver("hdu1846").value(&[1])), Err(ErrorKind::Usage));
    Ok(())
}

#[test]
fn a_game_has_its_table_and_its_period() {
    assert_eq!(kinded(solver("kayles").table(3..=5)), Ok(vec![3u128, 1, 4]));
    let proved: Option<Period> = solver("kayles").period().unwrap();
    assert!(matches!(
        proved,
        Some(Period {
            preperiod: 71u64,
            period: 12u64,
            ..
        })
    ));
    assert_eq!(kinded(solver("nim").period()), Ok(None));
    assert_eq!(
        kinded(solver("staircase").table(0..=1)),
        Err(ErrorKind::Usage)
    );
}

#[test]
fn limits_of_problem_files_keep_their_kinds() {
    let amounts = format!("10001\n{}\n1\n1\n", "1 ".repeat(10_001));
    for (input, limit) in [
        ("99999999", "10000000 numbers"),
        (&amounts, "10000 amounts"),
    ] {
        let error = solver("acwing893")
            .solve(input.as_bytes(), Vec::new(), drop)
            .unwrap_err();
        assert!(
            error.kind() == ErrorKind::Limit && error.to_string().ends_with(limit),
            "{error}"
        );
    }
}

#[test]
#[cfg(feature = "lua")]
fn an_error_keeps_a_scripts_message() {
    let error = solver("take:k < nil").value(&[1]).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Script);
    assert!(error.to_string().contains("attempt to compare"), "{error}");
}

#[test]
fn a_generated_input_is_valid_and_its_answers_pass() -> Result<(), Box<dyn StdError>> {
    let solver = solver("stones");
    let mut input = Vec::new();
    let generator = Generator::new(&solver, 7)
        .profile(Profile::Max)
        .first_player_wins(true);
    let Generated {
        cases,
        wins,
        losses,
        broken_limit,
        ..
    } = generator.cases(5).write(&mut input)?;
    assert_eq!(
        (cases, wins, losses, broken_limit),
        (5u64, 5u64, 0u64, None::<String>)
    );
    assert_eq!(Validator::new(&solver).validate(&input[..])?, 5u64);

    let mut answers = Vec::new();
    solver.solve(&input[..], &mut answers, drop)?;
    let checker = Checker::new(&solver).ignore_case(false)?.strict(true);
    let Verdict {
        cases,
        error,
        warning,
        ..
    } = checker.check_with_answer(&input[..], &answers[..], &answers[..])?;
    assert!(cases == 5 && error.is_none() && warning.is_none());
    Ok(())
}

#[test]
fn a_generator_gives_the_bytes_of_gen_and_says_what_is_amiss() {
    let nim = Problem::from_toml("game = 'nim'\nlimits.a = '1..20'\nmax-cases = 3");
    let nim = Solver::new(nim.unwrap());
    let generator = Generator::new(&nim, 1).profile(Profile::Small);
    let mut input = Vec::new();
    generator.write(&mut input).unwrap();
    assert_eq!(input, b"2 5 2\n2 7 7\n3 4 5 8\n");

    let generated = generator
        .clone()
        .size(1000)
        .cases(9)
        .write(Vec::new())
        .unwrap();
    assert_eq!(generated.cases, 9);
    assert_eq!(
        generated.broken_limit.unwrap(),
        "the judge allows only 3 cases"
    );
    assert_eq!(
        generator.write(&mut [0; 0][..]).unwrap_err().kind(),
        ErrorKind::Write
    );
    assert_eq!(
        generator
            .clone()
            .cases(0)
            .write(Vec::new())
            .unwrap_err()
            .kind(),
        ErrorKind::Usage
    );
    let lost_single = generator.profile(Profile::Single).first_player_wins(false);
    assert_eq!(
        lost_single.write(Vec::new()).unwrap_err().kind(),
        ErrorKind::NoCase
    );
    let result = Generator::new(&solver("grundy").table_limit(9), 1).write(Vec::new());
    assert_eq!(result.unwrap_err().kind(), ErrorKind::TableLimit);
}

#[test]
fn the_validator_and_the_checker_keep_their_kinds_of_error() {
    let solver = solver("nim");
    let result = Validator::new(&solver).validate(&b"1 1\n1 0\n"[..]);
    assert!(
        matches!(result, Err(error) if error.kind() == ErrorKind::Input && error.case() == Some(2))
    );

    let checker = Checker::new(&solver).strict(true);
    let input = &b"1 1\n"[..];
    for (output, kind, case) in [
        ("No\n", OutputErrorKind::WrongAnswer, Some(1u64)),
        ("", OutputErrorKind::Malformed, Some(1)),
        ("Yes", OutputErrorKind::Spacing, None),
    ] {
        let error: OutputError = checker
            .check(input, output.as_bytes())
            .unwrap()
            .error
            .unwrap();
        assert_eq!((error.kind(), error.case()), (kind, case));
    }
    assert_eq!(
        checker.check(&b"x"[..], input).unwrap_err().kind(),
        ErrorKind::Input
    );
    assert_eq!(
        checker
            .check_with_answer(input, &b"Yes\n"[..], &b"No\n"[..])
            .unwrap_err()
            .kind(),
        ErrorKind::Jury
    );
}

#[test]
fn the_catalog_lists_its_problems() {
    let nim: CatalogEntry = grundy::catalog().next().unwrap();
    assert_eq!(
        (nim.name(), nim.aliases()),
        ("nim", vec!["poj2234".to_owned()])
    );
    assert!(nim.source().contains("POJ 2234") && Problem::from_toml(nim.toml()).is_ok());
    assert_eq!(
        kinded(Solver::new(nim.problem().unwrap()).value(&[1, 2])),
        Ok(Some(3))
    );
    assert!(grundy::catalog().count() >= 68);
}

#[test]
fn results_come_as_values_up_to_an_error() {
    let solver = solver("stones");
    let mut results = solver.results(&b"3\n1 0 5\n2\n2 1\n"[..]);
    let first = Move::Stones {
        from: 0,
        to: [1, 1],
    };
    assert_eq!(
        results.by_ref().map(Result::unwrap).collect::<Vec<_>>(),
        [CaseResult::Move(Some(first)), CaseResult::Move(None)]
    );
    assert_eq!(results.warnings()[0].kind(), WarningKind::MissingTerminator);

    let results: Vec<_> = solver.results(&b"1\n1\n1\nx\n1\n1\n"[..]).collect();
    assert!(matches!(&results[..], [Ok(_), Err(error)] if error.line() == Some(4)));
}

#[test]
fn one_case_of_any_layout_has_a_result() {
    let counted = solver("poj2975");
    assert_eq!(
        counted.solve_case("3 7 11 13").unwrap(),
        CaseResult::Count(3)
    );
    assert_eq!(counted.solve_case("0").unwrap(), CaseResult::Count(0));
    for text in ["", "2 1", "1 1 1"] {
        assert!(
            kinded(counted.solve_case(text)) == Err(ErrorKind::Input),
            "{text}"
        );
    }
}

#[test]
#[cfg(feature = "lua")]
fn a_scripts_results_are_values_too() -> Result<(), Box<dyn StdError>> {
    assert_eq!(
        solver("agc017d").solve_case("3  1 2  1 3")?,
        CaseResult::Winner(false)
    );
    assert_eq!(
        solver("cses1729").solve_case("4 1 2")?,
        CaseResult::Text(b"LWWL".to_vec())
    );

    let file = "heap = 's'\nreport = 'move-and-count'\nlimits.s.letters = 'ab'\nscript = 'function moves(s) if #s > 1 then leave(s:sub(2)) end end'";
    let result = Solver::new(Problem::from_toml(file)?).solve_case("ab")?;
    let CaseResult::ListedMove {
        first: Some(ListedMove {
            heap: 0, leaves, ..
        }),
        count: Some(1),
    } = result
    else {
        panic!("{result:?}")
    };
    assert_eq!(leaves, [Component::Text(b"b"[..].into())]);
    Ok(())
}
