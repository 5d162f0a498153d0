//! Validates an input as a problem setter would: it must have the exact layout, and keep to the
//! limits.
//!
//! A [`Pass`] reads a word at a time. It defines what is valid, and describes each error. Wherever
//! it can, it first lets `fast` step over text that has no error.

mod fast;

use std::fmt;
use std::io::Read;
use std::ops::RangeInclusive;

use self::fast::FastPath;
use crate::answer::Evaluator;
use crate::error::{Error, Place};
use crate::format::{
    FieldId, FieldType, Framing, Item, LimitChecker, MAX_LETTERS, PackedLetters, Walker,
};
use crate::problem::Problem;
use crate::read::{LONGEST_WORD, Words, parse_integer};
use crate::script::Hook;
use crate::solver::Solver;
use crate::text::{
    BYTE_ORDER_MARK, QUOTED_CHARS, describe_character, describe_word, is_ascii_blank, plural,
};

/// A validator of inputs, which demands a problem's exact layout and its limits, as `grundy
/// validate` does.
///
/// It keeps its buffers from one input to the next.
///
/// ```
/// use grundy::{ErrorKind, Solver, Validator};
///
/// let solver = Solver::new("nim".parse()?);
/// let mut validator = Validator::new(&solver);
/// assert_eq!(validator.validate(&b"2 45 45\n3 3 6 9\n"[..])?, 2);
///
/// let error = validator.validate(&b"2 45 45 \n"[..]).unwrap_err();
/// assert_eq!((error.kind(), error.column()), (ErrorKind::Input, Some(8)));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Validator<'a> {
    solver: &'a Solver,
    fast: Option<FastPath<'a>>,
}

impl<'a> Validator<'a> {
    /// Creates a validator for the solver's problem.
    pub fn new(solver: &'a Solver) -> Validator<'a> {
        Validator {
            fast: FastPath::new(solver.problem(), solver.config().options.kernel),
            ..Validator::plain(solver)
        }
    }

    /// A validator with no fast path, for tests to compare with.
    pub(crate) fn plain(solver: &'a Solver) -> Validator<'a> {
        Validator { solver, fast: None }
    }

    /// Validates one input, and returns its number of cases. `reader` needs no buffer.
    ///
    /// # Errors
    ///
    /// An invalid input gives an error of the kind [`ErrorKind::Input`](crate::ErrorKind::Input). A
    /// valid one has LF line breaks, single spaces, one final line break and at least one case. An
    /// error of any other kind means that there is no verdict.
    pub fn validate(&mut self, mut reader: impl Read) -> Result<u64, Error> {
        let problem = self.solver.problem();
        let mut pass = Pass {
            problem,
            words: Words::new(&mut reader, self.solver.config().chunk_capacity),
            fast: self.fast.as_mut().map(FastPath::restart),
            checker: LimitChecker::new(&problem.layout, &problem.limits),
            evaluator: self.solver.evaluator(),
            case: None,
            numbers: Vec::new(),
            letters: PackedLetters::default(),
        };
        pass.read_input()
    }
}

impl fmt::Debug for Validator<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Validator").field(self.solver).finish()
    }
}

/// One input on its way through the validator.
struct Pass<'v, 'a> {
    problem: &'a Problem,
    words: Words<&'v mut dyn Read>,
    fast: Option<&'v mut FastPath<'a>>,
    checker: LimitChecker<'a>,
    evaluator: Evaluator<'a>,
    /// The number of the case that is being read, for messages.
    case: Option<u64>,
    /// That case's numbers and letters, which are kept only if the script is to see them.
    numbers: Vec<u64>,
    letters: PackedLetters,
}

impl Pass<'_, '_> {
    /// Reads the whole input, and returns its number of cases.
    fn read_input(&mut self) -> Result<u64, Error> {
        let (framing, max_cases) = (self.problem.framing, self.problem.limits.max_cases);
        let min_cases = self.problem.min_cases();
        let mut announced = (framing == Framing::One).then_some(1);
        if framing == Framing::Count {
            let what = || "the number of cases".into();
            announced = Some(self.read_number(what, &FieldType::Natural, min_cases..=max_cases)?);
            self.read_blank(b'\n')?;
        }
        let terminator = self.problem.layout.terminator_text();
        let mut cases = 0;
        loop {
            if let Some(fast) = &mut self.fast {
                let room = announced.unwrap_or(max_cases).saturating_sub(cases);
                let total = &mut self.checker.totals[0];
                cases += (fast.skip_cases(&mut self.words, room, total)).map_err(Error::read)?;
            }
            if announced == Some(cases) {
                break;
            }
            if framing == Framing::Eof && cases > 0 && self.words.look_ahead(1)?.is_empty() {
                self.check_enough_cases(cases, self.words.place)?;
                break;
            }
            while self.problem.allows_blank_lines && cases > 0 && self.skip_blank(b'\n')? {}
            if framing == Framing::Zero && self.read_terminator(&terminator, cases)? {
                break;
            }
            cases += 1;
            self.case = Some(cases);
            self.read_case(cases)?;
            self.case = None;
        }
        if self.words.look_ahead(1)?.is_empty() {
            return Ok(cases);
        }
        Err(self.unexpected(describe_blank(None)))
    }

    /// Reads the terminator's line if it comes next, and returns whether it did.
    fn read_terminator(&mut self, terminator: &str, cases: u64) -> Result<bool, Error> {
        let place = self.words.place;
        let ahead = self.words.look_ahead(terminator.len() + 1)?;
        if ahead.is_empty() && cases > 0 {
            let shown = self.problem.layout.describe_terminator();
            return Err(self.unexpected(&format!("a case or the terminator, {shown}")));
        }
        let after = ahead.strip_prefix(terminator.as_bytes());
        if after.is_none_or(|after| after.first().is_some_and(u8::is_ascii_graphic)) {
            return Ok(false);
        }
        if cases == 0 {
            return Err(self.error(place, "a case", "the terminator"));
        }
        self.check_enough_cases(cases, place)?;
        self.words.skip(terminator.len(), 0);
        self.read_blank(b'\n').map(|()| true)
    }

    /// Fails if an input that ends at `end` has too few `cases`.
    fn check_enough_cases(&self, cases: u64, end: Place) -> Result<(), Error> {
        let min_cases = self.problem.min_cases();
        if cases < min_cases {
            return Err(self.error(end, format!("at least {min_cases} cases"), cases));
        }
        Ok(())
    }

    /// Reads the case that has the number `case`.
    fn read_case(&mut self, case: u64) -> Result<(), Error> {
        let Problem { layout, limits, .. } = self.problem;
        let began = self.words.place;
        if case > limits.max_cases && self.words.look_ahead(1)?.first() > Some(&b' ') {
            let expected = format!("at most {}", plural(limits.max_cases, "case"));
            return Err(self.error(began, expected, "another"));
        }
        let first_end = (limits.graph).map(|graph| graph.from.min(graph.to.unwrap_or(graph.from)));
        let mut edge_places = Vec::new();
        let mut walker = Walker::new(layout);
        let mut line_has_words = false;
        self.numbers.clear();
        while let Some(run) = walker.next() {
            if run.len == u64::MAX
                && let Some(error) = walker.bad_length(run)
            {
                return Err(error.at(began, self.case));
            }
            self.checker.begin_run(run);
            let mut left = run.len;
            while left > 0 {
                if std::mem::replace(&mut line_has_words, true) {
                    self.read_blank(b' ')?;
                }
                if let Some(fast) = &mut self.fast {
                    left -= fast.skip_list(&mut self.words, run.field, left, &self.checker);
                }
                if first_end == Some(run.field) {
                    edge_places.push(self.words.place);
                }
                let number = self.read_item(run.field)?;
                if !run.is_list {
                    walker.set(run.field, number);
                }
                left -= 1;
            }
            if run.ends_line {
                self.read_blank(b'\n')?;
                line_has_words = false;
            }
        }
        if let Err(fault) = self.checker.check_graph() {
            let place = fault.edge.map_or(began, |edge| edge_places[edge]);
            return Err(self.error(place, fault.mismatch.0, fault.mismatch.1));
        }
        if layout.has_letters() {
            self.letters.move_after(&mut self.numbers);
        }
        let evaluator = &mut self.evaluator;
        let is_valid = evaluator.is_valid(&self.numbers);
        if is_valid.map_err(|error| Error::in_case(began, case, error))? {
            return Ok(());
        }
        let expected = "a case that the script's valid() accepts";
        Err(self.error(began, expected, "one that it does not"))
    }

    /// Reads one item of `field`, checks it against the limits, and returns the number that stands
    /// for it.
    #[inline(always)]
    fn read_item(&mut self, field: FieldId) -> Result<u64, Error> {
        let Problem { layout, limits, .. } = self.problem;
        let place = self.words.place;
        let what = || layout.describe(field);
        let number = match layout.field_type(field) {
            FieldType::Letters(..) => self.read_letters(field)?,
            words @ FieldType::Word(_) => {
                let word = self.words.take(LONGEST_WORD)?;
                let Some(index) = words.encode(Item::Text(word)) else {
                    let word = word.to_vec();
                    return Err(self.bad_word(place, &format!("{} {words}", what()), &word));
                };
                index
            }
            numeric => self.read_number(what, numeric, self.checker.range.clone())?,
        };
        if let Err(violation) = self.checker.accept(field, number) {
            let (expected, found) = violation.describe(layout, limits, field, number);
            return Err(self.error(place, expected, found));
        }
        if self.problem.has(Hook::Valid) {
            self.numbers.push(number);
        }
        Ok(number)
    }

    /// Reads a word of letters, and returns its length.
    fn read_letters(&mut self, field: FieldId) -> Result<u64, Error> {
        let layout = &self.problem.layout;
        let mut place = self.words.place;
        let (low, high) = self.checker.range.clone().into_inner();
        let max_len = high.clamp(LONGEST_WORD as u64, MAX_LETTERS);
        let word = self.words.take(max_len as usize)?;
        let len = word.len() as u64;
        if word.is_empty() || word.starts_with(BYTE_ORDER_MARK) {
            let word = word.to_vec();
            return Err(self.bad_word(place, &layout.describe_letter(field), &word));
        }
        let alphabet = layout.field_type(field).alphabet();
        if let Some(index) = alphabet.and_then(|alphabet| alphabet.find_invalid(word)) {
            let found = describe_character(word, index);
            place.column += index as u64;
            return Err(self.error(place, layout.describe_letter(field), found));
        }
        if !(low..=high.min(max_len)).contains(&len) {
            let letters = if low == high {
                plural(high, "letter")
            } else {
                format!("{low} to {} letters", high.min(max_len))
            };
            let expected = format!("{} with {letters}", layout.describe(field));
            let more = if len > max_len { " or more" } else { "" };
            return Err(self.error(place, expected, format!("{len}{more}")));
        }
        if self.problem.has(Hook::Valid) {
            self.letters.extend(word);
        }
        Ok(len)
    }

    /// Reads an integer in its shortest form, and returns the number that stands for it.
    #[inline(always)]
    fn read_number(
        &mut self,
        what: impl FnOnce() -> String,
        field_type: &FieldType,
        range: RangeInclusive<u64>,
    ) -> Result<u64, Error> {
        let place = self.words.place;
        let is_signed = field_type.zero() > 0;
        let word = self.words.take(LONGEST_WORD)?;
        let is_padded = matches!(word, [b'+' | b'0', b'0'..=b'9', ..] | [b'-', b'0', ..]);
        let number = parse_integer(word, is_signed).and_then(|integer| field_type.number(integer));
        if let Some(number) = number.filter(|number| !is_padded && range.contains(number)) {
            return Ok(number);
        }
        let form = match (is_padded, is_signed) {
            (false, _) => "",
            (true, true) => ", with no needless sign or zero",
            (true, false) => ", with no sign or leading zero",
        };
        let [low, high] = [range.start(), range.end()].map(|&end| field_type.integer(end));
        let word = word.to_vec();
        let expected = format!("{} from {low} to {high}{form}", what());
        Err(self.bad_word(place, &expected, &word))
    }

    /// Steps over `blank`, a space or a line feed. Returns false if something else comes next.
    #[inline(always)]
    fn skip_blank(&mut self, blank: u8) -> Result<bool, Error> {
        let is_next = self.words.look_ahead(1)?.first() == Some(&blank);
        if is_next {
            self.words.skip(1, u64::from(blank == b'\n'));
        }
        Ok(is_next)
    }

    #[inline(always)]
    fn read_blank(&mut self, blank: u8) -> Result<(), Error> {
        if self.skip_blank(blank)? {
            return Ok(());
        }
        Err(self.unexpected(describe_blank(Some(blank))))
    }

    /// The error for finding whatever comes next in place of what was `expected`.
    #[cold]
    fn unexpected(&mut self, expected: &str) -> Error {
        let place = self.words.place;
        match self.words.take(4 * QUOTED_CHARS).map(<[u8]>::to_vec) {
            Ok(word) => self.bad_word(place, expected, &word),
            Err(error) => error,
        }
    }

    /// The error for the `word` that was just taken at `place`. If it is empty, the blank that
    /// stands there is to blame.
    #[cold]
    fn bad_word(&self, place: Place, expected: &str, word: &[u8]) -> Error {
        let found = match (word, self.words.buffered()) {
            ([], rest @ [byte, ..]) if !is_ascii_blank(*byte) => describe_character(rest, 0),
            ([], rest) => describe_blank(rest.first().copied()).into(),
            _ if word.starts_with(BYTE_ORDER_MARK) => "a byte order mark".into(),
            _ => describe_word(word),
        };
        self.error(place, expected, found)
    }

    fn error(&self, place: Place, expected: impl fmt::Display, found: impl fmt::Display) -> Error {
        Error::unexpected(expected, found).at(place, self.case)
    }
}

/// The name of a blank character in a message. `None` is the end of the input.
fn describe_blank(blank: Option<u8>) -> &'static str {
    match blank {
        None => "the end of the input",
        Some(b' ') => "a space",
        Some(b'\n') => "a line feed",
        Some(b'\r') => "a carriage return",
        Some(b'\t') => "a tab",
        Some(_) => "a control character",
    }
}
