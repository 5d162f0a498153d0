//! `grundy explain`

use std::fmt::{self, Write};

use anyhow::Result;

use super::Status;
use crate::cli::options::TableOptions;
use crate::cli::output::print;
use crate::game::{Game, Rules, stones};
use crate::{Move, Problem};

/// Show how one position is solved
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  grundy explain nim 3 6 9",
    allow_negative_numbers = true
)]
pub(in crate::cli) struct Args {
    /// A problem or a game (see `grundy list`)
    problem: String,

    /// The size of each pile, with no count before them
    #[arg(value_name = "PILE", required = true)]
    piles: Vec<u64>,

    #[command(flatten)]
    table: TableOptions,
}

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        let solver = self.table.solver(self.problem.parse::<Problem>()?)?;
        let (game, piles) = (&solver.problem().game, &self.piles[..]);
        let rules = &**solver.rules_for(piles)?;

        let mut text = String::new();
        if let Some(note) = note(game) {
            writeln!(text, "{note}\n")?;
        }
        let values: Vec<_> = (0..piles.len())
            .map(|pile| share(game, rules, piles, pile))
            .collect();
        let xor = write_sum(&mut text, piles, &values)?;
        let reason = match xor {
            _ if *game == Game::MisereNim && piles.iter().all(|&heap| heap <= 1) => {
                format!(
                    "No pile exceeds 1, and the number of ones is {}",
                    if xor == 0 { "even" } else { "odd" }
                )
            }
            0 => "The XOR is 0".to_owned(),
            _ => format!("The XOR is {xor}, not 0"),
        };
        writeln!(
            text,
            "\n{reason}, so the {} player wins.",
            if rules.is_win(rules.sum(piles)) {
                "first"
            } else {
                "second"
            }
        )?;
        match rules.first_move(piles) {
            Some(first) => {
                writeln!(text, "A winning move: {}.", describe(game, piles, first))?;
                let after: Vec<_> = position_after(rules, piles, first)
                    .iter()
                    .map(u128::to_string)
                    .collect();
                writeln!(text, "It leaves: {}", after.join(" "))?;
            }
            None => writeln!(text, "There is no winning move.")?,
        }
        print(text).map(|()| Status::SUCCESS)
    }
}

fn note(game: &Game) -> Option<&'static str> {
    match game {
        Game::MisereNim => Some(
            "misere-nim has no Grundy table of its own. It is played as nim until no pile exceeds 1,\nso these are nim's values.",
        ),
        Game::Staircase => {
            Some("staircase has no Grundy table of its own. It is nim on the piles of odd index.")
        }
        Game::Stones => Some(
            "Each stone is a game of its own, valued by its distance from the last pile. Equal values\ncancel, so only a pile of odd size counts.",
        ),
        _ => None,
    }
}

/// What one pile adds to the XOR.
fn share(game: &Game, rules: &dyn Rules, piles: &[u64], pile: usize) -> u128 {
    match game {
        Game::MisereNim => piles[pile].into(),
        Game::Stones => {
            u128::from(piles[pile] % 2) * u128::from(stones::value_at(piles.len() - 1 - pile))
        }
        _ => rules.fold(0, pile as u64, &piles[pile..=pile]),
    }
}

/// Writes the values in aligned binary, and returns their XOR.
fn write_sum(text: &mut String, piles: &[u64], values: &[u128]) -> Result<u128, fmt::Error> {
    let xor = values.iter().fold(0, |xor, value| xor ^ value);
    let largest = values
        .iter()
        .fold(xor, |largest, &value| largest.max(value));
    let bits = largest.max(1).ilog2() as usize + 1;
    let width = |heading: &str, largest: u128| heading.len().max(largest.to_string().len());
    let index_width = width("pile", piles.len() as u128);
    let size_width = width("size", piles.iter().copied().max().unwrap_or(0).into());
    let value_width = width("value", largest);
    let mut row = |index: &dyn fmt::Display,
                   size: &dyn fmt::Display,
                   value: &dyn fmt::Display,
                   binary: &str| {
        writeln!(
            text,
            "{index:>index_width$}  {size:>size_width$}  {value:>value_width$}  {binary}"
        )
    };
    row(&"pile", &"size", &"value", "binary")?;
    for (index, (size, value)) in piles.iter().zip(values).enumerate() {
        row(&index, size, value, &format!("{value:0bits$b}"))?;
    }
    row(&"XOR", &"", &xor, &format!("{xor:0bits$b}"))?;
    Ok(xor)
}

fn describe(game: &Game, piles: &[u64], first: Move) -> String {
    let (pile, heap) = (first.pile(), piles[first.pile()]);
    match first {
        Move::Take { leaves, .. } if *game == Game::Staircase => format!(
            "move {} from pile {pile} to pile {}",
            heap - leaves,
            pile - 1
        ),
        Move::Take { leaves, .. } => {
            format!("take {} from pile {pile}, leaving {leaves}", heap - leaves)
        }
        Move::Split {
            leaves: [smaller, larger],
            ..
        } => match heap - smaller - larger {
            0 => format!("split pile {pile} into {smaller} and {larger}"),
            taken => format!(
                "take {taken} from pile {pile}, and split the rest into {smaller} and {larger}"
            ),
        },
        Move::Stones { to: [j, k], .. } if j == k => {
            format!("take a stone from pile {pile}, and add two to pile {j}")
        }
        Move::Stones { to: [j, k], .. } => {
            format!("take a stone from pile {pile}, and add one each to piles {j} and {k}")
        }
    }
}

fn position_after(rules: &dyn Rules, piles: &[u64], legal: Move) -> Vec<u128> {
    let mut after: Vec<u128> = piles.iter().map(|&heap| heap.into()).collect();
    for (pile, heap) in rules.changes(piles, legal) {
        after[pile] = heap;
    }
    if let Move::Split {
        pile,
        leaves: [_, larger],
    } = legal
    {
        after.insert(pile + 1, larger.into());
    }
    after
}
