//! Games of arithmetic: on pairs, toward a target, and by division.

use crate::Family;
use crate::oracle::Framing::{self, Count, Eof, One, Zero};
use crate::oracle::{Oracle, bags, counted, line, lists, rows, tuples, word};
use crate::search::{game, is_prime_power, pieces};

pub const ORACLES: Family = &[
    ("poj1067", || wythoff(Eof, 40)),
    ("luogu2252", || wythoff(One, 13)),
    ("poj2348", poj2348),
    ("poj2505", poj2505),
    ("hdu2149", hdu2149),
    ("hdu4764", hdu4764),
    ("uva11859", uva11859),
    ("cf850c", cf850c),
];

fn wythoff(framing: Framing, largest: u64) -> Oracle {
    let wins = game(|p| {
        let first = (0..p[0]).map(|left| vec![left, p[1]]);
        let second = (0..p[1]).map(|left| vec![p[0], left]);
        let both = (1..=p[0].min(p[1])).map(|k| vec![p[0] - k, p[1] - k]);
        first.chain(second).chain(both).collect()
    });
    framing.winners("1/0", lists(2..=2, 0..=largest), line, wins)
}

fn poj2348() -> Oracle {
    let wins = game(|p| {
        let (low, high) = (p[0].min(p[1]), p[0].max(p[1]));
        let most = high.checked_div(low).unwrap_or(0);
        (1..=most).map(|k| vec![low, high - k * low]).collect()
    });
    Zero("0 0").winners("Stan wins/Ollie wins", lists(2..=2, 1..=40), line, wins)
}

fn poj2505() -> Oracle {
    // The target, and the product so far.
    let mut wins = game(|p| match p[1] < p[0] {
        true => (2..=9).rev().map(|k| vec![p[0], p[1] * k]).collect(),
        false => vec![],
    });
    let cases = [2..=330, 2910..=2920, 5830..=5835].map(|n| lists(1..=1, n));
    let start = |n: &[u64]| wins(&[n[0], 1]);
    Eof.winners("Stan wins./Ollie wins.", cases.concat(), line, start)
}

fn hdu2149() -> Oracle {
    Eof.of(lists(2..=2, 1..=16).iter().map(|p| {
        let (m, n) = (p[0], p[1]);
        let mut wins = game(|price| match price[0] < m {
            true => (1..=n).map(|raise| vec![price[0] + raise]).collect(),
            false => vec![],
        });
        let bids: Vec<_> = (1..=n).filter(|&bid| !wins(&[bid])).collect();
        let answer = if bids.is_empty() {
            "none".into()
        } else {
            line(&bids)
        };
        (line(p), answer)
    }))
}

fn hdu4764() -> Oracle {
    Zero("0 0").winners("Tang/Jiang", tuples(&[1..=25, 1..=7]), line, |p| {
        // Reaching the target loses, so it is as good as having no move.
        let safe = |sum: &[u64]| (sum[0] + 1..p[0]).take(p[1] as usize);
        game(|sum| safe(sum).map(|sum| vec![sum]).collect())(&[0])
    })
}

fn uva11859() -> Oracle {
    let mut wins = pieces(|row: &Vec<u64>| {
        tuples(&row.iter().map(|&x| 1..=x).collect::<Vec<_>>())
            .into_iter()
            .filter(|left| left != row)
            .filter(|left| row.iter().zip(left).all(|(x, &y)| x.is_multiple_of(y)))
            .map(|left| vec![left])
            .collect()
    });
    let mut cases = Vec::new();
    for (n, m, largest) in [(2, 1, 25), (3, 1, 8), (2, 2, 6), (1, 3, 4)] {
        for a in lists(n * m..=n * m, 2..=largest) {
            let matrix: Vec<_> = a.chunks(m).map(Vec::from).collect();
            let input = format!("{n} {m}\n{}", rows(&a, m));
            cases.push((input, word("YES/NO", wins(&matrix))));
        }
    }
    Count.of(cases).numbered("Case #")
}

fn cf850c() -> Oracle {
    let powers: Vec<_> = (2..=64).filter(|&q| is_prime_power(q)).collect();
    let wins = game(|a| {
        let divided = |q| {
            a.iter()
                .map(move |&x| if x.is_multiple_of(q) { x / q } else { x })
        };
        let next = powers.iter().map(|&q| divided(q).collect::<Vec<_>>());
        next.filter(|left| left != a).collect()
    });
    // Powers of two make every set of exponents, and a power of three tells their values apart.
    let mut cases = bags(1..=2, 1..=18);
    for exponents in bags(3..=3, 1..=5) {
        let twos: Vec<u64> = exponents.iter().map(|e| 1 << e).collect();
        cases.extend([1, 3, 9, 27].map(|three| [&twos[..], &[three]].concat()));
    }
    One.winners("Mojtaba/Arpa", cases, counted, wins)
}
