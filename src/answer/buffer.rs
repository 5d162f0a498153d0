//! A buffer of answers as text. Only a script's own text can make it grow.

use super::result::Answer;
use crate::format::{MAX_WORD_LEN, Template};
use crate::game::{Move, MoveForm};
use crate::problem::Problem;

/// The spare room at the end of the buffer. It lets the fast paths store whole vectors, and seldom
/// check for room.
pub(super) const SLACK: usize = 16 << 10;

/// Short text, padded so that it is copied with one fixed-size move.
#[derive(Clone, Copy)]
struct Padded<const N: usize> {
    bytes: [u8; N],
    len: usize,
}

impl<const N: usize> Padded<N> {
    fn join(parts: &[&str]) -> Padded<N> {
        let (mut bytes, mut len) = ([0; N], 0);
        for part in parts {
            bytes[len..][..part.len()].copy_from_slice(part.as_bytes());
            len += part.len();
        }
        Padded { bytes, len }
    }
}

const WORD_SPACE: usize = (MAX_WORD_LEN + 1).next_power_of_two();
/// The number of cases whose words are looked up and written together.
const AT_ONCE: usize = 4;
/// The longest line for a win or a loss that is written that way.
const SHORT_LINE: usize = 8;

/// The text for each pattern of wins among [`AT_ONCE`] cases, with the first case lowest.
type Patterns = [Padded<{ AT_ONCE * SHORT_LINE }>; 1 << AT_ONCE];

fn patterns([win, loss]: &[String; 2]) -> Option<Patterns> {
    let lines = [[loss, "\n"], [win, "\n"]];
    let pattern = |wins: usize| {
        let line = |case: usize| lines[wins >> case & 1];
        Padded::join(std::array::from_fn::<_, AT_ONCE, _>(line).as_flattened())
    };
    (win.len().max(loss.len()) < SHORT_LINE).then(|| std::array::from_fn(pattern))
}

/// The room for a [`LeadIn`].
const LEAD_IN_SPACE: usize = 32;

/// The text of each number below 100, with a leading zero.
pub(super) static TWO_DIGITS: [[u8; 2]; 100] = {
    let mut texts = [[0; 2]; 100];
    let mut number = 0;
    while number < 100 {
        texts[number as usize] = [b'0' + number / 10, b'0' + number % 10];
        number += 1;
    }
    texts
};

/// The short text before each of a hundred answers in a row. Only the last two digits of the case's
/// number differ among them, so the rest is copied and not formatted again.
#[derive(Clone, Copy)]
pub(super) struct LeadIn {
    text: Padded<LEAD_IN_SPACE>,
    /// Where those two digits go. If the text has no number, they go just past its end, where the
    /// answer overwrites them.
    digits_at: usize,
}

impl LeadIn {
    /// Returns `None` if the text is too long, or the case's number has under three digits.
    fn of(template: &Template, case: u64) -> Option<LeadIn> {
        let (mut bytes, mut len) = ([0; LEAD_IN_SPACE], 0);
        template.write_lead_in(case, |part| {
            if let Some(room) = bytes.get_mut(len..len + part.len()) {
                room.copy_from_slice(part.as_bytes());
            }
            len += part.len();
        });
        let after_digits = template.prefix.end.as_ref().map(String::len);
        (case >= 100 && len < LEAD_IN_SPACE).then(|| LeadIn {
            text: Padded { bytes, len },
            digits_at: after_digits.map_or(len, |after| len - after - 2),
        })
    }

    /// Writes the text at the start of `line`, which must have room to spare. Returns its length.
    #[inline(always)]
    pub(super) fn write(&self, last_digits: &[u8; 2], line: &mut [u8]) -> usize {
        line[..LEAD_IN_SPACE].copy_from_slice(&self.text.bytes);
        line[self.digits_at % LEAD_IN_SPACE..][..2].copy_from_slice(last_digits);
        self.text.len % LEAD_IN_SPACE
    }
}

/// The text of one batch's answers.
pub(crate) struct AnswerBuffer<'a> {
    template: &'a Template,
    has_lead_in: bool,
    /// The latest case's number divided by 100, and the lead-in of all such cases.
    hundred: (u64, Option<LeadIn>),
    no_move: &'static str,
    /// The lines for a loss and for a win.
    words: [Padded<WORD_SPACE>; 2],
    patterns: Option<Patterns>,
    pub(super) bytes: Vec<u8>,
    pub(super) len: usize,
    /// The number of cases that the first player wins. It is `None` unless they are being counted,
    /// and becomes so at a case with no known winner.
    pub(crate) wins: Option<u64>,
}

impl<'a> AnswerBuffer<'a> {
    /// Creates a buffer with room for this many answers, and a few more.
    pub(crate) fn new(problem: &'a Problem, cases: usize) -> AnswerBuffer<'a> {
        let template = &problem.template;
        let [win, loss] = &template.words;
        AnswerBuffer {
            template,
            has_lead_in: template.has_lead_in(),
            hundred: (0, None),
            no_move: problem.move_form().map_or("", MoveForm::no_move),
            words: [loss, win].map(|word| Padded::join(&[word, "\n"])),
            patterns: patterns(&template.words),
            // Pages that no answer reaches are never touched, and so cost nothing.
            bytes: vec![0; (cases + 1) * template.longest() + SLACK],
            len: 0,
            wins: None,
        }
    }

    pub(crate) fn text(&self) -> &[u8] {
        &self.bytes[..self.len]
    }

    pub(crate) fn clear(&mut self) {
        self.len = 0;
    }

    /// Adds `more` wins, if they are being counted. Otherwise it does not call `more`.
    #[inline(always)]
    pub(crate) fn count_wins(&mut self, more: impl FnOnce() -> Option<u64>) {
        if let Some(wins) = self.wins {
            self.wins = more().map(|more| wins + more);
        }
    }

    pub(crate) fn push_text(&mut self, case: u64, text: &[u8]) {
        let needed = self.len + text.len() + SLACK;
        self.bytes.resize(needed.max(self.bytes.len()), 0);
        self.put_lead_in(case);
        self.bytes[self.len..][..text.len()].copy_from_slice(text);
        self.len += text.len();
        self.put("\n");
    }

    /// The lead-in of the hundred cases that `case` is among, if it has one.
    #[inline(always)]
    pub(super) fn lead_in(&mut self, case: u64) -> Option<LeadIn> {
        if self.hundred.0 != case / 100 {
            self.hundred = (case / 100, LeadIn::of(self.template, case));
        }
        self.hundred.1
    }

    #[inline(always)]
    fn put_lead_in(&mut self, case: u64) {
        if !self.has_lead_in {
            return;
        }
        let last_digits = &TWO_DIGITS[(case % 100) as usize];
        match self.lead_in(case) {
            Some(lead_in) => self.len += lead_in.write(last_digits, &mut self.bytes[self.len..]),
            None => self.template.write_lead_in(case, |part| self.put(part)),
        }
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, case: u64, answer: Answer) {
        self.put_lead_in(case);
        match answer {
            Answer::Winner(wins) => self.put_winner(wins),
            Answer::Value(value) => self.put_number(value, "\n"),
            Answer::Move(first) => self.put_move(first),
            Answer::Count(count) => self.put_number(count, "\n"),
            Answer::MoveAndCount(first, count) => {
                self.put_move(first);
                self.put_number(count, "\n");
            }
        }
    }

    /// Writes up to 64 answers from the case `first` on, with a bit in `wins` for each.
    #[inline(always)]
    pub(super) fn push_winners(&mut self, first: u64, wins: u64, cases: u32) {
        self.count_wins(|| Some(wins.unbounded_shl(64 - cases).count_ones().into()));
        let (Some(patterns), false, 64) = (&self.patterns, self.has_lead_in, cases) else {
            return self.push_each_winner(first, wins, cases);
        };
        const SPACE: usize = 64 * SHORT_LINE;
        let bytes = &mut self.bytes[self.len..][..2 * SPACE];
        let mut len = 0;
        for first in (0..64).step_by(AT_ONCE) {
            let text = &patterns[(wins >> first) as usize % patterns.len()];
            bytes[len % SPACE..][..text.bytes.len()].copy_from_slice(&text.bytes);
            len += text.len;
        }
        self.len += len;
    }

    fn push_each_winner(&mut self, first: u64, wins: u64, cases: u32) {
        for at in 0..cases {
            self.put_lead_in(first + u64::from(at));
            self.put_winner(wins >> at & 1 == 1);
        }
    }

    #[inline(always)]
    fn put_winner(&mut self, wins: bool) {
        let word = &self.words[usize::from(wins)];
        let (room, rest) = self.bytes[self.len..][..WORD_SPACE].split_at_mut(WORD_SPACE / 2);
        room.copy_from_slice(&word.bytes[..WORD_SPACE / 2]);
        if word.len > WORD_SPACE / 2 {
            rest.copy_from_slice(&word.bytes[WORD_SPACE / 2..]);
        }
        self.len += word.len;
    }

    fn put_move(&mut self, first: Option<Move>) {
        let Some(first) = first else {
            self.put(self.no_move);
            return self.put("\n");
        };
        let (pile, second, third) = first.numbers();
        self.put_number(pile, " ");
        if third.is_some() {
            self.put_number(second, " ");
        }
        self.put_number(third.unwrap_or(second), "\n");
    }

    #[inline(always)]
    fn put_number(&mut self, number: impl itoa::Integer, after: &str) {
        self.put(itoa::Buffer::new().format(number));
        self.put(after);
    }

    #[inline(always)]
    fn put(&mut self, text: &str) {
        self.bytes[self.len..][..text.len()].copy_from_slice(text.as_bytes());
        self.len += text.len();
    }
}
