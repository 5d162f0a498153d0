//! The search of a game tree, and the parts that rules are made of.

use std::collections::HashMap;
use std::hash::Hash;

/// Who wins the positions of a game in which whoever cannot move loses.
pub struct Search<P, F> {
    moves: F,
    known: HashMap<P, bool>,
}

impl<P: Clone + Eq + Hash, F: Fn(&P) -> Vec<P>> Search<P, F> {
    pub fn new(moves: F) -> Self {
        let known = HashMap::new();
        Search { moves, known }
    }

    /// Whether the player to move wins.
    pub fn wins(&mut self, position: &P) -> bool {
        if let Some(&wins) = self.known.get(position) {
            return wins;
        }
        let wins = (self.moves)(position).iter().any(|next| !self.wins(next));
        self.known.insert(position.clone(), wins);
        wins
    }
}

/// Who wins a list of numbers, given the lists that one move leads to.
pub fn game(moves: impl Fn(&[u64]) -> Vec<Vec<u64>>) -> impl FnMut(&[u64]) -> bool {
    let mut search = Search::new(move |list: &Vec<u64>| moves(list));
    move |list| search.wins(&list.to_vec())
}

/// Who wins when a move replaces any one piece with one of the lists that `rule` gives for it.
pub fn pieces<T: Clone + Ord + Hash>(rule: impl Fn(&T) -> Vec<Vec<T>>) -> impl FnMut(&[T]) -> bool {
    let mut search = Search::new(move |all: &Vec<T>| replace_one(all, &rule));
    move |all| search.wins(&all.to_vec())
}

/// The lists that `rule` makes of `all`. They are sorted, so that equal positions meet.
pub fn replace_one<T: Clone + Ord>(all: &[T], rule: impl Fn(&T) -> Vec<Vec<T>>) -> Vec<Vec<T>> {
    let mut next = Vec::new();
    for (i, piece) in all.iter().enumerate() {
        if i > 0 && all[i - 1] == *piece {
            continue;
        }
        for left in rule(piece) {
            let mut list = [&all[..i], &left, &all[i + 1..]].concat();
            list.sort();
            next.push(list);
        }
    }
    next
}

/// The moves that take `k` from `heap`, for each `k` that is allowed.
pub fn take(heap: u64, allowed: impl Fn(u64) -> bool) -> Vec<Vec<u64>> {
    (1..=heap)
        .rev()
        .filter(|&k| allowed(k))
        .map(|k| if k < heap { vec![heap - k] } else { vec![] })
        .collect()
}

/// Who wins when a move takes `k` from one heap, if `allowed(heap, k)`.
pub fn taking(allowed: impl Fn(u64, u64) -> bool) -> impl FnMut(&[u64]) -> bool {
    pieces(move |&heap| take(heap, |k| allowed(heap, k)))
}

/// A copy of `list` with one number changed.
pub fn with(list: &[u64], i: usize, number: u64) -> Vec<u64> {
    let mut list = list.to_vec();
    list[i] = number;
    list
}

/// A copy of `list` with `count` moved from one place to another.
pub fn shifted(list: &[u64], from: usize, to: usize, count: u64) -> Vec<u64> {
    let mut list = with(list, from, list[from] - count);
    list[to] += count;
    list
}

/// Whether `number` is a prime to a power of at least 1.
pub fn is_prime_power(number: u64) -> bool {
    let mut divisors = (2..=number).filter(|&d| number.is_multiple_of(d));
    let least = divisors.next();
    least.is_some_and(|prime| divisors.all(|d| d.is_multiple_of(prime)))
}
