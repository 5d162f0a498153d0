//! `grundy list` and `grundy show`

use anyhow::{Result, bail};
use tabwriter::Alignment;

use crate::cli::excerpt;
use crate::cli::messages::{self, Status};
use crate::cli::output::print;
use crate::problem::catalog::catalog;
use crate::problem::{game_name, lookup};
use crate::text::quote;

/// Show the problems and the games
#[derive(clap::Args)]
#[command(after_help = "Example:\n  grundy list cses")]
pub(in crate::cli) struct Args {
    /// Show only those whose names, source or rule have this word, in any letter case
    word: Option<String>,
}

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        let word = self.word.as_deref().unwrap_or_default().to_lowercase();
        let has_word = |text: &str| text.to_lowercase().contains(&word);
        let mut problems = String::new();
        for entry in catalog() {
            let keys = entry.file().keys;
            let game = match (&keys.game, &keys.script) {
                (Some(game), _) => game.get_ref(),
                (None, Some(_)) => "(script)",
                (None, None) => "nim",
            };
            let is_misere = keys.misere.as_ref().is_some_and(|key| *key.get_ref());
            let game = format!("{}{game}", if is_misere { "misere " } else { "" });
            if has_word(&game) || lookup::mentions(entry, &word) {
                problems += &format!("{}\t{game}\t{}\n", entry.name(), keys.source);
                if !keys.aliases.is_empty() {
                    problems += &format!("\t\talso {}\n", keys.aliases.join(", "));
                }
            }
        }
        let rows = game_name::LIST.split_inclusive('\n');
        let games = rows.filter(|row| has_word(row)).collect();

        let mut tables = Vec::new();
        for (heading, rows) in [("Problem\tGame\tSource", problems), ("Game\tA move", games)] {
            if !rows.is_empty() {
                let lines = format!("{heading}\n{rows}");
                tables.push(excerpt::table(&lines, Alignment::Left));
            }
        }
        if tables.is_empty() {
            let word = quote(word.as_bytes());
            messages::line(format!("no problem or game has the word {word}"));
        }
        print(tables.join("\n")).map(|()| Status::success_if(!tables.is_empty()))
    }
}

/// Print the file of a problem in the catalog, to copy and edit
#[derive(clap::Args)]
#[command(after_help = "Example:\n  grundy show poj1704 > mine.toml")]
pub(in crate::cli) struct Show {
    /// A problem (see `grundy list`)
    problem: String,
}

impl Show {
    pub(super) fn run(self) -> Result<Status> {
        let Some(entry) = lookup::find_entry(&self.problem) else {
            lookup::find(&self.problem)?;
            let name = quote(self.problem.as_bytes());
            bail!(
                "{name} is a game, and has no file; start from `grundy show cses1730`, and set `game = {name}`"
            );
        };
        print(entry.toml()).map(|()| Status::SUCCESS)
    }
}
