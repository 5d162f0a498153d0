use crate::sandbox::{Sandbox, lowered_limits};

const GAMES: [&str; 9] = [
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
const PROFILES: [&str; 15] = [
    "mixed", "uniform", "random", "winning", "losing", "small", "max", "limits", "single", "equal",
    "ones", "even", "sparse", "powers", "one-bit",
];

fn names(sandbox: &Sandbox) -> Vec<String> {
    sandbox
        .problems()
        .into_iter()
        .chain(GAMES.map(String::from))
        .collect()
}

#[test]
fn what_gen_writes_is_valid_and_what_solve_writes_passes() {
    let sandbox = Sandbox::new();
    for name in names(&sandbox) {
        sandbox.ok(&format!(
            "grundy gen {name} --seed 1 {} -o in && grundy validate {name} in",
            lowered_limits(&name)
        ));
        sandbox.expect(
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
        "acwing893 --limit s=1..3 --limit n=0..4 --max-heap 9",
        "nim --input 'a b; c x[c] * b' --framing zero --limit a=0..b --limit b=0..3 --limit c=0..a --limit x=c..5",
    ];
    for (setup, profile) in setups
        .into_iter()
        .flat_map(|setup| PROFILES.map(|profile| (setup, profile)))
    {
        if setup.starts_with("kayles") && profile == "winning" {
            sandbox.expect(
                &format!("grundy gen {setup} --profile winning"),
                2,
                "no position with this profile's outcome",
            );
            continue;
        }
        let script = format!(
            "grundy gen {setup} --seed 2 --profile {profile} -o in && grundy validate {setup} in"
        );
        sandbox.expect(&script, 0, "in: valid");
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
        .filter(|name| !["cses1729", "poj2960"].contains(&name.as_str()));
    for (name, amount) in names.map(|name| (name, "--cases 60")).chain(long_runs) {
        let (options, is_loss): (_, fn(&str) -> bool) = match name.as_str() {
            "bzoj1874" | "hdu2176" | "hdu2149" | "luogu1247" => {
                ("", |answer| ["NO", "No", "none", "lose"].contains(&answer))
            }
            _ => ("--report winner --words W,L --prefix ''", |answer| {
                answer == "L"
            }),
        };
        let (limits, problem) = (lowered_limits(&name), format!("{name} --framing eof"));
        let script = format!(
            "grundy gen {problem} --seed 3 {amount} {limits} | grundy solve {problem} {options} --stats"
        );
        let ran = sandbox.expect(&script, 0, " cases, ");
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
fn a_size_is_met_closely_even_with_a_count_first() {
    let sandbox = Sandbox::new();
    for name in ["nim", "hdu3032"] {
        let text = sandbox.ok(&format!("grundy gen {name} --size 1M --seed 4 | tee in && grundy solve {name} --strict in > /dev/null"));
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

/// Users keep seeds in place of files. Never change a line of `seeds.txt`; only add new ones.
#[test]
fn seeds_give_the_same_bytes_for_ever() {
    let sandbox = Sandbox::new();
    let pins = include_str!("seeds.txt");
    for (expected, arguments) in pins.lines().map(|line| line.split_once('\t').unwrap()) {
        assert_eq!(
            sandbox
                .run(&format!("grundy gen {arguments} | cksum"))
                .stdout
                .trim(),
            expected,
            "{arguments}"
        );
    }
    let names = names(&sandbox).into_iter().map(|name| format!("\t{name} "));
    for arguments in names.chain(PROFILES.map(|name| format!(" --profile {name} "))) {
        assert!(pins.contains(&arguments), "{arguments} has no pinned seed");
    }
}
