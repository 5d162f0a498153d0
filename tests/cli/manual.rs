//! The examples in the docs and in `--help` do what they say.

use std::fs;
use std::path::Path;

use crate::sandbox::{ROOT, Sandbox};

/// A text with `#` for each number that may differ from run to run. That is any time or speed, and
/// in a block that is marked `varies`, every number, the spacing, the replay command and the peak memory too.
fn without_figures(text: &str, varies: bool) -> String {
    if varies {
        let end = text.find("Replay: ").or(text.find("Peak memory: "));
        let text = &text[..end.unwrap_or(text.len())];
        let words = text.split_whitespace().collect::<Vec<_>>().join(" ");
        let is_figure = |letter: char| letter.is_ascii_digit() || ".,".contains(letter);
        return Vec::from_iter(words.split(is_figure).filter(|rest| !rest.is_empty())).join("#");
    }
    let mut words: Vec<_> = text.split(' ').collect();
    for at in 1..words.len() {
        let unit = words[at].split([',', '.', ':', ')', '\n']).next().unwrap();
        if ["s", "ms", "MiB/s", "GiB/s", "cases/s"].contains(&unit) {
            (words[at - 1], words[at]) = ("#", &words[at][unit.len()..]);
        }
    }
    words.join(" ")
}

#[test]
fn console_blocks_show_what_their_commands_print() {
    let docs = fs::read_dir(Path::new(ROOT).join("docs")).unwrap();
    let pages = docs
        .map(|entry| entry.unwrap().path())
        .chain([Path::new(ROOT).join("README.md")]);
    let mut tried = 0;
    for page in pages.filter(|page| page.extension().is_some_and(|it| it == "md")) {
        let (sandbox, text) = (Sandbox::new(), fs::read_to_string(&page).unwrap());
        sandbox.ok("ln -s \"$ROOT/docs\" docs");
        // A file is shown with its name in a first comment.
        for block in text.split("```toml\n# ").skip(1) {
            let (file, _) = block.split_once("```").unwrap();
            let name = block.lines().next().unwrap();
            fs::write(sandbox.path(name), format!("# {file}")).unwrap();
        }
        for rest in text.split("```console").skip(1) {
            let (block, _) = rest.split_once("\n```").unwrap();
            let varies = block.starts_with(" varies");
            for example in block.split("\n$ ").skip(1) {
                let (command, expected) = example.split_once('\n').unwrap_or((example, ""));
                // Such an output names the CPU, so all that is asked is success.
                if block.starts_with(" machine") {
                    sandbox.ok(command);
                    continue;
                }
                let printed = sandbox.run(&format!("exec 2>&1; {command}")).stdout;
                let [printed, expected] =
                    [printed.trim_end(), expected].map(|text| without_figures(text, varies));
                assert_eq!(printed, expected, "{}: {command}", page.display());
                tried += 1;
            }
        }
    }
    assert!(tried > 40);
}

#[test]
fn each_subcommand_has_short_help_and_an_example_that_works() {
    const SCREEN: usize = 24;
    let sandbox = Sandbox::new();
    assert!(sandbox.ok("grundy -h").lines().count() <= SCREEN);
    let (help, page) = (sandbox.ok("grundy --help"), sandbox.ok("grundy man"));
    // The manual page has every subcommand, whatever the groups.
    let names: Vec<_> = page
        .lines()
        .filter_map(|line| line.strip_prefix(".SH \"GRUNDY "))
        .map(|name| name.trim_end_matches('"').to_lowercase())
        .collect();
    assert_eq!(names.len(), 18);
    for name in names {
        // The names are a column, after that of the groups.
        let mut rows = help.lines().filter_map(|line| line.get(15..));
        assert!(
            rows.any(|row| row.starts_with(&format!("  {name} "))),
            "{name} is in no group"
        );
        let short_help = sandbox.ok(&format!("grundy {name} -h"));
        assert!(short_help.lines().count() <= SCREEN, "{short_help}");
        let help = sandbox.ok(&format!("grundy {name} --help"));
        let example = help
            .split_once("Example:\n")
            .unwrap()
            .1
            .lines()
            .next()
            .unwrap();
        assert!(example.contains(&format!("grundy {name}")));
        assert_eq!(sandbox.run(example).code, 0, "{example}");
    }
}

#[test]
fn completions_offer_options_and_problems_but_nothing_hidden() {
    let sandbox = Sandbox::new();
    let offered = |words: &str| {
        sandbox.ok(&format!(
            "grundy completions bash > grundy.bash; bash -c '. ./grundy.bash; COMP_WORDS=(grundy {words}); \
             COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1)); _grundy grundy \"${{COMP_WORDS[COMP_CWORD]}}\" \"\"; echo ${{COMPREPLY[@]}}'"
        ))
    };
    assert_eq!(offered("solve --out-"), "--out-dir\n");
    assert_eq!(offered("solve cses17"), "cses1729 cses1730\n");
    assert_eq!(offered("table kay"), "kayles\n");
    assert_eq!(offered("read"), "\n");
}
