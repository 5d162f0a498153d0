//! Holds the scripts' formulas to exact arithmetic, on numbers up to 2^63-1.
//!
//! The searches prove each formula on small numbers. This shows that no float and no overflow
//! changes it on large ones: a case gets the right answer, or an error.

use grundy::{Framing, Problem, Report, Solver};

const TOP: u128 = (1 << 63) - 1;

/// Numbers at which floats round, sums wrap, or one of the formulas changes.
fn edges() -> Vec<u128> {
    let mut seeds: Vec<u128> = (0..=63).step_by(3).map(|bit| 1 << bit).collect();
    seeds.extend([1 << 53, 1 << 62, 3 << 61, TOP / 3]);
    seeds.extend(
        [94_906_267, 134_217_729, 3_037_000_499, 4_294_967_295].map(|k: u128| k * (k + 1) / 2),
    );
    seeds.extend((12..=15).flat_map(|power| [18u128.pow(power), 18u128.pow(power) / 2]));
    seeds.extend(fibonacci().into_iter().rev().take(20).step_by(3));
    let near = seeds
        .into_iter()
        .flat_map(|seed| seed.saturating_sub(2)..=seed + 1);
    near.filter(|number| (1..=TOP).contains(number)).collect()
}

fn fibonacci() -> Vec<u128> {
    let pairs = std::iter::successors(Some((1, 2)), |&(a, b)| Some((b, a + b)));
    pairs.map(|(a, _)| a).take_while(|&a| a <= TOP).collect()
}

fn pairs() -> Vec<(u128, u128)> {
    let edges = edges();
    let with_others = |&a| {
        edges
            .iter()
            .skip(a as usize % 5)
            .step_by(5)
            .map(move |&b| (a, b))
    };
    edges
        .iter()
        .flat_map(with_others)
        .chain([(TOP, TOP)])
        .collect()
}

/// Each case is its input and its answer, with no prefix. A few may be refused.
fn compare(name: &str, report: Option<Report>, cases: impl Iterator<Item = (String, String)>) {
    let mut problem = name.parse::<Problem>().unwrap().with_framing(Framing::Eof);
    if let Some(report) = report {
        problem = problem.with_report(report).unwrap();
    }
    let solver = Solver::new(problem);
    let mut cases: Vec<_> = cases.collect();
    let mut refusals_left = cases.len() / 5;
    while !cases.is_empty() {
        let input: String = cases
            .iter()
            .map(|(input, _)| format!("{input}\n"))
            .collect();
        let mut output = Vec::new();
        let result = solver.solve(input.as_bytes(), &mut output, drop);
        let answered = match result {
            Err(error) => error.case().unwrap() as usize - 1,
            _ => cases.len(),
        };
        let mut rest = str::from_utf8(&output).unwrap();
        for (input, answer) in cases.drain(..answered) {
            let after = rest.strip_prefix(&format!("{answer}\n"));
            rest = after.unwrap_or_else(|| panic!("{name}: {input:?} should give {answer:?}"));
        }
        if !cases.is_empty() {
            assert!(
                refusals_left > 0,
                "{name} refuses too much, such as {:?}",
                cases[0]
            );
            refusals_left -= 1;
            cases.remove(0);
        }
    }
}

fn values(name: &str, cases: impl Iterator<Item = (String, u128)>) {
    compare(
        name,
        Some(Report::Value),
        cases.map(|(input, value)| (input, value.to_string())),
    );
}

fn winners(name: &str, [win, loss]: [&str; 2], cases: impl Iterator<Item = (String, bool)>) {
    let word = |wins| if wins { win } else { loss }.to_owned();
    compare(name, None, cases.map(|(input, wins)| (input, word(wins))));
}

#[test]
fn values_of_one_number_are_exact() {
    let each = |layout: &'static str, value: fn(u128) -> u128| {
        edges()
            .into_iter()
            .map(move |x| (layout.replace('x', &x.to_string()), value(x)))
    };
    values("cf768e", each("1\nx", |x| ((8 * x + 1).isqrt() - 1) / 2));
    values(
        "hdu5795",
        each("1\nx", |x| {
            x + u128::from(x % 8 == 7) - u128::from(x % 8 == 0)
        }),
    );
    values("acwing892", each("3\nx 5 1", |x| x ^ 1));
    values("spoj-qcj3", each("3\n0 0 x", |x| x % 2 * 3));
    values("hackerrank-nimble", each("3\n0 0 x", |x| x % 2 * 2));
    values("arc091f", each("1\nx 1", |x| x));
    values("arc091f", each("1\nx 2", |x| x >> (x.trailing_ones() + 1)));
    values(
        "cf603c",
        each("1 2\nx", |x| if x <= 2 { x } else { 1 - x % 2 }),
    );
    fn odd_k(x: u128) -> u128 {
        match x {
            ..=4 => [0, 1, 0, 1, 2][x as usize],
            _ if x % 2 == 1 => 0,
            _ => 1 + u128::from(odd_k(x / 2) == 1),
        }
    }
    values("cf603c", each("1 3\nx", odd_k));
    // Larger primes take more steps than a test should.
    let powers = (1..=39).map(|power| (format!("1 1\n{}", 3u128.pow(power)), power.into()));
    values("uva11859", powers);
    let powers = (1..=14).map(|power| (format!("1\n{}", 7u128.pow(power)), power.into()));
    values("cf850c", powers);
}

#[test]
fn values_of_two_numbers_are_exact() {
    let each = |layout: &'static str, value: fn(u128, u128) -> u128| {
        let text = move |x: u128, y: u128| {
            layout
                .replace('x', &x.to_string())
                .replace('y', &y.to_string())
        };
        pairs()
            .into_iter()
            .map(move |(x, y)| (text(x, y), value(x, y)))
    };
    fn xor_below(stop: u128) -> u128 {
        (stop - stop % 4..stop).fold(0, |xor, number| xor ^ number)
    }
    values(
        "cf15c",
        each("1\nx y", |x, y| xor_below(x + y) ^ xor_below(x)),
    );
    values(
        "hdu1730",
        each("1 2\nx y", |x, y| x.abs_diff(y).saturating_sub(1)),
    );
    values(
        "poj1704",
        each("2\nx y", |x, y| x.abs_diff(y).saturating_sub(1)),
    );
    let sorted = pairs().into_iter().map(|(x, y)| (x.min(y), x.max(y)));
    let gaps = sorted.map(|(x, y)| (format!("2\n{x} {y}"), y - x));
    values("luogu3480", gaps);
    values(
        "luogu2148",
        each("2\nx y", |x, y| ((x - 1) | (y - 1)).trailing_ones().into()),
    );
    values("hdu4764", each("x y", |x, y| (x - 1) % (y + 1)));
    values("uva11311", each("x y 0 0", |x, y| (x - 1) ^ (y - 1)));
}

#[test]
fn winners_are_exact() {
    let one = |wins: fn(u128) -> bool| edges().into_iter().map(move |x| (x.to_string(), wins(x)));
    let two = |wins: fn(u128, u128) -> bool| {
        pairs()
            .into_iter()
            .map(move |(x, y)| (format!("{x} {y}"), wins(x, y)))
    };
    winners(
        "hdu2516",
        ["First win", "Second win"],
        one(|x| !fibonacci().contains(&x)),
    );
    winners("poj2484", ["Alice", "Bob"], one(|x| x <= 2));
    let is_in_first_half =
        |x| (0..17).any(|power| (18u128.pow(power) + 1..=9 * 18u128.pow(power)).contains(&x));
    let targets = edges().into_iter().filter(|&x| x > 1);
    winners(
        "poj2505",
        ["Stan wins.", "Ollie wins."],
        targets.map(|x| (x.to_string(), is_in_first_half(x))),
    );
    let either_is_odd = two(|x, y| (x | y) % 2 == 1);
    winners(
        "cses2208",
        ["first", "second"],
        either_is_odd.map(|(text, wins)| (format!("2\n{text}"), wins)),
    );
    let one_two_k = |n: u128, k: u128| match k % 3 {
        0 => !(n % (k + 1)).is_multiple_of(3) || n % (k + 1) == k,
        _ => !n.is_multiple_of(3),
    };
    winners("cf1194d", ["Alice", "Bob"], two(one_two_k));
    // `x > y * PHI` is `x^2 > y * (x + y)`.
    let euclid = |x: u128, y: u128| x == y || x.max(y).pow(2) > x.min(y) * (x + y);
    winners("poj2348", ["Stan wins", "Ollie wins"], two(euclid));
    for name in ["poj1067", "luogu2252"] {
        let near_losses = edges().into_iter().filter(|&d| d < TOP / 3).flat_map(|d| {
            let low = (d + (5 * d * d).isqrt()) / 2;
            (low - 1..=low + 1).map(move |x| (format!("{x} {}", x + d), x != low))
        });
        winners(name, ["1", "0"], near_losses);
    }
}

#[test]
fn texts_are_exact() {
    let unequal = || pairs().into_iter().filter(|(x, y)| x > y);
    compare(
        "hdu2176",
        None,
        unequal().map(|(x, y)| (format!("2\n{x} {y}"), format!("Yes\n{x} {y}"))),
    );
    compare(
        "luogu1247",
        None,
        unequal().map(|(x, y)| (format!("2\n{x} {y}"), format!("{} 1\n{y} {y}", x - y))),
    );
    let bid = |m: u128, n: u128| match m % (n + 1) {
        0 => "none".into(),
        bid => bid.to_string(),
    };
    compare(
        "hdu2149",
        None,
        unequal()
            .chain([(TOP, TOP)])
            .map(|(m, n)| (format!("{m} {n}"), bid(m, n))),
    );
    let letters = |x: u128| ["L", "W", "W"][(x % 3) as usize].to_owned();
    compare(
        "poj2960",
        None,
        edges()
            .into_iter()
            .map(|x| (format!("2 1 2\n1\n1 {x}"), letters(x))),
    );
    let first_move = |x: u128| match x % 3 {
        0 => "NO".into(),
        amount => format!("YES\n1 {amount}"),
    };
    compare(
        "bzoj1874",
        None,
        edges()
            .into_iter()
            .map(|x| (format!("1\n{x}\n2\n1\n2"), first_move(x))),
    );
}
