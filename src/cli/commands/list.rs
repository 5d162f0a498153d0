//! `grundy list`

use std::fmt::Write;

use anyhow::Result;

use super::Status;
use crate::cli::messages::HEADING;
use crate::cli::output::print;
use crate::problem::{catalog, game_name};
use crate::{Framing, Report};

/// Show the problems and the games
#[derive(clap::Args)]
#[command(after_help = "Example:\n  grundy list")]
pub(in crate::cli) struct Args {}

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        let mut text = format!(
            "{HEADING}{:11}{:12}{:9}{:16}Source{HEADING:#}\n",
            "Problem", "Game", "Framing", "Output"
        );
        for row in catalog::PROBLEMS {
            let problem = row.problem();
            let framing = match problem.framing {
                Framing::Eof => "eof",
                Framing::Zero => "zero",
                Framing::Count => "count",
            };
            let output = match problem.report {
                Report::Winner => &problem.words.join(","),
                Report::Value => "value",
                Report::Move => "move",
                Report::Count => "count",
                Report::MoveAndCount => "move and count",
            };
            write!(
                text,
                "{:11}{:12}{framing:9}{output:16}{}",
                row.names[0], row.game, row.source
            )?;
            match &row.names[1..] {
                [] => writeln!(text)?,
                aliases => writeln!(text, " (also {})", aliases.join(", "))?,
            }
        }
        writeln!(text, "\n{HEADING}{:14}A move{HEADING:#}", "Game")?;
        let named = game_name::NAMED.iter().map(|game| (game.name, game.rule));
        for (name, rule) in named.chain(game_name::FAMILIES) {
            writeln!(text, "{name:14}{rule}")?;
        }
        print(text).map(|()| Status::SUCCESS)
    }
}
