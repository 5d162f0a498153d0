//! A game's table and period, as the library's callers get them.

use std::num::NonZeroUsize;

use grundy::{LimitError, Solver};

fn solver(name: &str) -> Solver {
    Solver::new(name.parse().unwrap())
}

#[test]
fn a_table_does_not_depend_on_the_threads() {
    let [one, two] = [1, 2].map(|threads| {
        let solver = solver("officers").threads(NonZeroUsize::new(threads).unwrap());
        solver.table(0..=30_000).unwrap()
    });
    assert!(one == two && one.len() == 30_001);
}

#[test]
fn what_has_no_table_is_an_error() {
    for name in ["misere-nim", "staircase", "abc297g"] {
        assert_eq!(solver(name).table(0..=1), Err(LimitError::Unsupported));
        assert_eq!(solver(name).period(), Err(LimitError::Unsupported));
    }
    assert_eq!(solver("stones").table(1..=3), Ok(vec![1, 2, 4]));
    assert_eq!(
        solver("stones").table(0..=1000),
        Err(LimitError::Piles { limit: 1000 })
    );
    assert_eq!(
        solver("grundy").table_limit(9).table(0..=10),
        Err(LimitError::Heap { heap: 10, limit: 9 })
    );
    assert_eq!(
        solver("nim").table(0..=u64::MAX),
        Err(LimitError::Table { heap: u64::MAX })
    );
}

#[test]
fn only_a_proved_period_is_given() {
    let period = |solver: Solver| {
        solver
            .period()
            .unwrap()
            .map(|proved| (proved.preperiod, proved.period))
    };
    assert_eq!(period(solver("sub:1,4,10")), Some((16, 11)));
    assert_eq!(period(solver("sub:2..5")), Some((0, 7)));
    assert_eq!(period(solver("kayles").table_limit(150)), None);
    assert_eq!(period(solver("sub:powers")), None);
}
