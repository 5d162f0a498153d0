//! A game's table and period, as the library's callers get them.

use std::num::NonZeroUsize;

use grundy::{ErrorKind, Solver};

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
    let refusal = |solver: Solver, heaps| solver.table(heaps).unwrap_err().kind();
    for name in ["misere-nim", "staircase", "abc297g"] {
        assert_eq!(refusal(solver(name), 0..=1), ErrorKind::Usage);
        assert_eq!(solver(name).period().unwrap_err().kind(), ErrorKind::Usage);
    }
    assert_eq!(solver("stones").table(1..=3).unwrap(), [1, 2, 4]);
    assert_eq!(refusal(solver("stones"), 0..=1000), ErrorKind::Limit);
    assert_eq!(
        refusal(solver("grundy").table_limit(9), 0..=10),
        ErrorKind::TableLimit
    );
    assert_eq!(refusal(solver("nim"), 0..=u64::MAX), ErrorKind::Limit);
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
