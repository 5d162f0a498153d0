//! The command line: arguments, files, messages and exit codes. Not part of the library's API.

#[cfg(unix)]
mod command_line;
mod commands;
mod compression;
mod draft;
mod excerpt;
mod folder;
mod in_order;
mod input;
mod interrupt;
mod messages;
mod options;
mod output;
mod overview;
mod progress;
#[cfg(unix)]
mod running;
mod status;
mod units;
#[cfg(unix)]
mod verdicts;
mod verification;

use std::ffi::OsString;
use std::process::ExitCode;

use clap::{ArgMatches, CommandFactory, FromArgMatches, Parser};

use self::commands::Command;
use self::status::Status;
use crate::text::Escaped;

/// Answers huge inputs of Nim and other impartial games, and stress-tests solutions to them
#[derive(Parser)]
#[command(name = "grundy", version, max_term_width = 100, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const AFTER_HELP: &str = "\
Example:
  echo 3 3 6 9 | grundy solve nim

Exit codes: 0 success, 1 a negative finding, 2 could not run.

Environment:
  GRUNDY_KERNEL  portable, avx2, avx512 or neon: forces a kernel
  NO_COLOR       turns colour off";

/// Runs the command in this process's arguments.
pub fn main() -> ExitCode {
    #[cfg(unix)]
    if let [_, flag, program, arguments @ ..] = &std::env::args_os().collect::<Vec<_>>()[..]
        && flag == crate::process::supervisor::FLAG
    {
        // No message is needed: the runner reports a supervisor that has died.
        let served = crate::process::supervisor::serve(program, arguments);
        return ExitCode::from(served.map_or(Status::COULD_NOT_RUN, |()| Status::SUCCESS).0);
    }
    let status = match parse(std::env::args_os()) {
        Ok((Cli { command }, matches)) => command.run(&matches, describe).unwrap_or_else(|error| {
            if output::is_closed_pipe(&error) {
                return Status::SUCCESS;
            }
            messages::error(&error);
            Status::COULD_NOT_RUN
        }),
        Err(error) => commands::refuse_usage(&escaped(error)),
    };
    ExitCode::from(status.0)
}

fn describe() -> clap::Command {
    overview::with_groups(Cli::command())
}

fn parse(args: impl Iterator<Item = OsString>) -> Result<(Cli, ArgMatches), clap::Error> {
    let matches = describe().try_get_matches_from(args)?;
    Ok((Cli::from_arg_matches(&matches)?, matches))
}

/// clap repeats arguments in its errors, control characters and all. Parsing their escaped form
/// gives the same error, safe to show.
fn escaped(error: clap::Error) -> clap::Error {
    let args = std::env::args_os().map(|arg| Escaped(arg.as_encoded_bytes()).to_string());
    parse(args.map(OsString::from)).err().unwrap_or(error)
}
