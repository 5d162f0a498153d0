//! The command line: arguments, files, messages and exit codes. Not part of the library's API.

mod commands;
mod compression;
mod draft;
mod excerpt;
mod folder;
mod input;
mod interrupt;
mod messages;
mod options;
mod output;
mod problem;
mod progress;
#[cfg(unix)]
mod running;
mod units;
#[cfg(unix)]
mod verdicts;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::error::{ContextKind, ErrorKind};
use clap::{ArgMatches, CommandFactory, FromArgMatches};

use self::commands::Command;
use self::messages::Status;
use crate::text::Escaped;

/// The subcommands by job, for `grundy --help`. clap has no headings for them.
const GROUPS: [(&str, &[&str]); 5] = [
    ("Solve", &["solve", "slice", "explain", "list", "show"]),
    ("Study a game", &["table", "period", "verify"]),
    ("Test a solution", &["stress", "test", "bench"]),
    (
        "Set a problem",
        &["suite", "gen", "validate", "check", "export"],
    ),
    ("Set up", &["completions", "man"]),
];

const AFTER_SHORT_HELP: &str =
    "Try `echo 3 3 6 9 | grundy solve nim`. Each command has -h, and --help says more.";

const AFTER_LONG_HELP: &str = "\
Options:
  -h, --help     Print help
  -V, --version  Print the version

Example:
  echo 3 3 6 9 | grundy solve nim

Exit codes: 0 success, 1 a negative finding, 2 could not run.

Environment:
  GRUNDY_KERNEL  portable, avx2, avx512 or neon: forces a kernel
  NO_COLOR       turns colour off";

/// The options whose value is a whole command.
const COMMAND_OPTIONS: &str = "--right --wrong --slow --reference --checker --generator --vs";

/// Runs the command in this process's arguments.
pub fn main() -> ExitCode {
    let args: Vec<_> = std::env::args_os().collect();
    #[cfg(unix)]
    if let [_, flag, program, arguments @ ..] = &args[..]
        && flag == crate::process::supervisor::FLAG
    {
        // No message is needed: the runner reports a supervisor that has died.
        let _ = crate::process::supervisor::serve(program, arguments);
        return ExitCode::SUCCESS;
    }
    let parsed = parse(Command::command(), &args);
    let status = match parsed.map(|(command, matches)| command.run(&matches, describe)) {
        Ok(Err(error)) if output::is_closed_pipe(&error) => Status::SUCCESS,
        Ok(result) => result.unwrap_or_else(messages::error),
        Err(error) => refuse_usage(&args, error),
    };
    ExitCode::from(status.0)
}

/// The whole command line, with its subcommands listed in [`GROUPS`]. It is slow to build, so it is
/// used only to print help and usage errors.
fn describe() -> clap::Command {
    let command = Command::command().after_help(AFTER_SHORT_HELP);
    // A subcommand has its text only once it has been built.
    let mut built = command.clone();
    built.build();
    let heading = command.get_styles().get_header();
    let literal = command.get_styles().get_literal();
    let mut template = "{about-with-newline}\n{usage-heading} {usage}\n".to_owned();
    for (mut job, names) in GROUPS {
        for &name in names {
            let about = built.find_subcommand(name).and_then(|it| it.get_about());
            let about = about.map(ToString::to_string).unwrap_or_default();
            // The text after a semicolon is shown only in the command's own help.
            let summary = about.split(';').next().unwrap_or_default();
            let job = std::mem::take(&mut job);
            template +=
                &format!("\n{heading}{job:17}{heading:#}{literal}{name:13}{literal:#}{summary}");
        }
    }
    template += "{after-help}";
    command
        .help_template(template)
        .after_long_help(AFTER_LONG_HELP)
}

fn parse(command: clap::Command, args: &[OsString]) -> Result<(Command, ArgMatches), clap::Error> {
    let matches = command.try_get_matches_from(args)?;
    Ok((Command::from_arg_matches(&matches)?, matches))
}

/// Prints help or a usage error, and returns the exit code. That is 3 if a judge may be the caller,
/// since in testlib the usual 2 blames the contestant.
fn refuse_usage(args: &[OsString], error: clap::Error) -> Status {
    // clap repeats arguments in its errors, control characters and all. Parsing their escaped form
    // gives the same error, safe to show.
    let escape = |arg: &OsString| Escaped(arg.as_encoded_bytes()).to_string().into();
    let escaped: Vec<_> = args.iter().map(escape).collect();
    let error = parse(describe(), &escaped).err().unwrap_or(error);

    let is_command = |name: &str| args.get(1).is_some_and(|command| command == name);
    let has = |wanted: &str| args.iter().any(|arg| arg == wanted);
    let has_testlib = has("testlib") || has("--protocol=testlib");
    if error.use_stderr() && (is_command("check") || is_command("validate") && has_testlib) {
        messages::line(error.to_string().replacen("error:", "FAIL", 1).trim_end());
        return Status::TESTLIB_FAIL;
    }
    let _ = error.print();
    if error.kind() == ErrorKind::UnknownArgument {
        if is_command("stress") && !has("--") {
            messages::line("The program comes after `--`, as in: grundy stress nim -- ./solution");
        } else if let Some(option) = COMMAND_OPTIONS.split(' ').find(|option| has(option))
            && let Some(stray) = error.get(ContextKind::InvalidArg)
            && !stray.to_string().starts_with("--")
        {
            messages::line(format!(
                "A command of several words needs quotes, as in: {option} 'python3 a.py'"
            ));
        }
    }
    Status(error.exit_code() as u8)
}
