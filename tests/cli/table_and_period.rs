//! The views of `table`, and what `period` says without a proof.

use serde_json::{Value, json};

use crate::sandbox::Sandbox;

fn json(sandbox: &Sandbox, arguments: &str) -> Value {
    serde_json::from_str(&sandbox.run(&format!("grundy {arguments} --json")).stdout).unwrap()
}

#[test]
fn the_range_is_0_to_100_unless_it_is_given() {
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox.ok("grundy table nim | sed -n '1p;$p'"),
        "0\t0\n100\t100\n"
    );
    assert_eq!(
        sandbox.ok("grundy table kayles --from 99"),
        "99\t8\n100\t1\n"
    );
    assert_eq!(
        sandbox.ok("grundy table kayles --from 2^64-1 --upto 2^64-1"),
        "18446744073709551615\t8\n"
    );
    assert_eq!(
        sandbox.ok("grundy table half --losing --from 2"),
        "3\n7\n15\n31\n63\n"
    );
}

#[test]
fn what_makes_no_sense_is_refused() {
    let sandbox = Sandbox::new();
    for (arguments, reason) in [
        ("--from 101", "past --upto, which is 100"),
        ("--plot --losing", "cannot be used with"),
        ("--json", "goes with --stats"),
        ("--columns 0", "from 1 to"),
        ("--guess 'n +'", "--guess: unexpected symbol"),
        ("--guess m", "unknown name `m`"),
        ("--guess nil", "a number or a boolean, not nil"),
        (
            "--guess 'n + 0 // (n - 7)'",
            "at pile 7: --guess: attempt to",
        ),
        (
            "--guess n --from 2^63 --upto 2^63",
            "the largest integer in Lua",
        ),
        (
            "--guess '(function() while true do end end)()' --script-steps 1e4",
            "more than 10000 steps",
        ),
    ] {
        sandbox.expect_stderr(&format!("grundy table nim {arguments}"), 2, reason);
    }
}

#[test]
fn a_grid_fits_the_period_or_else_the_width() {
    let sandbox = Sandbox::new();
    for (game, columns) in [
        ("kayles", 12),
        ("dawson", 34),
        ("lasker", 4),
        ("sub:1..6", 7),
        ("officers", 20),
    ] {
        let grid = sandbox.ok(&format!("grundy table {game} --columns"));
        let row = grid.lines().nth(2).unwrap().split_once('|').unwrap().1;
        assert_eq!(row.split_whitespace().count(), columns, "{grid}");
    }
    assert_eq!(
        sandbox.ok("grundy table nim --from 6 --upto 12 --columns 4"),
        "   |  0  1  2  3\n---+------------\n 4 |        6  7\n 8 |  8  9 10 11\n12 | 12\n"
    );
}

#[test]
fn losing_piles_are_coloured_only_where_colour_is_wanted() {
    let sandbox = Sandbox::new();
    let command = "grundy table sub:1,2 --upto 5 --columns";
    let grid = sandbox.ok(&format!("unset NO_COLOR; CLICOLOR_FORCE=1 {command}"));
    assert_eq!(
        grid.matches("\x1b[31m0\x1b[0m 1 2\n").count(),
        2,
        "{grid:?}"
    );
    assert!(
        !sandbox
            .ok(&format!("unset NO_COLOR; {command}"))
            .contains('\x1b')
    );
}

#[test]
fn a_plot_has_a_dot_for_each_pile_and_fits_any_length() {
    let sandbox = Sandbox::new();
    let dots = |character: char| {
        u32::from(character)
            .checked_sub(0x2800)
            .map_or(0, u32::count_ones)
    };
    for upto in [0, 1, 40, 100] {
        let plot = sandbox.ok(&format!("grundy table half --plot --upto {upto}"));
        assert_eq!(plot.chars().map(dots).sum::<u32>(), upto + 1, "{plot}");
    }
    for range in ["--upto 1e5", "--from 2^64-9 --upto 2^64-1", "--upto 2^64-1"] {
        let plot = sandbox.ok(&format!("grundy table lasker --plot {range}"));
        assert!(
            plot.lines().count() <= 24 && plot.lines().all(|line| line.chars().count() <= 80),
            "{plot}"
        );
        assert_eq!(plot.contains("sample"), range == "--upto 2^64-1");
    }
}

#[test]
fn a_guess_holds_or_fails_at_its_first_wrong_heap() {
    let sandbox = Sandbox::new();
    let divisors = "'take:n % k == 0 and 1 < k and k < n' --upto 2000 --guess 'n % 2 == 0'";
    for (arguments, code, text) in [
        (divisors, 1, "fails at pile 0:"),
        (&format!("{divisors} --from 3"), 1, "fails at pile 8:"),
        ("sub:powers --guess 'n % 3'", 0, "from 0 to 100"),
        (
            "sub:powers --guess 'n % 3 ~= 0' --from 5",
            0,
            "from 5 to 100",
        ),
        ("nim --guess 'n / 1'", 0, "holds"),
        ("nim --guess 'n / 2'", 1, "pile 1: it gives the float 0.5"),
        ("nim --guess -n", 1, "pile 1: it gives -1"),
        (
            "nim --guess 'n / 1' --from 2^53 --upto 2^54",
            1,
            "pile 9007199254740993:",
        ),
        // The table fails only at a later heap.
        (
            "'take:k < 2 + 0 // (n - 9)' --guess 'n < 5 and n % 2'",
            1,
            "pile 5: it gives false",
        ),
    ] {
        sandbox.expect_stdout(&format!("grundy table {arguments}"), code, text);
    }
}

#[test]
fn stats_agree_with_the_published_tables() {
    let sandbox = Sandbox::new();
    let officers = json(&sandbox, "table 0.6 --upto 1e5 --stats");
    for (field, expected) in [
        ("rare", 1584),
        ("last_rare", 20_627),
        ("zeros", 14),
        ("last_zero", 408),
    ] {
        assert_eq!(officers[field], expected, "{field}");
    }
    assert_eq!(
        json(&sandbox, "table nim --from 1 --upto 65536 --stats"),
        json!({
            "game": "nim", "from": 1, "upto": 65_536, "max_value": 65_536, "max_at": 65_536,
            "zeros": 0, "last_zero": null, "mask": null, "rare": null, "last_rare": null,
        })
    );
}

#[test]
fn a_pattern_is_no_proof() {
    let sandbox = Sandbox::new();
    assert_eq!(
        json(&sandbox, "period kayles --upto 150"),
        json!({
            "game": "kayles", "proved": false, "preperiod": null, "period": null, "upto": 150,
            "unproved": { "kind": "periodic", "preperiod": 71, "period": 12, "saltus": null, "upto": 150 },
        })
    );
    sandbox.expect_stdout(
        "grundy period kayles --upto 150",
        1,
        "not proved, but the values look periodic",
    );
    sandbox.expect_stderr(
        "echo 1 151 | grundy solve kayles --table-limit 150",
        2,
        "past the table limit",
    );
    sandbox.expect_stdout("grundy period 'take:k <= 3'", 1, "G(n + 4) = G(n)\n");
    assert_eq!(json(&sandbox, "period lasker")["unproved"]["saltus"], 4);
    for game in ["half", "sub:squares", "kayles"] {
        assert_eq!(
            json(&sandbox, &format!("period {game}")).get("unproved"),
            None
        );
    }
    let ran = sandbox.expect_stdout(
        "grundy period 'take:k <= 3 + 0 // (n - 99)'",
        1,
        "from pile 0 to 98",
    );
    assert!(ran.stderr.contains("stops short"));
}

#[test]
fn an_answer_does_not_depend_on_the_cases_before_it() {
    let sandbox = Sandbox::new();
    let solve = "grundy solve sub:1..9999,150000 --report value | tail -n 1";
    let [alone, later] = ["", "1 400000"]
        .map(|earlier| sandbox.ok(&format!("printf '{earlier}\n1 1000000000000' | {solve}")));
    assert_eq!(alone, later);
}

#[test]
fn a_scripts_closed_form_skips_the_piles_before_the_range() {
    let sandbox = Sandbox::new();
    sandbox.ok("echo 'script = \"function value(heap) return heap % 7 end\"' > seven.toml");
    for far in ["10^9", "10^18"] {
        let guess = format!("grundy table seven.toml --from {far}-9 --upto {far} --guess 'n % 7'");
        sandbox.expect_stdout(&guess, 0, "holds");
    }
}

#[test]
fn a_table_of_piles_that_are_not_the_problems_numbers_says_so() {
    let sandbox = Sandbox::new();
    for problem in ["poj1704", "hdu1730", "cf15c"] {
        let ran = sandbox.expect_stderr(
            &format!("grundy table {problem} --upto 6"),
            0,
            "not the problem's numbers",
        );
        assert_eq!(ran.stdout, sandbox.ok("grundy table nim --upto 6"));
    }
}

#[test]
fn a_huge_range_gives_lines_as_they_are_found_and_figures_from_the_period() {
    let sandbox = Sandbox::new();
    sandbox.ok("mkfifo pipe");
    let first_lines = "grundy table half --upto 1e18 --losing > pipe & head -n 3 pipe; kill $! 2> /dev/null; true";
    assert_eq!(sandbox.ok(first_lines), "0\n1\n3\n");
    assert_eq!(
        sandbox.ok("grundy table kayles --upto 1e18 --losing"),
        "0\n"
    );
    let stats = json(&sandbox, "table sub:1,2 --from 1 --upto 1e18 --stats");
    assert_eq!(stats["zeros"], 333_333_333_333_333_333u64);
    assert_eq!(stats["last_zero"], 999_999_999_999_999_999u64);
    let range = "--from 7 --upto 1000 --stats --json | sed s/1..3/1,2,3/";
    assert_eq!(
        sandbox.ok(&format!("grundy table sub:1..3 {range}")),
        sandbox.ok(&format!("grundy table sub:1,2,3 {range}"))
    );
    sandbox.expect_stderr(
        "grundy table half --upto 1e18 --stats",
        2,
        "--stats looks at no more than",
    );
}

#[test]
fn a_higher_table_limit_is_advised_only_where_it_can_help() {
    let sandbox = Sandbox::new();
    for game in ["sub:squares", "grundy"] {
        let solve = |pile| format!("echo 1 {pile} | grundy solve {game}");
        sandbox.expect_stderr(&solve("2000000"), 2, "raise --table-limit");
        sandbox.expect_stderr(&solve("2000000000"), 2, "no table reaches it");
    }
}

#[test]
fn a_guess_on_cases_may_ask_for_the_values_of_piles() {
    let guess = "local xor = 0 for _, pile in ipairs(a) do xor = xor ~ grundy(pile) end return xor";
    let script = format!("grundy table kayles --cases 300 --guess '{guess}'");
    Sandbox::new().expect_stdout(&script, 0, "the guess holds");
}
