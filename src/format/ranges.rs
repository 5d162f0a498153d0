//! What the limits allow for the next number of a case, given the numbers before it.

use std::ops::RangeInclusive;

use super::{
    FieldId, GraphSize, Kind, Layout, Length, Limits, MAX_CASE_LEN, MAX_FIELDS, MAX_LETTERS,
    RangeEnd, Shape,
};
use crate::error::{Error, refuse};

/// A bound of one field by another: `Order(lesser, gap, greater)` says `lesser + gap <= greater`.
#[derive(Clone, Copy)]
struct Order(FieldId, i128, FieldId);

/// The range of each field while a case is read or drawn. Its caller records each number.
#[derive(Clone)]
pub(crate) struct Ranges<'a> {
    layout: &'a Layout,
    limits: &'a Limits,
    /// The smallest and the largest number of each field, whatever the others are.
    bounds: Vec<[i128; 2]>,
    orders: Vec<Order>,
    /// The lists whose length is capped, since their numbers are distinct or have a total.
    capped_lists: Vec<FieldId>,
    /// The smallest and the largest number of each field so far in this case.
    seen: Vec<Option<[i128; 2]>>,
    /// The smallest and the largest number of each field on the current line, which is what bounds a field on that line.
    seen_in_row: Vec<Option<[i128; 2]>>,
}

impl<'a> Ranges<'a> {
    /// The ranges just as the limits state them. They tell whether a number is valid.
    pub(crate) fn stated(layout: &'a Layout, limits: &'a Limits) -> Ranges<'a> {
        let (mut bounds, mut orders) = (Vec::new(), Vec::new());
        for (field, limit) in limits.fields.iter().enumerate() {
            let [low, high] = wide_ends(&limit.numbers());
            // A word has at least one letter.
            let is_word = layout.field_type(field).alphabet().is_some();
            bounds.push([low.max(is_word.into()), high]);
            if let RangeEnd::Field(lesser, gap) = limit.low {
                orders.push(Order(lesser, gap, field));
            }
            if let RangeEnd::Field(greater, offset) = limit.high {
                orders.push(Order(field, -offset, greater));
            }
            // No length may be below 0. The fields that it uses come before this one.
            let lengths = layout.dimensions(field).filter_map(Length::linear);
            for length in lengths.chain(layout.word_length(field)) {
                if let Some(used) = length.field {
                    bounds[used][0] = bounds[used][0].max(length.min_field_value().into());
                }
            }
        }
        Ranges {
            layout,
            limits,
            orders,
            capped_lists: Vec::new(),
            seen: vec![None; bounds.len()],
            seen_in_row: vec![None; bounds.len()],
            bounds,
        }
    }

    /// The ranges that follow from all the limits together. A number that is drawn from one leaves
    /// some choice for the later numbers. It fails if no case can meet the limits.
    pub(crate) fn implied(layout: &'a Layout, limits: &'a Limits) -> Result<Ranges<'a>, Error> {
        Ranges::stated(layout, limits).with_implications()
    }

    /// Keeps the first number of a case above 0, as where a single 0 is the terminator.
    pub(crate) fn forbid_opening_zero(&mut self) {
        self.bounds[0][0] = self.bounds[0][0].max(1);
    }

    /// Turns stated ranges into [implied](Ranges::implied) ones.
    pub(crate) fn with_implications(mut self) -> Result<Ranges<'a>, Error> {
        let (layout, limits) = (self.layout, self.limits);
        for (field, limit) in limits.fields.iter().enumerate() {
            let total = limit.total.unwrap_or(u64::MAX);
            self.bounds[field][1] = self.bounds[field][1].min(total.into());
            let is_capped = limit.is_distinct || limit.total.is_some();
            if is_capped && layout.length(field).is_some() {
                self.capped_lists.push(field);
            }
        }
        // Each round settles one more field, unless the orders run in a circle that nothing meets.
        let mut rounds = 0..2 * MAX_FIELDS;
        while let Some(field) = self.tighten()? {
            rounds.next().ok_or_else(|| self.unmet(field))?;
        }
        self.chain_orders();
        for (field, limit) in limits.fields.iter().enumerate() {
            let (sum, total) = (self.min_sum(field), limit.total.unwrap_or(u64::MAX));
            let (name, cases) = (layout.name(field), limits.min_cases);
            if sum > total {
                return Err(self.unmet(field));
            } else if sum.saturating_mul(cases) > total {
                let reason = format!(
                    "the total of `{name}` has no room for {cases} cases; raise it, or lower `min-cases`"
                );
                return Err(Error::usage(reason).about(name));
            }
        }
        let shortest = self.shortest_case();
        if shortest.case_len() > MAX_CASE_LEN && !matches!(layout.shape(), Shape::Counted { .. }) {
            refuse!("even the smallest case has more than {MAX_CASE_LEN} numbers; lower a length");
        }
        if shortest.letters() > MAX_LETTERS {
            refuse!("even the smallest case has more than {MAX_LETTERS} letters; lower a length");
        }
        Ok(self)
    }

    /// Tightens the bounds once, by each order and then to the range [`of`](Ranges::of) each field.
    /// Returns a field whose bounds have changed, if there is one.
    fn tighten(&mut self) -> Result<Option<FieldId>, Error> {
        let before = self.bounds.clone();
        let bounds = &mut self.bounds;
        for &Order(lesser, gap, greater) in &self.orders {
            bounds[lesser][1] = bounds[lesser][1].min(bounds[greater][1] - gap);
            bounds[greater][0] = bounds[greater][0].max(bounds[lesser][0] + gap);
        }
        for field in self.layout.ids() {
            let range = self.of(field);
            if range.is_empty() {
                return Err(self.unmet(field));
            }
            self.bounds[field] = wide_ends(&range);
        }
        Ok((self.layout.ids()).find(|&field| before[field] != self.bounds[field]))
    }

    /// The error for limits that leave a field no value.
    fn unmet(&self, field: FieldId) -> Error {
        if let Some(graph) = self.limits.graph
            && graph.depends_on(field)
            && !self.between_others(field).is_empty()
        {
            return graph.unmet(self.layout, graph.size(|other| self.possible(other)));
        }
        let name = self.layout.name(field);
        Error::usage(format!(
            "no value of `{name}` meets the limits of all the fields; widen them"
        ))
        .about(name)
    }

    /// Adds the orders that follow from others. `a <= b` and `b <= c` give `a <= c`, which matters
    /// where `b` is the last of the three in a case.
    fn chain_orders(&mut self) {
        for middle in self.layout.ids() {
            let known = self.orders.clone();
            for &Order(lesser, below, _) in known.iter().filter(|order| order.2 == middle) {
                let onward = known.iter().filter(|it| it.0 == middle && it.2 != lesser);
                (self.orders).extend(onward.map(|it| Order(lesser, below + it.1, it.2)));
            }
            // Of the orders between two fields, only the one with the widest gap matters.
            self.orders.sort_by_key(|it| (it.0, it.2, -it.1));
            self.orders.dedup_by_key(|it| (it.0, it.2));
        }
    }

    /// The smallest sum that a field can have in one case.
    pub(crate) fn min_sum(&self, field: FieldId) -> u64 {
        let (shortest, limit) = (self.shortest_case(), &self.limits.fields[field]);
        // Distinct numbers rise from the smallest, so on average by half of their list's length.
        let rises = u64::from(limit.is_distinct) * shortest.list_len(field).saturating_sub(1);
        let rise = rises.saturating_mul(limit.step.size);
        let twice_mean = 2 * self.bounds[field][0] as u128 + u128::from(rise);
        let sum = twice_mean.saturating_mul(shortest.len_in_all(field).into()) / 2;
        sum.try_into().unwrap_or(u64::MAX)
    }

    /// The sizes of the shortest case.
    pub(crate) fn shortest_case(&self) -> Sizes<'a> {
        let mut bounds = [[0; 2]; MAX_FIELDS];
        for (copy, ends) in bounds.iter_mut().zip(&self.bounds) {
            *copy = ends.map(|end| end as u64);
        }
        Sizes {
            layout: self.layout,
            bounds,
            side: 0,
        }
    }

    /// The sizes of the longest case.
    pub(crate) fn longest_case(&self) -> Sizes<'a> {
        let mut sizes = self.shortest_case();
        sizes.side = 1;
        sizes
    }

    /// How many steps a field's largest number is above its smallest.
    pub(crate) fn spread(&self, field: FieldId) -> u64 {
        (self.limits.fields[field].step.count(self.bounds[field]) - 1) as u64
    }

    /// Forgets the numbers of the last case.
    pub(crate) fn begin_case(&mut self) {
        self.seen.fill(None);
    }

    /// Forgets the numbers of the last line. Call it at the start of each line.
    pub(crate) fn begin_row(&mut self) {
        self.seen_in_row.fill(None);
    }

    /// Records a number of the current case, since it may bound later ones.
    pub(crate) fn record(&mut self, field: FieldId, number: u64) {
        if self.orders.is_empty() && self.capped_lists.is_empty() && self.limits.graph.is_none() {
            return;
        }
        let number = i128::from(number);
        for seen in [&mut self.seen[field], &mut self.seen_in_row[field]] {
            let [low, high] = seen.unwrap_or([number; 2]);
            *seen = Some([low.min(number), high.max(number)]);
        }
    }

    /// Records all the numbers of a run. A list matters only if it is in an order.
    pub(crate) fn record_run(&mut self, field: FieldId, numbers: &[u64]) {
        if numbers.len() == 1 || !self.orders.is_empty() {
            numbers.iter().for_each(|&it| self.record(field, it));
        }
    }

    /// The smallest and the largest value that a single number has, or may still get.
    pub(crate) fn possible(&self, field: FieldId) -> [u64; 2] {
        clamped(self.seen[field].unwrap_or_else(|| self.within_orders(field)))
    }

    /// The range of the field's next number, given those recorded so far. It may be empty.
    pub(crate) fn of(&self, field: FieldId) -> RangeInclusive<u64> {
        let mut range = self.between_others(field);
        for &list in &self.capped_lists {
            let limit = &self.limits.fields[list];
            let is_end = |end| matches!(end, RangeEnd::Field(other, _) if other == field);
            let length = self.layout.length(list).expect("it is a list");
            let is_fixed_list = list == field && length.fields() == 0;
            if length.uses(field) || is_end(limit.low) || is_end(limit.high) || is_fixed_list {
                let fits = |value| self.has_room(list, length, field, value);
                range = self.narrow(field, range, fits);
            }
        }
        if let Some(graph) = &self.limits.graph {
            range = self.narrow_graph(field, range, |size| graph.has_enough_nodes(size));
            range = self.narrow_graph(field, range, |size| graph.has_enough_edges(size));
        }
        range
    }

    /// The range that the other fields' numbers leave for `field`. Unlike [`Ranges::of`], it
    /// ignores what capped lists and the graph need.
    pub(crate) fn between_others(&self, field: FieldId) -> RangeInclusive<u64> {
        let step = self.limits.fields[field].step;
        natural_range(step.snap(self.within_orders(field)))
    }

    /// Whether a list can have enough distinct numbers, and keep to its total, if `field` has `value`.
    fn has_room(&self, list: FieldId, length: &Length, field: FieldId, value: u64) -> bool {
        let possible = |other| match self.seen_from(field, other) {
            _ if other == field => [value.into(); 2],
            seen => seen.unwrap_or_else(|| self.within_orders(other)),
        };
        // If a column is bounded by another column, each of its numbers has a range of its own.
        let holds_for_all =
            |other| self.layout.kind(list).is_list() || self.layout.kind(other) == Kind::Number;
        let end = |end, side: usize| match end {
            RangeEnd::Field(other, offset) if holds_for_all(other) => {
                possible(other)[side] + offset
            }
            _ => self.bounds[list][side],
        };
        let limit = &self.limits.fields[list];
        let choices = limit.step.count([end(limit.low, 0), end(limit.high, 1)]);
        let len = length.bounds(|other| clamped(possible(other)))[0];
        let sum = len.saturating_mul(clamped(self.bounds[list])[0]);
        (!limit.is_distinct || choices >= len.into()) && limit.total.is_none_or(|it| sum <= it)
    }

    /// The part of `range` in which `field` leaves the graph a size that `fits`.
    pub(crate) fn narrow_graph(
        &self,
        field: FieldId,
        range: RangeInclusive<u64>,
        fits: impl Fn(GraphSize) -> bool,
    ) -> RangeInclusive<u64> {
        let Some(graph) = self.limits.graph.filter(|graph| graph.depends_on(field)) else {
            return range;
        };
        self.narrow(field, range, |value| {
            let known = |other| (other == field).then_some([value; 2]);
            fits(graph.size(|other| known(other).unwrap_or_else(|| self.possible(other))))
        })
    }

    /// The part of a field's `range` whose numbers `fit`, found by bisection. That part must reach
    /// one end of the range. If it does not, the result is empty.
    pub(crate) fn narrow(
        &self,
        field: FieldId,
        range: RangeInclusive<u64>,
        fits: impl Fn(u64) -> bool,
    ) -> RangeInclusive<u64> {
        let (low, high) = range.into_inner();
        let ends = match [low, high].map(&fits) {
            _ if low > high => [1, 0],
            [true, true] => [low, high],
            [true, false] => [low, last_fitting(low, high, fits)],
            [false, true] => [last_fitting(high, low, fits), high],
            [false, false] => [1, 0],
        };
        natural_range(self.limits.fields[field].step.snap(ends.map(i128::from)))
    }

    /// A field's bounds, tightened by each order with a field that has been recorded.
    fn within_orders(&self, field: FieldId) -> [i128; 2] {
        let [mut low, mut high] = self.bounds[field];
        for &Order(lesser, gap, greater) in &self.orders {
            if greater == field
                && let Some([_, below]) = self.seen_from(field, lesser)
            {
                low = low.max(below + gap);
            }
            if lesser == field
                && let Some([above, _]) = self.seen_from(field, greater)
            {
                high = high.min(above - gap);
            }
        }
        [low, high]
    }

    /// The smallest and the largest of the numbers of `other` that bound the next one of `field`.
    fn seen_from(&self, field: FieldId, other: FieldId) -> Option<[i128; 2]> {
        if self.layout.share_a_line(field, other) {
            return self.seen_in_row[other];
        }
        self.seen[other]
    }
}

/// The sizes of the shortest case, or of the longest, that some known numbers still allow.
#[derive(Clone, Copy)]
pub(crate) struct Sizes<'a> {
    layout: &'a Layout,
    /// The smallest and the largest number of each field. They are equal once it is known.
    bounds: [[u64; 2]; MAX_FIELDS],
    /// 0 for the shortest case, and 1 for the longest.
    side: usize,
}

impl Sizes<'_> {
    /// Records a field's number.
    pub(crate) fn set(&mut self, field: FieldId, value: u64) {
        self.bounds[field] = [value; 2];
    }

    /// How many items a list or a column has, or the list on the current row.
    pub(crate) fn list_len(&self, field: FieldId) -> u64 {
        (self.layout.length(field)).map_or(1, |length| self.evaluate(length))
    }

    /// How many items a field has in the case, if each of its rows is as long as the current one.
    pub(crate) fn len_in_all(&self, field: FieldId) -> u64 {
        let lengths = self.layout.dimensions(field);
        lengths.fold(1, |len, length| len.saturating_mul(self.evaluate(length)))
    }

    /// How many items all the fields have together.
    pub(crate) fn case_len(&self) -> u64 {
        let lens = self.layout.ids().map(|field| self.len_in_all(field));
        lens.fold(0, u64::saturating_add)
    }

    /// The sum of a field's numbers in the case. For words of letters, it counts the letters.
    pub(crate) fn sum(&self, field: FieldId) -> u64 {
        let length = self.layout.word_length(field);
        let each = length.map_or(self.bounds[field], |it| it.bounds(|id| self.bounds[id]));
        each[self.side].saturating_mul(self.len_in_all(field))
    }

    /// How many letters the case has.
    fn letters(&self) -> u64 {
        let is_word = |&field: &FieldId| self.layout.field_type(field).alphabet().is_some();
        let letters = self.layout.ids().filter(is_word).map(|id| self.sum(id));
        letters.fold(0, u64::saturating_add)
    }

    /// Whether the case is within [`MAX_CASE_LEN`] and [`MAX_LETTERS`].
    pub(crate) fn can_be_held(&self) -> bool {
        self.case_len() <= MAX_CASE_LEN && self.letters() <= MAX_LETTERS
    }

    fn evaluate(&self, length: &Length) -> u64 {
        length.bounds(|field| self.bounds[field])[self.side]
    }
}

/// Bisects between a number that `fits` and one that does not, in either order. Returns a number
/// that fits and is next to one that does not.
pub(crate) fn last_fitting(mut fitting: u64, mut unfit: u64, fits: impl Fn(u64) -> bool) -> u64 {
    while fitting.abs_diff(unfit) > 1 {
        match fitting.midpoint(unfit) {
            middle if fits(middle) => fitting = middle,
            middle => unfit = middle,
        }
    }
    fitting
}

fn wide_ends(range: &RangeInclusive<u64>) -> [i128; 2] {
    [*range.start(), *range.end()].map(i128::from)
}

fn clamped(ends: [i128; 2]) -> [u64; 2] {
    ends.map(|end| end.clamp(0, u64::MAX.into()) as u64)
}

/// The range with these ends. An end is outside 64 bits only if the range is empty.
pub(super) fn natural_range([low, high]: [i128; 2]) -> RangeInclusive<u64> {
    match (low.try_into(), high.try_into()) {
        (Ok(low), Ok(high)) => low..=high,
        _ => RangeInclusive::new(1, 0),
    }
}
