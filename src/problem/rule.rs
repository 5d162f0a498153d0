//! A problem as its script's `moves` alone has it, with no formula.

use super::Problem;
use crate::format::{FieldId, RangeEnd, Report};
use crate::script::{Hook, Instance, Script};

impl Problem {
    /// Without the functions that stand in for `moves`. Those that say what a case's heaps are stay.
    pub(crate) fn without_formulas(&self) -> Problem {
        let mut rule = self.clone();
        if let Some(script) = &mut rule.script {
            script.ignore(if self.has_known_heaps() {
                &[Hook::Value, Hook::Wins, Hook::Answer]
            } else {
                &[Hook::Value]
            });
        }
        rule.template.report = Report::Winner;
        rule
    }

    /// Whether `wins` is a formula for what `moves` says of the case's heaps, so that the two must
    /// agree. It is not if it builds on the heaps' values, as for a ring that the first move opens.
    pub(crate) fn wins_restates_moves(&self) -> bool {
        self.has(Hook::Wins)
            && self.has(Hook::Moves)
            && self.has_known_heaps()
            && !self.script.iter().any(Script::wins_uses_values)
            && self.without_formulas().has_obvious_piles()
    }

    /// Searches even for the value of a plain heap, so that it is known which heaps a case reaches.
    pub(crate) fn searching(mut self) -> Problem {
        if let Some(script) = &mut self.script {
            script.source.heap_len.get_or_insert(1);
        }
        self
    }

    /// Limits a case to the fewest heaps allowed, but at least one, unless another limit or the
    /// script may depend on their number.
    pub(crate) fn keep_fewest_heaps(&mut self) {
        let count = match self.heap {
            Some(_) => self.layout.repeats_field(self.piles[0]),
            None => self.layout.length_field(self.piles[0]),
        };
        let is_free = |&count: &FieldId| {
            let limits = &self.limits.fields;
            let mut ends = limits.iter().flat_map(|limit| [limit.low, limit.high]);
            limits[count].is_plain()
                && !ends.any(|end| matches!(end, RangeEnd::Field(field, _) if field == count))
        };
        if let Some(count) = count.filter(is_free)
            && !self.has(Hook::Valid)
            && self.whole_case_hook().is_none()
        {
            let limit = &mut self.limits.fields[count];
            let (least, most) = limit.numbers().into_inner();
            limit.high = RangeEnd::Number(least.max(1).min(most));
        }
    }

    /// The script, running with no case, so that its values fail if they depend on a field.
    pub(crate) fn script_without_case(&self, table_limit: u64) -> Instance {
        let script = self.script.as_ref().expect("a hook was found");
        script.start_without_case(table_limit)
    }
}
