//! Signs, words, letters and graphs, through the commands.

use std::collections::HashSet;
use std::fs;

use crate::sandbox::{STRESS, Sandbox};

const GRID: &str = "input = 'n m first; row * n; x[n-1]'
[limits]
n = '2..50'
m = '1..50'
first = { words = ['Alice', 'Bob'] }
row = { letters = '.#', length = 'm' }
x = '-1e9..1e9'";

const TREE: &str = "framing = 'one'
input = 'n; u v * n-1'
graph = { edges = ['u', 'v'], shape = 'tree' }
limits = { n = '2..3000', u = '1..n', v = '1..n' }";

fn with_file(text: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    fs::write(sandbox.path("p.toml"), text).unwrap();
    sandbox
}

#[test]
fn a_script_sees_integers_and_strings_however_the_file_was_saved() {
    let script = "script = 'function answer() return first .. row[2] .. x[1] + 1 end'";
    let sandbox = with_file(&format!("{script}\n{GRID}"));
    sandbox.ok(r"printf '2 1 Bob \r\n\r\n.\r\n#.#\r\n-05' > in");
    for save in [
        "cat",
        "gzip",
        "iconv -t UTF-16",
        r"(printf '\357\273\277'; cat)",
    ] {
        assert_eq!(
            sandbox.ok(&format!("{save} < in | grundy solve p.toml")),
            "Bob#.#-4\n"
        );
    }
    sandbox.expect_stderr("echo Bob#.#-4 | grundy check p.toml in -", 0, "ok");
    sandbox.expect_stderr(
        "echo Bob | grundy check p.toml in -",
        1,
        r##"first = "Bob", row = ["." "#.#"], x = [-5]"##,
    );
    for (input, error) in [
        (
            r"2 2 Bob\n..\n.é",
            r#"3:2: case 1: expected a letter of `row` (from ".#"), found "é""#,
        ),
        (
            "2 2 bob",
            r#"1:5: case 1: expected `first` (one of "Alice", "Bob"), found "bob""#,
        ),
        (
            "2 -2",
            r#"1:3: case 1: expected `m` (a whole number, 0 or more), found "-2""#,
        ),
        (
            r"2 1 Bob\n.\n.\n9223372036854775808",
            "4:1: case 1: expected number 1 of 1 in `x` (from -9223372036854775808 to",
        ),
    ] {
        sandbox.expect_stderr(&format!("printf '{input}' | grundy solve p.toml"), 2, error);
    }
}

#[test]
fn a_string_can_be_a_pile() {
    let sandbox = with_file(
        "heap = 's'\nlimits = { s = { letters = '+-', length = '1..9' } }\nscript = '''
        function moves(s)
          for i = 1, #s do
            if s:sub(i, i + 1) == '++' then leave(s:sub(1, i - 1) .. '--' .. s:sub(i + 2)) end
          end
        end'''",
    );
    assert_eq!(
        sandbox.ok("printf '++++\n+++++\n' | grundy solve p.toml --report move"),
        "0 +--+\n-1\n"
    );
    sandbox.expect_stdout("grundy explain p.toml ++++", 0, r#"leave "+--+""#);
    assert_eq!(
        sandbox.ok("grundy gen p.toml --seed 1 --outcome lose | grundy solve p.toml | uniq"),
        "No\n"
    );
}

#[test]
fn a_limit_that_cannot_work_says_why() {
    for (old, new, error) in [
        ("'2..50'", "'-2..50'", "`n` is a length"),
        ("'.#'", "'z-a'", "must rise"),
        ("'.#'", "'. #'", "printable ASCII"),
        ("'m'", "'0..5'", "at least 1"),
        ("'Bob'", "'Alice'", "listed once"),
        ("'-1e9..1e9'", "'-n..n'", "expected an integer"),
        (
            "'-1e9..1e9'",
            "{ range = '-1..1', total = 5 }",
            "cannot have a `total`",
        ),
        ("input", "game = 'nim'\ninput", "`x` cannot be the piles"),
    ] {
        with_file(&GRID.replace(old, new)).expect_stderr("grundy gen p.toml", 2, error);
    }
    with_file(GRID).expect_stderr(
        "grundy gen p.toml --seed 1 --cases 1 | grundy solve p.toml",
        2,
        "states no game",
    );
    let sandbox = with_file(
        &TREE
            .replace("n; u v * n-1", "n m; u v * m")
            .replace("'tree'", "'simple'"),
    );
    sandbox.expect_stderr(
        "grundy gen p.toml --limit n=2..5 --limit m=11..20",
        2,
        "too many edges: a simple graph of 5 nodes has at most 10",
    );
    sandbox.expect_stderr(
        "grundy gen p.toml --limit v=2..n",
        2,
        "`v` shares the range of `u`",
    );
}

#[test]
fn gen_reaches_each_kind_of_edge() {
    let sandbox = with_file(GRID);
    let input = sandbox.ok("grundy gen p.toml --seed 1 --cases 300 --limit m=8..8");
    let words: HashSet<_> = input.split_whitespace().collect();
    for word in [
        "-1000000000",
        "-1",
        "0",
        "1000000000",
        "Alice",
        "Bob",
        "########",
        ".#.#.#.#",
        ".......#",
        "####....",
    ] {
        assert!(words.contains(word), "{word}");
    }
    let longest = sandbox
        .ok("grundy gen p.toml --seed 1 --cases 1 --profile max --limit row=70..70 | sed -n 2p");
    assert_eq!(longest.len(), 71);
}

#[test]
fn a_grid_shrinks_to_the_cells_that_matter() {
    let stacked = r###"awk '/^[.#]/ { for (i = 1; i <= length($0); i++) if (substr($0, i, 1) substr(above, i, 1) == "##") exit 1 } { above = $0 } END { print 1 }'"###;
    let stress = format!("{STRESS} p.toml --limit n=1..50 --reference 'echo 1' -- {stacked}");
    with_file(GRID).expect_stdout(&stress, 1, "Input:\n  2 1 Alice\n  #\n  #\n  0\n");
}

#[test]
fn a_suite_has_the_longest_path_and_the_largest_star() {
    let sandbox = with_file(TREE);
    let degrees = "NR > 1 { d[$1]++; d[$2]++ } END { for (v in d) if (d[v] > most) most = d[v]";
    for (name, condition) in [
        ("path", "NR == 3000 && most == 2 && d[1] == 1"),
        ("star", "most == 2999"),
    ] {
        fs::write(
            sandbox.path(name),
            format!("{degrees}; print 1; exit {condition} }}"),
        )
        .unwrap();
    }
    let table = sandbox.ok("grundy suite p.toml t --seed 1 --reference 'echo 1' --wrong 'awk -f path' --wrong 'awk -f star'");
    for (test, column) in [("the longest path", 4), ("the largest star", 5)] {
        let row = table.lines().find(|line| line.contains(test)).unwrap();
        assert_eq!(row.split_whitespace().nth(column), Some("RTE"), "{table}");
    }
    sandbox.ok("grundy validate p.toml t");
}

#[test]
fn a_problem_with_no_game_is_not_drawn_as_nim() {
    let sandbox = with_file("input = 'n; a[n]'\nlimits = { n = '9..9', a = '1..1e9' }");
    let answers = sandbox.ok("grundy gen p.toml --seed 1 --profile uniform | grundy solve nim");
    assert_eq!(answers, "Yes\n".repeat(100));
}
