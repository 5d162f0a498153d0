//! `grundy explain`

use std::fmt::{self, Write};

use anyhow::{Result, anyhow, ensure};

use super::Status;
use crate::cli::options::TableOptions;
use crate::cli::output::print;
use crate::cli::{messages, units};
use crate::format::units::integer;
use crate::game::component::{show_heap, show_heaps};
use crate::game::{Abilities, Component, Game, MoveForm, Rules, table_limit_or_default};
use crate::script::{Hook, Instance, Position};
use crate::text::{escape_lines, plural, quote};
use crate::{CaseResult, Move, Problem, Solver, answer};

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

    /// Take a whole case in place of the piles, for a game that needs its other fields
    #[arg(long)]
    case: bool,

    #[command(flatten)]
    table: TableOptions,
}

impl Args {
    pub(super) fn run(self) -> Result<Status> {
        let solver = self.table.solver(self.table.problem(&self.problem)?)?;
        let problem = solver.problem();
        let text = if self.case {
            explain_case(&solver, &self.piles.join(" "))?
        } else if problem.has(Hook::Moves) {
            if problem.has(Hook::Piles) || !problem.has_known_heaps() {
                messages::warning(
                    "these are heaps of the script's moves(), and not a case of the problem",
                );
            }
            let table_limit = table_limit_or_default(self.table.table_limit);
            let heaps = parse_heaps(problem, &self.piles)?;
            explain_heaps(
                problem,
                &mut problem.script_without_case(table_limit),
                heaps,
            )?
        } else {
            let game = problem.pile_game()?;
            let piles: Vec<_> = self
                .piles
                .iter()
                .map(|word| parse_pile(word))
                .collect::<Result<_>>()?;
            explain_piles(game.abilities(), &**solver.rules_for(&piles)?, &piles)?
        };
        print(text).map(|()| Status::SUCCESS)
    }
}

/// Explains a whole case by its heaps or its piles, or else says what the script makes of it.
fn explain_case(solver: &Solver, text: &str) -> Result<String> {
    let problem = solver.problem();
    problem.check_referee()?;
    let reader = solver.read_case(text);
    let case = &reader.map_err(|error| error.in_file("the case"))?.case;
    let mut evaluator = solver.evaluator();
    let result = evaluator.result(case)?;
    let is_decided = problem.has(Hook::Wins) || problem.has(Hook::Answer);
    if is_decided && !problem.wins_restates_moves() && problem.heap_fields().is_none() {
        return Ok(match result {
            CaseResult::Text(text) => {
                format!("The script's answer() gives: {}\n", escape_lines(&text))
            }
            _ => {
                let wins = evaluator.wins(case)? == Some(true);
                conclusion(&format!("The script's wins() gives {wins}"), wins)
            }
        });
    }
    if problem.has_script_values() {
        return evaluator.with_script(case, |script, fields| {
            let heaps = answer::heaps::heaps(problem, script, fields)?;
            Ok(explain_heaps(problem, script, heaps))
        })?;
    }
    // A game that the case states is a subtraction game, whose moves are written as Nim's are.
    let abilities = problem.fixed_game().unwrap_or(&Game::Nim).abilities();
    evaluator.with_position(case, |rules, piles| explain_piles(abilities, rules, piles))?
}

fn parse_pile(word: &str) -> Result<u64> {
    units::parse_number(word)
        .map_err(|expected| anyhow!("{expected}, found {}", quote(word.as_bytes())))
}

/// Reads the values of one heap after another. A list has commas, unless it is the only value.
fn parse_heaps(problem: &Problem, words: &[String]) -> Result<Vec<Component>> {
    let len = problem.heap_len();
    let is_list = |index: usize| {
        let fields = problem.heap_fields()?;
        Some(problem.layout.kind(fields[index % len]).is_list())
    };
    if len == 1 && is_list(0) == Some(true) && !words.iter().any(|word| word.contains(',')) {
        return Ok(vec![parse_list(&words.join(","))?]);
    }
    ensure!(
        words.len().is_multiple_of(len),
        "a heap of this problem has {}, and {} is no whole number of heaps",
        plural(len as u64, "value"),
        words.len()
    );
    let is_text = |index: usize| {
        (problem.heap_fields())
            .is_some_and(|fields| !problem.layout.field_type(fields[index % len]).is_number())
    };
    let component =
        |(index, word): (usize, &String)| match is_list(index) {
            _ if is_text(index) => Ok(Component::Text(word.as_bytes().into())),
            Some(true) => parse_list(word),
            None if problem.heap.is_some() && word.contains(',') => parse_list(word),
            None if problem.heap.is_some() => Ok(parse_integer(word)
                .map_or(Component::Text(word.as_bytes().into()), Component::Number)),
            _ => parse_integer(word).map(Component::Number),
        };
    words.iter().enumerate().map(component).collect()
}

fn parse_list(text: &str) -> Result<Component> {
    let items = text.split(',').filter(|item| !item.is_empty());
    items
        .map(parse_integer)
        .collect::<Result<_>>()
        .map(Component::List)
}

fn parse_integer(text: &str) -> Result<i64> {
    let number = integer(text).and_then(|number| number.try_into().ok());
    number.ok_or_else(|| {
        anyhow!(
            "expected an integer of 64 bits, found {}",
            quote(text.as_bytes())
        )
    })
}

/// Explains a position of a script that gives heaps their values.
fn explain_heaps(
    problem: &Problem,
    script: &mut Instance,
    heaps: Vec<Component>,
) -> Result<String> {
    let len = problem.heap_len();
    let mut text = String::new();
    let values = heaps
        .chunks(len)
        .map(|heap| script.sum(heap).map(u128::from));
    let values: Vec<_> = values.collect::<Result<_, _>>()?;
    let shown: Vec<_> = heaps.chunks(len).map(show_heap).collect();
    let headings = if problem.heap.is_some() {
        ["index", "heap"]
    } else {
        ["pile", "size"]
    };
    let xor = write_sum(&mut text, headings, &shown, &values)?;
    text += &conclusion(&describe_xor(xor), xor != 0);
    if !problem.has(Hook::Moves) {
        return Ok(text);
    }

    let mut after = heaps.clone();
    let Some(first) = Position::new(script, heaps)?.first_move()? else {
        return Ok(text + "There is no winning move.\n");
    };
    let index = first.heap;
    let leaves = show_heaps(&first.leaves, len);
    writeln!(
        text,
        "A winning move: from {} at index {index}, leave {leaves}.",
        shown[index]
    )?;
    after.splice(index * len..(index + 1) * len, first.leaves);
    writeln!(text, "It leaves: {}", show_heaps(&after, len))?;
    Ok(text)
}

/// Explains a position of a game that has rules of its own.
fn explain_piles(abilities: Abilities<'_>, rules: &dyn Rules, piles: &[u64]) -> Result<String> {
    let mut text = String::new();
    if let Some(note) = abilities.note {
        writeln!(text, "{note}\n")?;
    }
    let reason = match rules.reason(piles) {
        Some(reason) => reason,
        None => write_xor(&mut text, rules, piles)?,
    };
    text += &conclusion(&reason, rules.wins(piles));
    match rules.first_move(piles) {
        Some(first) => {
            writeln!(
                text,
                "A winning move: {}.",
                describe_move(abilities.moves, piles, first)
            )?;
            let after: Vec<_> = position_after(rules, piles, first)
                .iter()
                .map(u128::to_string)
                .collect();
            writeln!(text, "It leaves: {}", after.join(" "))?;
        }
        None if abilities.moves.is_none() => {}
        None => writeln!(text, "There is no winning move.")?,
    }
    Ok(text)
}

/// Writes the XOR of the piles' values, and returns what follows from it.
fn write_xor(text: &mut String, rules: &dyn Rules, piles: &[u64]) -> Result<String, fmt::Error> {
    let values: Vec<_> = (0..piles.len())
        .map(|pile| rules.pile_value(piles, pile))
        .collect();
    let sizes: Vec<_> = piles.iter().map(u64::to_string).collect();
    let xor = write_sum(text, ["pile", "size"], &sizes, &values)?;
    Ok(match xor {
        // Only in misère play does the XOR mislead.
        _ if rules.wins(piles) == (xor == 0) => format!(
            "No pile exceeds 1, and the number of ones is {}",
            if xor == 0 { "even" } else { "odd" }
        ),
        _ => describe_xor(xor),
    })
}

fn describe_move(form: Option<MoveForm>, piles: &[u64], first: Move) -> String {
    let pile = first.pile();
    let heap = piles[first.pile()];
    match first {
        Move::Take { leaves, .. } if form == Some(MoveForm::Shift) => format!(
            "move {} from pile {pile} to pile {}",
            heap - leaves,
            pile - 1
        ),
        Move::Take { leaves, .. } if form == Some(MoveForm::Slide) => {
            format!("slide the coin in cell {heap} to cell {leaves}")
        }
        Move::Coin { to, .. } => format!("move a coin from square {pile} to square {to}"),
        Move::Pair { leaves } => match [0, 1].map(|pile| piles[pile] - leaves[pile]) {
            [taken, 0] => format!("take {taken} from pile 0"),
            [0, taken] => format!("take {taken} from pile 1"),
            [taken, _] => format!("take {taken} from both piles"),
        },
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
    for (pile, heap) in rules.changes(piles, legal).into_iter().flatten() {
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

/// Writes a row for each heap, and returns the XOR. `headings` name an index and a heap.
fn write_sum(
    text: &mut String,
    headings: [&str; 2],
    heaps: &[String],
    values: &[u128],
) -> Result<u128, fmt::Error> {
    let xor = values.iter().fold(0, |xor, value| xor ^ value);
    let largest = values.iter().copied().fold(xor, u128::max);
    let bits = largest.max(1).ilog2() as usize + 1;
    let index_width = headings[0].len().max(heaps.len().to_string().len());
    let heap_width = heaps
        .iter()
        .map(String::len)
        .fold(headings[1].len(), usize::max);
    let value_width = "value".len().max(largest.to_string().len());
    let mut row = |index: &str, heap: &str, value: &str, binary: &str| {
        writeln!(
            text,
            "{index:>index_width$}  {heap:>heap_width$}  {value:>value_width$}  {binary}"
        )
    };
    row(headings[0], headings[1], "value", "binary")?;
    for (index, (heap, value)) in heaps.iter().zip(values).enumerate() {
        row(
            &index.to_string(),
            heap,
            &value.to_string(),
            &format!("{value:0bits$b}"),
        )?;
    }
    row("XOR", "", &xor.to_string(), &format!("{xor:0bits$b}"))?;
    writeln!(text)?;
    Ok(xor)
}

fn describe_xor(xor: u128) -> String {
    match xor {
        0 => "The XOR is 0".to_owned(),
        _ => format!("The XOR is {xor}, not 0"),
    }
}

fn conclusion(reason: &str, wins: bool) -> String {
    format!(
        "{reason}, so the {} player wins.\n",
        if wins { "first" } else { "second" }
    )
}
