//! Draws a case of any layout within its limits, with no regard to its outcome.

use std::collections::VecDeque;
use std::ops::{Range, RangeInclusive};

use rustc_hash::FxHashSet;

use super::profile::{Distribution, Scale};
use super::structures::{GraphPlan, Style, add_letters, make_distinct};
use crate::error::Error;
use crate::format::{
    COUNT_LEN, FieldId, FieldType, Framing, Kind, LimitChecker, MAX_CASE_LEN, PlainRows, RangeEnd,
    Ranges, Run, Shape, Sizes, Walker,
};
use crate::problem::Problem;
use crate::random::Random;
use crate::script::Hook;

/// How far above the start of its range a number goes, if the judge states no upper limit.
pub(crate) const UNSTATED_SPREAD: u64 = 1_000_000_000;
/// How far above the start of its range a length goes, if the judge states no upper limit.
pub(super) const UNSTATED_LENGTH: u64 = 100;
/// The number of piles in one segment of a long list. It is even, so that each segment starts on an
/// even step of a staircase.
pub(super) const SEGMENT: u64 = 4096;

/// How often a [tied](is_tied) row is drawn from the case's distribution. Later draws are uniform.
const OWN_DRAWS: u32 = 4;
/// How often a tied row is drawn before the case is given up.
const ALL_DRAWS: u32 = 5000;

/// A description of the next case to draw.
#[derive(Clone, Copy)]
pub(super) struct Request {
    pub(super) distribution: Distribution,
    pub(super) scale: Scale,
    /// The count that a [plain](Plain) list should have, if the scale and the allowance permit it.
    pub(super) count: Option<u64>,
}

/// What the fast path knows about a *plain* layout: one that is single numbers, or a count and its
/// list, and whose ranges are all constant.
pub(super) struct Plain {
    /// The range of each field.
    pub(super) ranges: Vec<RangeInclusive<u64>>,
    /// Whether a case is a count and its list.
    pub(super) is_list: bool,
    /// Whether a long list is drawn in segments. The drawer then gives only the list's end.
    is_segmented: bool,
    /// Whether every case within the ranges is valid: the script has no `valid`, and no case is the
    /// terminator.
    pub(super) is_always_valid: bool,
}

impl Plain {
    /// Returns `None` if the problem's layout is not plain.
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
        let (low, high) = ranges[0].clone().into_inner();
        let may_be_terminator = problem.framing == Framing::Zero
            && (low.into()..=high.into()).contains(&layout.terminator().next()?);
        if is_list && !is_segmented {
            ranges[0] = low..=high.min(MAX_CASE_LEN - COUNT_LEN as u64);
        }
        let is_plain = (is_list || layout.ids().all(is_plain_number))
            && layout.has_only_naturals()
            && limits.graph.is_none()
            && !ranges[0].is_empty();
        is_plain.then_some(Plain {
            ranges,
            is_list,
            is_segmented,
            is_always_valid: !problem.has(Hook::Valid) && !may_be_terminator,
        })
    }
}

/// A source of random cases, which reuses its buffers from one case to the next.
pub(super) struct Drawer<'a> {
    problem: &'a Problem,
    ranges: Ranges<'a>,
    checker: LimitChecker<'a>,
    pub(super) plain: Option<Plain>,
    /// The largest sum that each field may have in a case. At first it is [`Problem::case_total`].
    pub(super) allowances: Vec<Option<u64>>,
    /// The style that every graph or word must have, if one is chosen.
    pub(super) style: Option<Style>,
    /// The fields of each line that [is tied](is_tied).
    tied_lines: Vec<Range<FieldId>>,
    /// The numbers that were [drawn ahead](Walk::draw_ahead) for each field, and are not yet in the
    /// case.
    columns: Vec<VecDeque<u64>>,
    /// A scratch set for the numbers of a distinct list.
    used: FxHashSet<u64>,
}

/// One case on its way through the general path, which draws any layout a run at a time. The error
/// of each method is a field for which the earlier numbers leave no value.
struct Walk<'w, 'a> {
    drawer: &'w mut Drawer<'a>,
    problem: &'a Problem,
    random: &'w mut Random,
    distribution: Distribution,
    scale: Scale,
    /// The sizes of the shortest case that the numbers so far allow.
    sizes: Sizes<'a>,
    graph: Option<GraphPlan>,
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
            allowances: layout.ids().map(|id| problem.case_total(id)).collect(),
            style: None,
            tied_lines: (layout.lines().filter(|line| is_tied(problem, line))).collect(),
            columns: vec![VecDeque::new(); layout.ids().len()],
            used: FxHashSet::default(),
        })
    }

    /// Replaces `case` with a new one. The error is a field that has no value left. A plain case is
    /// always within the limits, and any other nearly always is.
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
            return Walk::draw(self, random, request, case).map(|()| 0);
        };
        if !plain.is_list {
            case.clear();
            for range in &plain.ranges {
                case.push(distribution.number(random, &scale.number(range), case.last()));
            }
            return Ok(0);
        }
        let (low, high) = plain.ranges[0].clone().into_inner();
        let high = self.allowances[0].map_or(high, |allowed| allowed.min(high).max(low));
        let counts = scale.length(0, &(low..=high));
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

    /// Checks a case against the limits and the allowances. The error is the first field that
    /// breaks one.
    pub(super) fn check(&mut self, case: &[u64]) -> Result<(), FieldId> {
        self.checker.totals.fill(0);
        self.checker.accept_case(case)?;
        let mut sums = self.checker.totals.iter().zip(&self.allowances);
        let past = sums.position(|(&sum, high)| high.is_some_and(|high| sum > high.into()));
        past.map_or(Ok(()), Err)
    }
}

impl<'a> Walk<'_, 'a> {
    /// Replaces `case` with a new one.
    fn draw(
        drawer: &mut Drawer<'a>,
        random: &mut Random,
        request: Request,
        case: &mut Vec<u64>,
    ) -> Result<(), FieldId> {
        let (distribution, scale) = (request.distribution, request.scale);
        let problem @ Problem { layout, limits, .. } = drawer.problem;
        let plan = |graph| GraphPlan::new(graph, drawer.style, distribution, random);
        let mut walk = Walk {
            graph: limits.graph.map(plan),
            sizes: drawer.ranges.shortest_case(),
            problem,
            random,
            distribution,
            scale,
            drawer,
        };
        let mut size = 0u64;
        case.clear();
        walk.drawer.columns.iter_mut().for_each(VecDeque::clear);
        walk.drawer.ranges.begin_case();
        let mut walker = Walker::new(layout);
        while let Some(run) = walker.next() {
            let start = case.len();
            size = size.saturating_add(run.len.max(1));
            if size > MAX_CASE_LEN {
                return Err(run.field);
            }
            if run.starts_line {
                walk.drawer.ranges.begin_row();
            }
            if run.len > 0 {
                walk.draw_run(run, case)?;
            }
            let step = limits.fields[run.field].step;
            if step.size > 1 {
                (case[start..].iter_mut()).for_each(|it| *it = step.round_down(*it));
            }
            walk.drawer.ranges.record_run(run.field, &case[start..]);
            if !run.is_list {
                walker.set(run.field, case[start]);
                walk.sizes.set(run.field, case[start]);
            }
            if let Some(rows) = walker.later_rows_of_naturals()
                && walk.add_rows(&rows, case)
            {
                size = size.saturating_add(rows.left * rows.fields.len() as u64);
                walker.skip_rows(&rows, rows.left);
            }
        }
        if size > MAX_CASE_LEN {
            return Err(layout.ids().len() - 1);
        }
        if layout.has_letters() {
            *case = add_letters(layout, walk.drawer.style, distribution, walk.random, case)?;
        }
        Ok(())
    }

    /// Adds the rest of a line's rows to `case` at once, if all its columns were drawn ahead. Returns
    /// whether they were.
    fn add_rows(&mut self, rows: &PlainRows, case: &mut Vec<u64>) -> bool {
        let (columns, ranges) = (&mut self.drawer.columns, &mut self.drawer.ranges);
        if (rows.fields.clone()).any(|field| columns[field].len() as u64 != rows.left) {
            return false;
        }
        let (start, width) = (case.len(), rows.fields.len());
        case.resize(start + rows.left as usize * width, 0);
        for (at, field) in (start..).zip(rows.fields.clone()) {
            let step = self.problem.limits.fields[field].step;
            let places = case[at..].iter_mut().step_by(width);
            for (place, number) in places.zip(columns[field].drain(..)) {
                *place = step.round_down(number);
                ranges.record(field, *place);
            }
        }
        true
    }

    /// Adds the numbers of a run, which is not empty, to `case`.
    fn draw_run(&mut self, run: Run, case: &mut Vec<u64>) -> Result<(), FieldId> {
        let (field, problem) = (run.field, self.problem);
        if run.row == 0 && self.drawer.columns[field].is_empty() {
            self.draw_ahead(run)?;
        }
        let column = &mut self.drawer.columns[field];
        if !column.is_empty() {
            case.extend((0..run.len).filter_map(|_| column.pop_front()));
        } else if run.is_list || !problem.layout.is_natural(field) {
            self.draw_list(field, run.len, case)?;
        } else if problem.limits.is_size(&problem.layout, field) {
            let range = self.range(field)?;
            case.push(self.distribution.length(self.random, range));
        } else {
            let range = self.range(field)?;
            case.push(self.distribution.number(self.random, &range, case.last()));
        }
        Ok(())
    }

    /// Draws all the numbers of a field at its first run, if they depend on each other across rows,
    /// or form a column that no other in its line bounds.
    /// The other fields of a graph, or of a tied line, are drawn with it.
    fn draw_ahead(&mut self, Run { field, is_list, .. }: Run) -> Result<(), FieldId> {
        let Problem { layout, limits, .. } = self.problem;
        let limit = &limits.fields[field];
        // With `Equal`, each number copies the one before it, so no column can be drawn alone.
        let is_bounded = |line: Range<_>| line.contains(&field) && limits.bound_each_other(&line);
        let is_independent = self.distribution != Distribution::Equal
            && layout.kind(field) == Kind::Column
            && !limits.is_size(layout, field)
            && !layout.lines().any(is_bounded);
        let tied = (self.drawer.tied_lines.iter()).find(|fields| fields.start == field);
        if let Some(plan) = self.graph.filter(|plan| plan.graph.has_field(field)) {
            if !self.sizes.can_be_held() {
                return Err(field);
            }
            let drawn = plan.draw(limits, &self.drawer.ranges, self.random);
            for (field, numbers) in drawn.ok_or(field)? {
                self.drawer.columns[field] = numbers.into();
            }
        } else if let Some(fields) = tied.cloned() {
            let mut rows = self.tied_rows(&fields)?;
            let sorted = || fields.clone().filter(|&at| limits.fields[at].is_sorted);
            rows.sort_by_key(|row| sorted().next().map(|first| row[first - field]));
            for (at, column) in self.drawer.columns[fields.clone()].iter_mut().enumerate() {
                column.extend(rows.iter().map(|row| row[at]));
                if sorted().count() > 1 {
                    // If each `l <= r`, that still holds once both columns are sorted.
                    column.make_contiguous().sort_unstable();
                }
            }
        } else if !is_list && (limit.is_distinct || limit.is_sorted || is_independent) {
            let mut column = Vec::new();
            self.draw_list(field, self.sizes.len_in_all(field), &mut column)?;
            self.drawer.columns[field] = column.into();
        }
        Ok(())
    }

    /// The range to draw a field's next number from. It is never empty.
    fn range(&self, field: FieldId) -> Result<RangeInclusive<u64>, FieldId> {
        let mut range = self.narrowed(field, self.drawer.ranges.of(field));
        if let Some(plan) = &self.graph {
            range = plan.narrow(field, range, &self.drawer.ranges);
        }
        (!range.is_empty()).then_some(range).ok_or(field)
    }

    /// The part of `range` that the scale and the allowances leave. It may be empty.
    fn narrowed(&self, field: FieldId, range: RangeInclusive<u64>) -> RangeInclusive<u64> {
        let Problem { layout, limits, .. } = self.problem;
        let (ranges, allowances) = (&self.drawer.ranges, &self.drawer.allowances);
        let (limit, field_type) = (&limits.fields[field], layout.field_type(field));
        let (low, mut high) = closed(self.problem, field, range).into_inner();
        // A list of distinct numbers spans at least this much.
        let mut span = 0;
        if limit.is_distinct {
            span = self.sizes.list_len(field).saturating_mul(limit.step.size);
        }
        if let Some(sum) = allowances[field] {
            let mean = sum / self.sizes.len_in_all(field).max(1);
            high = high.min(mean.saturating_add(span / 2));
        }
        let is_size = limits.is_size(layout, field);
        let is_uncapped = !is_size && self.scale.uncapped == Some(field);
        if low > high || is_uncapped || matches!(field_type, FieldType::Word(_)) {
            return low..=high;
        }
        if limit.is_distinct || !is_size {
            let scale = Scale::new(0, self.scale.max_spread.saturating_add(span));
            return scale.around(field_type.zero(), &(low..=high));
        }
        let fits = |length| {
            let mut sizes = self.sizes;
            sizes.set(field, length);
            let is_within =
                |later: FieldId| allowances[later].is_none_or(|high| sizes.sum(later) <= high);
            sizes.can_be_held() && (field..allowances.len()).all(is_within)
        };
        let range = self.scale.length(field, &(low..=high));
        if fits(*range.end()) {
            return range;
        }
        let fitting = ranges.narrow(field, low..=high, fits);
        self.scale.length(field, &fitting)
    }

    /// Adds `len` numbers of a field to `list`. `len` must be at least 1.
    fn draw_list(&mut self, field: FieldId, len: u64, list: &mut Vec<u64>) -> Result<(), FieldId> {
        let limit = &self.problem.limits.fields[field];
        let range = self.range(field)?;
        let step = limit.step;
        let indices = || step.index(*range.start())..=step.index(*range.end());
        if len > MAX_CASE_LEN || limit.is_distinct && len - 1 > indices().end() - indices().start()
        {
            return Err(field);
        }
        let start = list.len();
        list.resize(start + len as usize, 0);
        let (kind, random, numbers) = (self.distribution, &mut *self.random, &mut list[start..]);
        match self.problem.layout.field_type(field) {
            FieldType::Natural => kind.fill(random, &range, numbers),
            signed @ FieldType::Signed => kind.fill_signed(random, &range, signed.zero(), numbers),
            FieldType::Word(_) if kind == Distribution::Equal => {
                numbers.fill(random.within(range.clone()))
            }
            FieldType::Word(_) => random.fill(range.clone(), numbers),
            FieldType::Letters(..) => numbers.fill_with(|| kind.length(random, range.clone())),
        }
        if limit.is_distinct && step.size == 1 {
            make_distinct(numbers, range, random, &mut self.drawer.used);
        } else if limit.is_distinct {
            numbers.iter_mut().for_each(|it| *it = step.index(*it));
            make_distinct(numbers, indices(), random, &mut self.drawer.used);
            numbers.iter_mut().for_each(|it| *it = step.number(*it));
        }
        if limit.is_sorted {
            numbers.sort_unstable();
        }
        Ok(())
    }

    /// Draws the rows of a [tied](is_tied) line. A row that keeps failing gives up the
    /// distribution, and then the scale.
    fn tied_rows(&mut self, fields: &Range<FieldId>) -> Result<Vec<Vec<u64>>, FieldId> {
        let limits = &self.problem.limits.fields;
        let mut ranges = self.drawer.ranges.clone();
        let mut used = FxHashSet::default();
        let mut rows = Vec::new();
        let mut failures = 0;
        while (rows.len() as u64) < self.sizes.len_in_all(fields.start) {
            ranges.begin_row();
            let kind = match failures {
                ..OWN_DRAWS => self.distribution,
                _ => Distribution::Uniform,
            };
            let draw = |field: FieldId| {
                let mut range = ranges.between_others(field);
                if failures < 2 * OWN_DRAWS {
                    range = self.narrowed(field, range);
                }
                let number = (!range.is_empty()).then(|| kind.number(self.random, &range, None));
                let number = limits[field].step.round_down(number.ok_or(field)?);
                ranges.record(field, number);
                (!used.contains(&(field, number)))
                    .then_some(number)
                    .ok_or(field)
            };
            match fields.clone().map(draw).collect::<Result<Vec<_>, _>>() {
                Ok(row) => {
                    let numbers = fields.clone().zip(row.iter().copied());
                    used.extend(numbers.filter(|&(field, _)| limits[field].is_distinct));
                    rows.push(row);
                    failures = 0;
                }
                Err(field) if failures >= ALL_DRAWS => return Err(field),
                Err(_) => failures += 1,
            }
        }
        Ok(rows)
    }
}

/// Whether a line repeats, and its columns bound each other and are also distinct or sorted. Such a
/// column cannot be drawn as one list, since each of its numbers has a range of its own.
fn is_tied(problem: &Problem, fields: &Range<FieldId>) -> bool {
    let limits = || problem.limits.fields[fields.clone()].iter();
    (fields.clone()).all(|field| problem.layout.kind(field) == Kind::Column)
        && problem.limits.bound_each_other(fields)
        && limits().any(|limit| limit.is_distinct || limit.is_sorted)
}

/// A field's range, with an upper end of grundy's own if the judge states none.
fn closed(problem: &Problem, field: FieldId, range: RangeInclusive<u64>) -> RangeInclusive<u64> {
    let Problem { layout, limits, .. } = problem;
    let spread = match limits.fields[field].high {
        RangeEnd::Open if limits.is_size(layout, field) => UNSTATED_LENGTH,
        RangeEnd::Open => UNSTATED_SPREAD,
        _ => return range,
    };
    let (low, high) = range.into_inner();
    let start = low.max(layout.field_type(field).zero());
    low..=high.min(start.saturating_add(spread))
}
