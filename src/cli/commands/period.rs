//! `grundy period`

use anyhow::Result;
use serde_json::json;

use super::table::{STEP, Subject, Values};
use crate::cli::messages::{self, Status};
use crate::cli::output::print;
use crate::cli::problem::ScriptOptions;
use crate::cli::units;
use crate::game::table::HIGHEST_LIMIT;
use crate::game::{Pattern, PatternKind, Period, PeriodTest};

/// Prove that a game's Grundy values repeat; exit 1 if no proof is found
#[derive(clap::Args)]
#[command(after_help = "Example:\n  grundy period kayles")]
pub(in crate::cli) struct Args {
    /// A game, such as kayles, 0.77 or sub:1,3,4 (see `grundy list`)
    game: String,

    /// The last heap to look at [default: 1048576, or 16777216 with no splits and at most 64 moves;
    /// where no proof is possible, 50000, or 500 for a script]
    #[arg(long, value_name = "N", value_parser = units::parse_within::<0, HIGHEST_LIMIT>)]
    upto: Option<u64>,

    /// Print the result as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    script: ScriptOptions,
}

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        let subject = Subject::new(self.script.problem(&self.game)?);
        let game = subject.game()?;
        let abilities = game.abilities();
        let last = match abilities.period_test {
            PeriodTest::Known(_) => 0,
            PeriodTest::Search(rules) => self.upto.unwrap_or(rules.default_limit()),
            PeriodTest::None(_) => self.upto.unwrap_or(abilities.quick_table),
        };
        let last = last.min(abilities.last_table_entry);
        let mut values = Values::new(&game, subject.formula_game(), 0..=last)?;
        // How far a proof was looked for.
        let mut searched = 0;
        let no_proof = if let PeriodTest::None(obstacle) = abilities.period_test {
            if let Err(error) = values.get(last) {
                messages::warning(format!("the table stops short of heap {last}: {error}"));
            }
            let beyond = self
                .upto
                .map(|last| format!(" up to heap {last} or beyond"));
            format!(
                "no period proved{}: {obstacle}\n",
                beyond.unwrap_or_default()
            )
        } else {
            while searched < last && values.proved_period().is_none() {
                searched = last.min(searched + STEP);
                values.get(searched)?;
            }
            format!("no period proved up to heap {last}; raise --upto to look further\n")
        };
        let proved = values.proved_period();
        let unproved = match (proved, values.last_known()) {
            (None, Some(last)) => values.pattern(last).zip(Some(last)),
            _ => None,
        };
        drop(values);

        print(match (proved, unproved) {
            _ if self.json => self.json(proved, searched, unproved),
            (Some(Period { preperiod, period }), _) => {
                format!("preperiod {preperiod}, period {period}\n")
            }
            (None, Some((pattern, last))) => no_proof + &describe(pattern, last),
            (None, None) => no_proof,
        })?;
        Ok(Status::success_if(proved.is_some()))
    }

    /// `unproved` is a pattern, with the last heap that it was seen to hold for.
    fn json(&self, proved: Option<Period>, upto: u64, unproved: Option<(Pattern, u64)>) -> String {
        let mut object = json!({
            "game": self.game,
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

fn describe(pattern: Pattern, last: u64) -> String {
    let (first, period) = (pattern.preperiod, pattern.period);
    let looks = match pattern.kind {
        PatternKind::Periodic => "the values look periodic",
        PatternKind::Arithmetic { .. } => "the values look arithmetic-periodic",
        PatternKind::Outcomes => "only the outcomes look periodic",
    };
    let rule = match pattern.kind {
        PatternKind::Periodic => format!("G(n + {period}) = G(n)"),
        PatternKind::Arithmetic { saltus } => format!("G(n + {period}) = G(n) + {saltus}"),
        // Had every heap been a loss, the values would have repeated.
        PatternKind::Outcomes if period == 1 => "the first player wins".into(),
        PatternKind::Outcomes => format!("n + {period} has the same winner as n"),
    };
    format!("not proved, but {looks}:\n  from heap {first} to {last}, {rule}\n")
}
