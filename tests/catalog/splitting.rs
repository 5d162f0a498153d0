//! Games in which a move may leave more pieces than it found.

use crate::Family;
use crate::oracle::Framing::{Count, Eof, One, Zero};
use crate::oracle::{Oracle, bags, counted, line, lists, tuples, word};
use crate::search::{Search, game, pieces, replace_one, shifted, take};

pub const ORACLES: Family = &[
    ("cses2207", cses2207),
    ("hdu3032", hdu3032),
    ("hdu5795", hdu5795),
    ("acwing894", acwing894),
    ("cf603c", cf603c),
    ("luogu2148", luogu2148),
    ("uva12293", uva12293),
    ("poj2311", poj2311),
    ("stones", uva1378),
    ("hnoi2007", hnoi2007),
];

/// The ways to make two heaps of one, the smaller first.
fn splits(heap: u64) -> impl Iterator<Item = Vec<u64>> {
    (1..=heap / 2).map(move |part| vec![part, heap - part])
}

fn cses2207() -> Oracle {
    let wins = pieces(|&heap| splits(heap).filter(|two| two[0] != two[1]).collect());
    Count.winners("first/second", lists(1..=1, 1..=27), line, wins)
}

fn hdu3032() -> Oracle {
    let wins = pieces(|&heap| {
        take(heap, |_| true)
            .into_iter()
            .chain(splits(heap))
            .collect()
    });
    Count.winners("Alice/Bob", bags(1..=3, 1..=8), counted, wins)
}

fn hdu5795() -> Oracle {
    let wins = pieces(|&heap| {
        let mut next = take(heap, |_| true);
        for least in 1..=heap / 3 {
            let rest = splits(heap - least).filter(|two| two[0] >= least);
            next.extend(rest.map(|two| vec![least, two[0], two[1]]));
        }
        next
    });
    let words = "First player wins./Second player wins.";
    Count.winners(words, bags(1..=3, 1..=9), counted, wins)
}

fn acwing894() -> Oracle {
    // Empty piles are left out.
    let wins = pieces(|&heap: &u64| bags(0..=2, 1..=heap - 1));
    One.winners("Yes/No", bags(1..=4, 1..=4), counted, wins)
}

fn cf603c() -> Oracle {
    let mut cases = Vec::new();
    for (k, largest) in [(1, 24), (2, 8), (3, 6), (4, 4)] {
        let mut wins = pieces(|&heap: &u64| {
            let mut next = take(heap, |taken| taken == 1);
            if heap.is_multiple_of(2) {
                next.push(vec![heap / 2; k]);
            }
            next
        });
        for a in [lists(1..=1, 1..=largest), tuples(&[1..=largest, 1..=4])].concat() {
            let input = format!("{} {k}\n{}", a.len(), line(&a));
            cases.push((input, word("Kevin/Nicky", wins(&a))));
        }
    }
    One.of(cases)
}

/// Who wins pairs of piles, when a move empties one pile and shares the other between the two.
fn sharing(sources: fn(&[u64]) -> &[u64]) -> impl FnMut(&[u64]) -> bool {
    let mut wins = pieces(move |pair: &Vec<u64>| {
        let shared = sources(pair).iter().flat_map(|&pile| splits(pile));
        shared.map(|pair| vec![pair]).collect()
    });
    move |piles| wins(&piles.chunks(2).map(Vec::from).collect::<Vec<_>>())
}

fn luogu2148() -> Oracle {
    let cases = [
        lists(2..=2, 1..=17),
        tuples(&[1..=9, 1..=9, 1..=1, 1..=8]),
        tuples(&[1..=1, 1..=4, 2..=3, 1..=4, 1..=8, 1..=1]),
    ];
    Count.winners("YES/NO", cases.concat(), counted, sharing(|pair| pair))
}

fn uva12293() -> Oracle {
    let mut wins = sharing(|pair| &pair[1..]);
    Zero("0").winners("Alice/Bob", lists(1..=1, 2..=70), line, |n| {
        wins(&[1, n[0]])
    })
}

fn poj2311() -> Oracle {
    let cuts = |&[w, h]: &[u64; 2]| {
        let down = splits(w).map(|two| vec![[two[0], h], [two[1], h]]);
        let across = splits(h).map(|two| vec![[w, two[0]], [w, two[1]]]);
        down.chain(across).collect()
    };
    let mut search = Search::new(|sheets: &Vec<[u64; 2]>| {
        let next = replace_one(sheets, cuts);
        // Cutting out a single cell ends the game: the other player is left with nothing.
        let ends = next.iter().any(|sheets| sheets.contains(&[1, 1]));
        if ends { vec![vec![]] } else { next }
    });
    let cases = [lists(2..=2, 2..=7), tuples(&[2..=3, 8..=16])].concat();
    Eof.winners("WIN/LOSE", cases, line, |p| {
        search.wins(&vec![[p[0], p[1]]])
    })
}

/// The moves of the stone game, in the judges' order, each with the piles that it leaves.
fn stone_moves(a: &[u64]) -> Vec<(String, Vec<u64>)> {
    let mut moves = Vec::new();
    for i in (0..a.len()).filter(|&i| a[i] > 0) {
        for j in i + 1..a.len() {
            for k in j..a.len() {
                let mut left = shifted(a, i, j, 1);
                left[k] += 1;
                moves.push((format!("{i} {j} {k}"), left));
            }
        }
    }
    moves
}

/// Cases of the stone game, with their first winning move and the number of those.
fn stone_cases() -> impl Iterator<Item = (String, String, usize)> {
    let mut wins = game(|a| stone_moves(a).into_iter().map(|(_, left)| left).collect());
    let cases = [lists(2..=4, 0..=2), lists(5..=5, 0..=1)].concat();
    cases.into_iter().map(move |a| {
        let mut moves = stone_moves(&a);
        moves.retain(|(_, left)| !wins(left));
        let first = moves.first().map_or("-1 -1 -1", |(text, _)| text);
        (counted(&a), first.into(), moves.len())
    })
}

fn uva1378() -> Oracle {
    let cases = stone_cases().map(|(input, first, _)| (input, first));
    Zero("0").of(cases).numbered("Game ")
}

fn hnoi2007() -> Oracle {
    Count.of(stone_cases().map(|(input, first, count)| (input, format!("{first}\n{count}"))))
}
