//! `grundy bench`

use crate::sandbox::Sandbox;

#[test]
fn a_wrong_contender_gets_no_time_and_nothing_is_left_behind() {
    let sandbox = Sandbox::new();
    let script = "grundy bench stones --report count --size 100K --rounds 2 --json --vs 'grundy solve stones --report count' --vs 'echo \"0 0\"'";
    let json: serde_json::Value =
        serde_json::from_str(&sandbox.expect_stdout(script, 1, "\"cpu\"").stdout).unwrap();
    let [timed @ .., wrong] = &json["contenders"].as_array().unwrap()[..] else {
        panic!("{json}")
    };
    assert!(
        timed.len() >= 3
            && timed
                .iter()
                .all(|entry| entry["error"].is_null() && entry["median_seconds"].is_f64())
    );
    assert!(wrong["median_seconds"].is_null() && wrong["error"].is_string());
    assert!(sandbox.names_in("tmp").is_empty());
}

#[test]
fn a_bad_input_or_command_is_an_error() {
    let sandbox = Sandbox::new();
    sandbox.expect_stderr(
        "grundy bench nim testdata/nim/bad-word.in",
        2,
        "bad-word.in:2:5",
    );
    let surplus = "grundy bench stones testdata/stones/bad-trailing-text.in --rounds 1";
    sandbox.expect_stderr(surplus, 2, "bad-trailing-text.in:");
    sandbox.expect_stderr(&format!("{surplus} --loose"), 0, "warning: ");
    sandbox.expect_stderr("grundy bench nim --size 1K --vs ./missing", 2, "cannot run");
    sandbox.expect_stderr(
        "grundy bench nim --size 1K --vs \"'a\"",
        2,
        "unclosed quote",
    );
}

#[test]
fn every_catalog_problem_can_be_timed() {
    let sandbox = Sandbox::new();
    for problem in sandbox.problems() {
        sandbox.ok(&format!(
            "grundy bench {problem} testdata/{problem}/sample.in --rounds 1"
        ));
    }
    // A single case, an answer of a million letters, and a game in each case.
    for problem in ["acwing891", "cses1729", "poj2960", "hdu1846"] {
        sandbox.ok(&format!("grundy bench {problem} --size 20K --rounds 1"));
    }
}

#[test]
fn a_long_command_does_not_widen_the_table() {
    let long = "grundy solve nim --quiet --framing eof --report winner --words Yes,No --table-limit 1000 -j 1";
    let script = format!("grundy bench nim --size 1M --rounds 2 --vs '{long}' --vs 'echo Maybe'");
    let table = Sandbox::new()
        .expect_stdout(&script, 1, "echo Maybe\nno time: malformed output")
        .stdout;
    let rows = table.lines().filter(|line| line.contains(" ms "));
    assert!(table.contains(long), "{table}");
    assert!(
        rows.map(|row| row.replace(long, ""))
            .all(|row| row.len() <= 80),
        "{table}"
    );
}

#[test]
fn it_times_no_row_twice_and_only_those_asked_for() {
    let sandbox = Sandbox::new();
    let rows = |arguments: &str| {
        let json = sandbox.ok(&format!("grundy bench {arguments} --rounds 1 --json"));
        let json: serde_json::Value = serde_json::from_str(&json).unwrap();
        json["contenders"].as_array().unwrap().clone()
    };
    let only = rows("nim --size 8M --only-vs --vs 'grundy solve nim'");
    assert_eq!(only.len(), 2);
    assert!(
        only.iter()
            .all(|row| row["cpu_seconds"].as_f64() > Some(0.0) && row["time_over_read"].is_null())
    );
    sandbox.ok("echo \"script = 'function wins() last = n return n > 1 end'\" > p.toml");
    assert_eq!(rows("p.toml --size 300K").len(), 2);
    sandbox.expect_stderr("grundy bench nim --only-vs", 2, "--vs");
}

#[test]
fn it_times_the_table_of_a_rule() {
    let sandbox = Sandbox::new();
    let rule = "grundy bench 'take:n % k == 0' --rounds 1 --upto";
    sandbox.expect_stdout(&format!("{rule} 300"), 0, "table to 300");
    sandbox.expect_stdout(&format!("{rule} 300 --table-limit 10"), 1, "no time");
    sandbox.expect_stderr(&format!("{rule} 300 --size 1M"), 2, "cannot be used with");
}
