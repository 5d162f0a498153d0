use crate::sandbox::Sandbox;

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

/// Keeps the one problem with a million piles a case quick.
fn cap(name: &str) -> &str {
    if name == "hdu3032" {
        "--max-piles 9000"
    } else {
        ""
    }
}

#[test]
fn what_gen_writes_is_valid_and_what_solve_writes_passes() {
    let sandbox = Sandbox::new();
    for name in names(&sandbox) {
        sandbox.ok(&format!(
            "grundy gen {name} --seed 1 {} -o in && grundy validate {name} in",
            cap(&name)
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
        sandbox.ok(&format!(
            "grundy gen {setup} --seed 2 --profile {profile} | grundy validate {setup}"
        ));
    }
}

#[test]
fn each_outcome_is_at_least_three_cases_in_ten() {
    let sandbox = Sandbox::new();
    let long_runs =
        ["nim", "stones", "grundy", "sub:1"].map(|name| (name.to_owned(), "--cases 30000"));
    for (name, amount) in names(&sandbox)
        .into_iter()
        .map(|name| (name, ""))
        .chain(long_runs)
    {
        let script = format!(
            "grundy gen {name} --seed 3 {amount} {} | grundy solve {name} --report winner --words W,L",
            cap(&name)
        );
        let answers = sandbox.ok(&script);
        let share = answers.matches('W').count() as f64 / answers.lines().count() as f64;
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
                .ok(&format!("grundy gen {arguments} | cksum"))
                .trim(),
            expected,
            "{arguments}"
        );
    }
    for name in names(&sandbox).iter().map(String::as_str).chain(PROFILES) {
        assert!(
            pins.contains(&format!("{name} ")),
            "{name} has no pinned seed"
        );
    }
}
