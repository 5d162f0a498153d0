//! Finds a heap's value from the heap downward, with a memo and a stack of its own.
//!
//! The caller knows the rule, and lists the moves of each heap that it is handed:
//!
//! ```text
//! push the heap that is asked for
//! while there is a heap on top of the stack:
//!     if its moves are not listed: list them, and push each heap they leave that has no value
//!     otherwise: pop it, and give it the mex of its moves, each the XOR of the heaps it leaves
//! ```
//!
//! For Wythoff's (1, 1), the moves leave (0, 1), (1, 0) and (0, 0). The least is pushed last, so
//! (0, 0) gets 0, then the other two get 1 with nothing more to push, and (1, 1) gets 2.
//!
//! In that order, nearly every move leaves heaps that already have their values. Such a move goes
//! straight into the [`Mex`], and where heaps are small numbers, the caller finds them in a [`Grid`].

use std::hash::BuildHasher;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::Mex;
use super::component::{Packed, joined, numbers_of, show_heap, split_heaps, to_components};
use crate::error::SearchError;

pub(crate) const DEFAULT_MEMO_LIMIT: u64 = 4_000_000;
/// So that a [`HeapId`] stays below [`END_OF_MOVE`].
pub(crate) const HIGHEST_MEMO_LIMIT: u64 = 1_000_000_000;
/// This much of long heaps, or of moves that wait, counts as one more heap.
pub(crate) const BYTES_PER_HEAP: usize = 64;
/// A search's grid has at most this many cells for each heap, and this many in all.
const CELLS_PER_HEAP: usize = 64;
const MOST_CELLS: usize = 1 << 24;

/// Heaps are numbered as they are met.
type HeapId = u32;

/// The bit that marks the end of a move. The other bits are the XOR of its heaps that had values.
const END_OF_MOVE: u32 = 1 << 31;
/// What `values` holds for a heap whose moves are not listed yet, and for one that is on the path.
const UNLISTED: u32 = u32::MAX;
const LISTED: u32 = u32::MAX - 1;
/// The bit that marks a cell of a [`Grid`] as having no value.
const NO_VALUE: u32 = 1 << 31;

/// The known values of heaps of small numbers, in an array with a dimension for each number.
#[derive(Default)]
pub(crate) struct Grid {
    /// The length of each dimension but the first, which has what is left.
    sides: [u32; 7],
    /// Each heap's value. One that has none yet has [`NO_VALUE`] with its [`HeapId`] if a search has
    /// met it, and else all bits set.
    pub(crate) cells: Vec<u32>,
}

impl Grid {
    #[inline(always)]
    pub(crate) fn get(&self, heap: impl IntoIterator<Item = i64>) -> Option<u32> {
        let value = *self.cells.get(self.index(heap)?)?;
        (value < NO_VALUE).then_some(value)
    }

    #[inline(always)]
    fn index(&self, heap: impl IntoIterator<Item = i64>) -> Option<usize> {
        let mut numbers = heap.into_iter();
        // The sides multiply to less than 2^32, so nothing overflows.
        let first = u64::from(u32::try_from(numbers.next()?).ok()?);
        let index = numbers
            .zip(self.sides)
            .try_fold(first, |index, (number, side)| {
                ((number as u64) < side.into()).then(|| index * u64::from(side) + number as u64)
            });
        index?.try_into().ok()
    }

    #[inline]
    fn cell(&mut self, heap: &Packed) -> Option<&mut u32> {
        let index = self.index(numbers_of(heap)?)?;
        self.cells.get_mut(index)
    }
}

/// After an error, it must not be used again.
pub(crate) struct Search {
    /// The components in a heap.
    heap_len: usize,
    limit: u64,
    heaps: Heaps,
    /// The value of each heap, by [`HeapId`].
    values: Vec<u32>,
    /// Where the heaps are found: in the grid if they fit it, and else by their hashes.
    ids: HashTable<HeapId>,
    pub(crate) grid: Grid,
    /// The largest number in each place of a heap.
    largest: Vec<i64>,
    /// The heaps that are listed and have no value yet. Each is a move from the one before.
    path: Vec<PathEntry>,
    /// The heaps with no value that their moves leave, with an [`END_OF_MOVE`] after each move.
    parts: Vec<HeapId>,
    /// The stack of the heaps that are still to be visited.
    unlisted: Vec<HeapId>,
    asked: HeapId,
}

/// Every heap that was met, in order.
struct Heaps {
    packed: Vec<i64>,
    /// Where each starts, and then where the last ends.
    starts: Vec<usize>,
}

impl Heaps {
    #[inline]
    fn get(&self, id: HeapId) -> &Packed {
        &self.packed[self.starts[id as usize]..self.starts[id as usize + 1]]
    }
}

struct PathEntry {
    heap: HeapId,
    /// Where its share of [`Search::parts`] and of [`Search::unlisted`] starts.
    first_part: usize,
    first_unlisted: usize,
    stage: Stage,
}

#[derive(Clone, Copy, Eq, PartialEq)]
enum Stage {
    Listing,
    Listed,
    /// Its listing needed the value of another heap, and must be done again.
    Interrupted,
}

impl Search {
    pub(crate) fn new(heap_len: usize, limit: u64) -> Search {
        Search {
            heap_len,
            limit,
            heaps: Heaps {
                packed: Vec::new(),
                starts: vec![0],
            },
            values: Vec::new(),
            ids: HashTable::new(),
            grid: Grid::default(),
            largest: vec![0; heap_len],
            path: Vec::new(),
            parts: Vec::new(),
            unlisted: Vec::new(),
            asked: 0,
        }
    }

    /// Its size in heaps, as the limit counts them.
    pub(crate) fn size(&self) -> u64 {
        let extra_words =
            (self.heaps.packed.len()).saturating_sub(2 * self.heap_len * self.values.len());
        let bytes = extra_words * size_of::<i64>() + size_of_val(&self.parts[..]);
        (self.values.len() + bytes / BYTES_PER_HEAP) as u64
    }

    #[inline]
    pub(crate) fn known(&self, heap: &Packed) -> Option<u32> {
        let index = numbers_of(heap).and_then(|numbers| self.grid.index(numbers));
        let value = match index.and_then(|index| self.grid.cells.get(index)) {
            Some(&cell) => cell,
            None => self.values[self.find(heap, FxBuildHasher.hash_one(heap))? as usize],
        };
        (value < NO_VALUE).then_some(value)
    }

    /// Starts on a heap. It is [known](Search::known) once [`Search::next`] has no more.
    pub(crate) fn ask(&mut self, heap: &Packed) {
        if let Some(id) = self.find_or_add(heap).checked_sub(NO_VALUE) {
            self.asked = id;
            self.unlisted.push(id);
        }
    }

    /// The next heap whose moves must be listed: each into `mex` if the grid has all that it leaves,
    /// or else with [`Search::add_move`]. Each heap that gets its value meanwhile is given to
    /// `on_value`.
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
                // Most moves make a heap smaller, so that this order leaves few heaps waiting.
                let heaps = &self.heaps;
                self.unlisted[entry.first_unlisted..]
                    .sort_by(|&a, &b| heaps.get(b).cmp(heaps.get(a)));
            }
        }
        loop {
            let waiting = self.unlisted.len();
            match self.path.pop_if(|entry| entry.first_unlisted == waiting) {
                Some(entry) if entry.stage == Stage::Interrupted => {
                    self.parts.truncate(entry.first_part);
                    return Some(self.begin_listing(entry.heap));
                }
                Some(entry) => {
                    let value = self.settle(&entry, mex);
                    on_value(self.heaps.get(entry.heap), value);
                }
                None => {
                    let heap = self.unlisted.pop()?;
                    if self.values[heap as usize] == UNLISTED {
                        return Some(self.begin_listing(heap));
                    }
                }
            }
        }
    }

    /// Adds a move of the heap that is being listed, given the heaps that it leaves.
    pub(crate) fn add_move(&mut self, leaves: &Packed, mex: &mut Mex) -> Result<(), SearchError> {
        let waiting = self.parts.len();
        let mut sum = 0;
        for heap in split_heaps(leaves, self.heap_len) {
            let cell = self.find_or_add(heap);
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
            return Err(self.full());
        }
        Ok(())
    }

    /// Gives up the current listing, to start it again once `needed` has a value.
    pub(crate) fn interrupt(&mut self, needed: &Packed, mex: &mut Mex) -> Result<(), SearchError> {
        self.add_move(needed, mex)?;
        self.path.last_mut().expect("a heap is being listed").stage = Stage::Interrupted;
        Ok(())
    }

    fn begin_listing(&mut self, heap: HeapId) -> &Packed {
        self.values[heap as usize] = LISTED;
        self.path.push(PathEntry {
            heap,
            first_part: self.parts.len(),
            first_unlisted: self.unlisted.len(),
            stage: Stage::Listing,
        });
        self.heaps.get(heap)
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
        self.values[entry.heap as usize] = value;
        let heap = self.heaps.get(entry.heap);
        match self.grid.cell(heap) {
            Some(cell) => *cell = value,
            None if numbers_of(heap).is_some_and(|mut all| all.all(|number| number >= 0)) => {
                self.grow_grid();
            }
            None => {}
        }
        value
    }

    /// Makes the grid hold every heap of numbers from 0, unless it would be mostly empty.
    fn grow_grid(&mut self) {
        // An odd side keeps the cells of a column from sharing a line of the cache's sets.
        let sides =
            (self.largest.iter()).map(|&largest| (largest as u64 + largest as u64 / 4 + 1) | 1);
        let cells = sides.clone().fold(1, u64::saturating_mul);
        if cells > MOST_CELLS.min(CELLS_PER_HEAP * self.values.len()) as u64 {
            return;
        }
        for (own, side) in self.grid.sides.iter_mut().zip(sides.skip(1)) {
            *own = side as u32;
        }
        self.grid.cells.clear();
        self.grid.cells.resize(cells as usize, UNLISTED);
        for id in 0..self.values.len() as HeapId {
            let own = self.cell_of(id);
            if let Some(cell) = self.grid.cell(self.heaps.get(id)) {
                *cell = own;
            }
        }
    }

    /// What a grid holds for a heap that was met.
    fn cell_of(&self, id: HeapId) -> u32 {
        match self.values[id as usize] {
            UNLISTED | LISTED => NO_VALUE | id,
            value => value,
        }
    }

    #[inline]
    fn find(&self, heap: &Packed, hash: u64) -> Option<HeapId> {
        // Heaps are short, so a loop is quicker than a call of `memcmp`.
        let is_same = |&id: &HeapId| self.heaps.get(id).iter().eq(heap);
        self.ids.find(hash, is_same).copied()
    }

    /// Returns the heap's value, or else [`NO_VALUE`] with its id.
    #[inline]
    fn find_or_add(&mut self, heap: &Packed) -> u32 {
        let id = self.values.len() as HeapId;
        match self.grid.cell(heap) {
            Some(cell) if *cell == UNLISTED => *cell = NO_VALUE | id,
            Some(cell) => return *cell,
            None => {
                let hash = FxBuildHasher.hash_one(heap);
                if let Some(id) = self.find(heap, hash) {
                    return self.cell_of(id);
                }
                let hash_of = |&id: &HeapId| FxBuildHasher.hash_one(self.heaps.get(id));
                self.ids.insert_unique(hash, id, hash_of);
            }
        }
        self.values.push(UNLISTED);
        self.heaps.packed.extend_from_slice(heap);
        self.heaps.starts.push(self.heaps.packed.len());
        for (largest, number) in self
            .largest
            .iter_mut()
            .zip(numbers_of(heap).into_iter().flatten())
        {
            *largest = number.max(*largest);
        }
        NO_VALUE | id
    }

    fn show(&self, id: HeapId) -> String {
        show_heap(&to_components(self.heaps.get(id)))
    }

    #[cold]
    fn full(&self) -> SearchError {
        SearchError::Full {
            heap: self.show(self.asked),
            limit: self.limit,
        }
    }

    #[cold]
    fn cycle(&self, id: HeapId) -> SearchError {
        let path = self.path.iter().map(|entry| entry.heap);
        let around = path.skip_while(|&heap| heap != id);
        let heaps = joined(around.map(|heap| self.show(heap)), " -> ");
        SearchError::Cycle {
            heap: self.show(self.asked),
            cycle: format!("{heaps} -> {}", self.show(id)),
        }
    }
}
