//! Writes a C++ program that accepts the same inputs as `validate`.
//!
//! The program has three parts: the helpers that it needs; `read_case`, which comes from the layout
//! and the limits; and `main`, which comes from the framing. In `read_case`, each field is a
//! variable: a value, a vector, or a vector of rows. A loop over the rows of a line counts with
//! `row`, and a loop over a list with `i`.

use std::fmt::Display;
use std::ops::Range;

use super::cpp::{self, fits_long_long};
use crate::format::{
    FieldId, FieldType, Framing, Graph, GraphShape, Kind, Layout, Length, Limits, Ranges,
};
use crate::problem::Problem;
use crate::script::Hook;
use crate::text::plural;

/// The C++ helpers, with a blank line between two. Each comes after those that it calls.
const HELPERS: &str = include_str!("helpers.cpp");
const STANDARD_HEADERS: [&str; 6] = ["algorithm", "climits", "numeric", "set", "string", "vector"];
/// The line in place of a script's `valid()`, which cannot be translated. Without this line, the
/// program would accept cases that the problem does not allow.
const UNTRANSLATED: &str = "\n#error \"TODO: replace this line with the checks of the problem \
    file's valid(), each as ensuref(condition, message)\"";

/// The source of a problem's validator. `header` is the file that declares testlib's functions.
pub(crate) fn validator(problem: &Problem, header: &str) -> String {
    let mut writer = Writer::new(problem);
    writer.declare_totals();
    writer.read_case();
    writer.main();

    let mut body = cpp::indent(&writer.code);
    for helper in HELPERS.trim_end().rsplit("\n\n") {
        let (before_parameters, _) = helper.split_once('(').expect("it has a function");
        let name = before_parameters.rsplit(' ').next().unwrap_or_default();
        if body.contains(&format!("{name}(")) {
            body = format!("{helper}\n\n{body}");
        }
    }
    let includes = STANDARD_HEADERS.map(|name| format!("#include <{name}>\n"));
    format!(
        "// Accepts an input only if it has the exact layout and keeps to the limits.\n\
         #include \"{header}\"\n\n{}\n{body}",
        includes.concat()
    )
}

/// A writer of the validator's `read_case` and `main`.
struct Writer<'a> {
    problem: &'a Problem,
    layout: &'a Layout,
    limits: &'a Limits,
    /// The constant range that each field is read with. An end that is another field is checked
    /// after both have been read.
    ends: Vec<[i128; 2]>,
    /// The program so far, not yet indented.
    code: String,
}

/// The expressions that the statements are made of.
impl<'a> Writer<'a> {
    fn new(problem: &'a Problem) -> Writer<'a> {
        let (layout, limits) = (&problem.layout, &problem.limits);
        let stated = Ranges::stated(layout, limits);
        let integers = |id| (stated.possible(id)).map(|end| layout.field_type(id).integer(end));
        let mut ends: Vec<_> = layout.ids().map(integers).collect();
        // A chain of ends that are fields is settled in as many rounds as there are fields.
        for field in layout.ids().flat_map(|_| layout.ids()) {
            if let Some((other, offset)) = limits.fields[field].low.field(layout, field) {
                ends[field][0] = ends[field][0].max(ends[other][0] + offset);
            }
            if let Some((other, offset)) = limits.fields[field].high.field(layout, field) {
                ends[field][1] = ends[field][1].min(ends[other][1] + offset);
            }
            if layout.is_size(field) {
                ends[field] = ends[field].map(|end| end.min(i64::MAX.into()));
            }
        }
        Writer {
            problem,
            layout,
            limits,
            ends,
            code: String::new(),
        }
    }

    fn name(&self, field: FieldId) -> String {
        cpp::identifier(self.layout.name(field))
    }

    /// The type of one item of a field, and the call that reads it.
    fn read_item(&self, field: FieldId) -> (&'static str, String) {
        let (name, is_signed) = (self.layout.name(field), fits_long_long(self.ends[field]));
        // An `int` would be ambiguous among testlib's overloads.
        let [low, high] = self.ends[field].map(|end| cpp::typed_literal(end, is_signed));
        let arguments = format!("{low}, {high}, \"{name}\"");
        match self.layout.field_type(field) {
            FieldType::Word(list) => {
                let words = Vec::from_iter(list.words.iter().map(cpp::string)).join(", ");
                ("std::string", format!("read_word({{{words}}}, \"{name}\")"))
            }
            FieldType::Letters(alphabet, _) => {
                let letters = cpp::string(&alphabet.letters);
                let call = format!("read_letters({letters}, {arguments})");
                ("std::string", call)
            }
            _ if is_signed => ("long long", format!("inf.readLong({arguments})")),
            _ => (
                "unsigned long long",
                format!("inf.readUnsignedLong({arguments})"),
            ),
        }
    }

    /// The part of a field that is on the line `row`.
    fn on_line(&self, field: FieldId) -> String {
        match self.layout.kind(field) {
            Kind::Number | Kind::List => self.name(field),
            Kind::Column | Kind::Rows => format!("{}[row]", self.name(field)),
        }
    }

    /// The item `i` of the line `row`, as a number. For a word of letters, that is its length.
    fn number(&self, field: FieldId) -> String {
        let mut code = self.on_line(field);
        if self.layout.kind(field).is_list() {
            code += "[i]";
        }
        if self.layout.field_type(field).alphabet().is_some() {
            code = format!("(long long){code}.size()");
        }
        code
    }

    /// `factor * number + offset`, in a signed type that cannot overflow. It uses 128 bits only
    /// where it must, since compilers for 32 bits lack them.
    fn scaled(&self, field: FieldId, factor: u64, offset: i128) -> String {
        let mut code = self.number(field);
        let product = self.ends[field].map(|end| end * i128::from(factor));
        let steps = [product, product.map(|end| end + offset), [offset.abs(); 2]];
        if !steps.into_iter().all(fits_long_long) {
            code.insert_str(0, "(__int128)");
        }
        if factor != 1 {
            code = format!("{factor} * {code}");
        }
        match offset {
            0 => code,
            ..0 => format!("{code} - {}", cpp::literal(-offset)),
            1.. => format!("{code} + {}", cpp::literal(offset)),
        }
    }

    fn length(&self, length: &Length) -> String {
        let Some(linear) = length.linear() else {
            let field = |field| format!("Term({})", self.number(field));
            let number = |number: u64| format!("Term({})", cpp::literal(number.into()));
            let formula = self.layout.write_length(length, field, number);
            return format!("({formula}).length()");
        };
        match linear.field {
            Some(field) => self.scaled(field, linear.factor, linear.offset.into()),
            None => linear.factor.min(i64::MAX as u64).to_string(),
        }
    }
}

/// The statements.
impl Writer<'_> {
    fn line(&mut self, line: impl Display) {
        self.code += &format!("{line}\n");
    }

    /// Declares the sum of each field that has a total.
    fn declare_totals(&mut self) {
        let member = |field: FieldId| {
            let max = i128::from(self.limits.fields[field].total?) + self.ends[field][1];
            let fits = fits_long_long([0, max]);
            let sum_type = if fits { "long long" } else { "__int128" };
            Some(format!("{sum_type} {} = 0;\n", self.name(field)))
        };
        let members: String = self.layout.ids().filter_map(member).collect();
        if !members.is_empty() {
            self.line("// The sums over all cases so far.");
            self.line(format!("struct {{\n{members}}} total;\n"));
        }
    }

    fn read_case(&mut self) {
        let layout = self.layout;
        self.line(format!("// {layout}\nvoid read_case() {{"));
        for fields in layout.lines() {
            if fields.start > 0 {
                self.line("");
            }
            self.read_lines(fields.clone());
            (0..fields.end).for_each(|field| self.check_ends(field, &fields));
            fields.for_each(|field| self.check_items(field));
        }
        if let Some(graph) = self.limits.graph {
            self.check_graph(graph);
        }
        for field in layout.ids() {
            if layout.kind(field) == Kind::Number && !layout.is_size(field) {
                self.line(format!("(void){};  // It may be unused.", self.name(field)));
            }
        }
        if self.problem.has(Hook::Valid) {
            self.line(UNTRANSLATED);
        }
        self.line("}\n");
    }

    /// Reads one line of the layout, as often as it repeats.
    fn read_lines(&mut self, fields: Range<FieldId>) {
        let mut body = String::new();
        for field in fields.clone() {
            let (name, (item_type, item)) = (self.name(field), self.read_item(field));
            let kind = self.layout.kind(field);
            let read = match kind {
                Kind::Number => format!("{item_type} {name} = {item};\n"),
                Kind::List | Kind::Column => {
                    self.line(format!("std::vector<{item_type}> {name};"));
                    format!("{name}.push_back({item});\n")
                }
                Kind::Rows => {
                    self.line(format!("std::vector<std::vector<{item_type}>> {name};"));
                    body += &format!("{name}.emplace_back();\n");
                    format!("{name}[row].push_back({item});\n")
                }
            };
            let read = self.read_space(fields.start, field) + &read;
            body += &match self.layout.length(field) {
                Some(length) if kind.is_list() => cpp::count_to("i", &self.length(length), &read),
                _ => read,
            };
        }
        body += "inf.readEoln();\n";
        if let Some(repeats) = self.layout.repeats(fields.start) {
            body = cpp::count_to("row", &self.length(repeats), &body);
        }
        self.code += &body;
    }

    /// The statement that reads a space before an item of `field`, unless that item is the first of
    /// its line. The line starts with the field `first`.
    fn read_space(&self, first: FieldId, field: FieldId) -> String {
        let is_list = |field: &FieldId| self.layout.kind(*field).is_list();
        let has_items = |list| format!("!{}.empty()", self.on_line(list));
        let conditions: Vec<_> = (first..=field).filter(is_list).map(has_items).collect();
        match &conditions[..] {
            _ if !(first..field).all(|it| is_list(&it)) => "inf.readSpace();\n".into(),
            [] => String::new(),
            _ => format!("if ({}) inf.readSpace();\n", conditions.join(" || ")),
        }
    }

    /// Checks each end of a field's range that is another field, if `just_read` has the later of
    /// the two.
    fn check_ends(&mut self, field: FieldId, just_read: &Range<FieldId>) {
        let limit = self.limits.fields[field];
        for (end, sign, words) in [(limit.low, ">=", "at least"), (limit.high, "<=", "at most")] {
            if let Some((other, offset)) = end.field(self.layout, field)
                && just_read.contains(&field.max(other))
            {
                let (own, bound) = (self.scaled(field, 1, 0), self.scaled(other, 1, offset));
                let message = format!("{} must be {words} {bound}", self.layout.name(field));
                self.for_each_item(field, ensure(format!("{own} {sign} {bound}"), message));
            }
        }
    }

    /// Checks the order of a field's items, that they are distinct, their step and their total.
    fn check_items(&mut self, field: FieldId) {
        let (name, limit) = (self.layout.name(field), self.limits.fields[field]);
        let (mut each_row, mut list) = (String::new(), self.name(field));
        if self.layout.kind(field) == Kind::Rows {
            (each_row, list) = (format!("for (auto& row : {list}) "), "row".into());
        }
        if limit.is_sorted {
            let is_sorted = format!("std::is_sorted({list}.begin(), {list}.end())");
            let check = ensure(is_sorted, format!("{name} must be in rising order"));
            self.line(format!("{each_row}{check}"));
        }
        if limit.is_distinct {
            let message = format!("{name} must be distinct");
            self.line(each_row + &ensure(format!("is_distinct({list})"), message));
        }
        if let step @ 2.. = limit.step.size {
            let field_type = self.layout.field_type(field);
            let start = field_type.integer(*limit.numbers().start());
            let is_on_step = format!("({}) % {step} == 0", self.scaled(field, 1, -start));
            let message = format!("{name} must go in steps of {step} from {start}");
            self.for_each_item(field, ensure(is_on_step, message));
        }
        if let Some(max) = limit.total {
            let sum = format!("total.{}", self.name(field));
            let message = format!("the total of {name} must be at most {max}");
            let check = ensure(format!("{sum} <= {}", cpp::literal(max.into())), message);
            self.for_each_item(field, format!("{sum} += {};\n{check}", self.number(field)));
        }
    }

    /// Puts `body` in the loops over `row` and `i` that [`Writer::number`] needs.
    fn for_each_item(&mut self, field: FieldId, mut body: String) {
        let size = |vector| format!("(long long){vector}.size()");
        body += "\n";
        if self.layout.kind(field).is_list() {
            body = cpp::count_to("i", &size(self.on_line(field)), &body);
        }
        if self.layout.kind(field).is_repeated() {
            body = cpp::count_to("row", &size(self.name(field)), &body);
        }
        self.code += &body;
    }

    fn check_graph(&mut self, graph: Graph) {
        self.line("");
        let Some(to) = graph.to else {
            let is_list = self.layout.kind(graph.from) == Kind::List;
            let index = if is_list { "i" } else { "row" };
            let parent = self.scaled(graph.from, 1, -i128::from(graph.first_node));
            let check = ensure(
                format!("{parent} <= {index}"),
                "a parent must be an earlier node",
            );
            return self.for_each_item(graph.from, check);
        };
        let (from, to) = (self.name(graph.from), self.name(to));
        self.line(format!("Edges all_edges = make_edges({from}, {to});"));
        self.line(ensure("has_no_loop(all_edges)", "no edge may be a loop"));
        if !graph.may_repeat {
            self.line(ensure("has_no_repeat(all_edges)", "no edge may repeat"));
        }
        if graph.shape == GraphShape::Dag {
            self.line(ensure("is_acyclic(all_edges)", "there may be no cycle"));
        }
        if graph.shape.is_connected() {
            let nodes = self.length(&Length::Linear(graph.nodes));
            let is_connected = format!("count_joins(all_edges) + 1 >= {nodes}");
            self.line(ensure(is_connected, "the graph must be connected"));
        }
        if graph.shape == GraphShape::Tree {
            let is_forest = "count_joins(all_edges) == (long long)all_edges.size()";
            self.line(ensure(is_forest, "no edge may close a cycle"));
        }
    }

    fn main(&mut self) {
        self.line("int main(int argc, char* argv[]) {\nregisterValidation(argc, argv);");
        match self.problem.framing {
            Framing::One => self.line("read_case();"),
            framing => self.read_cases(framing),
        }
        self.line("inf.readEof();\n}");
    }

    /// Reads all the cases, with their count or their terminator.
    fn read_cases(&mut self, framing: Framing) {
        let min = self.limits.min_cases;
        let max = self.limits.max_cases.min(i64::MAX as u64);
        let mut blank_lines = "";
        if self.problem.allows_blank_lines {
            blank_lines = "while (cases > 0 && inf.eoln()) {}  // Blank lines may follow a case.\n";
        }
        // testlib's messages name the case that it was last told of.
        let case = "setTestCase(++cases);\nread_case();\n";
        self.line("long long cases = 0;");
        if framing == Framing::Count {
            let count = format!("inf.readLong({min}LL, {max}LL, \"cases\")");
            self.line(format!("long long count = {count};\ninf.readEoln();"));
            return self.line(format!("while (cases < count) {{\n{blank_lines}{case}}}"));
        }
        if framing == Framing::Zero {
            let terminator = cpp::string(self.layout.terminator_text());
            self.line(format!("while (!read_if_next({terminator})) {{"));
            self.line(format!("{case}{blank_lines}}}\ninf.readEoln();"));
        } else {
            self.line(format!("while (!inf.eof()) {{\n{blank_lines}{case}}}"));
        }
        let message = format!("there must be at least {}", plural(min, "case"));
        self.line(ensure(format!("cases >= {min}"), message));
        if max == self.limits.max_cases {
            let message = format!("there may be at most {}", plural(max, "case"));
            self.line(ensure(format!("cases <= {max}"), message));
        }
    }
}

/// The statement that rejects the input unless a condition holds. `message` becomes a format for
/// `printf`. That is safe, since it holds no text from a problem file but names and numbers.
fn ensure(condition: impl Display, message: impl Display) -> String {
    format!("ensuref({condition}, \"{message}\");")
}
