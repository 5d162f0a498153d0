//! Misère play, in which the player who cannot move wins.
//!
//! Piles have no values that could be added up, so this searches whole positions. A position is a
//! sorted list of the piles that still have a move:
//!
//! ```text
//! the empty position is won
//! any other position is won if one of its moves leaves a lost position
//! ```
//!
//! In Kayles, `[1]` can only move to `[]`, so it is lost. `[2]` and `[1 1]` can move to `[1]`, so they
//! are won. The search stops at a position's first winning move, and has a stack of its own, so a
//! game may be of any length.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::component::{joined, show_pile, show_piles};
use super::search::{BYTES_PER_PILE, Caps};
use super::{Component, Game, Leaves, Move, Rules};
use crate::deadline;
use crate::error::{CaseError, SearchError};

/// The number of steps that trying a move costs, on top of one for each pile. It takes about as long as that
/// many instructions of Lua.
const STEPS_PER_MOVE: u64 = 16;
/// The memory that a pile or a position takes, on top of its contents.
const PILE_BYTES: usize = 128;
const POSITION_BYTES: usize = 64;

/// The number of a pile. Piles are numbered in the order in which the search meets them.
type PileId = u32;
/// The marker that follows each move in [`Pile::moves`].
const END_OF_MOVE: PileId = PileId::MAX;

/// A function that takes one move, as the piles that it leaves.
pub(crate) type Leave<'a> = dyn FnMut(&[Component]) -> Result<(), CaseError> + 'a;
/// A function that gives each move of a pile to a [`Leave`].
pub(crate) type ListMoves<'a> =
    dyn FnMut(&[Component], &mut Leave<'_>) -> Result<(), CaseError> + 'a;

/// A position to solve, with the rule of its game.
pub(crate) struct Question<'a> {
    /// The numbers that the rule depends on. What the search knows holds only for one key.
    pub(crate) key: &'a [u64],
    pub(crate) list_moves: &'a mut ListMoves<'a>,
    /// Whether the rule must be asked about the piles 0, 1, 2 and so on, as a table asks it in normal
    /// play. It may fill a cache on the way.
    pub(crate) needs_order: bool,
    /// The position, with `pile_len` components for each pile.
    pub(crate) piles: &'a [Component],
    pub(crate) pile_len: usize,
    /// The indices of the piles whose moves are to be judged one by one.
    pub(crate) judged: Range<usize>,
    pub(crate) caps: Caps,
}

/// The answer to a [`Question`].
pub(crate) struct Solved {
    /// Whether the player to move wins.
    pub(crate) wins: bool,
    /// Each move of the judged piles: its pile's index, what it leaves, and whether it wins.
    pub(crate) moves: Vec<(usize, Vec<Component>, bool)>,
}

/// The search, with all that it has found so far.
#[derive(Default)]
pub(crate) struct MisereSearch {
    key: Vec<u64>,
    ids: FxHashMap<Arc<[Component]>, PileId>,
    piles: Vec<Pile>,
    /// Whether each position is won. The entry is `None` while the position is being searched.
    outcomes: FxHashMap<Box<[PileId]>, Option<bool>>,
    /// The next pile to list, for a rule that [needs its order](Question::needs_order).
    next_in_order: u64,
    /// An estimate of the memory in use.
    bytes: usize,
    /// The steps taken for the current question.
    steps: u64,
}

/// A pile that the search has met.
struct Pile {
    components: Arc<[Component]>,
    /// The piles that each move leaves, once the moves have been listed.
    moves: Option<Box<[PileId]>>,
}

/// A position that is being searched, and the next of its moves to try.
struct Visit {
    position: Box<[PileId]>,
    /// The index in `position` of the pile to move in.
    index: usize,
    /// Where the move starts in that pile's [`Pile::moves`].
    offset: usize,
}

impl MisereSearch {
    /// Finds who wins a position. If memory runs out, it tries once more with an empty memo, so that
    /// earlier questions cannot make this one fail.
    pub(crate) fn solve(&mut self, question: &mut Question<'_>) -> Result<Solved, CaseError> {
        if self.key != question.key {
            *self = MisereSearch::default();
            self.key = question.key.to_vec();
        }
        let was_empty = self.piles.is_empty();
        self.steps = 0;
        let result = self.try_to_solve(question);
        if let Err(error) = &result {
            // The positions that were being searched have no outcomes.
            *self = MisereSearch::default();
            if !was_empty && matches!(error, CaseError::Search(SearchError::MisereMemo(_))) {
                return self.solve(question);
            }
        }
        result
    }

    fn try_to_solve(&mut self, question: &mut Question<'_>) -> Result<Solved, CaseError> {
        if question.needs_order
            && let Some(largest) = question.piles.iter().map(size).max()
        {
            while self.next_in_order <= largest {
                let id = self.id_of(&[Component::Number(self.next_in_order as i64)]);
                self.moves_of(question, id)?;
                self.spend(question.caps, 0)?;
                self.next_in_order += 1;
            }
        }
        let piles = question.piles.chunks(question.pile_len);
        let position: Vec<_> = piles.map(|pile| self.id_of(pile)).collect();
        let wins = self.wins(question, position.clone())?;
        let mut moves = Vec::new();
        for index in question.judged.clone() {
            let listed = self.moves_of(question, position[index])?.to_vec();
            for leaves in listed.split_inclusive(|&id| id == END_OF_MOVE) {
                let leaves = &leaves[..leaves.len() - 1];
                let after = [&position[..index], leaves, &position[index + 1..]].concat();
                let is_winning = !self.wins(question, after)?;
                moves.push((index, self.components(leaves), is_winning));
            }
        }
        Ok(Solved { wins, moves })
    }

    /// Whether the player to move wins `position`, whose piles may be in any order.
    fn wins(
        &mut self,
        question: &mut Question<'_>,
        mut position: Vec<PileId>,
    ) -> Result<bool, CaseError> {
        let mut path: Vec<Visit> = Vec::new();
        loop {
            self.spend(question.caps, position.len())?;
            for index in (0..position.len()).rev() {
                if self.moves_of(question, position[index])?.is_empty() {
                    position.remove(index);
                }
            }
            position.sort_unstable();
            // A new position goes on to its first move, just as it does after a move that loses.
            let mut is_won = match self.outcomes.get(&position[..]) {
                Some(&Some(is_won)) => is_won,
                Some(None) => return Err(self.cycle(question, &path, &position).into()),
                None if position.is_empty() => true,
                None => {
                    self.bytes += POSITION_BYTES + 2 * size_of_val(&position[..]);
                    self.outcomes.insert(position[..].into(), None);
                    path.push(Visit {
                        position: position[..].into(),
                        index: 0,
                        offset: 0,
                    });
                    true
                }
            };
            // Settle each position that has found a winning move, or has run out of moves.
            while let Some(visit) =
                path.pop_if(|visit| !is_won || !visit.play_next(&self.piles, &mut position))
            {
                is_won = !is_won;
                self.outcomes.insert(visit.position, Some(is_won));
            }
            if path.is_empty() {
                return Ok(is_won);
            }
        }
    }

    /// A pile's moves. The rule is asked only the first time.
    fn moves_of(
        &mut self,
        question: &mut Question<'_>,
        id: PileId,
    ) -> Result<&[PileId], CaseError> {
        let Pile { components, moves } = &self.piles[id as usize];
        if moves.is_none() {
            let mut moves = Vec::new();
            (question.list_moves)(&Arc::clone(components), &mut |leaves| {
                let piles = leaves.chunks(question.pile_len);
                self.bytes += (piles.len() + 1) * size_of::<PileId>();
                moves.extend(piles.map(|pile| self.id_of(pile)).chain([END_OF_MOVE]));
                self.spend(question.caps, leaves.len())
            })?;
            self.piles[id as usize].moves = Some(moves.into());
        }
        Ok(self.piles[id as usize].moves.as_deref().unwrap_or_default())
    }

    fn id_of(&mut self, pile: &[Component]) -> PileId {
        if let Some(&id) = self.ids.get(pile) {
            return id;
        }
        let contents = pile.iter().map(|component| match component {
            Component::Number(_) => 0,
            Component::Text(text) => text.len(),
            Component::List(items) => size_of_val(&items[..]),
        });
        self.bytes += PILE_BYTES + size_of_val(pile) + contents.sum::<usize>();
        let (id, components) = (self.piles.len() as PileId, Arc::from(pile));
        self.ids.insert(Arc::clone(&components), id);
        self.piles.push(Pile {
            components,
            moves: None,
        });
        id
    }

    fn components(&self, ids: &[PileId]) -> Vec<Component> {
        let piles = ids.iter().map(|&id| &self.piles[id as usize]);
        piles.flat_map(|pile| pile.components.to_vec()).collect()
    }

    /// Counts the steps of one move among `piles` piles. Fails if the search is past a cap.
    fn spend(&mut self, caps: Caps, piles: usize) -> Result<(), CaseError> {
        self.steps += STEPS_PER_MOVE + piles as u64;
        if self.steps > caps.steps {
            return Err(SearchError::MisereSteps(caps.steps).into());
        } else if (self.bytes / BYTES_PER_PILE) as u64 > caps.memo {
            return Err(SearchError::MisereMemo(caps.memo).into());
        }
        deadline::check()
    }

    /// The error for a move that leads back to `repeated`, which is on `path`.
    fn cycle(&self, question: &Question<'_>, path: &[Visit], repeated: &[PileId]) -> SearchError {
        let positions = path.iter().map(|visit| &visit.position[..]);
        let around = positions.skip_while(|&position| position != repeated);
        let show = |position| show_piles(&self.components(position), question.pile_len);
        SearchError::Cycle {
            pile: show_pile(question.piles),
            cycle: joined(around.chain([repeated]).map(show), " -> "),
        }
    }
}

impl Visit {
    /// Puts the position that the next move leaves in `after`. Returns false if there is no move left.
    fn play_next(&mut self, piles: &[Pile], after: &mut Vec<PileId>) -> bool {
        while let Some(&id) = self.position.get(self.index) {
            let (before, rest) = self.position.split_at(self.index);
            let moves = &piles[id as usize].moves.as_deref().unwrap_or_default()[self.offset..];
            // Equal piles have the same moves, so only the first of them is played.
            if before.last() != Some(&id)
                && let Some(len) = moves.iter().position(|&id| id == END_OF_MOVE)
            {
                after.clear();
                after.extend(before.iter().chain(&moves[..len]).chain(&rest[1..]));
                self.offset += len + 1;
                return true;
            }
            (self.index, self.offset) = (self.index + 1, 0);
        }
        false
    }
}

impl Game {
    /// Solves a position of this game, which must be a sum of piles. `key` tells it from the other
    /// games that `search` is used for.
    pub(crate) fn solve_misere(
        &self,
        search: &mut MisereSearch,
        key: &[u64],
        piles: &[u64],
        caps: Caps,
    ) -> Result<Solved, CaseError> {
        // A size past 2^63 becomes negative here, and is cast back wherever it is used.
        let component = |&size: &u64| Component::Number(size as i64);
        let mut list_moves: Box<ListMoves<'_>> = match self {
            Game::Custom(game) => game.move_lister(),
            _ => Box::new(|pile, leave| {
                let mut moves = self.moves(size(&pile[0]), caps)?;
                moves.try_for_each(|leaves| match leaves {
                    Leaves::One(left) => leave(&[component(&left)]),
                    Leaves::Two(parts) => leave(&parts.each_ref().map(component)),
                })
            }),
        };
        let needs_order = matches!(self, Game::Custom(game) if game.needs_order());
        if needs_order {
            // The rule has started over, with an empty cache.
            *search = MisereSearch::default();
        }
        search.solve(&mut Question {
            needs_order,
            key,
            list_moves: &mut list_moves,
            piles: &Vec::from_iter(piles.iter().map(component)),
            pile_len: 1,
            judged: 0..piles.len(),
            caps,
        })
    }

    /// Every move from one pile.
    fn moves(
        &self,
        pile: u64,
        caps: Caps,
    ) -> Result<Box<dyn Iterator<Item = Leaves> + '_>, SearchError> {
        let splits = (1..=pile / 2).map(move |part| Leaves::Two([part, pile - part]));
        let take = move |amount| Leaves::One(pile - amount);
        Ok(match self {
            Game::Lasker => Box::new((0..pile).map(Leaves::One).chain(splits)),
            Game::Half => Box::new((1..=pile / 2).rev().map(take)),
            Game::Range(range) => Box::new((range.min..=range.max.min(pile)).rev().map(take)),
            Game::Tabled(rules) => Box::new(rules.moves(pile)),
            // Listing the amounts takes a byte for each stone.
            Game::Sequence(_) if pile > caps.memo => Err(SearchError::MisereMemo(caps.memo))?,
            Game::Sequence(amounts) => Box::new(amounts.up_to(pile).into_iter().rev().map(take)),
            _ => unreachable!("no other game is searched in misère play"),
        })
    }
}

/// The size of a pile that is one number.
fn size(pile: &Component) -> u64 {
    match *pile {
        Component::Number(size) => size as u64,
        _ => unreachable!("only the key `heap` makes other piles"),
    }
}

impl Solved {
    /// Each move of a named game, and whether it wins.
    fn named_moves(&self) -> impl Iterator<Item = (Move, bool)> {
        self.moves.iter().filter_map(|&(pile, ref leaves, wins)| {
            let named = match &leaves[..] {
                [left] => Leaves::One(size(left)),
                [smaller, larger] => Leaves::Two([smaller, larger].map(size)),
                _ => return None,
            };
            Some((named.to_move(pile), wins))
        })
    }
}

/// These rules know only the position that was solved, so they ignore their `piles`.
impl Rules for Solved {
    fn wins(&self, _piles: &[u64]) -> bool {
        self.wins
    }

    fn first_move(&self, _piles: &[u64]) -> Option<Move> {
        let winning = (self.named_moves()).filter_map(|(named, wins)| wins.then_some(named));
        winning.min_by_key(|&named| (named.pile(), named))
    }

    fn count_moves(&self, _piles: &[u64]) -> u64 {
        self.named_moves().filter(|&(_, wins)| wins).count() as u64
    }

    fn wins_by(&self, _piles: &[u64], attempt: Move) -> Option<bool> {
        (self.named_moves()).find_map(|(named, wins)| (named == attempt).then_some(wins))
    }
}
