//! Draws a case of any layout within its limits, with no regard to its outcome.

use std::collections::VecDeque;
use std::ops::{Range, RangeInclusive};

use rustc_hash::FxHashSet;

use super::profile::{Distribution, Scale};
use super::structures::{GraphPlan, Style, add_letters};
use crate::error::Error;
use crate::format::{
    COUNT_LEN, FieldId, FieldType, Framing, Kind, LimitChecker, MAX_CASE_LEN, RangeEnd, Ranges,
    Shape, Walker,
};
use crate::problem::Problem;
use crate::random::Random;
use crate::script::Hook;

/// How far above its least a number goes where a judge states no limit.
pub(crate) const UNSTATED_SPREAD: u64 = 1_000_000_000;
/// The same for a length.
pub(super) const UNSTATED_LENGTH: u64 = 100;
/// The piles in a segment of a long list. The number is even, so that each segment starts on an
/// even step of a staircase.
pub(super) const SEGMENT: u64 = 4096;

/// The draws of a tied row that keep to the distribution. Later ones are uniform.
const OWN_DRAWS: u32 = 4;
/// The draws of a tied row after which the case is given up.
const ALL_DRAWS: u32 = 5000;

/// What one case is to be like.
#[derive(Clone, Copy)]
pub(super) struct Request {
    pub(super) distribution: Distribution,
    pub(super) scale: Scale,
    /// The count that a [plain](Plain) list is to have, if the scale and the allowance permit it.
    pub(super) count: Option<u64>,
}

/// The fast path, for single numbers or a count and its list, where all ranges are constant.
pub(super) struct Plain {
    /// The range of each field.
    pub(super) ranges: Vec<RangeInclusive<u64>>,
    pub(super) is_list: bool,
    /// Whether only the end of a long list is drawn, and the segments before it are left out.
    is_segmented: bool,
    /// Whether every case within the ranges is valid, as it meets no `valid` and is no terminator.
    pub(super) is_always_valid: bool,
}

impl Plain {
    fn of(problem: &Problem, ranges: &Ranges<'_>, is_segmented: bool) -> Option<Plain> {
        let Problem { layout, limits, .. } = problem;
        let is_plain_number = |field| {
            let limit = &limits.fields[field];
            layout.kind(field) == Kind::Number && limit.is_plain() && limit.total.is_none()
        };
        let range = |field| closed(problem, field, ranges.of(field));
        let mut ranges: Vec<_> = layout.ids().map(range).collect();
        let is_list = matches!(layout.shape(), Shape::Counted { .. })
            && limits.plain_count_and_list().is_some();
        let (least, most) = ranges[0].clone().into_inner();
        if is_list && !is_segmented {
            ranges[0] = least..=most.min(MAX_CASE_LEN - COUNT_LEN as u64);
        }
        let is_plain = (is_list || layout.ids().all(is_plain_number))
            && layout.has_only_naturals()
            && limits.graph.is_none()
            && !ranges[0].is_empty();
        is_plain.then_some(Plain {
            ranges,
            is_list,
            is_segmented,
            is_always_valid: !problem.has(Hook::Valid)
                && (least > 0 || problem.framing != Framing::Zero),
        })
    }
}

/// Draws one case after another, and keeps its buffers.
pub(super) struct Drawer<'a> {
    problem: &'a Problem,
    ranges: Ranges<'a>,
    checker: LimitChecker<'a>,
    pub(super) plain: Option<Plain>,
    /// The most that each field may add up to in a case. At first it is the field's whole total.
    pub(super) allowances: Vec<Option<u64>>,
    pub(super) style: Option<Style>,
    /// The fields of each line that [is tied](is_tied).
    tied_lines: Vec<Range<FieldId>>,
    /// The rest of each column that is drawn whole.
    columns: Vec<VecDeque<u64>>,
    /// The numbers of a distinct list so far.
    used: FxHashSet<u64>,
}

impl<'a> Drawer<'a> {
    pub(super) fn new(problem: &'a Problem, may_segment: bool) -> Result<Drawer<'a>, Error> {
        let Problem { layout, limits, .. } = problem;
        let ranges = problem.case_ranges()?;
        Ok(Drawer {
            problem,
            plain: Plain::of(problem, &ranges, may_segment),
            ranges,
            checker: LimitChecker::new(layout, limits),
            allowances: limits.fields.iter().map(|limit| limit.total).collect(),
            style: None,
            tied_lines: (layout.lines().filter(|line| is_tied(problem, line))).collect(),
            columns: vec![VecDeque::new(); layout.ids().len()],
            used: FxHashSet::default(),
        })
    }

    /// Replaces `case`, or names a field that has no value left. A plain case is always within the
    /// limits, and any other nearly always.
    ///
    /// Returns how many segments of a long list it has left out. The count in `case` is that of
    /// the piles that are there.
    #[inline(always)]
    pub(super) fn draw(
        &mut self,
        random: &mut Random,
        request: Request,
        case: &mut Vec<u64>,
    ) -> Result<u64, FieldId> {
        let (distribution, scale) = (request.distribution, request.scale);
        let Some(plain) = &self.plain else {
            return self.walk(random, distribution, scale, case).map(|()| 0);
        };
        if !plain.is_list {
            case.clear();
            for range in &plain.ranges {
                case.push(distribution.number(random, &scale.number(range), case.last()));
            }
            return Ok(0);
        }
        let (least, most) = plain.ranges[0].clone().into_inner();
        let most = self.allowances[0].map_or(most, |allowed| allowed.min(most).max(least));
        let counts = scale.length(0, &(least..=most));
        let count = match request.count {
            Some(count) if counts.contains(&count) => count,
            _ => distribution.length(random, counts),
        };
        let segments = u64::from(plain.is_segmented) * (count / SEGMENT).saturating_sub(1);
        let count = count - segments * SEGMENT;
        case.resize(COUNT_LEN + count as usize, 0);
        case[0] = count;
        let piles = scale.number(&plain.ranges[COUNT_LEN]);
        distribution.fill(random, &piles, &mut case[COUNT_LEN..]);
        Ok(segments)
    }

    /// Whether every case that it draws is valid, with no need of a check.
    #[inline]
    pub(super) fn is_always_valid(&self) -> bool {
        (self.plain.as_ref()).is_some_and(|plain| plain.is_always_valid)
    }

    /// Names the first field of a case that breaks a limit, or is past its allowance.
    pub(super) fn check(&mut self, case: &[u64]) -> Result<(), FieldId> {
        self.checker.totals.fill(0);
        self.checker.accept_case(case)?;
        let mut sums = self.checker.totals.iter().zip(&self.allowances);
        let past = sums.position(|(&sum, most)| most.is_some_and(|most| sum > most.into()));
        past.map_or(Ok(()), Err)
    }

    /// The general path: draws any layout, a field at a time. The error is a field for which the
    /// earlier ones leave no value.
    fn walk(
        &mut self,
        random: &mut Random,
        distribution: Distribution,
        scale: Scale,
        case: &mut Vec<u64>,
    ) -> Result<(), FieldId> {
        let layout = &self.problem.layout;
        let mut walker = self.ranges.shortest_case();
        let mut size = 0u64;
        case.clear();
        self.columns.iter_mut().for_each(VecDeque::clear);
        self.ranges.begin_case();
        let plan = (self.problem.limits.graph)
            .map(|graph| GraphPlan::new(graph, self.style, distribution, random));
        while let Some(run) = walker.next() {
            let field = run.field;
            let start = case.len();
            size = size.saturating_add(run.len.max(1));
            self.ranges.begin_run(run);
            if let Some(plan) = plan.as_ref().filter(|plan| plan.graph.has_field(field)) {
                if self.columns[field].is_empty() && run.len > 0 {
                    if !walker.can_be_held() {
                        return Err(field);
                    }
                    let drawn = plan.draw(&self.problem.limits, &self.ranges, random);
                    for (field, numbers) in drawn.ok_or(field)? {
                        self.columns[field] = numbers.into();
                    }
                }
                case.extend((0..run.len).filter_map(|_| self.columns[field].pop_front()));
                continue;
            }
            let mut range = self.narrowed(field, self.ranges.of(field), walker, scale);
            if let Some(plan) = &plan {
                range = plan.narrow(field, range, &self.ranges);
            }
            let tied = (self.tied_lines.iter()).find(|fields| fields.contains(&field));
            if size > MAX_CASE_LEN || range.is_empty() && run.len > 0 && tied.is_none() {
                return Err(field);
            }
            if let Some(fields) = tied {
                if run.row == 0 && run.starts_line {
                    let rows = self.tied_rows(random, distribution, scale, walker, fields)?;
                    let columns = sorted_columns(self.problem, fields, rows);
                    self.columns.splice(fields.clone(), columns);
                }
                case.extend(self.columns[field].pop_front());
            } else if !run.is_list && self.is_drawn_whole(field, distribution) {
                if run.row == 0 {
                    let (len, mut column) = (walker.len_in_all(field), Vec::new());
                    self.list(random, distribution, field, range, len, &mut column)?;
                    self.columns[field] = column.into();
                }
                case.extend(self.columns[field].pop_front());
            } else if run.is_list || !layout.is_natural(field) {
                self.list(random, distribution, field, range, run.len, case)?;
            } else if self.is_size(field) {
                case.push(distribution.length(random, range));
            } else {
                case.push(distribution.number(random, &range, case.last()));
            }
            if !run.is_list {
                walker.set(field, case[start]);
            }
            case[start..]
                .iter()
                .for_each(|&number| self.ranges.record(field, number));
        }
        if layout.has_letters() {
            add_letters(layout, self.style, distribution, random, case)?;
        }
        Ok(())
    }

    /// Whether a column's numbers depend on each other.
    fn is_drawn_whole(&self, field: FieldId, distribution: Distribution) -> bool {
        let limit = &self.problem.limits.fields[field];
        let is_summed = distribution == Distribution::WrappingSum
            && self.problem.layout.kind(field) == Kind::Column
            && !self.is_size(field);
        limit.is_distinct || limit.is_sorted || is_summed && limit.is_plain()
    }

    fn is_size(&self, field: FieldId) -> bool {
        self.problem.limits.is_size(&self.problem.layout, field)
    }

    /// The part of `range` to draw from. It may be empty.
    fn narrowed(
        &self,
        field: FieldId,
        range: RangeInclusive<u64>,
        walker: Walker<'_>,
        scale: Scale,
    ) -> RangeInclusive<u64> {
        let limit = &self.problem.limits.fields[field];
        let (least, mut most) = closed(self.problem, field, range).into_inner();
        let layout = &self.problem.layout;
        if let Some(sum) = self.allowances[field] {
            // Distinct numbers lie on both sides of their mean.
            let spread = if limit.is_distinct {
                walker.list_len(field) / 2
            } else {
                0
            };
            most = most.min((sum / walker.len_in_all(field).max(1)).saturating_add(spread));
        }
        let field_type = layout.field_type(field);
        if least > most || limit.is_distinct || matches!(field_type, FieldType::Word(_)) {
            return least..=most;
        }
        if !self.is_size(field) {
            return scale.around(field_type.zero(), &(least..=most));
        }
        let fits = |walker: &Walker<'_>| {
            let is_within = |word: FieldId| {
                self.allowances[word].is_none_or(|most| walker.letters_in_all(word) <= most)
            };
            walker.can_be_held() && layout.ids().all(is_within)
        };
        let most = longest_that_fits(field, walker, least..=most, fits);
        scale.length(field, &(least..=most))
    }

    /// Adds `len` numbers to `case`, if the range has enough.
    fn list(
        &mut self,
        random: &mut Random,
        distribution: Distribution,
        field: FieldId,
        range: RangeInclusive<u64>,
        len: u64,
        case: &mut Vec<u64>,
    ) -> Result<(), FieldId> {
        let limit = &self.problem.limits.fields[field];
        if len == 0 {
            return Ok(());
        } else if len > MAX_CASE_LEN || limit.is_distinct && len - 1 > range.end() - range.start() {
            return Err(field);
        }
        let start = case.len();
        case.resize(start + len as usize, 0);
        let numbers = &mut case[start..];
        match self.problem.layout.field_type(field) {
            signed @ FieldType::Signed => {
                distribution.fill_signed(random, &range, signed.zero(), numbers)
            }
            FieldType::Word(_) if distribution == Distribution::Equal => {
                numbers.fill(random.within(range.clone()))
            }
            FieldType::Word(_) => random.fill(range.clone(), numbers),
            FieldType::Letters(..) => {
                numbers.fill_with(|| distribution.length(random, range.clone()))
            }
            FieldType::Natural => distribution.fill(random, &range, numbers),
        }
        if limit.is_distinct {
            // Floyd's sampling needs one draw for each number, however few are left to choose from.
            let used = &mut self.used;
            used.clear();
            for (number, newest) in numbers
                .iter_mut()
                .zip(range.end() - (len - 1)..=*range.end())
            {
                if *number <= newest && used.insert(*number) {
                    continue;
                }
                *number = random.within(*range.start()..=newest);
                if !used.insert(*number) {
                    *number = newest;
                    used.insert(newest);
                }
            }
        }
        if limit.is_sorted {
            numbers.sort_unstable();
        }
        Ok(())
    }

    /// Draws the rows of a [tied](is_tied) line, or names the field that has nothing left to choose
    /// from. A row that keeps failing gives up the distribution, and then the scale.
    fn tied_rows(
        &self,
        random: &mut Random,
        distribution: Distribution,
        scale: Scale,
        walker: Walker<'_>,
        fields: &Range<FieldId>,
    ) -> Result<Vec<Vec<u64>>, FieldId> {
        let limits = &self.problem.limits.fields;
        let mut ranges = self.ranges.clone();
        let mut used = FxHashSet::default();
        let mut rows = Vec::new();
        let mut failures = 0;
        'rows: while (rows.len() as u64) < walker.len_in_all(fields.start) {
            ranges.begin_row();
            let mut row = Vec::new();
            for field in fields.clone() {
                let mut range = ranges.between_others(field);
                if failures < 2 * OWN_DRAWS {
                    range = self.narrowed(field, range, walker, scale);
                }
                let number = match failures {
                    _ if range.is_empty() => None,
                    ..OWN_DRAWS => Some(distribution.number(random, &range, None)),
                    OWN_DRAWS.. => Some(random.within(range)),
                };
                let Some(number) = number.filter(|&number| !used.contains(&(field, number))) else {
                    failures += 1;
                    if failures >= ALL_DRAWS {
                        return Err(field);
                    }
                    continue 'rows;
                };
                ranges.record(field, number);
                row.push(number);
            }
            let numbers = fields.clone().zip(row.iter().copied());
            used.extend(numbers.filter(|&(field, _)| limits[field].is_distinct));
            rows.push(row);
            failures = 0;
        }
        Ok(rows)
    }
}

/// Whether a line repeats, and its columns bound each other and are also distinct or sorted. Such a
/// column cannot be drawn as one list, since each of its numbers has a range of its own.
fn is_tied(problem: &Problem, fields: &Range<FieldId>) -> bool {
    let limits = || problem.limits.fields[fields.clone()].iter();
    let is_on_line = |end| matches!(end, RangeEnd::Field(other, _) if fields.contains(&other));
    (fields.clone()).all(|field| problem.layout.kind(field) == Kind::Column)
        && limits().any(|limit| is_on_line(limit.low) || is_on_line(limit.high))
        && limits().any(|limit| limit.is_distinct || limit.is_sorted)
}

/// The columns of a tied line, in the order that their limits demand.
fn sorted_columns(
    problem: &Problem,
    fields: &Range<FieldId>,
    mut rows: Vec<Vec<u64>>,
) -> Vec<VecDeque<u64>> {
    let limits = &problem.limits.fields[fields.clone()];
    let sorted: Vec<_> = (0..limits.len())
        .filter(|&at| limits[at].is_sorted)
        .collect();
    if let [only] = sorted[..] {
        rows.sort_by_key(|row| row[only]);
    }
    let column = |at: usize| {
        let mut column: Vec<_> = rows.iter().map(|row| row[at]).collect();
        if sorted.len() > 1 {
            // If each `l <= r`, that still holds once both columns are sorted.
            column.sort_unstable();
        }
        column.into()
    };
    (0..limits.len()).map(column).collect()
}

/// A field's range, with an end of our own if the judge states none.
fn closed(problem: &Problem, field: FieldId, range: RangeInclusive<u64>) -> RangeInclusive<u64> {
    let Problem { layout, limits, .. } = problem;
    let spread = match limits.fields[field].high {
        RangeEnd::Open if limits.is_size(layout, field) => UNSTATED_LENGTH,
        RangeEnd::Open => UNSTATED_SPREAD,
        _ => return range,
    };
    let (least, most) = range.into_inner();
    let start = least.max(layout.field_type(field).zero());
    least..=most.min(start.saturating_add(spread))
}

/// The most in `range` that a length can be, for a case that `fits`; or else the least.
fn longest_that_fits(
    field: FieldId,
    mut walker: Walker<'_>,
    range: RangeInclusive<u64>,
    fits: impl Fn(&Walker<'_>) -> bool,
) -> u64 {
    let (mut fitting, mut most) = range.into_inner();
    let mut tried = most;
    while fitting < most {
        walker.set(field, tried);
        if fits(&walker) {
            fitting = tried;
        } else {
            most = tried - 1;
        }
        tried = most - (most - fitting) / 2;
    }
    fitting
}
