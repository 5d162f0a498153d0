//! `grundy export`

use std::fs::{self, File};
use std::process::{Command, Stdio};

use crate::sandbox::{Sandbox, lowered_limits, wait_until};

const PACKAGE: &str = "--tests t --sample 1.in --accepted right.c -o package";

/// A sandbox with two tests of a problem in `t`, and a solution.
fn sandbox(problem: &str) -> Sandbox {
    let cases = if problem.contains("terminator") { 3 } else { 1 };
    let sandbox = Sandbox::new();
    sandbox.ok(&format!(
        "mkdir t; for seed in 1 2; do grundy gen {problem} --cases {cases} --profile small --seed $seed > t/$seed.in; done; echo 'int main() {{}}' > right.c"
    ));
    sandbox
}

fn has_compiler() -> bool {
    let is_found = Command::new("c++").arg("--version").output().is_ok();
    if !is_found {
        eprintln!("skipped: there is no C++ compiler");
    }
    is_found
}

/// Copies with one byte or one word changed, at places spread over the text.
fn damaged(text: &str, places: usize) -> Vec<String> {
    let words: Vec<_> = text.split_inclusive([' ', '\n']).collect();
    let mut copies = vec![
        String::new(),
        format!("\n{text}"),
        format!("{text}\n"),
        format!("\u{FEFF}{text}"),
        text.trim_end().to_owned(),
        text.repeat(2),
    ];
    for at in (0..words.len())
        .step_by(words.len().div_ceil(places))
        .chain([words.len() - 1])
    {
        let (word, blank) = words[at].split_at(words[at].len() - 1);
        let mut others = vec![
            format!("0{word}"),
            format!("-{word}"),
            format!("{word}{word}"),
            format!("{word}{blank}"),
            format!("{word}\r"),
            "0".into(),
            "18446744073709551616".into(),
        ];
        others.extend(
            word.parse::<i128>()
                .into_iter()
                .flat_map(|number| [number - 1, number + 1].map(|near| near.to_string())),
        );
        others.extend([1, 2].map(|back| words[at.saturating_sub(back)].trim_end().to_owned()));
        let others = others
            .into_iter()
            .map(|other| other + blank)
            .chain([String::new()]);
        copies
            .extend(others.map(|other| words[..at].concat() + &other + &words[at + 1..].concat()));
    }
    copies
}

/// Compares the two validators on the inputs in `t`, and on damaged copies of the shorter ones.
fn assert_validators_agree(sandbox: &Sandbox, problem: &str, places: usize) {
    let name = problem.split(' ').next().unwrap();
    let has_answers = sandbox.run(&format!("grundy solve {name} t/1.in")).code == 0;
    let reference = if has_answers {
        ""
    } else {
        "--reference 'echo 1'"
    };
    sandbox.expect_stdout(
        &format!("grundy export {problem} --to kattis --first-move {reference} --tests t --sample t/1.in --accepted right.c -o package &&
        cd package/input_validators/validator && grep -v '^ *#error' validator.cpp > filled.cpp &&
        c++ -std=c++11 -Wall -Werror -o ../../../validator filled.cpp"),
        0,
        "Wrote",
    );
    fs::create_dir(sandbox.path("copies")).unwrap();
    let mut inputs = Vec::new();
    for name in sandbox
        .names_in("t")
        .iter()
        .filter(|name| name.ends_with(".in"))
    {
        let text = fs::read_to_string(sandbox.path("t").join(name)).unwrap();
        if text.len() < 20_000 {
            inputs.extend(damaged(&text, places));
        }
        inputs.push(text);
    }
    for (number, input) in inputs.iter().enumerate() {
        fs::write(sandbox.path(&format!("copies/{number}.in")), input).unwrap();
    }
    let verdicts = sandbox.run(&format!("grundy validate {problem} copies"));
    assert_eq!(verdicts.code, 1, "{problem}: {verdicts:?}");
    assert!(verdicts.stdout.contains(": valid"));
    // The exported one cannot know of `valid()`.
    let untranslated: Vec<_> = verdicts
        .stderr
        .lines()
        .filter(|line| line.contains("valid() accepts"))
        .collect();
    for (number, input) in inputs.iter().enumerate() {
        let name = format!("copies/{number}.in:");
        let file = File::open(sandbox.path(name.trim_end_matches(':'))).unwrap();
        let status = Command::new(sandbox.path("validator"))
            .stdin(file)
            .stderr(Stdio::null())
            .status()
            .unwrap();
        let expected = if verdicts.stdout.contains(&name) {
            42
        } else {
            43
        };
        if !untranslated.iter().any(|line| line.contains(&name)) {
            assert_eq!(status.code(), Some(expected), "{problem} on {input:?}");
        }
    }
}

#[test]
fn the_validator_agrees_with_validate() {
    for problem in [
        "stones",
        "lightoj1020",
        "agc017d --max-piles 7",
        "$ROOT/tests/stored/edges.toml",
        "$ROOT/tests/stored/formulas.toml",
        "$ROOT/tests/stored/repeats.toml",
        "$ROOT/tests/stored/minus-one.toml",
        "$ROOT/tests/stored/terminator.toml",
        "$ROOT/tests/cli/awkward.toml",
    ] {
        if has_compiler() {
            assert_validators_agree(&sandbox(problem), problem, 20);
        }
    }
}

#[test]
#[ignore = "compiles a validator for each problem"]
fn the_validator_agrees_with_validate_on_the_catalog() {
    for name in Sandbox::new().problems() {
        let (sandbox, problem) = (Sandbox::new(), format!("{name} {}", lowered_limits(&name)));
        sandbox.expect_stdout(
            &format!("echo > right.c; grundy suite {problem} t --seed 1; mv t/sample01.in t/1.in"),
            0,
            "Wrote",
        );
        assert_validators_agree(&sandbox, &name, 4);
    }
}

#[test]
fn a_package_has_all_its_parts_and_the_same_bytes_each_time() {
    let sandbox = sandbox("lightoj1253");
    let export = "grundy export lightoj1253 --tests t --sample t/1.in --accepted right.c --wrong 'a b.c' --slow right.c \
                  --crashing right.c --title \"Euclid's: #1-2\"";
    sandbox.ok(&format!(
        "cp right.c 'a b.c'; for to in kattis domjudge bapctools; do {export} --to $to -o $to; done; diff -r kattis domjudge"
    ));
    sandbox.ok(&format!(
        "{export} --to kattis --latex -o latex; diff -r bapctools latex"
    ));
    let files = |folder| {
        sandbox.ok(&format!(
            "cd {folder}; find . -type f | LC_ALL=C sort | cut -c 3- | xargs"
        ))
    };
    assert_eq!(
        files("kattis"),
        "data/sample/1.ans data/sample/1.in data/secret/2.ans data/secret/2.in domjudge-problem.ini \
         input_validators/validator/validation.h input_validators/validator/validator.cpp problem.yaml \
         problem_statement/problem.en.tex submissions/accepted/right.c submissions/run_time_error/right.c \
         submissions/time_limit_exceeded/right.c submissions/wrong_answer/a_b.c\n"
    );
    assert_eq!(
        files("bapctools"),
        "data/sample/1.ans data/sample/1.in data/sample/test_group.yaml data/secret/2.ans data/secret/2.in \
         data/secret/test_group.yaml input_validators/validator/validation.h input_validators/validator/validator.cpp \
         problem.yaml statement/problem.en.tex submissions/accepted/right.c submissions/rejected/a_b.c \
         submissions/run_time_error/right.c submissions/time_limit_exceeded/right.c\n"
    );
    for (file, start) in [
        ("kattis/problem.yaml", "name: \"Euclid's: #1-2\"\nuuid: "),
        (
            "bapctools/problem.yaml",
            "problem_format_version: 2025-09\nname: \"Euclid's: #1-2\"\n",
        ),
        (
            "kattis/problem_statement/*",
            "%% plainproblemname: Euclid's: #1-2\n\\problemname{Euclid'{}s: \\#1-{}2}\n",
        ),
        ("bapctools/statement/*", "\\problemname{}\n"),
    ] {
        let text = sandbox.ok(&format!("cat {file}"));
        assert!(text.starts_with(start), "{text}");
    }
    sandbox.expect_stdout(
        "cat bapctools/statement/*",
        0,
        "\\item One line with $k$ integers $a_i$ ($1 \\le a_i \\le 10^{9}$).",
    );
    sandbox.expect_stdout("grep -ril grundy kattis bapctools", 1, "");
}

#[test]
fn a_package_has_limits_that_judges_can_keep() {
    let sandbox = sandbox("nim");
    let export = |keys: &str| {
        fs::write(sandbox.path("p.toml"), format!("game = 'nim'\n{keys}")).unwrap();
        sandbox.ok(&format!(
            "rm -rf package; grundy export p.toml --to bapctools {PACKAGE}; cat package/problem.yaml"
        ))
    };
    let low = export("time-limit = '0.5s'\nmemory-limit = '64M'");
    assert!(low.contains("raised to 256 MiB"), "{low}");
    assert!(
        low.ends_with("  time_limit: 0.5\n  time_resolution: 0.5\n  memory: 256\n"),
        "{low}"
    );
    let high = export("time-limit = '2s'\nmemory-limit = '512M'");
    assert!(
        !high.contains("raised") && high.ends_with("  time_limit: 2.0\n  memory: 512\n"),
        "{high}"
    );
}

#[test]
fn the_uuid_follows_the_problem_and_not_its_title() {
    let sandbox = sandbox("nim");
    let uuid = |keys: &str, options: &str| {
        fs::write(sandbox.path("mine.toml"), keys).unwrap();
        sandbox.ok(&format!(
            "rm -rf package; grundy export mine.toml --to kattis {PACKAGE} {options} > log && grep uuid package/problem.yaml"
        ))
    };
    let nim = uuid("game = 'nim'", "");
    assert_eq!(
        nim,
        uuid("game = 'nim' # Again", "--title Other --max-cases 5")
    );
    let mut all = vec![
        nim,
        uuid("game = 'misere-nim'", ""),
        uuid("game = 'nim'", "--report value"),
        uuid("script = 'function value(h) return h % 2 end'", ""),
        uuid("script = 'function value(h) return h % 3 end'", ""),
        uuid("", "--reference 'echo 1'"),
    ];
    sandbox.ok("echo >> right.c");
    all.push(uuid("", "--reference 'echo 2'"));
    all.sort();
    all.dedup();
    assert_eq!(all.len(), 7);
}

#[test]
fn only_tests_that_are_meant_as_samples_are_published() {
    let sandbox = sandbox("nim");
    let export =
        "rm -rf package; grundy export nim --to kattis --tests t --accepted right.c -o package";
    let add = |names: &str| {
        sandbox.ok(&format!(
            "for f in {names}; do mkdir -p t/$(dirname $f); cp t/1.in t/$f.in; done"
        ))
    };
    add("anti-hash example sampled_max resample no-samples/1 secret/sample01 data/Secret/sample/1");
    sandbox.expect_stderr(export, 2, "with --sample TEST");
    sandbox.expect_stderr(
        &format!("{export} --sample right.c"),
        2,
        "right.c is not a test in t",
    );
    sandbox.expect_stdout(
        &format!("{export} --sample example.in t/2.in"),
        0,
        "will see 2.in, example.in.\n",
    );
    add("Sample1 01-sample data/sample/1 SAMPLES2/big sample01");
    sandbox.expect_stdout(export, 0, "Wrote 5 samples, 9 secret tests");
    assert_eq!(
        sandbox.ok("cd package/data/sample; ls *.in | LC_ALL=C sort | xargs"),
        "01-sample.in SAMPLES2-big.in Sample1.in data-sample-1.in sample01.in\n"
    );
    sandbox.expect_stderr(
        &export.replace("--tests t", "--tests t/secret"),
        2,
        "has only samples",
    );
}

#[test]
fn a_folder_with_files_is_refused_under_any_name() {
    let sandbox = sandbox("nim");
    let export =
        "grundy export nim --to kattis --tests $t --sample 1.in --accepted $t/../right.c -o";
    sandbox.ok("mkdir old empty; echo mine > old/problem.yaml; ln -s old link");
    for folder in [
        "old",
        "missing/../old",
        "a/b/../../link/.",
        "old/missing/..",
        ".",
    ] {
        sandbox.expect_stderr(
            &format!("t=t; {export} {folder}"),
            2,
            "the folder is not empty",
        );
    }
    assert_eq!(sandbox.ok("ls -A old; cat old/*"), "problem.yaml\nmine\n");
    sandbox.ok(&format!(
        "t=../t; cd empty; {export} . && test -f problem.yaml"
    ));
    sandbox.ok(&format!(
        "t=t; {export} new/deep && test -f new/deep/problem.yaml"
    ));
    assert_eq!(sandbox.ok("find . -name '.grundy*' -o -name missing"), "");
}

#[test]
fn a_signal_leaves_no_part_of_a_package() {
    let sandbox = sandbox("nim");
    sandbox.ok("mkfifo t/3.in; mkdir out");
    let export =
        format!("exec grundy export nim --to kattis {PACKAGE}").replace("package", "out/package");
    let mut child = sandbox.command(&export).spawn().unwrap();
    wait_until(|| sandbox.run("ls out/.grundy*/data/secret/2.ans").code == 0);
    sandbox.ok(&format!("kill -TERM {}", child.id()));
    child.wait().unwrap();
    assert!(sandbox.names_in("out").is_empty());
}

#[test]
#[cfg(target_os = "linux")]
fn tests_stream_into_a_package() {
    let sandbox = sandbox("nim");
    let line = format!("20{}", " 10000000".repeat(20));
    sandbox.ok(&format!(
        "yes {line} | head -n 200000 > t/3.in; grundy solve nim t/3.in -o t/3.ans
        ulimit -d 30000; grundy export nim --to kattis {PACKAGE} && cmp t/3.in package/data/secret/3.in"
    ));
}

#[test]
fn files_as_windows_saves_them_are_normalised() {
    let sandbox = sandbox("nim");
    let source = "\u{FEFF}int main() {\r\n}";
    let wide: Vec<_> = source.encode_utf16().flat_map(u16::to_le_bytes).collect();
    fs::write(sandbox.path("right.c"), source).unwrap();
    fs::write(sandbox.path("wide.c"), wide).unwrap();
    sandbox.ok(r"echo 1 1 > t/2.in; printf '\357\273\277Yes \r\n' > t/2.ans");
    sandbox.ok(&format!(
        "grundy export nim --to kattis {PACKAGE} --wrong wide.c"
    ));
    assert_eq!(
        sandbox.ok("cat package/submissions/*/* package/data/secret/2.ans"),
        "int main() {\n}\nint main() {\n}\nYes\n"
    );
}

#[test]
fn no_answer_goes_into_a_package_unchecked() {
    let sandbox = sandbox("nim");
    sandbox.ok("echo 'input = \"n a[n]\"' > sum.toml; echo 7 > t/1.ans; echo 8 > t/2.ans");
    let export = format!("grundy export sum.toml --to kattis {PACKAGE}");
    sandbox.expect_stderr(&export, 2, "--reference");
    sandbox.expect_stderr(
        &format!("{export} --reference 'echo 7'"),
        2,
        "the answer file 2.ans is wrong",
    );
    sandbox.ok("rm t/*.ans");
    sandbox.expect_stderr(&format!("{export} --reference true"), 2, "print");
    let nim = export.replace("sum.toml", "nim");
    sandbox.expect_stderr(&format!("{nim} --reference 'echo 7'"), 2, "contradicts");
    let trusting = format!("{nim} --reference 'echo 7' --no-outcomes > log");
    let answers = sandbox.ok(&format!(
        "{trusting}; cat package/data/*/*.ans; rm -r package"
    ));
    assert_eq!(answers, "7\n7\n");
    let script =
        format!(r#"{export} --reference 'printf "7\r\n"' > log; cat package/data/*/*.ans"#);
    assert_eq!(sandbox.ok(&script), "7\n7\n");
}

#[test]
fn a_package_has_the_first_move_whichever_a_reference_prints() {
    let sandbox = sandbox("nim");
    let script = format!(
        "echo 3 3 5 7 | tee t/1.in > t/2.in
        grundy export nim --report move --first-move --reference 'echo 2 6' --to kattis {PACKAGE} > log
        cat package/data/secret/2.ans"
    );
    assert_eq!(sandbox.ok(&script), "0 2\n");
}

#[test]
fn a_script_that_is_found_wrong_is_not_packaged() {
    let sandbox = sandbox("nim");
    for script in [
        "sum = 0 function wins() for i = 1, n do sum = sum ~ a[i] end return sum ~= 0 end",
        "function moves(h) for k = 1, math.min(h, 3) do leave(h - k) end end function value(h) return h % 3 end",
    ] {
        fs::write(sandbox.path("p.toml"), format!("script = '{script}'")).unwrap();
        let export = format!("grundy export p.toml --to kattis {PACKAGE}");
        sandbox.expect_stderr(&export, 2, "Mend the script");
        assert!(!sandbox.path("package").exists());
    }
}

#[test]
fn a_validator_that_lacks_valid_does_not_compile() {
    let sandbox = sandbox("hdu1730");
    let export = format!("grundy export hdu1730 --to kattis {PACKAGE}");
    sandbox.expect_stderr(&export, 0, "the validator does not compile yet");
    if has_compiler() {
        let compile = "c++ -E package/input_validators/validator/validator.cpp > /dev/null";
        sandbox.expect_stderr(compile, 1, "TODO: replace this line");
    }
    let ran = sandbox.expect_stderr(
        "grundy export hdu1730 --to testlib",
        0,
        "does not compile yet",
    );
    assert!(ran.stdout.contains("#error") && ran.stdout.contains("setTestCase(++cases);"));
}

#[test]
fn nothing_weaker_is_exported_in_silence() {
    let sandbox = sandbox("nim");
    let export = format!("grundy export nim --to kattis {PACKAGE}");
    sandbox.expect_stderr(&format!("{export} --report move"), 2, "--first-move");
    sandbox.expect_stderr(
        &format!("echo Maybe > t/2.out; {export}"),
        2,
        "the answer file 2.out is wrong",
    );
    sandbox.expect_stderr(
        &format!("rm t/2.out; echo '1 01' > t/3.in; {export}"),
        2,
        "a test is invalid: 3.in:1:3",
    );
    sandbox.expect_stderr(
        &format!("rm t/3.in; mkdir more; cp right.c more; {export} --accepted more/right.c"),
        2,
        "two files would both be",
    );
    sandbox.expect_stderr(
        &format!("ulimit -f 1; {export}"),
        2,
        "cannot write the package",
    );
    assert_eq!(sandbox.ok("find . -name package -o -name '.grundy*'"), "");

    sandbox.ok(&format!(
        "{export} --report move --first-move; grep -q 'If several moves win' package/problem_statement/*"
    ));
}
