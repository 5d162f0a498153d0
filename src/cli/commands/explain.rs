//! `grundy explain`

use anyhow::{Context, Result, anyhow, ensure};
use tabwriter::Alignment;

use crate::cli::messages::{self, Status};
use crate::cli::output::print;
use crate::cli::problem::ProblemOptions;
use crate::cli::{excerpt, units};
use crate::format::units::integer;
use crate::game::component::{show_pile, show_piles};
use crate::game::{Component, Game, MoveForm, Rules, table_limit_or_default};
use crate::script::{Hook, Instance, Position};
use crate::text::{escape_lines, quote};
use crate::{CaseResult, Move, Problem, Solver, answer};

/// Show how one position is solved
#[derive(clap::Args)]
#[command(after_help = "Example:\n  grundy explain nim 3 6 9")]
pub(in crate::cli) struct Args {
    #[command(flatten)]
    problem: ProblemOptions,

    /// The size of each pile, with no count before them
    ///
    /// With the key `heap`, give the values of one pile after another, with commas in a list.
    #[arg(value_name = "PILE", required = true, allow_negative_numbers = true)]
    position: Vec<String>,

    /// Take a whole case in place of the piles, for a game that needs its other fields
    #[arg(long)]
    case: bool,
}

impl Args {
    pub(super) fn run(mut self) -> Result<Status> {
        self.problem.ignore_report();
        let problem = self.problem.quiet_problem()?;
        let solver = self.problem.table.solver(problem)?;
        let problem = solver.problem();
        let text = if self.case {
            explain_case(&solver, &self.position.join(" "))?
        } else if problem.has(Hook::Moves) {
            if problem.has(Hook::Piles) || !problem.has_known_piles() {
                messages::warning(
                    "these are piles of the script's moves(); for a case of the problem, add --case",
                );
            }
            let table_limit = table_limit_or_default(self.problem.table.table_limit);
            let piles = parse_scripted_piles(problem, &self.position)?;
            let mut script = problem.script_without_case(table_limit);
            explain_scripted(problem, &mut script, piles)?
        } else {
            let game = problem.pile_game()?;
            let piles = self.position.iter().map(|word| parse_pile(word));
            let piles = piles.collect::<Result<Vec<_>>>()?;
            solver.with_rules(&piles, |rules| explain_piles(problem, &game, rules, &piles))?
        };
        print(text).map(|()| Status::SUCCESS)
    }
}

/// Explains a whole case by its piles. If the script decides the case, this only shows its result.
fn explain_case(solver: &Solver, text: &str) -> Result<String> {
    let problem = solver.problem();
    problem.check_referee()?;
    let reader = solver.read_case(text);
    let case = &reader.map_err(|error| error.in_file("the case"))?.case;
    let mut evaluator = solver.evaluator();
    let result = evaluator.result(case)?;
    let is_decided = problem.has(Hook::Wins) || problem.has(Hook::Answer);
    if is_decided && !problem.wins_restates_moves() && problem.heap_fields().is_none() {
        if let CaseResult::Text(text) = result {
            let text = escape_lines(&text);
            return Ok(format!("The script's answer() gives: {text}\n"));
        }
        let wins = evaluator.wins(case)? == Some(true);
        let reason = format!("The script's wins() gives {wins}");
        return Ok(conclusion(&reason, wins));
    }
    if problem.has_script_values() {
        return evaluator.with_script(case, |script, fields| {
            let piles = answer::piles::components(problem, script, fields)?;
            Ok(explain_scripted(problem, script, piles))
        })?;
    }
    // A game that the case states is a subtraction game, whose moves are written as Nim's are.
    let game = problem.fixed_game().unwrap_or(&Game::Nim);
    let explain = |rules: &dyn Rules, piles: &[u64]| explain_piles(problem, game, rules, piles);
    Ok(evaluator.with_position(case, explain)?)
}

fn parse_pile(word: &str) -> Result<u64> {
    units::parse_number(word)
        .map_err(|expected| anyhow!("{expected}, found {}", quote(word.as_bytes())))
}

/// Parses the values of one pile after another. A list has commas, unless it is the only value.
fn parse_scripted_piles(problem: &Problem, words: &[String]) -> Result<Vec<Component>> {
    let (len, layout) = (problem.pile_len(), &problem.layout);
    if let Some(&[field]) = problem.heap_fields()
        && layout.kind(field).is_list()
        && !words.iter().any(|word| word.contains(','))
    {
        return Ok(vec![parse_list(&words.join(","))?]);
    }
    ensure!(
        words.len().is_multiple_of(len),
        "a pile of this problem has {len} values; give a multiple of that, and not {}",
        words.len()
    );
    let component = |(index, word): (usize, &String)| {
        let text = Component::Text(word.as_bytes().into());
        let number = parse_integer(word).map(Component::Number);
        match problem.heap_fields().map(|fields| fields[index % len]) {
            Some(field) if !layout.field_type(field).is_number() => Ok(text),
            Some(field) if layout.kind(field).is_list() => parse_list(word),
            // Only the script knows what such a pile is made of.
            None if problem.heap.is_some() && word.contains(',') => parse_list(word),
            None if problem.heap.is_some() => number.or(Ok(text)),
            _ => number,
        }
    };
    words.iter().enumerate().map(component).collect()
}

fn parse_list(text: &str) -> Result<Component> {
    let items = text.split(',').filter(|item| !item.is_empty());
    let items: Result<_> = items.map(parse_integer).collect();
    items.map(Component::List)
}

fn parse_integer(text: &str) -> Result<i64> {
    let number = integer(text).and_then(|number| number.try_into().ok());
    let found = quote(text.as_bytes());
    number.with_context(|| format!("expected an integer of 64 bits, found {found}"))
}

/// Explains a position of a script that gives piles their values.
fn explain_scripted(
    problem: &Problem,
    script: &mut Instance,
    mut piles: Vec<Component>,
) -> Result<String> {
    let len = problem.pile_len();
    let mut text = String::new();
    if !problem.is_misere() {
        let mut rows = Vec::new();
        for pile in piles.chunks(len) {
            rows.push((show_pile(pile), script.sum(pile)?.into()));
        }
        let heading = (problem.heap.as_ref()).map_or("pile\tsize", |_| "index\tpile");
        let (table, xor) = sum_table(heading, &rows);
        text = table + &conclusion(&describe_xor(xor), xor != 0);
    }
    if !problem.has(Hook::Moves) {
        return Ok(text);
    }
    let mut position = Position::new(script, piles.clone())?;
    let (wins, first) = (position.value != 0, position.first_move()?);
    if problem.is_misere() {
        text = conclusion(misere_reason(wins, first.is_some()), wins);
    }
    let Some(first) = first else {
        return Ok(text + NO_MOVE);
    };
    let (index, leaves) = (first.heap, show_piles(&first.leaves, len));
    let pile = Vec::from_iter(piles.splice(index * len..(index + 1) * len, first.leaves));
    let action = format!("from {} at index {index}, leave {leaves}", show_pile(&pile));
    Ok(text + &winning_move(&action, &show_piles(&piles, len)))
}

/// Explains a position of a named game.
fn explain_piles(problem: &Problem, game: &Game, rules: &dyn Rules, piles: &[u64]) -> String {
    let abilities = game.abilities();
    let mut text = (game.note()).map_or(String::new(), |note| format!("{note}\n\n"));
    let (wins, first) = (rules.wins(piles), rules.first_move(piles));
    let reason = rules.reason(piles).unwrap_or_else(|| {
        if problem.searches_misere {
            return misere_reason(wins, first.is_some()).into();
        }
        let row = |pile: usize| (piles[pile].to_string(), rules.pile_value(piles, pile));
        let (table, xor) = sum_table("pile\tsize", &Vec::from_iter((0..piles.len()).map(row)));
        text += &table;
        // The XOR gives the wrong winner only in misère Nim.
        match xor {
            0 if wins => "No pile exceeds 1, and the number of ones is even".into(),
            1.. if !wins => "No pile exceeds 1, and the number of ones is odd".into(),
            _ => describe_xor(xor),
        }
    });
    text += &conclusion(&reason, wins);
    match first {
        Some(first) => {
            let action = describe_move(abilities.moves, piles, first);
            text + &winning_move(&action, &position_after(rules, piles, first))
        }
        None if abilities.moves.is_none() => text,
        None => text + NO_MOVE,
    }
}

/// Why a position is won or lost in misère play.
fn misere_reason(wins: bool, has_winning_move: bool) -> &'static str {
    match (wins, has_winning_move) {
        (true, true) => "A search of misère play finds a move to a lost position",
        (true, false) => "There is no move at all, and the play is misère",
        (false, _) => "A search of misère play finds that every move leaves a won position",
    }
}

const NO_MOVE: &str = "There is no winning move.\n";

fn winning_move(action: &str, position: &str) -> String {
    format!("A winning move: {action}.\nIt leaves: {position}\n")
}

/// A move in words, such as "take 4 from pile 2, leaving 5".
fn describe_move(form: Option<MoveForm>, piles: &[u64], first: Move) -> String {
    let pile = first.pile();
    let size = piles[first.pile()];
    match first {
        Move::Take { leaves, .. } if form == Some(MoveForm::Shift) => {
            let (taken, below) = (size - leaves, pile - 1);
            format!("move {taken} from pile {pile} to pile {below}")
        }
        Move::Take { leaves, .. } if form == Some(MoveForm::Slide) => {
            format!("slide the coin in cell {size} to cell {leaves}")
        }
        Move::Coin { to, .. } => format!("move a coin from square {pile} to square {to}"),
        Move::Pair { leaves } => match [0, 1].map(|pile| piles[pile] - leaves[pile]) {
            [taken, 0] => format!("take {taken} from pile 0"),
            [0, taken] => format!("take {taken} from pile 1"),
            [taken, _] => format!("take {taken} from both piles"),
        },
        Move::Take { leaves, .. } => {
            format!("take {} from pile {pile}, leaving {leaves}", size - leaves)
        }
        Move::Split { leaves: [a, b], .. } => match size - a - b {
            0 => format!("split pile {pile} into {a} and {b}"),
            taken => format!("take {taken} from pile {pile}, and split the rest into {a} and {b}"),
        },
        Move::Stones { to: [j, k], .. } if j == k => {
            format!("take a stone from pile {pile}, and add two to pile {j}")
        }
        Move::Stones { to: [j, k], .. } => {
            format!("take a stone from pile {pile}, and add one each to piles {j} and {k}")
        }
    }
}

/// The piles that a move leaves, as text.
fn position_after(rules: &dyn Rules, piles: &[u64], legal: Move) -> String {
    let mut after: Vec<_> = piles.iter().map(u64::to_string).collect();
    for (pile, size) in rules.changes(piles, legal).into_iter().flatten() {
        after[pile] = size.to_string();
    }
    if let Move::Split { pile, leaves } = legal {
        after.insert(pile + 1, leaves[1].to_string());
    }
    after.join(" ")
}

/// A table of piles and their values, and the XOR of those. `heading` is for the first two columns.
fn sum_table(heading: &str, piles: &[(String, u128)]) -> (String, u128) {
    let values = || piles.iter().map(|&(_, value)| value);
    let xor = values().fold(0, |xor, value| xor ^ value);
    let bits = values().fold(1, u128::max).ilog2() as usize + 1;
    let mut rows = format!("{heading}\tvalue\tbinary\n");
    for (index, (pile, value)) in piles.iter().enumerate() {
        rows += &format!("{index}\t{pile}\t{value}\t{value:0bits$b}\n");
    }
    rows += &format!("XOR\t\t{xor}\t{xor:0bits$b}\n\n");
    (excerpt::table(&rows, Alignment::Right), xor)
}

fn describe_xor(xor: u128) -> String {
    match xor {
        0 => "The XOR is 0".to_owned(),
        _ => format!("The XOR is {xor}, not 0"),
    }
}

fn conclusion(reason: &str, wins: bool) -> String {
    let winner = if wins { "first" } else { "second" };
    format!("{reason}, so the {winner} player wins.\n")
}
