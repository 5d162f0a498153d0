//! Checks cases against the limits. The validator checks every limit, a number at a time. The solver
//! checks only the structure that a script may rely on, a case at a time.

use std::ops::{Range, RangeInclusive};

use rustc_hash::FxHashSet;

use super::{
    FieldId, FieldLimit, Fields, GraphFault, Kind, Layout, Limits, MAX_FIELDS, Part, Ranges, Run,
};
use crate::error::CaseError;

/// The way in which a number breaks the limits.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
pub(crate) enum Violation {
    /// The number is outside its range.
    Range,
    /// The number is between two steps of its range.
    Step,
    /// The number comes a second time in a list of distinct numbers.
    Repeat,
    /// The number is smaller than this number, which comes before it in a sorted list.
    Order(u64),
    /// The number brings its field to this sum, which is past the total.
    Total(u128),
}

/// A checker of one input against all the limits. Its caller gives it each run, and each number.
#[derive(Clone)]
pub(crate) struct LimitChecker<'a> {
    layout: &'a Layout,
    limits: &'a Limits,
    ranges: Ranges<'a>,
    /// The range that the current run's numbers must be in.
    pub(crate) range: RangeInclusive<u64>,
    /// The sum of each field so far in the input.
    pub(crate) totals: Vec<u128>,
    /// The latest number of each field, or 0 at the start of a list.
    previous: Vec<u64>,
    /// The numbers so far in each list that must be distinct.
    used: Vec<FxHashSet<u64>>,
    /// The first ends and the second ends of the edges of this case's graph.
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

    /// Prepares for the numbers of the next run.
    pub(crate) fn begin_run(&mut self, run: Run) {
        if run.field == 0 && run.row == 0 {
            self.ranges.begin_case();
            self.ends.iter_mut().for_each(Vec::clear);
        }
        if run.starts_line {
            self.ranges.begin_row();
        }
        self.range = self.ranges.between_others(run.field);
        if run.row == 0 || self.layout.kind(run.field) == Kind::Rows {
            self.previous[run.field] = 0;
            self.used[run.field].clear();
        }
    }

    /// Whether a number is within the current run's range, and not yet used in a distinct list.
    pub(crate) fn allows(&self, field: FieldId, number: u64) -> bool {
        self.range.contains(&number) && !self.used[field].contains(&number)
    }

    /// The smallest number that may come next in a sorted list. It is 0 for any other field.
    pub(crate) fn min_in_order(&self, field: FieldId) -> u64 {
        self.previous[field] * u64::from(self.limits.fields[field].is_sorted)
    }

    /// Checks the next number of the current run.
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
        } else if limit.step.round_down(number) != number {
            Err(Violation::Step)
        } else if limit.is_sorted && number < previous {
            Err(Violation::Order(previous))
        } else if limit.is_distinct && !self.used[field].insert(number) {
            Err(Violation::Repeat)
        } else if limit.total.is_some_and(|max| *total > max.into()) {
            Err(Violation::Total(*total))
        } else {
            Ok(())
        }
    }

    /// Checks the shape of the graph, if there is one. Call it after a case's last number.
    pub(crate) fn check_graph(&self) -> Result<(), GraphFault> {
        self.limits.graph.map_or(Ok(()), |graph| {
            let nodes = graph.nodes.evaluate(|field| self.previous[field]);
            graph.check(nodes, &graph.pairs(&self.ends[0], &self.ends[1]))
        })
    }

    /// Checks a whole case. The error is the first field that breaks a limit.
    pub(crate) fn accept_case(&mut self, case: &[u64]) -> Result<(), FieldId> {
        for part in self.layout.parts(case) {
            let (run, numbers, letters) = match part {
                Part::Run(contents) => contents,
                Part::Rows(line, numbers) => {
                    self.accept_rows(line, numbers)?;
                    continue;
                }
            };
            self.begin_run(run);
            for &number in numbers {
                self.accept(run.field, number).map_err(|_| run.field)?;
            }
            let alphabet = self.layout.field_type(run.field).alphabet();
            if alphabet.is_some_and(|alphabet| alphabet.find_invalid(letters).is_some()) {
                return Err(run.field);
            }
        }
        (self.check_graph()).map_err(|_| self.limits.graph.map_or(0, |graph| graph.from))
    }

    /// Checks the rows of a line after its first.
    fn accept_rows(&mut self, line: Range<FieldId>, numbers: &[u64]) -> Result<(), FieldId> {
        let has_row_ranges = self.limits.bound_each_other(&line);
        let mut ranges = [[0; 2]; MAX_FIELDS];
        for (index, row) in numbers.chunks(line.len()).enumerate() {
            if has_row_ranges {
                self.ranges.begin_row();
            }
            for (field, &number) in line.clone().zip(row) {
                if index == 0 || has_row_ranges {
                    ranges[field] = self.ranges.between_others(field).into_inner().into();
                }
                self.range = ranges[field][0]..=ranges[field][1];
                self.accept(field, number).map_err(|_| field)?;
            }
        }
        Ok(())
    }
}

impl Limits {
    /// Whether they say that a list is sorted or distinct, or that a case has a graph.
    pub(crate) fn state_a_structure(&self) -> bool {
        let mut fields = self.fields.iter();
        self.graph.is_some() || fields.any(|limit| limit.is_sorted || limit.is_distinct)
    }

    /// Checks that a case has the stated structure, whatever its sizes. `spare` is a scratch buffer.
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
                let mismatch = violation.describe(fields.layout, self, field, number);
                return Err(no_position(mismatch));
            }
        }
        self.graph.map_or(Ok(()), |graph| {
            graph.check_case(fields).map_err(no_position)
        })
    }
}

impl FieldLimit {
    /// Finds a number of `list` that is out of order or comes twice, if this limit forbids that.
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
    /// The two halves of a message about `number`: what was expected, and what was found.
    #[cold]
    pub(crate) fn describe(
        self,
        layout: &Layout,
        limits: &Limits,
        field: FieldId,
        number: u64,
    ) -> (String, String) {
        let (name, field_type) = (layout.name(field), layout.field_type(field));
        let limit = limits.fields[field];
        let total = limit.total.unwrap_or_default();
        let show = |number| field_type.decode(number, &mut &[][..]);
        let (start, step) = (*limit.numbers().start(), limit.step.size);
        let expected = match self {
            Violation::Range => format!("`{name}` within its range"),
            Violation::Step => format!("`{name}` in steps of {step} from {}", show(start)),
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
            Violation::Range | Violation::Step => show(number).to_string(),
            Violation::Repeat => format!("{} again", show(number)),
            Violation::Order(before) => format!("{} after {}", show(number), show(before)),
            Violation::Total(sum) => sum.to_string(),
        };
        (expected, found)
    }
}
