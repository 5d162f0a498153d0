//! A proved period of Grundy values.

/// A proof's result: G(n + `period`) = G(n) for every heap n from `preperiod` on.
///
/// ```
/// let proved = grundy::Solver::new("kayles".parse()?).period()?.expect("Kayles is periodic");
/// assert_eq!((proved.preperiod, proved.period), (71, 12));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
#[non_exhaustive]
pub struct Period {
    /// The least heap from which the values repeat.
    pub preperiod: u64,
    /// The least distance at which they repeat.
    pub period: u64,
}
