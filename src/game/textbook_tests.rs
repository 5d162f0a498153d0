//! Compares the games whose piles are no heaps of their own with their game trees.

use std::collections::HashMap;

use super::{Move, Rules};
use crate::{Kernel, Problem};

/// The piles, and in Fibonacci Nim the most that a move may take.
type Position = (Vec<u64>, u64);

fn moves(name: &str, (piles, most): &Position) -> Vec<(Move, Position)> {
    let is_legal = |attempt| match (name, attempt) {
        ("wythoff", Move::Pair { leaves: [a, b] }) if a <= piles[0] && b <= piles[1] => {
            let first = piles[0] - a;
            let second = piles[1] - b;
            first + second > 0 && (first * second == 0 || first == second)
        }
        ("nimble", Move::Coin { from, to }) => to < from && piles.get(from) > Some(&0),
        (_, Move::Take { pile, leaves }) if piles.get(pile) > Some(&leaves) => {
            let taken = piles[pile] - leaves;
            match name {
                "euclid" => piles[1 - pile] > 0 && taken % piles[1 - pile] == 0,
                "fibonacci-nim" => taken <= *most,
                "silver-dollar" => {
                    leaves > 0
                        && !piles
                            .iter()
                            .any(|cell| (leaves..piles[pile]).contains(cell))
                }
                _ => false,
            }
        }
        _ => false,
    };
    let play = |legal| {
        let mut after = piles.clone();
        let mut most = 0;
        match legal {
            Move::Pair { leaves } => after = leaves.into(),
            Move::Coin { from, to } => (after[from], after[to]) = (after[from] - 1, after[to] + 1),
            Move::Take { pile, leaves } => {
                after[pile] = leaves;
                most = u64::from(name == "fibonacci-nim") * 2 * (piles[pile] - leaves);
            }
            _ => unreachable!(),
        }
        (legal, (after, most))
    };
    attempts(piles)
        .filter(|&attempt| is_legal(attempt))
        .map(play)
        .collect()
}

fn attempts(piles: &[u64]) -> impl Iterator<Item = Move> {
    let most = piles.iter().copied().fold(piles.len() as u64, u64::max) + 1;
    let pairs = (0..=most).flat_map(move |a| (0..=most).map(move |b| (a, b)));
    pairs.flat_map(|(a, b)| {
        let (from, to) = (a as usize, b as usize);
        [
            Move::Pair { leaves: [a, b] },
            Move::Coin { from, to },
            Move::Take {
                pile: from,
                leaves: b,
            },
        ]
    })
}

fn wins(name: &str, position: &Position, known: &mut HashMap<Position, bool>) -> bool {
    if let Some(&wins) = known.get(position) {
        return wins;
    }
    let result = moves(name, position)
        .iter()
        .any(|(_, after)| !wins(name, after, known));
    known.insert(position.clone(), result);
    result
}

fn rules(name: &str) -> Box<dyn Rules> {
    let game = name.parse::<Problem>().unwrap().valuing_game().unwrap();
    game.rules(Kernel::default(), None)
}

#[test]
fn each_agrees_with_its_game_tree() {
    for (name, len, largest) in [
        ("wythoff", 2, 20u64),
        ("euclid", 2, 24),
        ("fibonacci-nim", 1, 60),
        ("nimble", 5, 2),
        ("silver-dollar", 3, 9),
        ("silver-dollar", 4, 7),
    ] {
        let rules = rules(name);
        let mut known = HashMap::new();
        for code in 0..(largest + 1).pow(len) {
            let piles: Vec<_> = (0..len)
                .map(|pile| code / (largest + 1).pow(pile) % (largest + 1))
                .collect();
            let is_odd = |(at, cell): (usize, &u64)| *cell == 0 || piles[..at].contains(cell);
            if name == "silver-dollar" && piles.iter().enumerate().any(is_odd) {
                continue;
            }
            let position = (piles.clone(), piles[0].saturating_sub(1));
            let verdicts: HashMap<_, _> = moves(name, &position)
                .iter()
                .map(|(legal, after)| (*legal, !wins(name, after, &mut known)))
                .collect();
            let winning = verdicts.values().filter(|&&wins| wins).count() as u64;
            assert_eq!(rules.wins(&piles), winning > 0, "{name} {piles:?}");
            assert_eq!(rules.count_moves(&piles), winning, "{name} {piles:?}");
            let first = rules.first_move(&piles).map(|first| verdicts[&first]);
            assert_eq!(first, (winning > 0).then_some(true), "{name} {piles:?}");
            for attempt in attempts(&piles) {
                let verdict = verdicts.get(&attempt).copied();
                assert_eq!(
                    rules.wins_by(&piles, attempt),
                    verdict,
                    "{name} {piles:?} {attempt:?}"
                );
            }
        }
    }
}

/// Neighbouring Fibonacci numbers are the pairs nearest to φ, on each side of it in turn.
#[test]
fn the_golden_ratio_is_exact_up_to_the_largest_pile() {
    let [wythoff, euclid, fibonacci] = ["wythoff", "euclid", "fibonacci-nim"].map(rules);
    let mut this = 2u64;
    let mut next = 3u64;
    let mut is_above = false;
    loop {
        assert_eq!(euclid.wins(&[this, next]), is_above, "{this}");
        assert!(!fibonacci.wins(&[next]) && (next < 5 || fibonacci.wins(&[next - 1])));
        let Some(sum) = this.checked_add(next) else {
            break;
        };
        // `next` is `this * φ`, rounded.
        let below = u64::from(is_above);
        assert!(!wythoff.wins(&[next - below, sum - below]), "{this}");
        assert!(wythoff.wins(&[next + below - 1, sum + below - 1]), "{this}");
        this = next;
        next = sum;
        is_above = !is_above;
    }
    assert!(next > u64::MAX / 2);
    for rules in [wythoff, euclid] {
        for piles in [
            [u64::MAX, u64::MAX],
            [1, u64::MAX],
            [u64::MAX, u64::MAX / 2],
        ] {
            let first = rules.first_move(&piles).unwrap();
            assert_eq!(rules.wins_by(&piles, first), Some(true));
        }
    }
}
