//! Scripts as games: a table of their values, a `take:` condition, a `--guess`, and a position with
//! its winning moves.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use super::instance::{pack, signed};
use super::values::{Leaving, Valuer};
use super::{Hook, Instance, Script, Source, lock};
use crate::deadline;
use crate::error::{CaseError, ScriptError};
use crate::format::{Fields, Layout};
use crate::game::component::{pack_number, write_components};
use crate::game::misere::{Leave, ListMoves, Question, Solved};
use crate::game::table::{check_table_limit, table_limit_or_default};
use crate::game::{Component, CustomGame, Game, Rules};
use crate::game::{Leaves, PileGame};

/// How many of the latest values beyond its table a [`ScriptTable`] keeps.
const RECENT: usize = 1 << 12;

/// The script that a `take:` condition stands for. A condition refuses most amounts, so that path
/// takes the fewest steps.
const TAKE: &str = r#"function moves(n) for k = 1, n do local is_allowed = (CONDITION
  )
  if is_allowed ~= false then
    if is_allowed ~= true then
      error(("for n = %d and k = %d the condition is %s, and not true or false"):format(n, k, is_allowed), 0)
    end
    leave(n - k)
  end
end end"#;

/// A script's `value` or `moves` as a game. Its values fail to be found if they depend on a field.
pub(crate) fn standalone_game(script: &Script) -> Game {
    Game::Custom(Arc::new(ScriptGame::Standalone(script.clone())))
}

/// The game in which `k` may be taken from a pile of `n`, if a condition holds.
pub(crate) fn take_game(condition: Source) -> Result<Game, Box<ScriptError>> {
    let text = TAKE.replacen("CONDITION", &condition.text, 1);
    let script = around(Source { text, ..condition }, &["n", "k"])?;
    Ok(Game::Custom(Arc::new(ScriptGame::Take(script))))
}

/// Loads a script that was written around an expression, whose variables are `names`.
fn around(source: Source, names: &[&str]) -> Result<Script, Box<ScriptError>> {
    let layout = "no_field".parse().expect("it is a layout");
    Script::with_names(source, &layout, names)
}

impl Instance {
    /// Gives `leave` each move of a pile, without finding any value.
    fn for_each_move(
        &mut self,
        pile: &[Component],
        leave: &mut Leave<'_>,
    ) -> Result<(), CaseError> {
        let moves = self.list_moves(&pack(pile));
        let moves = moves.map_err(|fault| self.explain(Some(Hook::Moves), fault))?;
        moves.iter().try_for_each(|leaves| leave(leaves))
    }

    /// Solves a position in misère play, and judges the moves of the piles in `judged`.
    fn solve_misere(
        &mut self,
        piles: &[Component],
        judged: Range<usize>,
    ) -> Result<Solved, CaseError> {
        self.find_case()
            .map_err(|fault| self.explain(None, fault))?;
        let mut search = std::mem::take(&mut self.values.misere);
        let solved = search.solve(&mut Question {
            key: &self.values.key.clone(),
            pile_len: self.pile_len(),
            caps: self.script.source.caps,
            needs_order: self.script.needs_order(),
            list_moves: &mut |pile, leave| self.for_each_move(pile, leave),
            piles,
            judged,
        });
        self.values.misere = search;
        solved
    }
}

/// A game whose rule is a script.
#[derive(Debug)]
enum ScriptGame {
    /// A problem's script, with `value` or `moves`.
    Standalone(Script),
    /// The script that a `take:` condition stands for.
    Take(Script),
}

impl CustomGame for ScriptGame {
    fn rules(&self, table_limit: u64) -> Box<dyn Rules> {
        let (Self::Standalone(script) | Self::Take(script)) = self;
        let mut instance = script.start_without_case(table_limit);
        if let Self::Standalone(_) = self {
            return Box::new(ScriptTable {
                script: script.clone(),
                table_limit,
                instance: Mutex::new(instance),
                covered: None,
                table: Vec::new(),
                recent: vec![None; RECENT],
            });
        }
        // How far the table gets must not depend on the order of the questions.
        instance.values.tables_have_steps = true;
        Box::new(TakeTable {
            instance: Mutex::new(instance),
            failure: None,
            limit: table_limit,
            values: vec![0],
        })
    }

    fn move_lister(&self) -> Box<ListMoves<'_>> {
        let (Self::Standalone(script) | Self::Take(script)) = self;
        let mut instance = None;
        Box::new(move |pile, leave| {
            let instance = instance.get_or_insert_with(|| script.start_without_case(0));
            instance.for_each_move(pile, leave)
        })
    }

    fn needs_order(&self) -> bool {
        matches!(self, Self::Standalone(script) if script.needs_order())
    }

    fn has_moves(&self) -> bool {
        matches!(self, Self::Take(_))
    }

    fn describe(&self) -> Vec<String> {
        let reword = |line: &String| line.replacen("moves()", "the condition", 1);
        match self {
            Self::Standalone(script) => script.describe_functions(),
            Self::Take(script) => script.describe_functions().iter().map(reword).collect(),
        }
    }
}

/// The table of a script's `value` or `moves`.
struct ScriptTable {
    script: Script,
    table_limit: u64,
    instance: Mutex<Instance>,
    covered: Option<u64>,
    /// The values from pile 0. Those of a closed form stop at the default limit.
    table: Vec<u64>,
    /// The latest piles beyond the table and their values, indexed by the pile modulo [`RECENT`].
    /// Any other pile is computed again.
    recent: Vec<Option<(u64, u64)>>,
}

impl Rules for ScriptTable {
    fn partial_value(&self, _first: u64, piles: &[u64]) -> u128 {
        let value = |&pile: &u64| match (
            self.table.get(pile as usize),
            self.recent[pile as usize % RECENT],
        ) {
            (Some(&value), _) => value,
            (_, Some((kept, value))) if kept == pile => value,
            _ => {
                let _no_deadline = deadline::set(None);
                let mut instance = lock(&self.instance);
                instance.renew_steps();
                instance
                    .xor(&[pile])
                    .expect("the script has given this value before")
            }
        };
        piles
            .iter()
            .map(value)
            .fold(0, |xor, value| xor ^ value)
            .into()
    }

    fn covered(&self) -> Option<u64> {
        self.covered
    }

    fn cover(&mut self, last: u64) -> Result<(), CaseError> {
        let mut instance = lock(&self.instance);
        instance.renew_steps();
        let next = self.covered.map_or(0, |covered| covered + 1);
        let is_in_table = last <= self.table_limit;
        for pile in if is_in_table { next } else { last }..=last {
            let value = instance.xor(&[pile]).inspect_err(|_| {
                *instance = self.script.start_without_case(self.table_limit);
            })?;
            let is_kept = pile <= table_limit_or_default(None) || !self.script.has(Hook::Value);
            if is_in_table {
                self.covered = Some(pile);
            }
            if is_in_table && is_kept {
                self.table.push(value);
            } else {
                self.recent[pile as usize % RECENT] = Some((pile, value));
            }
        }
        Ok(())
    }
}

/// The table of a `take:` condition, which can also name its moves.
struct TakeTable {
    instance: Mutex<Instance>,
    /// The error that has stopped the table for good, if any.
    failure: Option<CaseError>,
    limit: u64,
    values: Vec<u32>,
}

impl TakeTable {
    /// The piles that a move may leave, smallest first.
    fn leaves(&self, pile: u64) -> impl Iterator<Item = u64> {
        let _no_deadline = deadline::set(None);
        let mut instance = lock(&self.instance);
        instance.renew_steps();
        // The table has already had these moves, so the call does not fail.
        let moves = instance
            .list_moves(&pack_number(pile as i64))
            .unwrap_or_default();
        moves.into_iter().rev().filter_map(|left| match left[..] {
            [Component::Number(left)] => Some(left as u64),
            _ => None,
        })
    }

    fn reachable(&self, pile: u64, target: u128) -> impl Iterator<Item = u64> {
        self.leaves(pile)
            .filter(move |&left| PileGame::value(self, left) == target)
    }
}

impl PileGame for TakeTable {
    fn value(&self, pile: u64) -> u128 {
        self.values[pile as usize].into()
    }

    fn allows(&self, pile: u64, leaves: Leaves) -> bool {
        matches!(leaves, Leaves::One(left) if self.leaves(pile).any(|own| own == left))
    }

    fn reach(&self, pile: u64, target: u128) -> Option<Leaves> {
        self.reachable(pile, target).next().map(Leaves::One)
    }

    fn ways_to_reach(&self, pile: u64, target: u128) -> u64 {
        self.reachable(pile, target).count() as u64
    }

    fn covered(&self) -> u64 {
        self.values.len() as u64 - 1
    }

    fn cover(&mut self, last: u64) -> Result<(), CaseError> {
        check_table_limit(last, self.limit)?;
        // An interruption would stop the table for good. The caller grows it in short steps instead.
        let _no_deadline = deadline::set(None);
        let mut instance = lock(&self.instance);
        for pile in self.values.len() as u64..=last {
            self.failure.clone().map_or(Ok(()), Err)?;
            let value = instance.xor(&[pile]).map_err(|mut error| {
                if let CaseError::Script(error) = &mut error {
                    error.reason = format!("at pile {pile}, {}", error.reason);
                }
                self.failure.insert(error).clone()
            })?;
            self.values.push(value as u32);
        }
        Ok(())
    }
}

/// The function behind a formula's `grundy`, which finds the value of another pile from its
/// numbers.
pub(crate) type Grundy = Box<dyn FnMut(&[i64]) -> Result<u128, CaseError> + Send>;

/// The result of a user's formula.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Claim {
    /// Whether the first player wins.
    Wins(bool),
    Integer(i64),
    Float(f64),
}

impl Claim {
    pub(crate) fn fits(self, value: u128) -> bool {
        match self {
            Claim::Wins(wins) => wins == (value != 0),
            Claim::Integer(number) => u128::try_from(number) == Ok(value),
            // Either cast alone may round.
            Claim::Float(number) => number == value as f64 && number as u128 == value,
        }
    }
}

/// A user's guess at the value or the winner of a pile, or of a whole case.
pub(crate) struct Formula(Instance);

impl Formula {
    /// Loads the body of a function, whose variables are a pile's `names`, or the fields of `layout`.
    pub(crate) fn load(
        body: Source,
        layout: Option<&Layout>,
        names: &[&str],
    ) -> Result<Script, Box<ScriptError>> {
        let source = Source {
            text: format!("function answer({}) {} end", names.join(", "), body.text),
            pile_len: layout.is_none().then_some(names.len()),
            ..body
        };
        match layout {
            Some(layout) => Script::load(source, layout),
            None => around(source, names),
        }
    }

    /// Starts a script from [`Formula::load`].
    pub(crate) fn new(script: &Script, grundy: Grundy) -> Formula {
        let mut instance = script.start_without_case(0);
        instance.values.valuer = Valuer::Guess(grundy);
        Formula(instance)
    }

    pub(crate) fn claim_of_case(&mut self, fields: Fields<'_>) -> Result<Claim, CaseError> {
        self.0.begin_case(fields)?;
        self.0.ask(Hook::Answer, fields)?;
        Ok(self.0.results.claim.expect("the formula has returned"))
    }

    /// The claim for one pile, which may take as many steps as a case.
    pub(crate) fn claim(&mut self, pile: &[u64]) -> Result<Claim, CaseError> {
        let instance = &mut self.0;
        instance.renew_steps();
        let mut call = || {
            let mut packed = Vec::with_capacity(2 * pile.len());
            for &number in pile {
                packed.extend(pack_number(signed(number, || "n".into())?));
            }
            instance.call_on_pile(Hook::Answer, &packed, Leaving::Refuse)
        };
        call().map_err(|fault| instance.explain(None, fault))?;
        Ok(instance.results.claim.expect("the formula has returned"))
    }
}

/// A position of a game whose moves a script lists.
pub(crate) struct Position<'a> {
    script: &'a mut Instance,
    piles: Vec<Component>,
    /// The Grundy value. Misère play has none, and uses 1 for a win and 0 for a loss.
    pub(crate) value: u64,
}

/// A move that a script's `moves` lists, in a [`CaseResult`](crate::CaseResult).
#[derive(Clone, Debug, Eq, PartialEq)]
pub struct ListedMove {
    /// The index of its pile, from 0.
    pub heap: usize,
    /// What `leave` was given: the values of one pile after another.
    pub leaves: Vec<Component>,
    pub(crate) wins: bool,
}

impl<'a> Position<'a> {
    pub(crate) fn new(
        script: &'a mut Instance,
        piles: Vec<Component>,
    ) -> Result<Position<'a>, CaseError> {
        let value = if script.script.source.is_misere {
            script.solve_misere(&piles, 0..0)?.wins.into()
        } else {
            script.sum(&piles)?
        };
        Ok(Position {
            script,
            piles,
            value,
        })
    }

    /// The moves of the pile with this index, if there is one, in the order of the calls of
    /// `leave`.
    pub(crate) fn moves(&mut self, index: usize) -> Result<Vec<ListedMove>, CaseError> {
        let Some(pile) = self.piles.chunks(self.script.pile_len()).nth(index) else {
            return Ok(Vec::new());
        };
        if self.script.script.source.is_misere {
            let solved = self.script.solve_misere(&self.piles, index..index + 1)?;
            let listed = |(heap, leaves, wins)| ListedMove { heap, leaves, wins };
            return Ok(solved.moves.into_iter().map(listed).collect());
        }
        let others = self.value ^ self.script.sum(pile)?;
        let moves = self.script.moves(pile)?.into_iter().map(|leaves| {
            let wins = self.script.sum(&leaves)? == others;
            Ok(ListedMove {
                heap: index,
                leaves,
                wins,
            })
        });
        moves.collect()
    }

    pub(crate) fn winning_moves(&mut self) -> impl Iterator<Item = Result<ListedMove, CaseError>> {
        let piles = if self.value == 0 {
            0
        } else {
            self.piles.len() / self.script.pile_len()
        };
        (0..piles).flat_map(|index| match self.moves(index) {
            Ok(moves) => moves
                .into_iter()
                .filter(|listed| listed.wins)
                .map(Ok)
                .collect(),
            Err(error) => vec![Err(error)],
        })
    }

    pub(crate) fn first_move(&mut self) -> Result<Option<ListedMove>, CaseError> {
        self.winning_moves().next().transpose()
    }

    pub(crate) fn count_moves(&mut self) -> Result<u64, CaseError> {
        self.winning_moves().map(|found| found.map(|_| 1)).sum()
    }
}

impl ListedMove {
    /// The move as the report `move` writes it.
    pub(crate) fn text(&self) -> Vec<u8> {
        let mut text = self.heap.to_string().into_bytes();
        write_components(&self.leaves, &mut text);
        text
    }
}
