use super::*;
use crate::Problem;
use crate::game::Game;
use crate::random::Random;

fn table(name: &str, kernel: Kernel, limit: Option<u64>) -> Table {
    let Game::Tabled(rules) = name.parse::<Problem>().unwrap().heap_game().unwrap() else {
        panic!("{name} has no table")
    };
    Table::new(rules, kernel, limit)
}

fn naive(rules: &TakeAndBreak, upto: usize) -> Vec<usize> {
    let mut values: Vec<usize> = Vec::new();
    for heap in 0..=upto {
        let mut seen = vec![false; 4096];
        let rests = |takes: &[u64]| {
            takes
                .iter()
                .filter_map(|&take| heap.checked_sub(take as usize))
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
    let expected = naive(&table(name, Kernel::default(), None).rules, upto as usize);
    for kernel in Kernel::available() {
        let mut table = table(name, kernel, None);
        table.learn(upto).unwrap();
        let wrong = (0..=upto).find(|&heap| table.value(heap) != expected[heap as usize] as u128);
        assert_eq!(wrong, None, "{name} on {kernel}");
    }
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
        table.learn(upto).unwrap();
        assert!(table.mex.is_sparse(), "{name}");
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
        table.learn(200).unwrap();
        let found: Vec<_> = (0..)
            .zip(values.split(','))
            .map(|(heap, _)| table.value(heap).to_string())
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
            let proved = table(name, Kernel::default(), Some(HIGHEST_LIMIT)).seek_period(1 << 25);
            assert_eq!(proved, Ok(Some(expected)), "{name}");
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
        table("kayles", Kernel::default(), Some(166)).learn(1000),
        Err(LimitError::Heap {
            heap: 1000,
            limit: 166
        }
        .into())
    );
    assert_eq!(
        table("kayles", Kernel::default(), Some(167)).learn(1000),
        Ok(())
    );
    assert!(
        table("grundy", Kernel::default(), Some(100))
            .learn(101)
            .is_err()
    );
}

#[test]
fn a_table_grows_only_as_far_as_it_is_asked() {
    let mut table = table("officers", Kernel::default(), None);
    table.learn(1000).unwrap();
    assert_eq!(table.largest_known(), 1000);
}

#[test]
fn wrapping_agrees_with_division() {
    let mut random = Random::new(2);
    for _ in 0..100_000 {
        let (preperiod, period) = (
            random.of_any_size(0..=1 << 20),
            random.of_any_size(1..=1 << 20),
        );
        let (wrap, small) = (
            Wrap::new(Period { preperiod, period }),
            random.of_any_size(0..=u64::MAX),
        );
        let heap = random.pick(&[small, !small]);
        let index = wrap.index(heap) as u64;
        assert!(
            index < wrap.table_len()
                && (index == heap
                    || index.min(heap) >= preperiod && index % period == heap % period)
        );
    }
}
