//! How Grundy values repeat: a period that is proved, or a pattern that only shows in a table.

/// A proved period: G(n + `period`) = G(n) for every pile n from `preperiod` on.
///
/// ```
/// let proved = grundy::Solver::new("kayles".parse()?).period()?.expect("Kayles is periodic");
/// assert_eq!((proved.preperiod, proved.period), (71, 12));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct Period {
    /// The smallest pile from which the values repeat.
    pub preperiod: u64,
    /// The shortest distance at which they repeat.
    pub period: u64,
}

/// The maximum number of values in which to look for a period.
const MAX_WINDOW: u64 = 1 << 21;
/// The number of times that a pattern must repeat to be reported.
const MIN_REPEATS: u64 = 3;
/// The number of piles that a pattern must cover to be reported.
const MIN_PILES: u64 = 12;

/// A repetition that holds from the pile `preperiod` to the end of a table.
///
/// It is not a proof, so no answer may depend on it.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) struct Pattern {
    pub(crate) kind: PatternKind,
    pub(crate) preperiod: u64,
    pub(crate) period: u64,
}

/// What repeats in a [`Pattern`].
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum PatternKind {
    /// G(n + period) = G(n).
    Periodic,
    /// G(n + period) = G(n) + `saltus`.
    Arithmetic { saltus: u128 },
    /// Only the winner repeats.
    Outcomes,
}

impl Pattern {
    /// The strongest pattern in the values of the piles up to `last`.
    pub(crate) fn find(last: u64, value: impl Fn(u64) -> u128) -> Option<Pattern> {
        // The values repeat, perhaps with a rise, exactly if their differences repeat.
        let difference = |pile| value(pile + 1).wrapping_sub(value(pile));
        let of_values = repetition(last, last / 2, difference).and_then(|(preperiod, period)| {
            let kind = match value(last).checked_sub(value(last - period))? {
                0 => PatternKind::Periodic,
                saltus => PatternKind::Arithmetic { saltus },
            };
            Some((kind, preperiod, period))
        });
        let (kind, preperiod, period) = of_values.or_else(|| {
            // In many games each loss is twice as far as the last, so the later half of a table may
            // be all wins by chance. Ask for two thirds.
            let (start, period) = repetition(last, last / 3, |pile| value(pile + 1) == 0)?;
            let is_from_0 = start == 0 && (value(0) == 0) == (value(period) == 0);
            Some((PatternKind::Outcomes, start + u64::from(!is_from_0), period))
        })?;
        Some(Pattern {
            kind,
            preperiod,
            period,
        })
    }
}

/// The earliest start and the shortest period with which `len` items repeat. It is `None` unless the
/// repetition starts before the index `before`.
fn repetition<T: Eq>(len: u64, before: u64, item: impl Fn(u64) -> T) -> Option<(u64, u64)> {
    let first = before.max(len.saturating_sub(MAX_WINDOW));
    let window: Vec<T> = (first..len).map(&item).collect();
    let period = shortest_period(&window)? as u64;
    let last_exception = (0..first).rfind(|&at| item(at) != item(at + period));
    let start = last_exception.map_or(0, |at| at + 1);
    (start < before && len - start >= MIN_PILES.max(MIN_REPEATS * period))
        .then_some((start, period))
}

/// The shortest period of all of `items`, found with the prefix function of Knuth, Morris and Pratt.
fn shortest_period<T: Eq>(items: &[T]) -> Option<usize> {
    let mut borders = vec![0; items.len()];
    for (at, item) in items.iter().enumerate().skip(1) {
        let mut border = borders[at - 1];
        while border > 0 && *item != items[border] {
            border = borders[border - 1];
        }
        borders[at] = border + usize::from(*item == items[border]);
    }
    Some(items.len() - borders.last()?)
}
