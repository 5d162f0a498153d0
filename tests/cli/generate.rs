//! `grundy gen`

use crate::sandbox::{Sandbox, lowered_limits};

const GAMES: [&str; 14] = [
    "wythoff",
    "euclid",
    "fibonacci-nim",
    "nimble",
    "silver-dollar",
    "misere-nim",
    "staircase",
    "lasker",
    "half",
    "grundy",
    "kayles",
    "officers",
    "4.005",
    "sub:1,3,4",
];
const PROFILES: [&str; 17] = [
    "mixed",
    "uniform",
    "random",
    "winning",
    "losing",
    "small",
    "max",
    "limits",
    "single",
    "equal",
    "ones",
    "even",
    "sparse",
    "powers",
    "one-bit",
    "bulk",
    "boundaries",
];

fn names(sandbox: &Sandbox) -> Vec<String> {
    sandbox
        .problems()
        .into_iter()
        .chain(GAMES.map(String::from))
        .collect()
}

#[test]
fn what_gen_writes_is_valid_and_repeatable_and_what_solve_writes_passes() {
    let sandbox = Sandbox::new();
    for name in names(&sandbox) {
        let generate = format!("grundy gen {name} --seed 1 {}", lowered_limits(&name));
        sandbox.ok(&format!(
            "{generate} -j 1 -o in && grundy validate {name} in"
        ));
        sandbox.ok(&format!("{generate} -j 3 | cmp - in"));
        sandbox.expect_stderr(
            &format!("grundy solve {name} --strict in > out && grundy check {name} in out out"),
            0,
            "ok ",
        );
    }
}

#[test]
fn every_profile_keeps_to_odd_limits() {
    let sandbox = Sandbox::new();
    let setups = [
        "stones --max-piles 40 --max-heap 1",
        "staircase --min-heap 18446744073709551614 --max-heap 18446744073709551615 --framing zero",
        "kayles --min-heap 0 --max-heap 0 --max-piles 1 --framing count",
        "cses1730 --min-heap 5 --max-heap 7 --max-cases 3",
        "silver-dollar --max-piles 6 --max-heap 7",
        "nim --input a --limit a=0..3 --framing zero",
        "wythoff --min-heap 3 --max-heap 9",
        "acwing893 --limit s=1..3 --limit n=0..4 --max-heap 9",
        "nim --input 'a b; c x[c] * b' --piles x --framing zero --limit a=0..b --limit b=0..3 --limit c=0..a --limit x=c..5",
    ];
    for (setup, profile) in setups
        .into_iter()
        .flat_map(|setup| PROFILES.map(|profile| (setup, profile)))
    {
        if setup.starts_with("kayles") && profile == "winning"
            || setup.contains("--input a ") && profile == "losing"
        {
            sandbox.expect_stderr(
                &format!("grundy gen {setup} --profile {profile}"),
                2,
                "no position with this profile's outcome",
            );
            continue;
        }
        let script = format!(
            "grundy gen {setup} --seed 2 --profile {profile} -o in && grundy validate {setup} in"
        );
        sandbox.expect_stdout(&script, 0, "in: valid");
    }
}

#[test]
fn each_outcome_is_at_least_three_cases_in_ten() {
    let sandbox = Sandbox::new();
    let long_runs =
        ["nim", "stones", "grundy", "sub:1"].map(|name| (name.to_owned(), "--cases 30000"));
    // The answers to these are not one win or loss.
    let names = names(&sandbox)
        .into_iter()
        .filter(|name| !["cses1729", "lightoj1020", "poj2960"].contains(&name.as_str()));
    for (name, amount) in names.map(|name| (name, "--cases 60")).chain(long_runs) {
        let (options, is_loss): (_, fn(&str) -> bool) = match name.as_str() {
            "bzoj1874" | "hdu2176" | "hdu2149" | "luogu1247" | "uva10561" => ("", |answer| {
                ["NO", "No", "none", "lose", "LOSING"].contains(&answer)
            }),
            _ => ("--report winner --words W,L --prefix ''", |answer| {
                answer == "L"
            }),
        };
        let (limits, problem) = (lowered_limits(&name), format!("{name} --framing eof"));
        let script = format!(
            "grundy gen {problem} --seed 3 {amount} {limits} | grundy solve {problem} {options} --stats"
        );
        let ran = sandbox.expect_stderr(&script, 0, " cases, ");
        let cases: f64 = amount["--cases ".len()..].parse().unwrap();
        let share = ran.stdout.lines().filter(|answer| is_loss(answer)).count() as f64 / cases;
        assert!((0.3..=0.7).contains(&share), "{name}: {share}");
    }
}

#[test]
fn a_cap_on_all_piles_leaves_room_for_losses() {
    Sandbox::new().ok(
        "grundy gen cses1730 --cases 100000 --profile losing --seed 1 | grundy validate cses1730",
    );
}

#[test]
fn an_outcome_and_the_fewest_piles_combine_with_any_profile() {
    let sandbox = Sandbox::new();
    for problem in ["nim", "hackerrank-poker-nim"] {
        for profile in PROFILES.iter().filter(|name| !name.ends_with("ing")) {
            for (outcome, word) in [("win", "W\n"), ("lose", "L\n")] {
                // Equal piles are won only if they are odd in number, and lost only if even.
                let fewest = if outcome == "win" { 5 } else { 6 };
                let most = if outcome == "win" { 9 } else { 10 };
                let setup = format!("{problem} --min-piles {fewest} --max-piles {most}");
                let answers = sandbox.ok(&format!(
                    "grundy gen {setup} --profile {profile} --outcome {outcome} --cases 20 --seed 1 -o in &&
                    grundy validate {setup} in > /dev/null && grundy solve {problem} --words W,L in"
                ));
                assert_eq!(answers, word.repeat(20), "{problem} {profile}");
            }
        }
    }
    for (options, refusal) in [
        ("nim --profile winning --outcome lose", "contradicts"),
        ("nim --min-piles 21", "no case fits"),
        ("poj1067 --min-piles 2", "--min-piles has nothing to change"),
        ("poj2960 --outcome win", "add wins()"),
    ] {
        sandbox.expect_stderr(&format!("grundy gen {options}"), 2, refusal);
    }
}

/// A long case is drawn in parts, and in misère play lost parts need not add up to a loss.
#[test]
fn long_cases_have_the_outcome_asked_for() {
    let sandbox = Sandbox::new();
    for game in [
        "misere-nim",
        "misere-nim --max-heap 2",
        "misere-nim --min-heap 0 --max-heap 2",
        "staircase",
    ] {
        let name = game.split(' ').next().unwrap();
        for (profile, word) in [("losing", "No\n"), ("winning", "Yes\n")] {
            let answers = sandbox.ok(&format!(
                "grundy gen {game} --profile {profile} --max-piles 10000 --cases 300 --seed 1 | grundy solve {name}"
            ));
            assert_eq!(answers, word.repeat(300), "{game}");
        }
    }
}

#[test]
fn passing_a_limit_or_missing_the_balance_is_a_warning() {
    let sandbox = Sandbox::new();
    for (options, warning) in [
        ("luogu2197 --cases 50", "the judge allows only 10 cases"),
        ("uva1482 --size 1M", "the judge allows only 100 cases"),
        ("cses1730 --size 3M", "`n` to add up to only 200000"),
        ("cses1730 --min-piles 5e4 --cases 5", "only 4 cases"),
        (
            "kayles --max-piles 1 --min-heap 0 --profile uniform --cases 2000",
            "of 2000 cases are losses",
        ),
    ] {
        sandbox.expect_stderr(&format!("grundy gen {options} --seed 1 -o in"), 0, warning);
    }
    sandbox.ok("grundy gen cses1730 --min-piles 5e4 --seed 1 | grundy validate cses1730");
}

#[test]
fn a_size_is_met_closely_even_with_a_count_first() {
    let sandbox = Sandbox::new();
    for name in ["nim", "hdu3032"] {
        let text = sandbox.ok(&format!("grundy gen {name} --size 1M --max-cases 1e6 --seed 4 | tee in && grundy solve {name} --strict in > /dev/null"));
        assert!(
            (1 << 20..(1 << 20) + 2000).contains(&text.len()),
            "{name}: {}",
            text.len()
        );
    }
}

#[test]
fn with_no_seed_it_prints_the_one_that_it_picked() {
    let sandbox = Sandbox::new();
    let (first, second) = (sandbox.run("grundy gen nim"), sandbox.run("grundy gen nim"));
    assert_ne!(first.stdout, second.stdout);
    assert_eq!(
        sandbox.ok(&format!(
            "grundy gen nim --seed {}",
            first.stderr.strip_prefix("seed: ").unwrap()
        )),
        first.stdout
    );
}

/// These show that a seed gives the same bytes on every platform. A change to the generator, or to
/// the order of winning moves, may change them.
#[test]
fn seeds_give_the_same_bytes_everywhere() {
    let sandbox = Sandbox::new();
    for line in include_str!("seeds.txt").lines() {
        let (expected, arguments) = line.split_once('\t').unwrap();
        let ran = sandbox.run(&format!("grundy gen {arguments} --seed 1 | cksum"));
        assert_eq!(ran.stdout.trim(), expected, "{arguments}");
    }
}

#[test]
fn a_long_list_keeps_its_large_numbers() {
    let sandbox = Sandbox::new();
    let problem = "nim --input 'n k; a[n]' --limit n=100..100 --limit a=9e17..1e18";
    sandbox.ok(&format!(
        "grundy gen {problem} --seed 1 | grundy validate {problem}"
    ));
}

#[test]
fn wythoffs_game_gets_the_losses_that_floats_miss() {
    let input = Sandbox::new().ok("grundy gen poj1067 --seed 1 --cases 300");
    assert!(input.contains("433494436 701408732\n"));
}

#[test]
fn a_distinct_column_that_another_bounds_reaches_its_limits() {
    let sandbox = Sandbox::new();
    sandbox.ok(r#"printf 'input = "n; l r * n"\npiles = "r"\n[limits]\nn = "10..20"\nr = { range = "l..l+5", distinct = true }' > p.toml"#);
    sandbox.ok("grundy gen p.toml --seed 1 --profile random | grundy validate p.toml");
    let largest = "grundy gen p.toml --seed 1 --limit n=1..900 --profile max --cases 1 | wc -l";
    assert_eq!(sandbox.ok(largest).trim(), "901");
    let stress =
        "grundy stress p.toml --seed 1 --limit n=1..1000 --cases 120 -- grundy solve p.toml";
    sandbox.expect_stdout(stress, 0, "n up to 1000,");
}

#[test]
fn a_large_input_that_nobody_asked_for_is_announced() {
    let sandbox = Sandbox::new();
    let generate = "grundy gen nim --min-piles 1e5 --max-piles 1e5 --profile max --seed 1";
    sandbox.expect_stderr(
        &format!("{generate} | head -c 18000000 > /dev/null"),
        0,
        "past 16 MiB",
    );
    sandbox.ok(&format!("{generate} --cases 25 > /dev/null"));
}
