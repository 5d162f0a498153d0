//! The moves of a game that takes from a pile and may break the rest in two.

use crate::game::rules::Leaves;

/// The amounts that a move may take, by the number of piles that it leaves. Each list is in rising
/// order.
#[derive(Clone, Debug, Default, Eq, PartialEq)]
pub(crate) struct TakeAndBreak {
    pub(super) leaving_none: Vec<u64>,
    pub(super) leaving_one: Vec<u64>,
    pub(super) leaving_two: Vec<u64>,
    /// Whether the two piles of a split must differ.
    pub(super) unequal: bool,
}

impl TakeAndBreak {
    /// The game of taking one of `amounts`, none of which may be 0.
    pub(crate) fn subtraction(mut amounts: Vec<u64>) -> TakeAndBreak {
        amounts.sort_unstable();
        amounts.dedup();
        TakeAndBreak {
            leaving_none: amounts.clone(),
            leaving_one: amounts,
            ..Self::default()
        }
    }

    /// The octal game with these digits. The first is the one before the point, which is 0 or 4.
    pub(crate) fn octal(digits: &[u8]) -> TakeAndBreak {
        let with_bit = |bit: u8| {
            let takes = 0..digits.len() as u64;
            takes
                .filter(|&take| digits[take as usize] & bit != 0)
                .collect()
        };
        TakeAndBreak {
            leaving_none: with_bit(1),
            leaving_one: with_bit(2),
            leaving_two: with_bit(4),
            unequal: false,
        }
    }

    pub(crate) fn grundys_game() -> TakeAndBreak {
        TakeAndBreak {
            leaving_two: vec![0],
            unequal: true,
            ..Self::default()
        }
    }

    pub(crate) fn splits(&self) -> bool {
        !self.leaving_two.is_empty()
    }

    /// Whether a theorem can prove this game periodic.
    pub(crate) fn has_period_test(&self) -> bool {
        !self.unequal
    }

    /// The largest pile to tabulate, unless the user says otherwise.
    pub(crate) fn default_limit(&self) -> u64 {
        let is_cheap = !self.splits() && self.leaving_one.len() <= 64;
        if is_cheap { 1 << 24 } else { 1 << 20 }
    }

    pub(super) fn largest_take(&self) -> u64 {
        let lists = [&self.leaving_none, &self.leaving_one, &self.leaving_two];
        let largest = lists.into_iter().filter_map(|takes| takes.last()).max();
        largest.copied().unwrap_or(0)
    }

    /// Whether a move can take the whole pile.
    #[inline]
    pub(super) fn clears(&self, pile: u64) -> bool {
        Some(&pile) <= self.leaving_none.last() && self.leaving_none.binary_search(&pile).is_ok()
    }

    /// The sizes that a move can leave without splitting, in rising order.
    pub(super) fn remainders(&self, pile: u64) -> impl Iterator<Item = u64> {
        let cleared = self.clears(pile).then_some(0);
        cleared.into_iter().chain(self.nonempty_remainders(pile))
    }

    #[inline]
    pub(super) fn nonempty_remainders(&self, pile: u64) -> impl Iterator<Item = u64> {
        let possible = &self.leaving_one[..self.leaving_one.partition_point(|&take| take < pile)];
        possible.iter().rev().map(move |take| pile - take)
    }

    /// The totals that the two piles of a split can have, in rising order.
    pub(super) fn totals(&self, pile: u64) -> impl Iterator<Item = u64> {
        let takes = self.leaving_two.iter().rev();
        takes.filter_map(move |&take| pile.checked_sub(take).filter(|&total| total >= 2))
    }

    /// How large the smaller pile of a split can be.
    pub(super) fn largest_part(&self, total: u64) -> u64 {
        (total - u64::from(self.unequal)) / 2
    }

    /// Every move from a pile.
    pub(crate) fn moves(&self, pile: u64) -> impl Iterator<Item = Leaves> {
        let splits = self.totals(pile).flat_map(|total| {
            (1..=self.largest_part(total)).map(move |part| Leaves::Two([part, total - part]))
        });
        self.remainders(pile).map(Leaves::One).chain(splits)
    }

    pub(super) fn allows(&self, pile: u64, leaves: Leaves) -> bool {
        match leaves {
            Leaves::One(left) => self.remainders(pile).any(|possible| possible == left),
            Leaves::Two([smaller, larger]) => self.totals(pile).any(|total| {
                smaller.checked_add(larger) == Some(total) && smaller <= self.largest_part(total)
            }),
        }
    }
}
