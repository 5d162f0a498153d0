use super::*;
use crate::Problem;
use crate::game::Game;
use crate::random::Random;

fn table(name: &str, kernel: Kernel, limit: Option<u64>) -> Table {
    let Game::Tabled(rules) = name.parse::<Problem>().unwrap().valuing_game().unwrap() else {
        panic!("{name} has no table")
    };
    Table::new(rules, kernel, limit, None)
}

fn naive(rules: &TakeAndBreak, upto: usize) -> Vec<usize> {
    let mut values: Vec<usize> = Vec::new();
    for pile in 0..=upto {
        let mut seen = vec![false; 4096];
        let rests = |takes: &[u64]| {
            takes
                .iter()
                .filter_map(|&take| pile.checked_sub(take as usize))
                .collect::<Vec<_>>()
        };
        seen[0] = rests(&rules.leaving_none).contains(&0);
        rests(&rules.leaving_one)
            .into_iter()
            .filter(|&rest| rest > 0)
            .for_each(|rest| seen[values[rest]] = true);
        for rest in rests(&rules.leaving_two) {
            for part in (1..=rest / 2).filter(|part| !rules.unequal || 2 * part != rest) {
                seen[values[part] ^ values[rest - part]] = true;
            }
        }
        values.push(seen.iter().position(|seen| !seen).unwrap());
    }
    values
}

/// A proved period supplies the later values, so this tests the proofs too.
fn assert_matches_naive(name: &str, upto: u64) {
    assert_rules_match_naive(&table(name, Kernel::default(), None).rules, upto);
}

fn assert_rules_match_naive(rules: &TakeAndBreak, upto: u64) {
    let expected = naive(rules, upto as usize);
    for kernel in Kernel::available() {
        let mut table = Table::new(rules.clone(), kernel, None, None);
        table.cover(upto).unwrap();
        let wrong = (0..=upto).find(|&pile| table.value(pile) != expected[pile as usize] as u128);
        assert_eq!(wrong, None, "{rules:?} on {kernel}");
    }
}

fn splits(table: &Table) -> &Splits {
    match &table.method {
        Method::Splits(splits) => splits,
        _ => panic!("the table has stopped, or has no splits"),
    }
}

#[test]
fn tables_long_enough_for_the_sieve_match_a_naive_mex() {
    for name in [
        "0.007",
        "0.106",
        "0.14",
        "0.163",
        "0.36",
        "0.454",
        "0.00000000000000000037",
    ] {
        let mut table = table(name, Kernel::default(), None);
        table.cover(7000).unwrap();
        assert!(splits(&table).is_sifting(), "{name}");
        assert_matches_naive(name, 7000);
    }
}

#[test]
fn sets_of_many_amounts_match_a_naive_mex() {
    let mut random = Random::new(3);
    // The values stay small in some, and pass 64 in others.
    for (count, largest) in [(130, 400), (200, 3000), (600, 1500), (140, 80_000)] {
        let amounts: Vec<u64> = (0..count).map(|_| random.within(1..=largest)).collect();
        let with_runs = amounts
            .iter()
            .copied()
            .chain(5..90)
            .chain(300..320)
            .collect();
        assert_rules_match_naive(&TakeAndBreak::subtraction(with_runs), 2000);
        assert_rules_match_naive(&TakeAndBreak::subtraction(amounts), largest + 3000);
    }
}

/// Runs a job only when it is waited for.
#[derive(Default)]
struct Deferred(Option<SieveJob>);

impl Background for Deferred {
    fn start(&mut self, job: SieveJob) -> Result<(), SieveJob> {
        assert!(self.0.replace(job).is_none());
        Ok(())
    }

    fn finish(&mut self) -> SieveJob {
        let mut job = self.0.take().unwrap();
        job.run();
        job
    }
}

/// Where a search gives up depends on the work, and so that must depend on nothing else.
#[test]
fn values_and_work_are_the_same_however_a_table_is_built() {
    for name in ["0.6", "0.007"] {
        let mut at_once = table(name, Kernel::default(), None);
        at_once.cover(15_000).unwrap();
        for kernel in Kernel::available() {
            let background = Box::new(Deferred::default());
            let mut in_steps = Table::new(at_once.rules.clone(), kernel, None, Some(background));
            (0..=15_000)
                .step_by(75)
                .for_each(|pile| in_steps.cover(pile).unwrap());
            assert!(in_steps.values == at_once.values, "{name} on {kernel}");
            assert_eq!(splits(&in_steps).work(), splits(&at_once).work());
        }
    }
}

#[test]
fn a_search_gives_up_at_the_same_pile_whatever_was_asked_before() {
    const HUGE: u64 = 1_000_000_000_000;
    for name in ["0.156", "sub:4,10,15,20,26,30"] {
        let [alone, later] = [0, 100_000].map(|earlier| {
            let mut table = Table {
                max_work: 10_000,
                ..table(name, Kernel::default(), None)
            };
            table.cover(earlier).unwrap();
            assert_eq!(table.proved_period().is_some(), earlier != 0);
            table.cover(HUGE).unwrap_err()
        });
        assert!(matches!(
            alone,
            CaseError::QuickSearch {
                pile: HUGE,
                searched: ..5000,
                ..
            }
        ));
        assert_eq!(alone, later);
    }
}

#[test]
fn a_value_of_more_than_16_bits_is_named_as_the_obstacle() {
    let rules = TakeAndBreak::subtraction((1..=70_000).collect());
    let mut table = Table::new(rules, Kernel::default(), None, None);
    for pile in [200_000, 65_536, u64::MAX] {
        assert_eq!(
            table.cover(pile),
            Err(CaseError::TableValue { pile: 65_536 })
        );
    }
    assert_eq!(table.cover(65_535), Ok(()));
    assert_eq!(table.value(65_535), 65_535);
}

#[test]
fn random_codes_and_sets_match_a_naive_mex() {
    let mut random = Random::new(1);
    for _ in 0..200 {
        let digits: String = (0..random.within(1..=5))
            .map(|_| random.within(0..=7).to_string())
            .collect();
        assert_matches_naive(&format!("{}.{digits}", random.pick(&[0, 0, 4])), 1200);
        let amounts: Vec<_> = (0..random.within(1..=6))
            .map(|_| random.of_any_size(1..=90).to_string())
            .collect();
        assert_matches_naive(&format!("sub:{}", amounts.join(",")), 2000);
    }
}

#[test]
fn games_with_a_sparse_space_match_a_naive_mex() {
    for (name, upto) in [
        ("0.16", 5000),
        ("0.56", 5000),
        ("0.6", 30_000),
        ("grundy", 25_000),
    ] {
        let mut table = table(name, Kernel::default(), None);
        table.cover(upto).unwrap();
        assert!(splits(&table).is_sparse(), "{name}");
        assert_matches_naive(name, upto);
    }
}

fn rows(tsv: &str) -> impl Iterator<Item = [&str; 3]> {
    tsv.lines()
        .skip(1)
        .map(|line| line.split('\t').collect::<Vec<_>>().try_into().unwrap())
}

#[test]
fn published_values() {
    for [name, _, values] in rows(include_str!("../../../testdata/published/values.tsv")) {
        let mut table = table(name, Kernel::default(), None);
        table.cover(200).unwrap();
        let found: Vec<_> = (0..)
            .zip(values.split(','))
            .map(|(pile, _)| table.value(pile).to_string())
            .collect();
        assert_eq!(found.join(","), values, "{name}");
    }
}

fn assert_published_periods(slow_ones: bool) {
    for [name, preperiod, period] in rows(include_str!("../../../testdata/published/periods.tsv")) {
        let expected = Period {
            preperiod: preperiod.parse().unwrap(),
            period: period.parse().unwrap(),
        };
        if (expected.preperiod > 1_000_000) == slow_ones {
            // The others must be within reach of the quick search.
            let mut table = table(name, Kernel::default(), slow_ones.then_some(HIGHEST_LIMIT));
            assert_eq!(table.cover(u64::MAX), Ok(()), "{name}");
            assert_eq!(table.proved_period(), Some(expected), "{name}");
        }
    }
}

#[test]
fn published_periods() {
    assert_published_periods(false);
}

#[test]
#[ignore = "0.354 and 0.376 need millions of heaps; run with --release"]
fn published_periods_that_take_long() {
    assert_published_periods(true);
}

#[test]
fn a_period_is_used_only_once_it_is_proved() {
    // Kayles repeats from 71, but the proof needs 2 * 71 + 2 * 12 + 2 values.
    assert_eq!(
        table("kayles", Kernel::default(), Some(166)).cover(1000),
        Err(CaseError::PastTable {
            pile: 1000,
            limit: 166
        })
    );
    assert_eq!(
        table("kayles", Kernel::default(), Some(167)).cover(1000),
        Ok(())
    );
    assert!(
        table("grundy", Kernel::default(), Some(100))
            .cover(101)
            .is_err()
    );
}

#[test]
fn a_table_grows_only_as_far_as_it_is_asked() {
    let mut table = table("officers", Kernel::default(), None);
    table.cover(1000).unwrap();
    assert_eq!(table.covered(), 1000);
}

#[test]
fn wrapping_agrees_with_division() {
    let mut random = Random::new(2);
    for _ in 0..100_000 {
        let preperiod = random.of_any_size(0..=1 << 20);
        let period = random.of_any_size(1..=1 << 20);
        let periodic = PeriodicIndex::new(Period { preperiod, period });
        let small = random.of_any_size(0..=u64::MAX);
        let pile = random.pick(&[small, !small]);
        let index = periodic.index(pile) as u64;
        assert!(
            index < periodic.table_len()
                && (index == pile
                    || index.min(pile) >= preperiod && index % period == pile % period)
        );
    }
}

mod parts {
    use super::first_parts::search;
    use super::*;

    #[test]
    fn every_way_finds_the_least_part() {
        let mut random = Random::new(4);
        for _ in 0..200 {
            let preperiod = random.of_any_size(0..=1500);
            let period = random.of_any_size(1..=200);
            let total = 2 * preperiod + 3 * period + random.within(0..=900);
            let mut values = Vec::new();
            for pile in 0..total as usize {
                values.push(match pile.checked_sub(period as usize) {
                    Some(earlier) if earlier as u64 >= preperiod => values[earlier],
                    _ if random.within(0..=99) == 0 => random.within(0..=40) as u16,
                    _ => random.within(0..=3) as u16,
                });
            }
            let listed = FirstParts::new(&values, Period { preperiod, period });
            let mut unlisted = FirstParts::new(&values, Period { preperiod, period });
            assert!(!std::mem::take(&mut unlisted.listed).is_empty());
            for target in 0..70 {
                let value = |part: u64| values[part as usize] ^ values[(total - part) as usize];
                let expected = (1..=total / 2).find(|&part| value(part) == target);
                let find = |parts: &FirstParts| {
                    parts.find(total, target).filter(|&part| part <= total / 2)
                };
                assert_eq!(
                    [search(&values, target), find(&listed), find(&unlisted)],
                    [expected; 3]
                );
            }
        }
    }
}
