//! A buffer of answers as text. Only a script's own text can make it grow.

use super::result::Answer;
use crate::format::{MAX_WORD_LEN, Prefix};
use crate::game::{Move, MoveForm};
use crate::problem::Problem;

/// The room to spare, so that the fast paths can store whole vectors, and check for room seldom.
pub(super) const SLACK: usize = 16 << 10;

/// Short text, padded so that it is copied with one fixed-size move.
#[derive(Clone, Copy)]
pub(super) struct Padded<const N: usize> {
    pub(super) bytes: [u8; N],
    pub(super) len: usize,
}

impl<const N: usize> Padded<N> {
    pub(super) fn join(parts: &[&str]) -> Padded<N> {
        let mut padded = Padded {
            bytes: [0; N],
            len: 0,
        };
        for part in parts {
            padded.bytes[padded.len..][..part.len()].copy_from_slice(part.as_bytes());
            padded.len += part.len();
        }
        padded
    }
}

const WORD_SPACE: usize = (MAX_WORD_LEN + 1).next_power_of_two();
/// One vector holds a line this long.
const SHORT_WORD: usize = 16;

pub(crate) struct AnswerBuffer<'a> {
    prefix: Option<&'a Prefix>,
    no_move: &'static str,
    /// The lines for a loss and for a win.
    words: [Padded<WORD_SPACE>; 2],
    pub(super) bytes: Vec<u8>,
    pub(super) len: usize,
}

impl<'a> AnswerBuffer<'a> {
    /// With room for this many answers, and for a few more.
    pub(crate) fn new(problem: &'a Problem, cases: usize) -> AnswerBuffer<'a> {
        let template = &problem.template;
        let [win, loss] = template
            .words
            .each_ref()
            .map(|word| Padded::join(&[word, "\n"]));
        AnswerBuffer {
            prefix: Some(&template.prefix).filter(|prefix| !prefix.is_empty()),
            no_move: problem.move_form().map_or("", MoveForm::no_move),
            words: [loss, win],
            // Pages that no answer reaches are never touched, and so cost nothing.
            bytes: vec![0; (cases + 1) * template.longest() + SLACK],
            len: 0,
        }
    }

    pub(crate) fn text(&self) -> &[u8] {
        &self.bytes[..self.len]
    }

    pub(crate) fn clear(&mut self) {
        self.len = 0;
    }

    pub(crate) fn push_text(&mut self, case: u64, text: &[u8]) {
        let needed = self.len + text.len() + SLACK;
        self.bytes.resize(needed.max(self.bytes.len()), 0);
        self.put_prefix(case);
        self.bytes[self.len..][..text.len()].copy_from_slice(text);
        self.len += text.len();
        self.put("\n");
    }

    #[inline(always)]
    fn put_prefix(&mut self, case: u64) {
        if let Some(prefix) = self.prefix {
            prefix.write(case, |part| self.put(part));
        }
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, case: u64, answer: Answer) {
        self.put_prefix(case);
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

    /// Writes `cases` answers from the case `first` on, with a bit in `wins` for each.
    #[inline]
    pub(super) fn push_winners(&mut self, first: u64, wins: u64, cases: u32) {
        for at in 0..cases {
            self.put_prefix(first + u64::from(at));
            self.put_winner(wins >> at & 1 == 1);
        }
    }

    #[inline]
    pub(super) fn put_winner(&mut self, wins: bool) {
        let word = &self.words[usize::from(wins)];
        let room = &mut self.bytes[self.len..][..WORD_SPACE];
        match self.words[0].len.max(self.words[1].len) {
            ..=SHORT_WORD => room[..SHORT_WORD].copy_from_slice(&word.bytes[..SHORT_WORD]),
            _ => room.copy_from_slice(&word.bytes),
        }
        self.len += word.len;
    }

    fn put_move(&mut self, first: Option<Move>) {
        let Some(first) = first else {
            self.put(self.no_move);
            return self.put("\n");
        };
        self.put_number(first.pile(), " ");
        let [second, third] = match first {
            Move::Take { leaves, .. } => return self.put_number(leaves, "\n"),
            Move::Coin { to, .. } => return self.put_number(to, "\n"),
            Move::Split { leaves, .. } | Move::Pair { leaves } => leaves,
            Move::Stones { to, .. } => to.map(|pile| pile as u64),
        };
        self.put_number(second, " ");
        self.put_number(third, "\n");
    }

    #[inline]
    fn put_number(&mut self, number: impl itoa::Integer, after: &str) {
        self.put(itoa::Buffer::new().format(number));
        self.put(after);
    }

    #[inline]
    fn put(&mut self, text: &str) {
        self.bytes[self.len..][..text.len()].copy_from_slice(text.as_bytes());
        self.len += text.len();
    }
}
