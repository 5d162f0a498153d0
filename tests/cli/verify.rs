//! `grundy verify`

use crate::pile_search::{WYTHOFF, with_problem};
use crate::sandbox::Sandbox;

/// Long enough for a busy machine. Each comparison here ends sooner.
const VERIFY: &str = "grundy verify p.toml --duration 10m";

#[test]
fn a_value_is_compared_on_each_pile() {
    let rule = "function moves(n) for k = 1, math.min(n, 2) do leave(n - k) end end";
    let sandbox = with_problem(
        "",
        &format!("{rule} function value(n) return n == 40 and 2 or n % 3 end"),
    );
    let disagreement = "pile 40: value() gives 2, and moves() gives 1. A winning move leaves 39.";
    sandbox.expect_stdout(VERIFY, 1, disagreement);
    sandbox.expect_stdout(
        &format!("{VERIFY} --max-heap 39"),
        0,
        "agree on every pile from 0 to 39.",
    );
    sandbox.expect_stdout(
        &format!("{VERIFY} --table-limit 30"),
        0,
        "from 0 to 30. Then: a pile of 31",
    );
}

#[test]
fn a_value_that_reads_a_field_is_compared_in_each_case() {
    let sandbox = with_problem(
        "input = 'n k; a[n]'",
        "function moves(x) for t = 1, math.min(k, x) do leave(x - t) end end
         function value(x) return x % (math.min(k, 6) + 1) end",
    );
    sandbox.expect_stdout(VERIFY, 1, r#"pile 7, reached in the case "1 7\n7""#);
    sandbox.expect_stdout(
        &format!("{VERIFY} --limit k=1..6 --max-heap 9"),
        0,
        "all 60 piles",
    );
}

#[test]
fn wins_is_compared_on_each_case() {
    let with_ratio = |ratio: &str| {
        let wins = format!(
            "function wins() return math.min(a, b) ~= math.floor(math.abs(a - b) * {ratio}) end"
        );
        with_problem(
            "heap = ['a', 'b']\nlimits = { a = '0..29', b = '0..29' }",
            &format!("{WYTHOFF} {wins}"),
        )
    };
    with_ratio("1.618").expect_stdout(VERIFY, 0, "agree on all 900 valid cases.");
    with_ratio("1.5").expect_stdout(
        VERIFY,
        1,
        r#""7 12": wins() gives false, but the first player wins. A winning move leaves (7, 4)"#,
    );
    with_ratio("1.7").expect_stdout(
        VERIFY,
        1,
        r#""4 7": wins() gives true, but the first player loses."#,
    );
    with_ratio("nil").expect_stderr(VERIFY, 2, r#"in the case "0 0": p.toml:6"#);
}

#[test]
fn a_cache_that_misses_a_field_is_not_pure() {
    let sandbox = with_problem(
        "input = 'n k'\npure = true\nlimits = { n = '1..9', k = '1..9' }",
        "local known = {}
         function wins() known[n] = known[n] or n % (k + 1) return known[n] ~= 0 end",
    );
    sandbox.expect_stdout(VERIFY, 1, "depend on earlier cases");
}

#[test]
fn a_cap_that_is_met_only_out_of_order_is_no_sign_of_state() {
    let sandbox = with_problem(
        "input = 'n'\nlimits = { n = '1..400' }",
        "function moves(p) for left = 0, p - 1 do leave(left) end end
         function wins() return grundy(n) ~= 0 end",
    );
    let ran = sandbox.run(&format!("{VERIFY} --script-steps 5000"));
    let has_stopped = ran.stdout.contains("changes no result. Then: ");
    assert!(has_stopped && ran.code != 1, "{ran:?}");
}

#[test]
fn nothing_to_compare_says_what_to_add() {
    Sandbox::new().expect_stderr("grundy verify nim", 2, "as moves()");
    with_problem("heap = ['a', 'b']", WYTHOFF).expect_stderr(VERIFY, 2, "add a formula");
    let script = "function moves() end function wins() return false end";
    with_problem("input = 'a b'", script).expect_stderr(VERIFY, 2, "the key `piles` or `heap`");
}

const TAKE_THREE: &str = "function moves(h) for k = 1, math.min(h, 3) do leave(h - k) end end";

#[test]
fn no_command_believes_a_formula_that_its_rule_contradicts() {
    for (formula, disagreement) in [
        ("function value(h) return h % 3 end", "disagree on pile 3"),
        (
            "function wins() return a[1] % 3 ~= 0 end",
            "wins() and moves() disagree on the case",
        ),
    ] {
        let sandbox = with_problem("", &format!("{TAKE_THREE} {formula}"));
        sandbox.ok("mkdir t; echo 1 1 > t/sample.in");
        for command in [
            "solve p.toml t/sample.in -o out",
            "gen p.toml -o out",
            "explain p.toml 1",
            "stress p.toml -- true",
            "test p.toml t",
            "suite p.toml out",
            "export p.toml --to kattis --tests t --accepted testdata/nim/solution.c -o out",
        ] {
            let ran = sandbox.run(&format!("grundy {command}"));
            assert_eq!((ran.code, &*ran.stdout), (2, ""), "{command}");
            assert!(ran.stderr.contains(disagreement), "{ran:#?}");
            assert!(!sandbox.path("out").exists());
        }
        assert_eq!(
            sandbox.ok("grundy table p.toml --from 3 --upto 4"),
            "3\t3\n4\t0\n"
        );
        assert_eq!(sandbox.run("grundy table p.toml --guess 'n % 3'").code, 1);
        assert!(
            sandbox
                .run("grundy period p.toml")
                .stdout
                .contains("G(n + 4) = G(n)")
        );
    }
}

#[test]
fn a_table_goes_on_with_the_formula_where_the_rule_stops() {
    let rule = "function moves(h) assert(h < 500, 'too far') for k = 1, math.min(h, 3) do leave(h - k) end end";
    let sandbox = with_problem("", &format!("{rule} function value(h) return h % 4 end"));
    let ran = sandbox.run("grundy table p.toml --from 499 --upto 501");
    assert_eq!(ran.stdout, "499\t3\n500\t0\n501\t1\n");
    assert!(ran.stderr.contains("value() gives the rest"), "{ran:#?}");
    assert_eq!(
        sandbox.ok("grundy table p.toml --from 1e12 --upto 1e12 | cut -f 2"),
        "0\n"
    );

    let late_mistake = "function value(h) return h == 400 and 1 or h % 4 end";
    let ran =
        with_problem("", &format!("{rule} {late_mistake}")).run("grundy table p.toml --upto 501");
    assert!(
        ran.code == 2 && ran.stderr.contains("disagree on pile 400"),
        "{ran:#?}"
    );
}

#[test]
fn a_wins_that_builds_on_the_values_is_not_taken_for_a_formula() {
    let ring = "function wins() return n > 0 and grundy(n - 1) == 0 end";
    let sandbox = with_problem("input = 'n'", &format!("{TAKE_THREE} {ring}"));
    assert_eq!(
        sandbox.ok("printf '5\\n6\\n' | grundy solve p.toml"),
        "Yes\nNo\n"
    );
}

#[test]
fn explain_takes_a_whole_case_of_any_problem() {
    let sandbox = Sandbox::new();
    for (arguments, line) in [
        (
            "cf603c --case 2 1 3 4",
            "The XOR is 3, not 0, so the first player wins.",
        ),
        (
            "hdu3980 --case 3 1",
            "The script's wins() gives true, so the first player wins.",
        ),
        ("hdu1846 --case 23 2", "take 2 from pile 0, leaving 21."),
        ("cses1729 --case 4 1 2", "The script's answer() gives: LWWL"),
    ] {
        let text = sandbox.ok(&format!("grundy explain {arguments}"));
        assert!(text.contains(line), "{arguments}: {text}");
    }
}

#[test]
fn lost_pairs_come_from_the_closed_form_and_too_many_are_refused() {
    let sandbox = Sandbox::new();
    let script = "grundy table wythoff --losing --from 999999000 --upto 1e9";
    assert_eq!(sandbox.ok(script), "");
    assert_eq!(
        sandbox.ok("grundy table wythoff --losing --upto 1000 | tail -n 1"),
        "1000\t618\n"
    );
    for options in ["--losing --upto 1e9", "--upto 1e9", "--upto 1e4"] {
        let ran = sandbox.run(&format!("grundy table wythoff {options}"));
        assert!(
            ran.code == 2 && ran.stderr.contains("lower --upto"),
            "{ran:#?}"
        );
    }
}

#[test]
fn a_key_that_has_no_effect_gets_a_warning() {
    let script = format!("{TAKE_THREE} function value(h) return h % 4 end");
    let verify = format!("{VERIFY} --max-heap 9 --max-piles 1");
    with_problem("game = 'kayles'", &script).expect_stderr(&verify, 0, "`game` has no effect");
}

#[test]
fn a_long_case_is_shown_cut_short() {
    let sandbox = with_problem(
        "limits = { n = '5000..5000' }",
        &format!("{TAKE_THREE} function wins() return true end"),
    );
    let ran = sandbox.expect_stdout(VERIFY, 1, "\" ...: wins() gives true");
    assert!(ran.stdout.len() < 400, "{ran:#?}");
}

#[test]
fn wins_is_compared_on_the_position_that_piles_states() {
    // A move takes at most twice the last one. The first may take all but one.
    let rule = "function moves(n, max) for k = 1, math.min(n, max) do leave(n - k, 2 * k) end end
                function piles() return { { n, n - 1 } } end";
    let keys = "input = 'n'\nheap = ['left', 'max']\nlimits = { n = '1..12' }";
    let with_wins = |wins| with_problem(keys, &format!("{rule} function wins() return {wins} end"));
    with_wins("n > 3 and n ~= 5 and n ~= 8").expect_stdout(VERIFY, 0, "all 12 valid cases");
    with_wins("n > 3 and n ~= 5").expect_stdout(VERIFY, 1, r#"the case "8""#);
    with_wins("grundy(n, n) > 0").expect_stdout(VERIFY, 1, r#"the case "1""#);
}

#[test]
fn json_has_each_check_and_the_disagreement() {
    let script = format!("{TAKE_THREE} function value(h) return h == 9 and 0 or h % 4 end");
    let sandbox = with_problem("input = 'n'", &script);
    let report = |max_heap, code| {
        let ran =
            sandbox.expect_stdout(&format!("{VERIFY} --json --max-heap {max_heap}"), code, "{");
        serde_json::from_str::<serde_json::Value>(&ran.stdout).unwrap()
    };
    let passed = report(8, 0);
    assert_eq!(passed["success"], true);
    assert_eq!(passed["checks"][0]["piles"], 9);
    assert_eq!(passed["checks"][0]["complete"], true);
    assert_eq!(passed["checks"][1]["kind"], "order");
    assert!(passed["disagreement"].is_null());
    let failed = report(9, 1);
    assert_eq!(failed["success"], false);
    assert_eq!(failed["disagreement"]["kind"], "values");
}
