//! Finds a pile's value from the pile downward, with a memo and a stack of its own.
//!
//! The caller knows the rule, and lists the moves of each pile that it is handed:
//!
//! ```text
//! push the pile that is asked for
//! while there is a pile on top of the stack:
//!     if its moves are not listed: list them, and push each pile they leave that has no value
//!     otherwise: pop it, and give it the mex of its moves, each the XOR of the piles it leaves
//! ```
//!
//! For Wythoff's (1, 1), the moves leave (0, 1), (1, 0) and (0, 0). The least is pushed last, so
//! (0, 0) gets 0, then the other two get 1 with nothing more to push, and (1, 1) gets 2.
//!
//! In that order, nearly every move leaves piles that already have their values. Such a move goes
//! straight into the [`Mex`], and where piles are small numbers, the caller finds them in a [`Grid`].

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::Mex;
use super::component::{Packed, joined, numbers_of, show_pile, split_piles, to_components};
use crate::error::SearchError;

/// The highest limit that a user may set. It keeps a [`PileId`] below [`END_OF_MOVE`].
pub(crate) const HIGHEST_MEMO_LIMIT: u64 = 1_000_000_000;
/// The number of bytes of long piles, or of waiting moves, that count as one more pile against the limit.
pub(crate) const BYTES_PER_PILE: usize = 64;
/// The maximum number of cells in a search's grid, for each pile and in all.
const CELLS_PER_PILE: usize = 64;
const MAX_CELLS: usize = 1 << 24;

/// The number of a pile, in the order in which the search has met them.
type PileId = u32;

/// The bit that marks the end of a move. The other bits are the XOR of its piles that had values.
const END_OF_MOVE: u32 = 1 << 31;
/// The entries of `values` for a pile whose moves are not listed yet, and for one that is on the
/// path.
const UNLISTED: u32 = u32::MAX;
const LISTED: u32 = u32::MAX - 1;
/// The bit that marks a cell of a [`Grid`] as having no value.
const NO_VALUE: u32 = 1 << 31;

/// The resources that a script or a search may use for one case.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) struct Caps {
    /// The number of steps. One step is an instruction of Lua's virtual machine, or takes about as long.
    pub(crate) steps: u64,
    /// The memory of a script, in bytes.
    pub(crate) memory: u64,
    /// The memory of a search, in piles of [`BYTES_PER_PILE`].
    pub(crate) memo: u64,
}

impl Default for Caps {
    fn default() -> Caps {
        Caps {
            steps: 1_000_000_000,
            memory: 256 << 20,
            memo: 4_000_000,
        }
    }
}

/// The known values of piles of small numbers, in an array with a dimension for each number.
#[derive(Default)]
pub(crate) struct Grid {
    /// The length of each dimension except the first, which takes the rest of the cells.
    sides: [u32; 7],
    /// Each pile's value. A pile without one has [`NO_VALUE`] and its [`PileId`] if the search has
    /// met it, and otherwise has all bits set.
    pub(crate) cells: Vec<u32>,
}

impl Grid {
    #[inline(always)]
    pub(crate) fn get(&self, pile: impl IntoIterator<Item = i64>) -> Option<u32> {
        let value = *self.cells.get(self.index(pile)?)?;
        (value < NO_VALUE).then_some(value)
    }

    #[inline(always)]
    fn index(&self, pile: impl IntoIterator<Item = i64>) -> Option<usize> {
        let mut numbers = pile.into_iter();
        // The sides multiply to less than 2^32, so nothing overflows.
        let first = u64::from(u32::try_from(numbers.next()?).ok()?);
        let mut others = numbers.zip(self.sides);
        let index = others.try_fold(first, |index, (number, side)| {
            ((number as u64) < side.into()).then(|| index * u64::from(side) + number as u64)
        });
        index?.try_into().ok()
    }

    #[inline]
    fn cell(&mut self, pile: &Packed) -> Option<&mut u32> {
        let index = self.index(numbers_of(pile)?)?;
        self.cells.get_mut(index)
    }
}

/// A search, with every pile that it has met. After an error, it must not be used again.
#[derive(Default)]
pub(crate) struct Search {
    /// The number of components in a pile.
    pile_len: usize,
    limit: u64,
    piles: Piles,
    /// The value of each pile, by [`PileId`].
    values: Vec<u32>,
    /// The piles that do not fit the grid, by their hashes.
    ids: HashTable<PileId>,
    pub(crate) grid: Grid,
    /// The largest number in each place of a pile.
    largest: Vec<i64>,
    /// The piles that are listed and have no value yet. Each is a move from the one before.
    path: Vec<PathEntry>,
    /// The piles with no value that their moves leave, with an [`END_OF_MOVE`] after each move.
    parts: Vec<PileId>,
    /// The stack of the piles that are still to be visited.
    unlisted: Vec<PileId>,
    asked: PileId,
}

/// Every pile that was met, in order.
#[derive(Default)]
struct Piles {
    packed: Vec<i64>,
    /// The start of each pile, and then the end of the last.
    starts: Vec<usize>,
}

impl Piles {
    #[inline]
    fn get(&self, id: PileId) -> &Packed {
        &self.packed[self.starts[id as usize]..self.starts[id as usize + 1]]
    }
}

/// A pile on the search's path, which waits for the values of the piles that its moves leave.
struct PathEntry {
    pile: PileId,
    /// The start of this pile's entries in [`Search::parts`], and in [`Search::unlisted`].
    first_part: usize,
    first_unlisted: usize,
    stage: Stage,
}

/// How far the listing of a pile's moves has come.
#[derive(Clone, Copy, Eq, PartialEq)]
enum Stage {
    Listing,
    Listed,
    /// The pile's listing needed the value of another pile, and must be done again.
    Interrupted,
}

impl Search {
    pub(crate) fn new(pile_len: usize, limit: u64) -> Search {
        let mut search = Search::default();
        (search.pile_len, search.limit) = (pile_len, limit);
        search.piles.starts.push(0);
        search.largest.resize(pile_len, 0);
        search
    }

    /// The search's size in piles, as the limit counts them.
    pub(crate) fn size(&self) -> u64 {
        let extra_words =
            (self.piles.packed.len()).saturating_sub(2 * self.pile_len * self.values.len());
        let bytes = extra_words * size_of::<i64>() + size_of_val(&self.parts[..]);
        (self.values.len() + bytes / BYTES_PER_PILE) as u64
    }

    #[inline]
    pub(crate) fn known(&self, pile: &Packed) -> Option<u32> {
        let index = numbers_of(pile).and_then(|numbers| self.grid.index(numbers));
        let value = match index.and_then(|index| self.grid.cells.get(index)) {
            Some(&cell) => cell,
            None => self.values[self.find(pile, FxBuildHasher.hash_one(pile))? as usize],
        };
        (value < NO_VALUE).then_some(value)
    }

    /// Starts the search for a pile's value. That is [known](Search::known) once [`Search::next`]
    /// returns `None`.
    pub(crate) fn ask(&mut self, pile: &Packed) {
        if let Some(id) = self.find_or_add(pile).checked_sub(NO_VALUE) {
            self.asked = id;
            self.unlisted.push(id);
        }
    }

    /// Returns the next pile whose moves must be listed. The caller adds a move to `mex` if the
    /// grid has every pile that it leaves, and otherwise calls [`Search::add_move`]. Each pile that
    /// gets its value meanwhile is passed to `on_value`.
    pub(crate) fn next(
        &mut self,
        mex: &mut Mex,
        mut on_value: impl FnMut(&Packed, u32),
    ) -> Option<&Packed> {
        if let Some(entry) = self.path.last_mut() {
            if entry.stage == Stage::Listing {
                entry.stage = Stage::Listed;
            }
            if self.unlisted.len() > entry.first_unlisted {
                mex.drain(|value| self.parts.push(END_OF_MOVE | value));
                // Most moves make a pile smaller, so that this order leaves few piles waiting.
                let piles = &self.piles;
                self.unlisted[entry.first_unlisted..]
                    .sort_by(|&a, &b| piles.get(b).cmp(piles.get(a)));
            }
        }
        loop {
            let waiting = self.unlisted.len();
            match self.path.pop_if(|entry| entry.first_unlisted == waiting) {
                Some(entry) if entry.stage == Stage::Interrupted => {
                    self.parts.truncate(entry.first_part);
                    return Some(self.begin_listing(entry.pile));
                }
                Some(entry) => {
                    let value = self.settle(&entry, mex);
                    on_value(self.piles.get(entry.pile), value);
                }
                None => {
                    let pile = self.unlisted.pop()?;
                    if self.values[pile as usize] == UNLISTED {
                        return Some(self.begin_listing(pile));
                    }
                }
            }
        }
    }

    /// Adds a move of the pile that is being listed, given the piles that it leaves.
    pub(crate) fn add_move(&mut self, leaves: &Packed, mex: &mut Mex) -> Result<(), SearchError> {
        let waiting = self.parts.len();
        let mut sum = 0;
        for pile in split_piles(leaves, self.pile_len) {
            let cell = self.find_or_add(pile);
            let id = cell & !NO_VALUE;
            if cell < NO_VALUE {
                sum ^= cell;
            } else if self.values[id as usize] == LISTED {
                return Err(self.cycle(id));
            } else {
                self.unlisted.push(id);
                self.parts.push(id);
            }
        }
        if self.parts.len() == waiting {
            mex.add(sum);
            return Ok(());
        }
        self.parts.push(END_OF_MOVE | sum);
        if self.size() > self.limit {
            let (pile, limit) = (self.show(self.asked), self.limit);
            return Err(SearchError::Full { pile, limit });
        }
        Ok(())
    }

    /// Gives up the current listing, to start it again once `needed` has a value.
    pub(crate) fn interrupt(&mut self, needed: &Packed, mex: &mut Mex) -> Result<(), SearchError> {
        self.add_move(needed, mex)?;
        self.path.last_mut().expect("a pile is being listed").stage = Stage::Interrupted;
        Ok(())
    }

    fn begin_listing(&mut self, pile: PileId) -> &Packed {
        self.values[pile as usize] = LISTED;
        self.path.push(PathEntry {
            pile,
            first_part: self.parts.len(),
            first_unlisted: self.unlisted.len(),
            stage: Stage::Listing,
        });
        self.piles.get(pile)
    }

    fn settle(&mut self, entry: &PathEntry, mex: &mut Mex) -> u32 {
        let mut sum = 0;
        for part in self.parts.drain(entry.first_part..) {
            if part < END_OF_MOVE {
                sum ^= self.values[part as usize];
            } else {
                mex.add(std::mem::take(&mut sum) ^ part ^ END_OF_MOVE);
            }
        }
        let value = mex.take();
        self.values[entry.pile as usize] = value;
        let pile = self.piles.get(entry.pile);
        match self.grid.cell(pile) {
            Some(cell) => *cell = value,
            None if numbers_of(pile).is_some_and(|mut all| all.all(|number| number >= 0)) => {
                self.grow_grid();
            }
            None => {}
        }
        value
    }

    /// Makes the grid hold every pile of numbers from 0, unless it would be mostly empty.
    fn grow_grid(&mut self) {
        // An odd side keeps the cells of a column from sharing a line of the cache's sets.
        let sides =
            (self.largest.iter()).map(|&largest| (largest as u64 + largest as u64 / 4 + 1) | 1);
        let cells = sides.clone().fold(1, u64::saturating_mul);
        if cells > MAX_CELLS.min(CELLS_PER_PILE * self.values.len()) as u64 {
            return;
        }
        for (own, side) in self.grid.sides.iter_mut().zip(sides.skip(1)) {
            *own = side as u32;
        }
        self.grid.cells.clear();
        self.grid.cells.resize(cells as usize, UNLISTED);
        for id in 0..self.values.len() as PileId {
            let own = self.cell_of(id);
            if let Some(cell) = self.grid.cell(self.piles.get(id)) {
                *cell = own;
            }
        }
    }

    /// What a grid holds for a pile that was met.
    fn cell_of(&self, id: PileId) -> u32 {
        match self.values[id as usize] {
            UNLISTED | LISTED => NO_VALUE | id,
            value => value,
        }
    }

    #[inline]
    fn find(&self, pile: &Packed, hash: u64) -> Option<PileId> {
        // Piles are short, so a loop is quicker than a call of `memcmp`.
        let is_same = |&id: &PileId| self.piles.get(id).iter().eq(pile);
        self.ids.find(hash, is_same).copied()
    }

    /// Returns the pile's value, or else [`NO_VALUE`] with its id.
    #[inline]
    fn find_or_add(&mut self, pile: &Packed) -> u32 {
        let id = self.values.len() as PileId;
        match self.grid.cell(pile) {
            Some(cell) if *cell == UNLISTED => *cell = NO_VALUE | id,
            Some(cell) => return *cell,
            None => {
                let hash = FxBuildHasher.hash_one(pile);
                if let Some(id) = self.find(pile, hash) {
                    return self.cell_of(id);
                }
                let hash_of = |&id: &PileId| FxBuildHasher.hash_one(self.piles.get(id));
                self.ids.insert_unique(hash, id, hash_of);
            }
        }
        self.values.push(UNLISTED);
        self.piles.packed.extend_from_slice(pile);
        self.piles.starts.push(self.piles.packed.len());
        let numbers = numbers_of(pile).into_iter().flatten();
        for (largest, number) in self.largest.iter_mut().zip(numbers) {
            *largest = number.max(*largest);
        }
        NO_VALUE | id
    }

    fn show(&self, id: PileId) -> String {
        show_pile(&to_components(self.piles.get(id)))
    }

    #[cold]
    fn cycle(&self, id: PileId) -> SearchError {
        let path = self.path.iter().map(|entry| entry.pile);
        let around = path.skip_while(|&pile| pile != id);
        let piles = joined(around.map(|pile| self.show(pile)), " -> ");
        SearchError::Cycle {
            pile: self.show(self.asked),
            cycle: format!("{piles} -> {}", self.show(id)),
        }
    }
}
