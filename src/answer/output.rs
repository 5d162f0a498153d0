//! A buffer of answers as text, large enough that it never grows.

use super::Answer;
use crate::game::{Game, Move};
use crate::problem::{MAX_WORD_LEN, Problem, Report};

/// The most output for each number of input, words aside: the one number of an empty position
/// can bring `Game 18446744073709551615: -1 -1 -1`.
const BYTES_PER_NUMBER: usize = 37;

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

pub(crate) struct Output<'a> {
    problem: &'a Problem,
    /// The lines for a loss and for a win.
    words: [Padded<WORD_SPACE>; 2],
    pub(super) bytes: Box<[u8]>,
    pub(super) len: usize,
}

impl<'a> Output<'a> {
    /// With room for the cases in this many numbers, and for one more of any length.
    pub(crate) fn new(problem: &'a Problem, numbers: usize) -> Output<'a> {
        let [win, loss] = problem
            .words
            .each_ref()
            .map(|word| Padded::join(&[word, "\n"]));
        let longest = if problem.report == Report::Winner {
            win.len.max(loss.len)
        } else {
            BYTES_PER_NUMBER
        };
        // Pages that no answer reaches are never touched, and so cost nothing.
        let bytes = vec![0; numbers * longest + super::stones::SLACK].into();
        Output {
            problem,
            words: [loss, win],
            bytes,
            len: 0,
        }
    }

    pub(crate) fn text(&self) -> &[u8] {
        &self.bytes[..self.len]
    }

    pub(crate) fn clear(&mut self) {
        self.len = 0;
    }

    #[inline]
    pub(crate) fn push(&mut self, case: u64, answer: Answer) {
        if self.problem.numbered {
            self.put("Game ");
            self.put_number(case, ": ");
        }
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

    #[inline]
    pub(super) fn put_winner(&mut self, wins: bool) {
        let word = &self.words[usize::from(wins)];
        self.bytes[self.len..][..WORD_SPACE].copy_from_slice(&word.bytes);
        self.len += word.len;
    }

    fn put_move(&mut self, first: Option<Move>) {
        let Some(first) = first else {
            return self.put(if self.problem.game == Game::Stones {
                "-1 -1 -1\n"
            } else {
                "-1\n"
            });
        };
        self.put_number(first.pile(), " ");
        let [second, third] = match first {
            Move::Take { leaves, .. } => return self.put_number(leaves, "\n"),
            Move::Split { leaves, .. } => leaves,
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
