//! `grundy period`

use anyhow::Result;
use serde_json::json;

use super::Status;
use super::table::{STEP, Subject, Values};
use crate::cli::messages;
use crate::cli::options::{self, ScriptOptions};
use crate::cli::output::print;
use crate::game::{Game, Pattern, PatternKind, Period, PeriodTest};

/// Prove that a game's Grundy values repeat; exit 1 if no proof is found
#[derive(clap::Args)]
#[command(after_help = "Example:\n  grundy period kayles")]
pub(in crate::cli) struct Args {
    /// A game, such as kayles, 0.77 or sub:1,3,4 (see `grundy list`)
    game: String,

    /// The last heap to look at [default: 1048576, or 16777216 with no splits and at most 64 moves;
    /// where no proof is possible, 50000, or 500 for a script]
    #[arg(long, value_name = "N", value_parser = options::parse_table_limit)]
    upto: Option<u64>,

    /// Print the result as JSON
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    script: ScriptOptions,
}

#[derive(Default)]
struct PeriodReport {
    /// How far a proof was looked for.
    searched: u64,
    proved: Option<Period>,
    /// Why none was looked for.
    obstacle: Option<&'static str>,
    /// With the last heap that it was seen to hold for.
    pattern: Option<(Pattern, u64)>,
}

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        let subject = Subject::new(self.script.problem(&self.game)?);
        let game = subject.game()?;
        let abilities = game.abilities();
        let report = match abilities.period_test {
            PeriodTest::Known(period) => PeriodReport {
                proved: Some(period),
                ..PeriodReport::default()
            },
            PeriodTest::Search(rules) => search(&game, self.upto.unwrap_or(rules.default_limit()))?,
            PeriodTest::None(reason) => {
                let last = self.upto.unwrap_or(abilities.quick_table);
                PeriodReport {
                    obstacle: Some(reason),
                    pattern: find_pattern(
                        &game,
                        subject.formula_game(),
                        last.min(abilities.last_table_entry),
                    )?,
                    ..PeriodReport::default()
                }
            }
        };
        print(
            if self.json {
                self.as_json(&report)
            } else {
                self.as_text(&report)
            } + "\n",
        )?;
        Ok(Status::success_if(report.proved.is_some()))
    }

    fn as_json(&self, report: &PeriodReport) -> String {
        let mut object = json!({
            "game": self.game,
            "proved": report.proved.is_some(),
            "preperiod": report.proved.map(|proved| proved.preperiod),
            "period": report.proved.map(|proved| proved.period),
            "upto": report.searched,
        });
        if let Some((pattern, last)) = report.pattern {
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
        object.to_string()
    }

    fn as_text(&self, report: &PeriodReport) -> String {
        let verdict = match (report.proved, report.obstacle, self.upto) {
            (Some(Period { preperiod, period }), ..) => {
                format!("preperiod {preperiod}, period {period}")
            }
            (None, None, _) => format!(
                "no period proved up to heap {}; raise --upto to look further",
                report.searched
            ),
            (None, Some(obstacle), Some(upto)) => {
                format!("no period proved up to heap {upto} or beyond: {obstacle}")
            }
            (None, Some(obstacle), None) => format!("no period proved: {obstacle}"),
        };
        match report.pattern {
            Some((pattern, last)) => format!("{verdict}\n{}", describe(pattern, last)),
            None => verdict,
        }
    }
}

/// Tabulates up to `last`, or until there is a proof.
fn search(game: &Game, last: u64) -> Result<PeriodReport> {
    let mut values = Values::new(game, None, 0..=last)?;
    let mut searched = 0;
    while searched < last && values.proved_period().is_none() {
        searched = last.min(searched + STEP);
        values.get(searched)?;
    }
    let proved = values.proved_period();
    let pattern = if proved.is_none() {
        values.pattern(last).zip(Some(last))
    } else {
        None
    };
    Ok(PeriodReport {
        searched,
        proved,
        obstacle: None,
        pattern,
    })
}

/// The pattern up to `last`, or as far as the table can be built.
fn find_pattern(game: &Game, formula: Option<Game>, last: u64) -> Result<Option<(Pattern, u64)>> {
    let mut values = Values::new(game, formula, 0..=last)?;
    if let Err(error) = values.get(last) {
        messages::warning(format_args!(
            "the table stops short of heap {last}: {error}"
        ));
    }
    Ok(values
        .last_known()
        .and_then(|last| Some((values.pattern(last)?, last))))
}

fn describe(pattern: Pattern, last: u64) -> String {
    let Pattern {
        kind,
        preperiod,
        period,
    } = pattern;
    let (looks, rule) = match kind {
        PatternKind::Periodic => (
            "the values look periodic",
            format!("G(n + {period}) = G(n)"),
        ),
        PatternKind::Arithmetic { saltus } => (
            "the values look arithmetic-periodic",
            format!("G(n + {period}) = G(n) + {saltus}"),
        ),
        // Had every heap been a loss, the values would have repeated.
        PatternKind::Outcomes if period == 1 => (
            "only the outcomes look periodic",
            "the first player wins".into(),
        ),
        PatternKind::Outcomes => (
            "only the outcomes look periodic",
            format!("n + {period} has the same winner as n"),
        ),
    };
    format!("not proved, but {looks}:\n  from heap {preperiod} to {last}, {rule}")
}
