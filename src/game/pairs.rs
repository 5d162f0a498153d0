//! The Grundy values of a game on two piles, whose formula tells only the winner.

use super::abilities::PairMoves;
use super::component::pack_number;
use super::{Mex, Search};
use crate::error::SearchError;

pub(crate) struct PairValues {
    moves: PairMoves,
    search: Search,
}

impl PairValues {
    pub(crate) fn new(moves: PairMoves, memo_limit: u64) -> PairValues {
        let search = Search::new(2, memo_limit);
        PairValues { moves, search }
    }

    /// After an error, it must not be asked again.
    pub(crate) fn get(&mut self, pair: [i64; 2]) -> Result<u32, SearchError> {
        let pack = |pair: [i64; 2]| pair.map(pack_number);
        let mut mex = Mex::default();
        self.search.ask(pack(pair).as_flattened());
        while let Some(&[_, x, _, y]) = self.search.next(&mut mex, |_, _| {}) {
            for left in (self.moves)([x, y]) {
                match self.search.grid.get(left) {
                    Some(value) => mex.add(value),
                    None => self.search.add_move(pack(left).as_flattened(), &mut mex)?,
                }
            }
        }
        let value = self.search.known(pack(pair).as_flattened());
        Ok(value.expect("the search has ended"))
    }
}
