//! `grundy period`

use anyhow::Result;
use serde_json::json;

use super::table::{STEP, Subject, Values, describe_option, refused};
use crate::cli::messages::{self, Status};
use crate::cli::output::print;
use crate::cli::problem::ProblemOptions;
use crate::cli::units;
use crate::game::table::HIGHEST_LIMIT;
use crate::game::{Pattern, PatternKind, Period};

/// Prove that a game's Grundy values repeat; exit 1 if no proof is found
#[derive(clap::Args)]
#[command(after_help = "Example:\n  grundy period kayles", mut_args = describe_option)]
#[command(mut_arg("table_limit", refused))]
pub(in crate::cli) struct Args {
    /// The last pile to look at
    ///
    /// The default is 1048576, or 16777216 for a game with no splits and at most 64 moves. Where no
    /// proof is possible, it is 50000, or 500 for a script.
    #[arg(long, value_name = "N", value_parser = units::parse_within::<0, HIGHEST_LIMIT>)]
    upto: Option<u64>,

    /// Print the result as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    game: ProblemOptions,
}

impl Args {
    pub(super) fn run(mut self) -> Result<Status> {
        self.game.ignore_report();
        let subject = Subject::new(&self.game.unverified_problem()?, &self.game)?;
        let game = subject.game()?;
        let abilities = game.abilities();
        let limit = subject.numbers[0].limit.as_ref();
        let upto = (self.upto).or(limit.map(|limit| HIGHEST_LIMIT.min(*limit.end())));
        let last = (upto.unwrap_or(abilities.period_search)).min(abilities.last_table_entry);
        let mut values = Values::new(&game, subject.formula_game(), 0..=last)?;
        // The last pile at which a proof was tried.
        let mut searched = 0;
        let no_proof = if let Some(obstacle) = abilities.no_period_proof {
            if let Err(error) = values.get(last) {
                messages::warning(format!("the table stops short of pile {last}: {error}"));
            }
            let beyond = upto.map_or(String::new(), |last| {
                format!(" up to pile {last} or beyond")
            });
            format!("no period proved{beyond}: {obstacle}\n")
        } else {
            while searched < last && values.proved_period().is_none() {
                searched = last.min(searched + STEP);
                values.get(searched)?;
            }
            format!("no period proved up to pile {last}; raise --upto to look further\n")
        };
        let proved = values.proved_period();
        let unproved = proved.is_none().then(|| values.pattern(last)).flatten();
        drop(values);

        print(match (proved, unproved) {
            _ if self.json => self.json(proved, searched, unproved),
            (Some(Period { preperiod, period }), _) => {
                format!("preperiod {preperiod}, period {period}\n")
            }
            (None, Some((pattern, last))) => no_proof + &describe(pattern, last),
            (None, None) => no_proof,
        })?;
        let is_hopeless = abilities.no_period_proof.is_some() && proved.is_none();
        if is_hopeless && unproved.is_none() && !self.json {
            messages::line(
                "note: to look for another kind of pattern, use `grundy table` with --plot",
            );
        }
        Ok(Status::success_if(proved.is_some()))
    }

    /// The result as JSON. `unproved` is a pattern, with the last pile that it was seen to hold for.
    fn json(&self, proved: Option<Period>, upto: u64, unproved: Option<(Pattern, u64)>) -> String {
        let mut object = json!({
            "game": self.game.name,
            "proved": proved.is_some(),
            "preperiod": proved.map(|proved| proved.preperiod),
            "period": proved.map(|proved| proved.period),
            "upto": upto,
        });
        if let Some((pattern, last)) = unproved {
            let (kind, saltus) = match pattern.kind {
                PatternKind::Periodic => ("periodic", None),
                PatternKind::Arithmetic { saltus } => ("arithmetic", u64::try_from(saltus).ok()),
                PatternKind::Outcomes => ("outcomes", None),
            };
            object["unproved"] = json!({
                "kind": kind,
                "preperiod": pattern.preperiod,
                "period": pattern.period,
                "saltus": saltus,
                "upto": last,
            });
        }
        format!("{object}\n")
    }
}

/// The lines that describe a pattern which was seen to hold up to the pile `last`.
fn describe(pattern: Pattern, last: u64) -> String {
    let (first, period) = (pattern.preperiod, pattern.period);
    let rule = match pattern.kind {
        PatternKind::Periodic => format!("G(n + {period}) = G(n)"),
        PatternKind::Arithmetic { saltus } => format!("G(n + {period}) = G(n) + {saltus}"),
        // The piles cannot all be lost, or the values would have repeated too.
        PatternKind::Outcomes if period == 1 => "the first player wins".into(),
        PatternKind::Outcomes => format!("n + {period} has the same winner as n"),
    };
    let looks = match pattern.kind {
        PatternKind::Periodic => "the values look periodic",
        PatternKind::Arithmetic { .. } => "the values look arithmetic-periodic",
        PatternKind::Outcomes => "only the outcomes look periodic",
    };
    format!("not proved, but {looks}:\n  from pile {first} to {last}, {rule}\n")
}
