//! Finds a case's piles, in its fields or from the script's `piles`.

use std::ops::RangeInclusive;

use crate::error::CaseError;
use crate::format::{FieldId, Fields, Report};
use crate::game::Component;
use crate::game::component::{pack_number, to_components};
use crate::problem::{Problem, piles_in};
use crate::script::{Hook, Instance, Position};

/// The XOR of the values of a case's piles. `piles` and `packed` are scratch space.
#[inline]
pub(super) fn value(
    problem: &Problem,
    script: &mut Instance,
    fields: Fields<'_>,
    (piles, packed): (&mut Vec<u64>, &mut Vec<i64>),
) -> Result<u64, CaseError> {
    match (problem.has(Hook::Piles), problem.heap_fields()) {
        (true, _) if problem.heap.is_some() => script.packed_piles(fields, packed)?,
        (true, _) => return script.piles(fields, piles).and_then(|()| script.xor(piles)),
        (false, None) => return script.xor(PileFields::new(&problem.piles).get(fields)),
        (false, Some(ids)) if pack_numbers(fields, ids, packed) => {}
        (false, Some(ids)) => return script.sum(&piles_in(fields, ids)),
    }
    script.sum_packed(packed)
}

/// Packs the piles that [`piles_in`] would find, if the fields are all single numbers or all
/// columns of them. Returns whether they are.
#[inline]
fn pack_numbers(fields: Fields<'_>, ids: &[FieldId], packed: &mut Vec<i64>) -> bool {
    let (layout, kind) = (fields.layout, fields.layout.kind(ids[0]));
    let is_alike = |&id: &FieldId| layout.kind(id) == kind && layout.is_natural(id);
    if kind.is_list() || !ids.iter().all(is_alike) {
        return false;
    }
    packed.resize(2 * ids.len() * fields.get(ids[0]).len(), 0);
    for (index, &id) in ids.iter().enumerate() {
        let places = packed.as_chunks_mut().0.chunks_mut(ids.len());
        for (pile, &number) in places.zip(fields.get(id)) {
            pile[index] = pack_number(number as i64);
        }
    }
    true
}

/// A case's piles, as the components that a script's `moves` is given.
pub(crate) fn components(
    problem: &Problem,
    script: &mut Instance,
    fields: Fields<'_>,
) -> Result<Vec<Component>, CaseError> {
    let mut piles = Vec::new();
    match (problem.has(Hook::Piles), problem.heap_fields()) {
        (true, _) if problem.heap.is_some() => {
            let mut packed = Vec::new();
            script.packed_piles(fields, &mut packed)?;
            return Ok(to_components(&packed));
        }
        (true, _) => script.piles(fields, &mut piles)?,
        (false, Some(ids)) => return Ok(piles_in(fields, ids)),
        (false, None) => piles.extend(PileFields::new(&problem.piles).get(fields)),
    }
    let component = |pile| Component::Number(pile as i64);
    Ok(piles.into_iter().map(component).collect())
}

/// The answer, for a report that has a move.
pub(super) fn move_text(position: &mut Position<'_>, report: Report) -> Result<Vec<u8>, CaseError> {
    let first = position.first_move()?;
    let mut text = first.map_or(b"-1".into(), |first| first.text());
    if report == Report::MoveAndCount {
        text.extend(format!("\n{}", position.count_moves()?).bytes());
    }
    Ok(text)
}

/// The fields that hold a case's piles.
pub(super) enum PileFields<'a> {
    Adjacent(RangeInclusive<FieldId>),
    /// Fields that are not neighbours, and a buffer to gather their numbers in.
    Apart(&'a [FieldId], Vec<u64>),
}

impl PileFields<'_> {
    pub(super) fn new(ids: &[FieldId]) -> PileFields<'_> {
        if ids.windows(2).all(|pair| pair[0] + 1 == pair[1]) {
            PileFields::Adjacent(ids[0]..=ids[ids.len() - 1])
        } else {
            PileFields::Apart(ids, Vec::new())
        }
    }

    #[inline]
    pub(super) fn get<'a>(&'a mut self, fields: Fields<'a>) -> &'a [u64] {
        match self {
            PileFields::Adjacent(ids) => fields.get_all(ids.clone()),
            PileFields::Apart(ids, piles) => {
                piles.clear();
                ids.iter()
                    .for_each(|&field| piles.extend(fields.get(field)));
                piles
            }
        }
    }
}
