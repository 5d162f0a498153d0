//! Compares every game with a search of its game tree, which uses no Grundy theory.

use std::collections::HashMap;

use super::*;
use crate::Problem;
use crate::random::Random;

/// Each move from a position, with the position that it leaves, from the rules as stated.
fn moves(name: &str, piles: &[u64]) -> Vec<(Move, Vec<u64>)> {
    let mut moves = Vec::new();
    for (pile, &size) in piles.iter().enumerate() {
        let digit = |taken: u64| match name {
            "nim" | "misere-nim" => 3 * u8::from(taken > 0),
            "staircase" => 3 * u8::from(taken > 0 && pile > 0),
            "lasker" => {
                if taken == 0 {
                    4
                } else {
                    3
                }
            }
            "half" => 3 * u8::from(taken > 0 && 2 * taken <= size),
            "grundy" => 4 * u8::from(taken == 0),
            "stones" => 0,
            "take:n % k == 0" => 3 * u8::from(taken > 0 && size % taken == 0),
            _ => match name.strip_prefix("sub:") {
                Some(list) => 3 * u8::from(is_listed(list, taken)),
                None => name
                    .replace('.', "")
                    .as_bytes()
                    .get(taken as usize)
                    .map_or(0, |digit| digit - b'0'),
            },
        };
        for leaves in 0..=size {
            let digit = digit(size - leaves);
            if digit & if leaves == 0 { 1 } else { 2 } != 0 {
                let mut after = piles.to_vec();
                after[pile] = leaves;
                if name == "staircase" {
                    after[pile - 1] += size - leaves;
                }
                moves.push((Move::Take { pile, leaves }, after));
            }
            for part in (1..=leaves / 2)
                .filter(|part| digit & 4 != 0 && (name != "grundy" || 2 * part != leaves))
            {
                let leaves = [part, leaves - part];
                moves.push((
                    Move::Split { pile, leaves },
                    [&piles[..pile], &leaves, &piles[pile + 1..]].concat(),
                ));
            }
        }
        for j in (pile + 1..piles.len()).filter(|_| name == "stones" && size > 0) {
            for k in j..piles.len() {
                let mut after = piles.to_vec();
                after[pile] -= 1;
                after[j] += 1;
                after[k] += 1;
                moves.push((
                    Move::Stones {
                        from: pile,
                        to: [j, k],
                    },
                    after,
                ));
            }
        }
    }
    moves
}

fn is_listed(list: &str, taken: u64) -> bool {
    match list {
        "primes" => [2, 3, 5, 7, 11, 13, 17, 19].contains(&taken),
        "squares" => [1, 4, 9, 16].contains(&taken),
        "fibonacci" => [1, 2, 3, 5, 8, 13, 21].contains(&taken),
        "powers" => taken.is_power_of_two(),
        _ => list.split(',').any(|item| {
            let (least, most) = item.split_once("..").unwrap_or((item, item));
            (least.parse().unwrap()..=most.parse().unwrap()).contains(&taken)
        }),
    }
}

fn wins(name: &str, piles: &[u64], known: &mut HashMap<Vec<u64>, bool>) -> bool {
    let mut key = piles.to_vec();
    match name {
        // No move starts from the last pile, so its size cannot matter.
        "stones" => key.last_mut().into_iter().for_each(|last| *last = 0),
        "staircase" => {}
        _ => {
            key.retain(|&pile| pile > 0);
            key.sort_unstable();
        }
    }
    if let Some(&wins) = known.get(&key) {
        return wins;
    }
    let moves = moves(name, &key);
    let result = if moves.is_empty() {
        name == "misere-nim"
    } else {
        moves.iter().any(|(_, after)| !wins(name, after, known))
    };
    known.insert(key, result);
    result
}

fn game(name: &str) -> Game {
    name.parse::<Problem>().unwrap().valuing_game().unwrap()
}

/// Checks every position of up to `most_piles` piles of up to `largest`.
fn assert_agrees(name: &str, most_piles: u32, largest: u64) {
    let game = game(name);
    let mut rules = game.rules(Kernel::default(), None);
    rules.cover(largest).unwrap();
    let mut known = HashMap::new();
    for (len, code) in
        (0..=most_piles).flat_map(|len| (0..(largest + 1).pow(len)).map(move |code| (len, code)))
    {
        let piles: Vec<u64> = (0..len)
            .map(|pile| code / (largest + 1).pow(pile) % (largest + 1))
            .collect();
        let context = format!("{name} {piles:?}");
        assert_eq!(
            rules.wins(&piles),
            wins(name, &piles, &mut known),
            "{context}"
        );

        let legal: HashMap<_, _> = moves(name, &piles).into_iter().collect();
        let mut is_winning = |attempt: &Move| {
            legal
                .get(attempt)
                .map(|after| !wins(name, after, &mut known))
        };
        let winning: Vec<Move> = legal
            .keys()
            .copied()
            .filter(|attempt| is_winning(attempt) == Some(true))
            .collect();
        assert_eq!(
            rules.first_move(&piles),
            winning
                .iter()
                .copied()
                .min_by_key(|&first| (first.pile(), first)),
            "{context}"
        );
        if game.abilities().moves != Some(MoveForm::TakeOrSplit) {
            assert_eq!(rules.count_moves(&piles), winning.len() as u64, "{context}");
        }
        for (attempt, after) in legal
            .iter()
            .filter(|(attempt, _)| !matches!(attempt, Move::Split { .. }))
        {
            let mut played = piles.clone();
            rules
                .changes(&piles, *attempt)
                .into_iter()
                .flatten()
                .for_each(|(pile, size)| played[pile] = size as u64);
            assert_eq!(played, *after, "{context}");
        }
        let most = largest.max(len.into());
        for (pile, b) in (0..=piles.len()).flat_map(|pile| (0..=most).map(move |b| (pile, b))) {
            let pairs = (0..=b).flat_map(|a| {
                [
                    Move::Split {
                        pile,
                        leaves: [a, b],
                    },
                    Move::Stones {
                        from: pile,
                        to: [a as usize, b as usize],
                    },
                ]
            });
            for attempt in pairs.chain([Move::Take { pile, leaves: b }]) {
                assert_eq!(
                    rules.wins_by(&piles, attempt),
                    is_winning(&attempt),
                    "{context} {attempt:?}"
                );
            }
        }
    }
}

#[test]
fn nim_and_its_variants_agree_with_the_game_tree() {
    assert_agrees("nim", 4, 7);
    assert_agrees("misere-nim", 5, 3);
    assert_agrees("misere-nim", 3, 8);
    assert_agrees("staircase", 5, 3);
    assert_agrees("half", 2, 33);
    assert_agrees("lasker", 3, 8);
    assert_agrees("lasker", 2, 15);
}

#[test]
fn stones_agrees_with_the_game_tree() {
    assert_agrees("stones", 4, 4);
    assert_agrees("stones", 5, 2);
    assert_agrees("stones", 6, 1);
}

#[test]
fn tabled_games_agree_with_the_game_tree() {
    for name in [
        "0.77",
        "0.137",
        "0.6",
        "0.007",
        "4.005",
        "4.0",
        "0.4",
        "0.0",
        "grundy",
        "sub:1,3,4",
        "sub:2",
    ] {
        assert_agrees(name, 2, 13);
        assert_agrees(name, 3, 5);
    }
}

#[test]
fn ranges_sequences_and_conditions_agree_with_the_game_tree() {
    let plain = [
        "1..1",
        "1..4",
        "2..5",
        "3..3",
        "4..6",
        "1..3,7",
        "primes",
        "squares",
        "fibonacci",
        "powers",
    ];
    let scripted = cfg!(feature = "lua").then(|| "take:n % k == 0".to_owned());
    for name in plain
        .map(|list| format!("sub:{list}"))
        .into_iter()
        .chain(scripted)
    {
        assert_agrees(&name, 2, 22);
        assert_agrees(&name, 3, 5);
    }
}

#[test]
fn stones_finds_the_first_of_all_triples_in_long_positions() {
    let rules = game("stones").rules(Kernel::default(), None);
    let mut random = Random::new(1);
    for len in (1..=60).cycle().take(600) {
        let piles: Vec<u64> = (0..len)
            .map(|_| random.pick(&[0, 0, 1, 2, u64::MAX]))
            .collect();
        let triples = (0..len).flat_map(|from| {
            (from + 1..len)
                .flat_map(move |j| (j..len).map(move |k| Move::Stones { from, to: [j, k] }))
        });
        assert_eq!(
            rules.first_move(&piles),
            triples
                .into_iter()
                .find(|&triple| rules.wins_by(&piles, triple) == Some(true))
        );
    }
}

#[test]
fn stones_values_are_the_published_ones_and_then_the_numbers_with_odd_bit_counts() {
    let values: Vec<u16> = (0..stones::MAX_PILES).map(stones::value_at).collect();
    assert_eq!(
        values[..23],
        [
            0, 1, 2, 4, 7, 8, 11, 13, 14, 16, 19, 21, 22, 25, 26, 28, 31, 32, 35, 37, 38, 41, 42
        ]
    );
    assert!(
        values[1..].iter().copied().eq((1..)
            .filter(|value: &u16| value.count_ones() % 2 == 1)
            .take(999))
    );
}

#[test]
fn laskers_first_move_is_the_first_of_all_its_moves() {
    let rules = game("lasker").rules(Kernel::default(), None);
    for (pile, other) in (0..140)
        .flat_map(|pile: u64| (pile.saturating_sub(5)..pile + 6).map(move |other| [pile, other]))
        .map(<(_, _)>::from)
    {
        let winning = moves("lasker", &[pile, other])
            .into_iter()
            .filter(|(_, after)| rules.value(after) == 0);
        assert_eq!(
            rules.first_move(&[pile, other]),
            winning
                .map(|(first, _)| first)
                .min_by_key(|&first| (first.pile(), first))
        );
    }
}

#[test]
fn huge_piles_have_winning_moves_and_no_value_wraps() {
    assert_eq!(
        game("lasker")
            .rules(Kernel::default(), None)
            .value(&[u64::MAX]),
        1 << 64
    );
    let mut random = Random::new(2);
    for name in [
        "nim",
        "misere-nim",
        "staircase",
        "lasker",
        "half",
        "kayles",
        "4.005",
        "sub:1,3,4",
        "sub:3..1e18",
        "sub:2^63..2^64-1",
    ] {
        let mut rules = game(name).rules(Kernel::default(), None);
        rules.cover(u64::MAX).unwrap();
        for _ in 0..2000 {
            let piles = [(); 3].map(|()| u64::MAX - random.of_any_size(0..=u64::MAX));
            let verdict = rules
                .first_move(&piles)
                .map(|first| rules.wins_by(&piles, first));
            assert_eq!(
                verdict,
                rules.wins(&piles).then_some(Some(true)),
                "{name} {piles:?}"
            );
        }
    }
}

#[test]
fn a_digest_knows_what_the_whole_position_does() {
    let rules = game("nim").rules(Kernel::default(), None);
    let mut random = Random::new(3);
    for _ in 0..2000 {
        let largest = random.pick(&[1, 7, u64::MAX]);
        let piles: Vec<u64> = (0..random.within(0..=9))
            .map(|_| random.within(0..=largest))
            .collect();
        let mut digest = Digest::new(false);
        for (first, part) in (0..).step_by(2).zip(piles.chunks(2)) {
            let mut later = Digest::new(false);
            later.add(first, part);
            digest.merge(&later);
        }
        assert_eq!(
            (digest.first_move(&[]), digest.count_moves(&[])),
            (rules.first_move(&piles), rules.count_moves(&piles))
        );
    }
}

mod patterns {
    use super::PatternKind::{Arithmetic, Outcomes, Periodic};
    use super::*;
    use crate::Solver;

    fn pattern(name: &str, last: u64) -> Option<(PatternKind, u64, u64)> {
        let solver = Solver::new(name.parse::<Problem>().unwrap());
        let values = solver.table(0..=last).unwrap();
        let found = Pattern::find(last, |pile| values[pile as usize])?;
        Some((found.kind, found.preperiod, found.period))
    }

    #[test]
    fn known_patterns_are_found() {
        assert_eq!(pattern("kayles", 150), Some((Periodic, 71, 12)));
        assert_eq!(pattern("sub:powers", 100), Some((Periodic, 0, 3)));
        assert_eq!(pattern("nim", 100), Some((Arithmetic { saltus: 1 }, 0, 1)));
        assert_eq!(
            pattern("lasker", 100),
            Some((Arithmetic { saltus: 4 }, 1, 4))
        );
        assert_eq!(pattern("grundy", 4000), Some((Outcomes, 1223, 1)));
    }

    #[test]
    fn outcomes_can_repeat_from_pile_0_or_1() {
        let found = |at_0| {
            Pattern::find(99, |pile| {
                if pile == 0 {
                    at_0
                } else {
                    (pile % 2 * pile * pile).into()
                }
            })
        };
        for (at_0, preperiod) in [(0, 0), (7, 1)] {
            assert_eq!(
                found(at_0),
                Some(Pattern {
                    kind: Outcomes,
                    preperiod,
                    period: 2
                })
            );
        }
    }

    #[test]
    fn too_little_evidence_is_no_pattern() {
        (0..300).for_each(|last| assert_eq!(pattern("half", last), None, "{last}"));
        assert_eq!(pattern("sub:squares", 3000), None);
        assert_eq!(pattern("nim", 11), None);
        assert_eq!(
            Pattern::find(100, |pile| (pile * pile % 101 % 2 * pile).into()),
            None
        );
    }
}
