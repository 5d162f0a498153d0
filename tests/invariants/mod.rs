//! What must hold for any bytes at all. Each function panics if it does not.

use std::io::{self, Read};
use std::num::NonZeroUsize;
use std::sync::LazyLock;

use bstr::ByteSlice;

use crate::check::Checker;
use crate::format::{Layout, Ranges};
use crate::generate::SmallCases;
use crate::generate::{Case, InputText, Profile, Sampler, Scale};
use crate::problem::file::{ProblemFile, key};
use crate::scan::{CAPACITY, Chunk, Tokens, Width, plain};
use crate::script::Caps;
use crate::stream::{Destination, MIN_CAPACITY, Reader, Session};
use crate::text::{BYTE_ORDER_MARK, is_ascii_blank};
use crate::validate::Validator;
use crate::{Error, ErrorKind, Framing, Kernel, Problem, Report, Solver, Summary, Warning};

/// Every kernel scans as the plain scanner does.
pub fn scanner(text: &[u8]) {
    let text = &text[..text.len().min(CAPACITY)];
    let chunk = Chunk::of(text);
    let mut expected = Tokens::new();
    plain::scan(&chunk, text.len(), &mut expected);
    let visible = |tokens: &Tokens| {
        let numbers: Vec<_> = (0..tokens.len())
            .map(|at| (tokens.numbers.get(at), tokens.line_starts.get(at)))
            .collect();
        (
            numbers,
            tokens.end,
            tokens.bad_number,
            tokens.ctrl_z,
            tokens.is_ascii,
        )
    };
    let mut tokens = Tokens::new();
    let widths = |kernel| [Width::U8, Width::U64].map(|width| (kernel, width));
    for (kernel, width) in Kernel::available().flat_map(widths) {
        tokens.scan(kernel, &chunk, width);
        assert_eq!(
            visible(&tokens),
            visible(&expected),
            "{kernel} from {width:?} on \"{}\"",
            text.escape_ascii()
        );
    }
}

/// Answers, warnings and errors do not depend on the kernel, the threads, the size of reads, or
/// whether the input is a file.
///
/// The first two bytes choose the problem and the size of reads.
pub fn framing(data: &[u8]) {
    let [choice, read_size, input @ ..] = data else {
        return;
    };
    let expected = solved(&solver(*choice), input);
    let is_valid = Validator::plain(&solver(*choice)).validate(input).is_ok();
    if is_valid
        && !expected
            .error
            .iter()
            .any(|error| error.contains("table limit"))
    {
        expected.assert_clean();
    }
    for kernel in Kernel::available() {
        let capacity = MIN_CAPACITY + usize::from(*read_size);
        let solver = |threads| {
            let threads = NonZeroUsize::new(threads).expect("not 0");
            solver(*choice)
                .kernel(kernel)
                .threads(threads)
                .with_chunk_capacity(capacity)
        };
        for (threads, size) in [(1, usize::from(*read_size) + 1), (3, usize::MAX)] {
            let found = solved(&solver(threads), Trickle(input, size));
            assert_eq!(found, expected, "{kernel} on {threads}, reads of {size}");
        }
        let (file, start, len) = (&input, 0, input.len() as u64);
        let file = Reader::File { file, start, len };
        let found = record(|destination| solver(3).session().solve(file, destination));
        assert_eq!(found, expected, "{kernel}, a file");
    }
    general_paths(*choice, input);
}

/// The general path gives the answers and the warnings of every fast path, and fails in the same
/// case. On natural numbers, the reader of words gives those of the general path, and fails at the
/// same place. Each words some errors in its own way.
fn general_paths(choice: u8, input: &[u8]) {
    let mut general = problem(choice);
    general.layout.forget_shape();
    let general = configured(general, choice);
    let run = |solver: &Solver| {
        let (mut answers, mut warnings) = (bstr::BString::default(), Vec::new());
        let on_warning = |warning: Warning| warnings.push((warning.kind(), warning.place));
        // After an error the warnings may differ: the general path finds a heap past the table only
        // at the end of its case.
        match solver.solve(input, &mut *answers, on_warning) {
            Ok(summary) => (answers, Ok((summary.cases, warnings))),
            Err(error) => (answers, Err(error.case())),
        }
    };
    assert_eq!(run(&general), run(&solver(choice)));

    let [by_words, by_chunks] = [Session::solve_by_words, Session::solve].map(|solve| {
        let mut found =
            record(|to| solve(&mut general.session(), Reader::Stream(&mut &*input), to));
        found.error = found
            .error
            .and_then(|error| Some(error.split_once(' ')?.0.into()));
        found
    });
    assert_eq!(by_words, by_chunks);
}

/// With signs, words and letters, the results do not depend on the size of reads. A valid input is
/// read in silence, and its cases are written as it has them.
///
/// The first two bytes choose the problem and the size of reads.
pub fn reader(data: &[u8]) {
    let [choice, read_size, input @ ..] = data else {
        return;
    };
    let solver = Solver::new(typed_problem(*choice)).with_chunk_capacity(MIN_CAPACITY);
    let trickle = || Trickle(input, usize::from(*read_size) + 1);
    let expected = solved(&solver, input);
    assert_eq!(solved(&solver, trickle()), expected);

    let at_once = Solver::new(typed_problem(*choice));
    let verdict = validated(Validator::plain(&at_once), input);
    assert_eq!(validated(Validator::plain(&solver), trickle()), verdict);
    if verdict.is_ok() {
        expected.assert_clean();
        let (mut reader, mut cases) = (solver.cases(input), Vec::new());
        while reader.next_case().expect("it is valid") {
            cases.push(reader.case.clone());
        }
        assert_eq!(InputText::of(solver.problem(), &cases).bytes(), input);
    }
}

fn typed_problem(choice: u8) -> Problem {
    const FILES: [&str; 5] = [
        "input = 'n m w; r * n; x[n-1] k'
         piles = 'k'
         limits = { w = { words = ['A', 'Bo', 'é'] }, r = { letters = '.#0', length = 'm' }, x = '-99..99' }",
        "input = 'x n; s[n] k'
         piles = 'k'
         framing = 'zero'
         limits = { x = '-2^63..2^63-1', n = '0..3', s = { letters = '!-~', length = '1..2000' } }",
        "input = 's; k'
         piles = 'k'
         framing = 'count'
         limits = { s = { letters = 'ab', length = '1..5000', total = 9000 } }",
        "input = 'n; u v x * n-1; k'
         limits = { u = '1..n', x = '-9..9' }
         piles = 'k'
         graph = { edges = ['u', 'v'], shape = 'tree' }",
        "input = 'n m a[n-m]'
         piles = 'a'
         framing = 'zero'
         terminator = '-1 -1'",
    ];
    static PARSED: LazyLock<[Problem; FILES.len()]> =
        LazyLock::new(|| FILES.map(|file| Problem::from_toml(file).expect("a valid file")));
    PARSED[usize::from(choice) % PARSED.len()].clone()
}

/// A problem file is refused in printable words, or what `gen` writes for it is valid, and what
/// `solve` writes for that passes.
///
/// Text with a `|` is not a file, but its layout, its game, and the ranges of its fields.
pub fn problem_file(data: &[u8]) {
    let problem = match parse_problem(&String::from_utf8_lossy(data)) {
        Ok(problem) => problem,
        Err(error) => return assert!(!error.to_string().contains(char::is_control)),
    };
    let ranges = Ranges::implied(&problem.layout, &problem.limits).expect("the limits can be met");
    let len = ranges
        .shortest_case()
        .case_len()
        .saturating_mul(problem.min_cases());
    if len > 300 || problem.script.is_some() && data.len() > 400 {
        return;
    }
    let solver = Solver::new(problem).table_limit(150);
    let scale = Scale::new(4, 99);
    let mut case = Case::default();
    let sampler = Sampler::for_tests(&solver, 1, Profile::Mixed.into());
    match sampler.and_then(|mut sampler| sampler.draw(scale, &mut case)) {
        Ok(_) => {}
        Err(error) if error.kind() == ErrorKind::NoCase && solver.problem().script.is_none() => {
            let found = small_valid_case(&solver);
            return assert!(found.is_none(), "{error}, but {found:?} is valid");
        }
        Err(_) => return,
    }
    let cases = solver.problem().min_cases();
    let text = InputText::of(solver.problem(), &vec![case.numbers; cases as usize]);
    let verdict = Validator::plain(&solver).validate(text.bytes());
    let found = solved(&solver, text.bytes());
    // A script may give each call another result.
    if solver.problem().script.is_some() {
        return;
    }
    assert_eq!((verdict.unwrap(), &found.warnings[..]), (cases, &[][..]));
    if solver.problem().check_referee().is_ok() {
        assert_eq!(found.error, None);
        let verdict = Checker::new(&solver).check(text.bytes(), &found.answers[..]);
        assert!(verdict.unwrap().error.is_none());
    }
}

/// Looks for a valid case by other means than the generator's.
fn small_valid_case(solver: &Solver) -> Option<Vec<u64>> {
    let mut cases = SmallCases::new(solver.problem()).ok()?;
    let mut evaluator = solver.evaluator();
    (0..200).find_map(|_| cases.step(&mut evaluator).ok()?.map(<[u64]>::to_vec))
}

fn parse_problem(text: &str) -> Result<Problem, Error> {
    let caps = Caps {
        steps: 2000,
        memory: 1 << 20,
        memo: 1000,
    };
    let [input, game, ranges @ ..] = &text.split('|').collect::<Vec<_>>()[..] else {
        return ProblemFile::parse(text, "fuzz.toml")?.build(caps);
    };
    let mut file = ProblemFile::default();
    file.set_input(input)?;
    file.keys.game = key(game.to_string());
    file.keys.framing = key(Framing::ALL[text.len() % Framing::ALL.len()].name().into());
    let layout: Layout = input.parse()?;
    for (field, range) in layout.ids().zip(ranges) {
        file.set_range(layout.name(field).as_str(), range);
    }
    file.build(caps)
}

/// The validator's fast path changes no verdict and no message.
///
/// The first two bytes choose the problem and the size of chunks.
pub fn validator(data: &[u8]) {
    let [choice, size, input @ ..] = data else {
        return;
    };
    let expected = validated(Validator::plain(&solver(*choice)), input);
    for kernel in Kernel::available() {
        let capacity = MIN_CAPACITY + 16 * usize::from(*size);
        let solver = solver(*choice).kernel(kernel).with_chunk_capacity(capacity);
        let validator = Validator::new(&solver);
        assert_eq!(validated(validator, input), expected, "{kernel}");
    }
}

fn validated(mut validator: Validator<'_>, input: impl Read) -> Result<u64, String> {
    validator.validate(input).map_err(|error| error.to_string())
}

/// A name is refused in printable words, or gives a game whose winning moves leave lost positions.
pub fn game_name(name: &[u8]) {
    let solver = match String::from_utf8_lossy(name).parse() {
        Ok(problem) => Solver::new(problem).table_limit(150),
        Err(error) => return assert!(!error.to_string().contains(char::is_control)),
    };
    for piles in [&[3, 17, 70][..], &[u64::MAX, 1 << 40, 2]] {
        if let Ok(rules) = solver.rules_for(piles)
            && let Some(first) = rules.first_move(piles)
        {
            assert_eq!(rules.wins_by(piles, first), Some(true));
        }
    }
}

/// The checker accepts what `solve` writes, and judges any output alike however it is read.
///
/// The first byte chooses the problem; a `|` parts the input from the output.
pub fn checker(data: &[u8]) {
    let [choice, rest @ ..] = data else { return };
    let (input, output) = rest.split_once_str("|").unwrap_or((rest, &[]));
    let solver = solver(*choice);
    let verdict = |output: &[u8], size: usize| match Checker::new(&solver)
        .check(Trickle(input, size), Trickle(output, size))
    {
        Ok(verdict) => Ok(verdict.error.map(|error| error.to_string())),
        Err(error) => Err(error.to_string()),
    };
    let Transcript { answers, error, .. } = solved(&solver, input);
    assert_eq!(verdict(&answers, usize::MAX), error.map_or(Ok(None), Err));

    let whole = verdict(output, usize::MAX);
    assert_eq!(verdict(output, 1), whole);
    let words = |text: &[u8]| -> Vec<_> {
        let words = text.split(|&byte| is_ascii_blank(byte)).map(<[u8]>::to_vec);
        words.filter(|word| !word.is_empty()).collect()
    };
    if whole == Ok(None) && solver.problem().template.report != Report::Move {
        assert_eq!(words(&decoded(output)), words(&answers));
    }
}

/// As UTF-8 with no byte order mark, by other means than the checker's.
fn decoded(text: &[u8]) -> Vec<u8> {
    let (unit, text): (fn([u8; 2]) -> u16, _) = match text {
        [0xFF, 0xFE, rest @ ..] => (u16::from_le_bytes, rest),
        [0xFE, 0xFF, rest @ ..] => (u16::from_be_bytes, rest),
        _ => return text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text).to_vec(),
    };
    let (pairs, odd_byte) = text.as_chunks();
    let units: Vec<_> = pairs.iter().copied().map(unit).collect();
    let text = String::from_utf16_lossy(&units);
    // The decoder drops a second mark too.
    let text = text.strip_prefix('\u{FEFF}').unwrap_or(&text);
    [text.as_bytes(), odd_byte].concat()
}

/// Names and files. Between them, they take every framing, report and path to an answer.
const PROBLEMS: [(&str, Option<Report>); 27] = [
    ("nim", None),
    ("stones", None),
    ("hnoi2007", None),
    ("uva10165", None),
    ("cses1730", None),
    ("poj2975", None),
    ("poj3480", None),
    ("cses1099", None),
    ("kayles", None),
    ("officers", None),
    ("nim", Some(Report::Move)),
    ("misere-nim", Some(Report::Move)),
    ("staircase", Some(Report::Move)),
    ("kayles", Some(Report::Move)),
    ("lasker", Some(Report::Value)),
    ("half", Some(Report::Count)),
    ("lightoj1253", None),
    ("acwing891", None),
    ("hdu1846", None),
    ("hdu1848", None),
    ("abc297g", None),
    ("acwing893", Some(Report::Move)),
    ("hdu1730", None),
    ("poj2960", None),
    ("input = 'a[3]'\ngame = 'nim'\nframing = 'zero'", None),
    (
        "input = 'n k a[n]'\ngame = 'nim'\nframing = 'zero'\nterminator = '0'",
        None,
    ),
    (
        "input = 'n m; a[2*n/m]'\ngame = 'nim'\nbetween = \"-\\n\"",
        None,
    ),
];

fn problem(choice: u8) -> Problem {
    // Parsing takes a fuzzer longer than most inputs do.
    static PARSED: LazyLock<[Problem; PROBLEMS.len()]> = LazyLock::new(|| {
        PROBLEMS.map(|(name, report)| {
            let problem = name
                .parse()
                .or_else(|_| Problem::from_toml(name))
                .expect("it is either");
            let report = report.unwrap_or(problem.template.report);
            problem.with_report(report).expect("a report that fits")
        })
    });
    PARSED[usize::from(choice) % PARSED.len()].clone()
}

fn solver(choice: u8) -> Solver {
    configured(problem(choice), choice)
}

fn configured(problem: Problem, choice: u8) -> Solver {
    Solver::new(problem)
        .table_limit(200)
        .strict(choice >= 0xC0)
        .loose(choice < 0x40)
        .with_chunk_capacity(16 * MIN_CAPACITY)
}

#[derive(Debug, PartialEq)]
struct Transcript {
    answers: bstr::BString,
    warnings: Vec<Warning>,
    error: Option<String>,
}

impl Transcript {
    fn assert_clean(&self) {
        assert_eq!((&self.warnings[..], &self.error), (&[][..], &None));
    }
}

fn solved(solver: &Solver, mut input: impl Read + Send) -> Transcript {
    let input = Reader::Stream(&mut input);
    record(|destination| solver.session().solve(input, destination))
}

fn record(solve: impl FnOnce(Destination<'_>) -> Result<Summary, Error>) -> Transcript {
    let mut answers = Vec::new();
    let mut warnings = Vec::new();
    let mut on_warning = |warning| warnings.push(warning);
    let error = solve(Destination::new(&mut answers, &mut on_warning)).err();
    Transcript {
        answers: answers.into(),
        warnings,
        error: error.map(|error| error.to_string()),
    }
}

/// A reader of some bytes, and the most that it gives at a time.
struct Trickle<'a>(&'a [u8], usize);

impl Read for Trickle<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let len = buffer.len().min(self.1);
        self.0.read(&mut buffer[..len])
    }
}

#[cfg(test)]
mod tests;
