//! Piles of several values: the search, and the commands that show its results.

use std::fs;

use crate::sandbox::Sandbox;

pub const WYTHOFF: &str = "function moves(a, b)
  for k = 1, a do leave(a - k, b) end
  for k = 1, b do leave(a, b - k) end
  for k = 1, math.min(a, b) do leave(a - k, b - k) end
end";

/// The rows of a bar, whose first square is poisoned.
const CHOMP: &str = "function moves(a)
  for row = 1, #a do
    for width = row == 1 and 1 or 0, a[row] - 1 do
      local rest = {}
      for i = 1, width == 0 and row - 1 or #a do rest[i] = i < row and a[i] or math.min(a[i], width) end
      leave(rest)
    end
  end
end";

/// With the problem file `p.toml`.
pub fn with_problem(keys: &str, script: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    fs::write(
        sandbox.path("p.toml"),
        format!("script = '''\n{script}'''\n{keys}"),
    )
    .unwrap();
    sandbox
}

#[test]
fn wythoffs_values_are_the_published_ones() {
    // OEIS A004481, by antidiagonals.
    let published = "0 1 1 2 2 2 3 0 0 3 4 4 1 4 4 5 5 5 5 5 5 6 3 3 6 3 3 6 7 7 4 2 2 4 7 7 8 8 8 0 7 0 8 8 8 \
                     9 6 6 1 6 6 1 6 6 9 10 10 7 9 9 8 9 9 7 10 10\n";
    let sandbox = with_problem("heap = ['a', 'b']", WYTHOFF);
    for game in ["p.toml", "wythoff", "poj1067"] {
        let diagonals = "awk '$1 + $2 <= 10 { print $1 + $2, $1, $3 }' | sort -n -k1 -k2 | cut -d' ' -f3 | xargs";
        assert_eq!(
            sandbox.ok(&format!("grundy table {game} | {diagonals}")),
            published
        );
    }
    let input = "grundy gen p.toml --seed 1 --max-heap 40 > in; grundy solve wythoff in > answers";
    sandbox.ok(&format!("{input}; grundy solve p.toml in | cmp - answers"));
}

#[test]
fn chomp_has_its_known_losses() {
    let sandbox = with_problem(
        "input = 'n a[n]'\nheap = 'a'\nlimits = { n = '1..3' }",
        CHOMP,
    );
    let lost = sandbox.ok("grundy table p.toml --losing --cases 999");
    let is_bar = |line: &&str| line.split(' ').is_sorted_by(|a, b| a >= b);
    let mut bars: Vec<_> = lost.lines().filter(is_bar).collect();
    bars.sort();
    assert_eq!(
        bars,
        [
            "1", "2 1", "2 2 1", "3 1 1", "3 2", "4 2 2", "4 3", "5 3 2", "5 4", "5 5 3"
        ]
    );
    assert_eq!(
        sandbox.ok("echo 4 4 4 4 4 | grundy solve p.toml --report move-and-count"),
        "0 4 1 1 1\n1\n"
    );
    sandbox.expect_stdout("grundy explain p.toml 3 3 3", 0, "leave [3 1 1]");
    sandbox.expect_stdout("grundy table p.toml", 0, "1\t0\n2\t1\n1 1\t1\n");
}

#[test]
fn a_search_agrees_with_a_table() {
    let kayles = "function moves(n) for k = 1, 2 do for left = 0, n - k do leave(left, n - k - left) end end end";
    let sandbox = with_problem("heap = 'n'", kayles);
    assert_eq!(
        sandbox.ok("grundy table p.toml"),
        sandbox.ok("grundy table kayles")
    );
}

#[test]
fn only_the_piles_that_are_reached_count() {
    let halves = "function moves(n) if n > 0 then leave(n // 2) leave(n // 3) end end";
    let huge = "grundy table p.toml --from 1e18 --upto 1e18 --guess '(grundy(n // 2) == 0 or grundy(n // 3) == 0)'";
    with_problem("heap = 'n'", halves).expect_stdout(huge, 0, "the guess holds");
    let chain = with_problem(
        "heap = 'n'",
        "function moves(n) if n > 0 then leave(n - 1) end end",
    );
    assert_eq!(
        chain.ok("printf '1000000\n999999\n' | grundy solve p.toml"),
        "No\nYes\n"
    );
    let past = "case 2: more than 100 piles can be reached from pile 500; raise --memo-limit";
    assert!(
        chain
            .expect_stderr(
                "printf '5\n500\n' | grundy solve p.toml --memo-limit 100",
                2,
                past
            )
            .stdout
            == "Yes\n"
    );
}

#[test]
fn values_follow_the_fields_that_moves_reads() {
    let sandbox = with_problem(
        "input = 'k n'\nheap = 'n'\nreport = 'value'",
        "function moves(n) for t = 1, math.min(k, n) do leave(n - t) end end",
    );
    assert_eq!(
        sandbox.ok("printf '2 7\n3 7\n2 8\n' | grundy solve p.toml"),
        "1\n3\n2\n"
    );
    sandbox.expect_stderr("grundy explain p.toml 7", 2, "explain --case");
    sandbox.expect_stdout("grundy explain p.toml --case 3 7", 0, "leave 4");
}

#[test]
fn mistakes_say_what_to_do() {
    for (keys, script, input, error) in [
        (
            "heap = 'n'",
            "function moves(n) leave((n + 1) % 3) end",
            "1",
            "case 1: play from pile 1 need not end, as moves go in a cycle: 1 -> 2 -> 0 -> 1",
        ),
        ("input = 'a b'", WYTHOFF, "3 5", "with the key `heap`"),
        (
            "",
            "function moves(n) end",
            "1 99999999999",
            "add it to the script as value()",
        ),
        (
            "heap = ['a', 'b']",
            "function moves() leave(1) end",
            "3 5",
            "2 values for each pile",
        ),
        (
            "heap = ['a', 'b']\npiles = 'a'",
            WYTHOFF,
            "3 5",
            "leave this key out",
        ),
        (
            "input = 'n'\nheap = ['a', 'b']",
            WYTHOFF,
            "3",
            "needs wins(), answer() or piles()",
        ),
    ] {
        with_problem(keys, script).expect_stderr(
            &format!("echo {input} | grundy solve p.toml"),
            2,
            error,
        );
    }
}

#[test]
fn a_script_may_say_what_the_piles_are() {
    let keys = "input = 'n'\nheap = ['a', 'b']";
    for function in [
        "function wins() return grundy(n, 2 * n - 1) ~= 0 end",
        "function piles() return { { n, 2 * n - 1 }, { 1, 2 } } end",
    ] {
        let sandbox = with_problem(keys, &format!("{WYTHOFF}\n{function}"));
        assert_eq!(
            sandbox.ok("printf '2\n3\n' | grundy solve p.toml"),
            "Yes\nNo\n"
        );
    }
    let words = "function moves(s) for i = 1, #s do if s:sub(i, i + 1) == '++' then leave(s:sub(1, i - 1), s:sub(i + 2)) end end end
                 function piles() return { ('+'):rep(n) } end";
    let sandbox = with_problem("input = 'n'\nheap = 's'", words);
    assert_eq!(
        sandbox.ok("printf '4\n5\n' | grundy solve p.toml --report move"),
        "0 + +\n-1\n"
    );
    assert_eq!(
        sandbox.ok("grundy table p.toml --losing --upto 6"),
        "1\n5\n"
    );
}

#[test]
fn check_takes_any_winning_move() {
    let sandbox = with_problem("heap = ['a', 'b']\nreport = 'move'", WYTHOFF);
    assert_eq!(
        sandbox.ok("echo 2 2 | tee in | grundy solve p.toml"),
        "0 1 2\n"
    );
    for (output, code, text) in [
        ("0 0 0", 0, "ok"),
        ("0 1 1", 1, "a losing move"),
        ("0 0 1", 1, "an illegal move"),
        ("-1", 1, "there is a winning move"),
    ] {
        sandbox.expect_stderr(
            &format!("echo '{output}' > out; grundy check p.toml in out"),
            code,
            text,
        );
    }
}

#[test]
fn pairs_have_each_view() {
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox.ok("grundy table wythoff --from 1 --upto 5 --losing"),
        "1\t2\n2\t1\n3\t5\n5\t3\n"
    );
    assert_eq!(
        sandbox.ok("grundy table euclid --from 2 --upto 3 --columns"),
        "  | 2 3\n--+----\n2 | 1 0\n3 | 0 1\n"
    );
    let dots = sandbox
        .ok("grundy table wythoff --plot")
        .matches('⠄')
        .count();
    assert_eq!(
        dots,
        sandbox.ok("grundy table wythoff --losing").lines().count()
    );
    sandbox.expect_stdout(
        "grundy table poj2311 --guess 'grundy(h, w)'",
        0,
        "holds for every pair",
    );
    sandbox.expect_stdout(
        "grundy table wythoff --guess 'a ~ b'",
        1,
        "fails at pile (1, 1)",
    );
    sandbox.expect_stdout(
        "grundy table half --guess 'n % 2 == 0 and n // 2 or grundy(n // 2)'",
        0,
        "holds",
    );
}

#[test]
fn a_wrong_wins_is_noticed_unless_it_builds_on_the_values_itself() {
    let rule = "function moves(h) for k = 1, math.min(h, 3) do leave(h - k) end end";
    let value = "function value(h) return h % 4 end";
    let solve = "echo 4 | grundy solve p.toml";
    for other in ["function adjust() n = n + grundy(n) end", value] {
        let script = format!("{rule}\n{other}\nfunction wins() return n % 3 > 0 end");
        with_problem("input = 'n'", &script).expect_stderr(solve, 2, "wins()");
    }
    for values in ["grundy", "value"] {
        let script = format!("{rule}\n{value}\nfunction wins() return {values}(n + 1) > 0 end");
        assert_eq!(with_problem("input = 'n'", &script).ok(solve), "Yes\n");
    }
}

#[test]
fn stats_say_what_is_compiled_and_print_goes_to_standard_error() {
    let script = "function valid() return true end\nfunction wins()\nprint(n, 'x') return true end";
    let ran = with_problem("input = 'n'", script).run("echo 4 | grundy solve p.toml --stats");
    assert_eq!(ran.stdout, "Yes\n");
    for part in [
        "4\tx\n",
        "wins() runs in Lua: p.toml:4: it uses print()",
        "valid() is compiled",
        "one thread",
    ] {
        assert!(ran.stderr.contains(part), "{ran:#?}");
    }
    let take = "echo 1 4 | grundy solve 'take:k < 3' --stats";
    Sandbox::new().expect_stderr(take, 0, "the condition is compiled");
}

#[test]
fn a_far_table_of_a_formula_takes_constant_memory() {
    let table = "ulimit -d 100000; grundy table hdu5795 --from 2e6 --upto 8e6 --losing";
    assert_eq!(Sandbox::new().ok(table), "");
}
