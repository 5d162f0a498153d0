//! Misère play, in each command.

use crate::pile_search::with_problem;
use crate::sandbox::{STRESS, Sandbox};

const KAYLES: &str = "function moves(n)
  for k = 1, 2 do for left = 0, n - k do leave(left, n - k - left) end end
end";

#[test]
fn each_named_game_agrees_with_its_rule_as_moves() {
    let take = |condition| {
        format!("function moves(n) for k = 1, n do if {condition} then leave(n - k) end end end")
    };
    let lasker = "function moves(n)
      for k = 1, n do leave(n - k) if k < n then leave(k, n - k) end end
    end";
    let grundy = "function moves(n) for k = 1, (n - 1) // 2 do leave(k, n - k) end end";
    for (game, rule) in [
        ("nim", take("true")),
        ("half", take("2 * k <= n")),
        ("sub:2..3", take("k == 2 or k == 3")),
        ("sub:1,4", take("k == 1 or k == 4")),
        ("sub:squares", take("k == 1 or k == 4 or k == 9")),
        ("'take:n % k == 0'", take("n % k == 0")),
        ("kayles", KAYLES.into()),
        ("lasker", lasker.into()),
        ("grundy", grundy.into()),
    ] {
        with_problem("misere = true", &rule).ok(&format!(
            "grundy gen p.toml --seed 1 --cases 300 --min-heap 0 --max-heap 9 --max-piles 3 > in &&
             grundy solve {game} --misere in > out && grundy solve p.toml in | cmp - out &&
             ! grundy solve {game} in | cmp -s - out"
        ));
    }
}

#[test]
fn a_game_may_depend_on_the_case() {
    let cases = "printf '4 2\\n4 3\\n5 3\\n4 2\\n'";
    let sandbox = with_problem(
        "input = 'n m'\npiles = 'n'\nmisere = true",
        "function moves(n) for k = 1, math.min(n, m) do leave(n - k) end end",
    );
    for problem in ["p.toml", "sub:1..m --input 'n m' --piles n --misere"] {
        let answers = sandbox.ok(&format!("{cases} | grundy solve {problem}"));
        assert_eq!(answers, "No\nYes\nNo\nNo\n");
    }
    let fixed = "printf '3\\n4\\n' | grundy solve sub:1,2 --input n --misere";
    assert_eq!(sandbox.ok(fixed), "Yes\nNo\n");
}

#[test]
fn gen_aims_at_misere_outcomes() {
    let sandbox = with_problem("heap = 'n'", KAYLES);
    for problem in [
        "kayles",
        "nim --max-heap 2",
        "sub:1,2 --input n",
        "p.toml --max-heap 20",
    ] {
        for (profile, answer) in [("losing", "No\n"), ("winning", "Yes\n")] {
            let solved = problem.split(" --max").next().unwrap();
            let answers = sandbox.ok(&format!(
                "grundy gen {problem} --misere --profile {profile} --seed 1 --cases 200 |
                 grundy solve {solved} --misere | sort -u"
            ));
            assert_eq!(answers, answer, "{problem}");
        }
    }
}

#[test]
fn check_judges_moves_by_misere_play() {
    let sandbox = with_problem("misere = true", KAYLES);
    sandbox.ok("echo 1 2 > in");
    for (problem, winning, losing) in [
        ("kayles --misere", "0 1", "0 0"),
        ("p.toml", "0 1 0", "0 0 0"),
    ] {
        let check =
            |output| format!("echo {output} > out; grundy check {problem} --report move in out");
        sandbox.expect_stderr(&check(winning), 0, "ok");
        sandbox.expect_stderr(&check(losing), 1, "a losing move");
    }
}

#[test]
fn explain_and_table_show_winners() {
    let sandbox = with_problem("", KAYLES);
    for game in ["kayles", "p.toml"] {
        let explain = |piles| format!("grundy explain {game} --misere {piles}");
        sandbox.expect_stdout(
            &explain("1 1"),
            0,
            "a lost position, so the first player wins.\nA winning",
        );
        sandbox.expect_stdout(&explain("0"), 0, "no move at all");
        sandbox.expect_stdout(&explain("--case 1 9"), 0, "second player wins");
        let table = format!("grundy table {game} --misere --losing --limit n=1..1 --upto 25");
        assert_eq!(sandbox.ok(&table), "1\n4\n9\n12\n20\n");
    }
}

#[test]
fn no_command_falls_back_on_normal_play() {
    let sandbox = with_problem(
        "misere = true",
        "function wins() return grundy(a[1]) > 0 end",
    );
    for (arguments, reason) in [
        ("solve kayles --misere --report value", "no Grundy value"),
        ("period kayles --misere", "no Grundy values"),
        ("table kayles --misere --columns", "no Grundy values"),
        ("table kayles --misere --guess n", "must give true or false"),
        ("solve stones --misere", "only for normal play"),
        (
            "solve hdu3980 --misere",
            "wins() is written for normal play",
        ),
        (
            "solve hdu1730 --misere",
            "piles() is written for normal play",
        ),
        ("solve hdu5795 --misere", "as moves()"),
        ("solve p.toml", "called grundy()"),
    ] {
        sandbox.expect_stderr(&format!("echo 1 3 | grundy {arguments}"), 2, reason);
    }
}

#[test]
fn the_option_drops_formulas_and_the_key_keeps_them() {
    let script = "function moves(n) if n > 0 then leave(n - 1) end end
                  function value(n) return n % 2 end
                  function wins() return n % 2 == 1 end";
    let solve = "echo 1 | grundy solve p.toml --misere";
    assert_eq!(with_problem("input = 'n'", script).ok(solve), "No\n");
    let sandbox = with_problem("input = 'n'\nmisere = true", script);
    sandbox.expect_stderr(solve, 2, "wins() and moves() disagree");
    let verify = "grundy verify agc002e --duration 10m --max-heap 5 --max-piles 4";
    sandbox.expect_stdout(verify, 0, "agree on all 780 valid cases");
}

#[test]
fn the_search_keeps_to_its_caps() {
    let sandbox = with_problem("misere = true", "function moves(n) leave((n + 1) % 3) end");
    for (arguments, reason) in [
        ("kayles --misere --memo-limit 1000", "raise --memo-limit"),
        (
            "kayles --misere --script-steps 1000",
            "raise --script-steps",
        ),
        ("p.toml", "cycle: 2 -> 0 -> 1 -> 2"),
    ] {
        sandbox.expect_stderr(&format!("echo 1 40 | grundy solve {arguments}"), 2, reason);
    }
    for game in ["half", "lasker", "sub:primes", "sub:1..1e18", "grundy"] {
        let huge = format!("echo 1 999999999999 | grundy solve {game} --misere --memo-limit 1000");
        sandbox.expect_stderr(&huge, 2, "raise --memo-limit");
    }
}

#[test]
fn stress_catches_normal_play_and_replays_in_misere_play() {
    let sandbox = Sandbox::new();
    let stress = format!("{STRESS} kayles --misere --cases 200 -- grundy solve kayles");
    sandbox.expect_stdout(&format!("{stress} --misere"), 0, "No failure found");
    sandbox.expect_stdout(&stress, 1, "stress kayles --misere");
}

#[test]
fn a_rule_may_fill_a_cache_as_the_piles_grow() {
    let script = "local amounts = {}
        function moves(p)
          if p == 0 then amounts = {} end
          if p > 0 and math.sqrt(p) % 1 == 0 and p ~= k then table.insert(amounts, p) end
          for _, amount in ipairs(amounts) do
            if amount <= p then leave(p - amount) end
          end
        end";
    let keys = "input = 'n k'\npiles = 'n'\nreport = 'count'";
    let sandbox = with_problem(keys, script);
    let solve = |problem: &str, cases: &str| {
        let answer = format!("grundy solve {problem} --misere");
        sandbox.ok(&format!("printf '{cases}' | {answer}"))
    };
    let piles = [13, 3, 6, 20, 2];
    for (k, amounts) in [(0, "1,4,9,16"), (4, "1,9,16")] {
        // The first case has another parameter, which the cache must not outlive.
        let cases: String = piles.iter().map(|pile| format!("{pile} {k}\\n")).collect();
        let found = solve("p.toml", &format!("20 9\\n{cases}"));
        let named = format!("sub:{amounts} --input 'n k' --piles n --report count");
        assert_eq!(found.split_once('\n').unwrap().1, solve(&named, &cases));
    }
}
