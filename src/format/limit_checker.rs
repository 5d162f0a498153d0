//! Holds an input to the limits: to all of them a number at a time, or a case to its structure.

use std::ops::RangeInclusive;

use rustc_hash::FxHashSet;

use super::limits::FieldLimit;
use super::{FieldId, Fields, GraphFault, Kind, Layout, Limits, Ranges, Run};
use crate::error::CaseError;

/// How a number breaks the limits.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Violation {
    Range,
    Repeat,
    /// With the number before it.
    Order(u64),
    /// With the sum so far.
    Total(u128),
}

#[derive(Clone)]
pub(crate) struct LimitChecker<'a> {
    layout: &'a Layout,
    limits: &'a Limits,
    ranges: Ranges<'a>,
    /// The range that the current run's numbers must be in.
    range: RangeInclusive<u64>,
    /// For each field.
    pub(crate) totals: Vec<u128>,
    previous: Vec<u64>,
    used: Vec<FxHashSet<u64>>,
    /// The first and the second end of each edge of this case's graph.
    ends: [Vec<u64>; 2],
}

impl<'a> LimitChecker<'a> {
    pub(crate) fn new(layout: &'a Layout, limits: &'a Limits) -> LimitChecker<'a> {
        let fields = limits.fields.len();
        LimitChecker {
            layout,
            limits,
            ranges: Ranges::stated(layout, limits),
            range: 0..=0,
            totals: vec![0; fields],
            previous: vec![0; fields],
            used: vec![FxHashSet::default(); fields],
            ends: Default::default(),
        }
    }

    pub(crate) fn begin_run(&mut self, run: Run) {
        if run.field == 0 && run.row == 0 {
            self.ranges.begin_case();
            self.ends.iter_mut().for_each(Vec::clear);
        }
        self.ranges.begin_run(run);
        self.range = self.ranges.of(run.field);
        if run.row == 0 || self.layout.kind(run.field) == Kind::Rows {
            self.previous[run.field] = 0;
            self.used[run.field].clear();
        }
    }

    /// The range that the current run's numbers must be in.
    pub(crate) fn range(&self) -> RangeInclusive<u64> {
        self.range.clone()
    }

    /// Whether the current run's next number may be this one, as far as its range and its being
    /// distinct go.
    pub(crate) fn allows(&self, field: FieldId, number: u64) -> bool {
        self.range.contains(&number) && !self.used[field].contains(&number)
    }

    /// The least that the next number of a list may be, as far as its order goes.
    pub(crate) fn least_in_order(&self, field: FieldId) -> u64 {
        self.previous[field] * u64::from(self.limits.fields[field].is_sorted)
    }

    /// Whether the items of a list are natural numbers that need only be within the range.
    pub(crate) fn has_only_range(&self, field: FieldId) -> bool {
        let limit = &self.limits.fields[field];
        let is_of_graph = self.limits.is_of_graph(field);
        self.layout.is_natural(field)
            && !(limit.is_sorted || limit.is_distinct || limit.total.is_some() || is_of_graph)
    }

    #[inline]
    pub(crate) fn accept(&mut self, field: FieldId, number: u64) -> Result<(), Violation> {
        let limit = &self.limits.fields[field];
        let total = &mut self.totals[field];
        let previous = std::mem::replace(&mut self.previous[field], number);
        *total += u128::from(number);
        self.ranges.record(field, number);
        if let Some(graph) = &self.limits.graph
            && graph.has_field(field)
        {
            self.ends[usize::from(field != graph.from)].push(number);
        }
        if !self.range.contains(&number) {
            Err(Violation::Range)
        } else if limit.is_sorted && number < previous {
            Err(Violation::Order(previous))
        } else if limit.is_distinct && !self.used[field].insert(number) {
            Err(Violation::Repeat)
        } else if limit.total.is_some_and(|most| *total > most.into()) {
            Err(Violation::Total(*total))
        } else {
            Ok(())
        }
    }

    /// Checks the shape of the graph, if there is one. Call it after a case's last number.
    pub(crate) fn check_graph(&self) -> Result<(), GraphFault> {
        self.limits.graph.map_or(Ok(()), |graph| {
            let nodes = graph.nodes(|field| self.previous[field]);
            graph.check(nodes, &graph.pairs(&self.ends[0], &self.ends[1]), false)
        })
    }

    /// Accepts a whole case, or names the first field that breaks a limit.
    pub(crate) fn accept_case(&mut self, case: &[u64]) -> Result<(), FieldId> {
        for (run, numbers, letters) in self.layout.contents(case) {
            self.begin_run(run);
            for &number in numbers {
                self.accept(run.field, number).map_err(|_| run.field)?;
            }
            let alphabet = self.layout.field_type(run.field).alphabet();
            if alphabet.is_some_and(|alphabet| alphabet.find_invalid(letters).is_some()) {
                return Err(run.field);
            }
        }
        match (self.check_graph(), self.limits.graph) {
            (Err(_), Some(graph)) => Err(graph.from),
            _ => Ok(()),
        }
    }
}

impl Limits {
    /// Whether they say that a list is sorted or distinct, or that the case is a graph.
    pub(crate) fn state_a_structure(&self) -> bool {
        let mut fields = self.fields.iter();
        self.graph.is_some() || fields.any(|limit| limit.is_sorted || limit.is_distinct)
    }

    /// Holds a case to the stated structure, whatever its sizes. `spare` is room to sort in.
    ///
    /// An edge may come twice, except in a tree: judges' real graphs often repeat one.
    pub(crate) fn check_structure(
        &self,
        fields: Fields<'_>,
        spare: &mut Vec<u64>,
    ) -> Result<(), CaseError> {
        let no_position = |(expected, found)| CaseError::NoPosition { expected, found };
        for (field, limit) in self.fields.iter().enumerate() {
            let mut check = |list: &[u64]| limit.find_disorder(list, spare);
            let found = match fields.layout.kind(field) {
                _ if !limit.is_sorted && !limit.is_distinct => None,
                Kind::Rows => fields.rows(field).find_map(check),
                _ => check(fields.get(field)),
            };
            if let Some((violation, number)) = found {
                return Err(no_position(violation.describe(
                    fields.layout,
                    self,
                    field,
                    number,
                )));
            }
        }
        let checked = self.graph.map_or(Ok(()), |graph| graph.check_case(fields));
        checked.map_err(|fault| no_position((fault.expected, fault.found)))
    }
}

impl FieldLimit {
    /// A number of `list` that is out of order or comes twice, if this limit forbids that.
    fn find_disorder(&self, list: &[u64], spare: &mut Vec<u64>) -> Option<(Violation, u64)> {
        if self.is_sorted
            && let Some(pair) = list.windows(2).find(|pair| pair[0] > pair[1])
        {
            return Some((Violation::Order(pair[0]), pair[1]));
        }
        if !self.is_distinct {
            return None;
        }
        list.clone_into(spare);
        spare.sort_unstable();
        let pair = spare.windows(2).find(|pair| pair[0] == pair[1])?;
        Some((Violation::Repeat, pair[0]))
    }
}

impl Violation {
    /// What was expected of `field`, and what was found in `number`, for a message.
    #[cold]
    pub(crate) fn describe(
        self,
        layout: &Layout,
        limits: &Limits,
        field: FieldId,
        number: u64,
    ) -> (String, String) {
        let (name, field_type) = (layout.name(field), layout.field_type(field));
        let total = limits.fields[field].total.unwrap_or_default();
        let show = |number| field_type.decode(number, &mut &[][..]);
        let expected = match self {
            Violation::Range => format!("`{name}` within its range"),
            Violation::Repeat => format!("distinct {}s in `{name}`", layout.noun(field)),
            Violation::Order(_) => format!("`{name}` in rising order"),
            Violation::Total(_) if layout.label(field).is_none() && layout.is_length(field) => {
                format!("at most {total} piles in all")
            }
            Violation::Total(_) if !field_type.is_number() => {
                format!("at most {total} letters of `{name}` in all")
            }
            Violation::Total(_) => format!("`{name}` to add up to at most {total}"),
        };
        let found = match self {
            Violation::Range => show(number).to_string(),
            Violation::Repeat => format!("{} again", show(number)),
            Violation::Order(before) => format!("{} after {}", show(number), show(before)),
            Violation::Total(sum) => sum.to_string(),
        };
        (expected, found)
    }
}
