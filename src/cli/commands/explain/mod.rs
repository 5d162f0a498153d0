//! `grundy explain`

mod heaps;
mod piles;
mod sum;

use anyhow::{Result, anyhow, ensure};

use super::Status;
use crate::cli::options::TableOptions;
use crate::cli::output::print;
use crate::cli::{messages, units};
use crate::game::table_limit_or_default;
use crate::script::Hook;
use crate::text::quote;
use crate::{Problem, answer};

/// Show how one position is solved
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  grundy explain nim 3 6 9",
    allow_negative_numbers = true
)]
pub(in crate::cli) struct Args {
    /// A problem, a game or a problem file (see `grundy list`)
    problem: String,

    /// The size of each pile, with no count before them. With the key `heap`, the values of each
    /// heap, with commas in a list
    #[arg(value_name = "PILE", required = true)]
    piles: Vec<String>,

    /// Take a whole case in place of the piles, for a script whose moves() needs its fields
    #[arg(long)]
    case: bool,

    #[command(flatten)]
    table: TableOptions,
}

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        let problem = self.table.problem(&self.problem)?;
        let text = if self.case {
            self.explain_case(problem)
        } else if problem.has(Hook::Moves) {
            self.explain_heaps(&problem)
        } else {
            piles::explain(&self.table.solver(problem)?, &self.sizes()?)
        };
        print(text?).map(|()| Status::SUCCESS)
    }

    fn sizes(&self) -> Result<Vec<u64>> {
        let size = |word: &String| {
            units::parse_number(word)
                .map_err(|expected| anyhow!("{expected}, found {}", quote(word.as_bytes())))
        };
        self.piles.iter().map(size).collect()
    }

    fn explain_heaps(&self, problem: &Problem) -> Result<String> {
        if problem.has(Hook::Piles) || !problem.has_known_heaps() {
            messages::warning(
                "these are heaps of the script's moves(), and not a case of the problem",
            );
        }
        let mut script =
            problem.script_without_case(table_limit_or_default(self.table.table_limit))?;
        heaps::explain(problem, &mut script, heaps::parse(problem, &self.piles)?)
    }

    fn explain_case(&self, problem: Problem) -> Result<String> {
        ensure!(
            problem.has(Hook::Moves) && problem.has_known_heaps(),
            "--case needs a script with moves(), whose heaps are fields or come from piles()"
        );
        let solver = self.table.solver(problem)?;
        let problem = solver.problem();
        let text = self.piles.join(" ");
        let case = solver
            .read_case(&text)
            .map_err(|error| messages::in_file("the case", error))?
            .case;
        let mut evaluator = solver.evaluator();
        evaluator.check_structure(&case)?;
        evaluator.with_script(&mut evaluator.reader(), &case, |script, fields| {
            let heaps = answer::heaps::heaps(problem, script, fields)?;
            Ok(heaps::explain(problem, script, heaps))
        })?
    }
}
