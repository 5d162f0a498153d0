use super::draw::{Drawer, Request};
use super::*;
use crate::random::Random;
use crate::{Problem, Solver};

#[test]
fn the_plain_layouts_are_drawn_as_the_general_path_draws_them() {
    for file in [
        "input = 'n a[n]'\nlimits = { n = '0..90', a = '3..1e7' }",
        "input = 'n; a[n]'\nlimits = { n = { range = '2..', total = 50 }, a = '0..' }",
        "input = 'a b; c'\nlimits = { a = '0..2^64-1', b = '5..', c = '7..7' }",
    ] {
        let problem = Problem::from_toml(file).unwrap();
        let [mut fast, mut general] = [(); 2].map(|()| Drawer::new(&problem, false).unwrap());
        assert!(general.plain.take().is_some(), "{file}");
        let mut random = Random::new(1);
        for shift in (0..64).cycle().take(2000) {
            let request = Request {
                distribution: random.pick(Profile::Mixed.distributions()),
                scale: Scale::new(random.within(0..=99), u64::MAX >> shift),
                count: None,
            };
            let [drawn, expected] = [&mut fast, &mut general].map(|drawer| {
                let mut case = vec![9; 5];
                drawer
                    .draw(&mut random.clone(), request, &mut case)
                    .unwrap();
                case
            });
            assert_eq!(drawn, expected, "{file}");
            assert_eq!(general.check(&drawn), Ok(()), "{file}");
        }
    }
}

/// The outcome is often known from the move that was played, or from the end of a long list alone.
#[test]
fn a_case_has_the_outcome_that_the_sampler_gives() {
    let list = |game| format!("game = '{game}'\nlimits = {{ n = '1..20000', a = '0..40' }}");
    let games = [
        "nim",
        "misere-nim",
        "staircase",
        "kayles",
        "lasker",
        "nimble",
    ];
    let others = [
        "game = 'misere-nim'\nlimits = { n = '9000..9001', a = '0..2' }",
        "game = 'stones'\nlimits = { n = '1..40', a = '0..3' }",
        "game = 'sub:2..a'\ninput = 'a b'\npiles = ['a', 'b']\nlimits = { a = '2..30' }",
        "game = 'euclid'\ninput = 'a k b'\npiles = ['b', 'a']",
        "game = 'fibonacci-nim'\ninput = 'a'",
    ];
    for file in games.map(list).into_iter().chain(others.map(String::from)) {
        let solver = Solver::new(Problem::from_toml(&file).unwrap());
        let mut sampler = Sampler::new(&solver, 1, Profile::Mixed.into()).unwrap();
        let mut evaluator = solver.evaluator();
        let mut case = Case::default();
        for _ in 0..150 {
            sampler.draw(Scale::FULL, &mut case).unwrap();
            let wins = evaluator.wins(&case.numbers);
            assert_eq!(case.wins, wins.unwrap(), "{file}");
        }
    }
}

mod small_cases {
    use std::collections::HashSet;

    use super::*;

    fn cases(file: &str, most_steps: usize) -> (Vec<Vec<u64>>, bool) {
        let solver = Solver::new(Problem::from_toml(file).unwrap());
        let mut small = SmallCases::new(solver.problem()).unwrap();
        let mut evaluator = solver.evaluator();
        let step = |_| small.step(&mut evaluator).unwrap().map(<[u64]>::to_vec);
        (
            (0..most_steps).filter_map(step).collect(),
            small.is_finished(),
        )
    }

    #[test]
    fn the_smallest_come_first() {
        let expected = [[1, 1], [1, 2], [2, 1], [1, 3], [2, 2], [3, 1]];
        assert_eq!(
            cases("input = 'a b'", 6),
            (expected.map(Vec::from).into(), false)
        );
    }

    #[test]
    fn a_narrow_field_wastes_no_steps() {
        let (found, _) = cases("input = 'a b'\nlimits = { a = '0..1e9', b = '0..1' }", 1000);
        assert_eq!(found.len(), 1000);
    }

    #[test]
    fn every_case_comes_once() {
        for (input, limits, count) in [
            ("n a[n]", "n = '0..3', a = '1..4'", 1 + 4 + 16 + 64),
            (
                "n a[n]",
                "n = '1..3', a = { range = '1..4', distinct = true }",
                4 + 12 + 24,
            ),
            (
                "n a[n]",
                "n = '1..3', a = { range = '1..4', sorted = true }",
                4 + 10 + 20,
            ),
            (
                "n a[n]",
                "n = '1..2', a = { range = '1..9', total = 4 }",
                4 + 6,
            ),
            ("n; l r * n", "n = '1..2', l = '1..r', r = '1..3'", 6 + 36),
            (
                "n; k a[k] * n",
                "n = '1..2', k = '0..2', a = '1..2'",
                7 + 49,
            ),
            ("x y", "x = '-2..5', y = '-4..1'", 8 * 6),
            (
                "w s",
                "w = { words = ['A', 'B'] }, s = { letters = 'a-c', length = '1..3' }",
                2 * (3 + 9 + 27),
            ),
            (
                "n; u v * n-1",
                "n = '1..5', u = '1..n' }\ngraph = { edges = ['u', 'v'], shape = 'tree'",
                1 + 1 + 2 + 6 + 24,
            ),
            (
                "n m; u v * m",
                "n = '1..4', m = '0..9', u = '1..n' }\ngraph = { edges = ['u', 'v'], shape = 'dag'",
                1 + 2 + 8 + 64,
            ),
        ] {
            let (found, is_finished) =
                cases(&format!("input = '{input}'\nlimits = {{ {limits} }}"), 5000);
            let distinct: HashSet<_> = found.iter().collect();
            assert_eq!(
                (found.len(), distinct.len(), is_finished),
                (count, count, true),
                "{limits}"
            );
        }
    }
}

/// The numbers of the first cases that a profile draws for a test.
fn drawn_for_tests(file: &str, selection: Selection, count: usize) -> Vec<Case> {
    let solver = Solver::new(Problem::from_toml(file).unwrap());
    let mut sampler = Sampler::for_tests(&solver, 1, selection).unwrap();
    let draw = |_| {
        let mut case = Case::default();
        assert!(sampler.draw(Scale::FULL, &mut case).unwrap());
        case
    };
    (0..count).map(draw).collect()
}

#[test]
fn numbers_with_structure_have_large_factors_or_many_divisors() {
    let file = "input = 'a'\nlimits = { a = '1..1e9' }";
    let cases = drawn_for_tests(file, Profile::Factors.into(), 200);
    let numbers = || cases.iter().map(|case| case.numbers[0]);
    let least_factor =
        |number: u64| (2..=number.isqrt()).find(|factor| number.is_multiple_of(*factor));
    let large = || numbers().filter(|&number| number > 700_000_000);
    assert!(large().any(|number| least_factor(number).is_none()));
    assert!(large().any(|number| least_factor(number).is_some_and(|p| p * p == number)));
    assert!(
        large().any(|number| least_factor(number).is_some_and(|p| p > 25_000 && p * p < number))
    );
    // The largest highly composite number up to 10^9 has 1344 divisors.
    assert!(numbers().any(|number| number == 735_134_400));
    assert!(numbers().any(|number| number < 1000));
}

#[test]
#[cfg(feature = "lua")]
fn a_long_loss_is_random_even_where_no_move_can_be_named() {
    for value in ["x % 7", "x"] {
        let script = format!("function value(x) return {value} end");
        let file = format!("script = '{script}'\nlimits = {{ n = '500..500', a = '1..1e9' }}");
        let (profile, outcome) = (Profile::Uniform, Some(false));
        for mut case in drawn_for_tests(&file, Selection { profile, outcome }, 5) {
            case.numbers.sort_unstable();
            case.numbers.dedup();
            assert!(case.numbers.len() >= 499, "{value}");
        }
    }
}
