//! The three games whose lost positions follow the golden ratio: Wythoff's, Euclid's and Fibonacci
//! Nim. Their formulas give only the winner. The arithmetic is exact, and rests on φ² = φ + 1.

use super::{Change, Move, Rules};

/// 2^64 / φ, rounded down.
const INVERSE: u128 = 0x9E37_79B9_7F4A_7C15;

/// Whether `x <= y / φ`. As φ is irrational, the two sides are equal only if both are 0.
#[inline]
pub(super) fn is_within_inverse(x: u64, y: u64) -> bool {
    let (x, y) = (u128::from(x), u128::from(y));
    // That is x (x + y) <= y², in a form that cannot overflow.
    (x <= y) & (x * x <= y * y.saturating_sub(x))
}

/// `y / φ`, rounded down.
#[inline]
pub(super) fn over_phi(y: u64) -> u64 {
    let estimate = ((u128::from(y) * INVERSE) >> 64) as u64;
    // The estimate is short by less than y / 2^64, and y / φ is more than 1 / 3y above an integer. So
    // for a small `y`, the estimate is exact.
    if y < 1 << 31 {
        return estimate;
    }
    estimate + u64::from(is_within_inverse(estimate + 1, y))
}

/// Wythoff's game: take any number from one of two piles, or the same number from both.
///
/// The lost positions are the pairs ⌊dφ⌋ and ⌊dφ⌋ + d, for each d. Every number is in exactly one pair.
pub(super) struct Wythoff;

/// The smaller pile of the lost position whose piles differ by `difference`.
#[inline]
fn smaller_of_loss(difference: u64) -> u128 {
    u128::from(difference) + u128::from(over_phi(difference))
}

/// The other pile of the lost position that has `pile`.
fn partner(pile: u64) -> u128 {
    let below = over_phi(pile);
    if smaller_of_loss(below + 1) == pile.into() {
        return u128::from(pile) + u128::from(below + 1);
    }
    below.into()
}

/// The pairs that one move can leave in Wythoff's game.
pub(super) fn wythoff_moves([x, y]: [i64; 2]) -> Box<dyn Iterator<Item = [i64; 2]>> {
    let from_first = (0..x).map(move |left| [left, y]);
    let from_second = (0..y).map(move |left| [x, left]);
    let from_both = (1..=x.min(y)).map(move |taken| [x - taken, y - taken]);
    Box::new(from_first.chain(from_second).chain(from_both))
}

/// Every winning move: from the first pile, then from the second, and then from both.
fn winning_pair_moves(piles: &[u64]) -> impl Iterator<Item = Move> {
    let (first, second) = (piles[0], piles[1]);
    let smaller = |left: u128, pile: u64| u64::try_from(left).ok().filter(|&left| left < pile);
    let least = first.min(second);
    let from_both =
        smaller(smaller_of_loss(first.abs_diff(second)), least).map(|left| least - left);
    let results = [
        smaller(partner(second), first).map(|left| [left, second]),
        smaller(partner(first), second).map(|left| [first, left]),
        from_both.map(|taken| [first - taken, second - taken]),
    ];
    (results.into_iter().flatten()).map(|leaves| Move::Pair { leaves })
}

impl Rules for Wythoff {
    #[inline]
    fn wins(&self, piles: &[u64]) -> bool {
        smaller_of_loss(piles[0].abs_diff(piles[1])) != piles[0].min(piles[1]).into()
    }

    fn first_move(&self, piles: &[u64]) -> Option<Move> {
        winning_pair_moves(piles).next()
    }

    fn count_moves(&self, piles: &[u64]) -> u64 {
        winning_pair_moves(piles).count() as u64
    }

    fn wins_by(&self, piles: &[u64], attempt: Move) -> Option<bool> {
        let Move::Pair { leaves } = attempt else {
            return None;
        };
        let first = piles[0].checked_sub(leaves[0])?;
        let second = piles[1].checked_sub(leaves[1])?;
        let is_legal = first.max(second) > 0 && (first.min(second) == 0 || first == second);
        is_legal.then(|| !self.wins(&leaves))
    }

    fn reason(&self, piles: &[u64]) -> Option<String> {
        let difference = piles[0].abs_diff(piles[1]);
        let smaller = smaller_of_loss(difference);
        let larger = smaller + u128::from(difference);
        Some(format!(
            "The piles differ by {difference}, and the loss with that difference is {smaller} and {larger}"
        ))
    }
}

/// Euclid's game: take a multiple of the smaller of two piles from the larger. Whoever empties a
/// pile wins.
///
/// A position is won if its piles are equal, or the larger is over φ times the smaller.
pub(super) struct Euclid;

/// The pairs that one move can leave in Euclid's game.
pub(super) fn euclid_moves([x, y]: [i64; 2]) -> Box<dyn Iterator<Item = [i64; 2]>> {
    let max_times = x.max(y).checked_div(x.min(y)).unwrap_or(0);
    let [from_x, from_y] = if x < y { [0, x] } else { [y, 0] };
    Box::new((1..=max_times).map(move |times| [x - times * from_x, y - times * from_y]))
}

impl Euclid {
    /// Every winning move. Only the two smallest remainders need a look, since a move that leaves
    /// twice the other pile or more lets the opponent choose between them.
    fn winning_moves(&self, piles: &[u64]) -> impl Iterator<Item = Move> {
        let attempts = (0..2).flat_map(|pile| {
            let other = piles[1 - pile];
            let rest = piles[pile].checked_rem(other);
            let sizes = [rest, rest.and_then(|rest| rest.checked_add(other))];
            (sizes.into_iter().flatten()).map(move |leaves| Move::Take { pile, leaves })
        });
        attempts.filter(|&attempt| self.wins_by(piles, attempt) == Some(true))
    }
}

impl Rules for Euclid {
    #[inline]
    fn wins(&self, piles: &[u64]) -> bool {
        let smaller = piles[0].min(piles[1]);
        let larger = piles[0].max(piles[1]);
        (smaller > 0) & ((smaller == larger) | is_within_inverse(smaller, larger))
    }

    fn first_move(&self, piles: &[u64]) -> Option<Move> {
        self.winning_moves(piles).next()
    }

    fn count_moves(&self, piles: &[u64]) -> u64 {
        self.winning_moves(piles).count() as u64
    }

    fn wins_by(&self, piles: &[u64], attempt: Move) -> Option<bool> {
        let Move::Take { pile, leaves } = attempt else {
            return None;
        };
        let taken = piles.get(pile)?.checked_sub(leaves)?;
        let other = piles[1 - pile];
        (taken > 0 && taken.is_multiple_of(other)).then(|| !self.wins(&[leaves, other]))
    }

    fn reason(&self, piles: &[u64]) -> Option<String> {
        let smaller = piles[0].min(piles[1]);
        let larger = piles[0].max(piles[1]);
        let side = if self.wins(piles) { "more" } else { "less" };
        Some(match smaller {
            0 => "A pile is empty".into(),
            _ if smaller == larger => "The piles are equal".into(),
            _ => format!("{larger} is {side} than φ times {smaller}"),
        })
    }
}

/// Fibonacci Nim, on one pile: the first move takes any number but not all, and each later move
/// takes at most twice what the one before it took.
///
/// Write the pile as a sum of Fibonacci numbers, no two of them neighbours. A move wins if it takes
/// the smallest terms, and the next term is over twice their sum. So a Fibonacci number is lost.
pub(super) struct FibonacciNim;

/// The Fibonacci numbers, by their count of leading zeros. At most two share a count; the larger comes
/// first, and 0 fills an empty place.
static BY_LEADING_ZEROS: [[u64; 2]; 65] = {
    let mut table = [[0; 2]; 65];
    let mut this = 1u128;
    let mut next = 2;
    while this <= u64::MAX as u128 {
        let numbers = &mut table[(this as u64).leading_zeros() as usize];
        *numbers = [this as u64, numbers[0]];
        (this, next) = (next, this + next);
    }
    table
};

/// The Fibonacci numbers that add up to a pile, no two of them neighbours, largest first.
fn terms(mut pile: u64) -> impl Iterator<Item = u64> {
    let falling = BY_LEADING_ZEROS[pile.leading_zeros() as usize..].as_flattened();
    falling.iter().copied().filter(move |&term| {
        let fits = (1..=pile).contains(&term);
        pile -= if fits { term } else { 0 };
        fits
    })
}

fn winning_fibonacci_moves(size: u64) -> impl Iterator<Item = Move> {
    let mut leaves = 0;
    terms(size).filter_map(move |term| {
        leaves += term;
        (leaves < size && size - leaves < term.div_ceil(2))
            .then_some(Move::Take { pile: 0, leaves })
    })
}

impl Rules for FibonacciNim {
    #[inline]
    fn wins(&self, piles: &[u64]) -> bool {
        let [larger, smaller] = BY_LEADING_ZEROS[piles[0].leading_zeros() as usize];
        (piles[0] != larger) & (piles[0] != smaller)
    }

    fn first_move(&self, piles: &[u64]) -> Option<Move> {
        winning_fibonacci_moves(piles[0]).next()
    }

    fn count_moves(&self, piles: &[u64]) -> u64 {
        winning_fibonacci_moves(piles[0]).count() as u64
    }

    fn wins_by(&self, piles: &[u64], attempt: Move) -> Option<bool> {
        let is_legal =
            matches!(attempt, Move::Take { pile: 0, leaves } if (1..piles[0]).contains(&leaves));
        is_legal.then(|| winning_fibonacci_moves(piles[0]).any(|winning| winning == attempt))
    }

    /// Shrinks the pile to the largest Fibonacci number within it. A winning move would not do: what
    /// it leaves is lost only under that move's limit, and not as a new game.
    fn changes_to_a_loss(&self, piles: &[u64]) -> Option<[Option<Change>; 3]> {
        Some([Some((0, terms(piles[0]).next()?.into())), None, None])
    }

    fn reason(&self, piles: &[u64]) -> Option<String> {
        let pile = piles[0];
        let terms: Vec<_> = terms(pile).map(|term| term.to_string()).collect();
        Some(match terms.len() {
            0 => "The pile is empty".into(),
            1 => format!("{pile} is a Fibonacci number"),
            _ => format!(
                "{pile} is not a Fibonacci number, but {}",
                terms.join(" + ")
            ),
        })
    }
}
