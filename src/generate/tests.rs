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
        for magnitude in (0..=64).cycle().take(2000) {
            let request = Request {
                distribution: random.pick(Profile::Mixed.distributions()),
                scale: Scale {
                    magnitude,
                    ..Scale::short(random.within(0..=99))
                },
                count: None,
            };
            let [drawn, expected] = [&mut fast, &mut general].map(|drawer| {
                let mut case = vec![9; 5];
                (drawer.draw(&mut random.clone(), request, &mut case)).unwrap();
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
