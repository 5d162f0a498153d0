//! Writes a statement in LaTeX for the setter to finish. Its Input and Output sections say what the
//! problem file does.

use std::ops::Range;

use crate::format::{FieldId, FieldType, Framing, GraphShape, Kind, Length, RangeEnd, Report};
use crate::game::MoveForm;
use crate::problem::Problem;
use crate::script::Hook;

/// All of the statement that follows its title.
pub(super) fn statement(problem: &Problem) -> String {
    let writer = Writer(problem);
    let ending = if problem.is_misere() {
        "\nA player who has no move wins."
    } else {
        ""
    };
    let lines: String = problem.layout.lines().map(|ids| writer.line(ids)).collect();
    format!(
        "TODO: tell the story, and the rules of the game.{ending}\n\n\
         \\section*{{Input}}\n\n{}\n\n\
         \\begin{{itemize}}\n{lines}\\end{{itemize}}\n{}\n\
         \\section*{{Output}}\n\n{}\n",
        writer.framing(),
        writer.promises(),
        writer.output()
    )
}

/// A writer of the sentences of one problem's statement.
struct Writer<'a>(&'a Problem);

impl Writer<'_> {
    /// The sentences that say where the cases end, and how many there are.
    fn framing(&self) -> String {
        let min = number(self.0.limits.min_cases.into());
        let count = match self.0.limits.max_cases {
            u64::MAX => format!("at least ${min}$"),
            max if max == self.0.limits.min_cases => format!("exactly ${min}$"),
            max => format!("from ${min}$ to ${}$", number(max.into())),
        };
        let mut cases = match self.0.framing {
            Framing::One => return "The input consists of:".into(),
            Framing::Count => "The first line says how many cases follow".into(),
            Framing::Eof => "The cases run to the end of the input".into(),
            Framing::Zero => format!(
                "The cases are followed by a line with {}, which is not a case",
                literal(&self.0.layout.describe_terminator())
            ),
        };
        if self.0.allows_blank_lines {
            cases += ". There may be blank lines between the cases";
        }
        format!("{cases}. The number of cases is {count}. Each case consists of:")
    }

    /// The item that describes one line of the layout.
    fn line(&self, fields: Range<FieldId>) -> String {
        let lines = match self.0.layout.repeats(fields.start) {
            Some(repeats) => format!("{} lines, each with", self.length(repeats)),
            None => "One line with".into(),
        };
        let fields: Vec<_> = fields.map(|field| self.field(field)).collect();
        format!("  \\item {lines} {}.\n", fields.join(", then "))
    }

    /// The phrase for one field, with its limits.
    fn field(&self, field: FieldId) -> String {
        let (layout, limit) = (&self.0.layout, self.0.limits.fields[field]);
        let is_list = layout.kind(field).is_list();
        let item = self.name(field) + if is_list { "_i" } else { "" };
        let (article, noun, mut condition) = match layout.field_type(field) {
            FieldType::Natural | FieldType::Signed => ("an", "integer", self.range(field, &item)),
            FieldType::Word(list) => {
                let words: Vec<_> = list.words.iter().map(|word| literal(word)).collect();
                ("a", "word", words.join(" or "))
            }
            FieldType::Letters(alphabet, _) => {
                let letters = literal(&String::from_utf8_lossy(&alphabet.letters));
                let length = self.range(field, &format!("|{item}|"));
                let condition = format!("of the characters {letters}, with {length}");
                ("a", "string", condition)
            }
        };
        if let step @ 2.. = limit.step.size {
            let start = layout.field_type(field).integer(*limit.numbers().start());
            let (remainder, step) = (number(start.rem_euclid(step.into())), number(step.into()));
            condition += &format!(", ${item} \\equiv {remainder} \\pmod{{{step}}}$");
        }
        condition += match (limit.is_sorted, limit.is_distinct) {
            (true, true) => ", in increasing order",
            (true, false) => ", in non-decreasing order",
            (false, true) => ", all different",
            (false, false) => "",
        };
        if layout.kind(field) == Kind::Column && (limit.is_sorted || limit.is_distinct) {
            condition += " from line to line";
        }
        match layout.length(field) {
            Some(len) if is_list => {
                format!("{} {noun}s ${item}$ ({condition})", self.length(len))
            }
            _ => format!("{article} {noun} ${item}$ ({condition})"),
        }
    }

    /// The range of a field, as an inequality about `item`.
    fn range(&self, field: FieldId, item: &str) -> String {
        let limit = self.0.limits.fields[field];
        let low = self.end(field, limit.low);
        match limit.high {
            RangeEnd::Open => format!("${item} \\ge {low}$"),
            high if high == limit.low => format!("${item} = {low}$"),
            high => format!("${low} \\le {item} \\le {}$", self.end(field, high)),
        }
    }

    fn end(&self, field: FieldId, end: RangeEnd) -> String {
        let field_type = self.0.layout.field_type(field);
        match end.field(&self.0.layout, field) {
            Some((other, 0)) => self.name(other),
            Some((other, offset @ ..0)) => format!("{} - {}", self.name(other), number(-offset)),
            Some((other, offset)) => format!("{} + {}", self.name(other), number(offset)),
            None => number(field_type.integer(end.number().unwrap_or(u64::MAX))),
        }
    }

    /// A length, as mathematics between `$` signs.
    fn length(&self, length: &Length) -> String {
        let (field, number) = (|field| self.name(field), |it: u64| number(it.into()));
        let text = self.0.layout.write_length(length, field, number);
        format!("${}$", text.replace('*', " \\cdot "))
    }

    /// A field's name, as mathematics.
    fn name(&self, field: FieldId) -> String {
        match self.0.layout.name(field).as_str() {
            letter if letter.len() == 1 && letter != "_" => letter.into(),
            word => format!("\\mathit{{{}}}", word.replace('_', "\\_")),
        }
    }

    /// A sentence for each limit on a whole case or a whole input.
    fn promises(&self) -> String {
        let mut text = self.graph().unwrap_or_default();
        if self.0.layout.to_string().contains('/') {
            text += "Each division rounds down.\n";
        }
        for (field, limit) in self.0.limits.fields.iter().enumerate() {
            let Some(total) = limit.total else { continue };
            let (mut name, max) = (self.name(field), number(total.into()));
            if !self.0.layout.field_type(field).is_number() {
                name = format!("|{name}|");
            }
            text += &format!("The sum of ${name}$ over the whole input is at most ${max}$.\n");
        }
        if self.0.has(Hook::Valid) {
            text += "TODO: state what the problem file's valid() demands.\n";
        }
        text
    }

    /// The sentences about the graph, if there is one.
    fn graph(&self) -> Option<String> {
        let graph = self.0.limits.graph?;
        let (from, first) = (self.name(graph.from), graph.first_node);
        let Some(to) = graph.to else {
            let (second, third) = (first + 1, first + 2);
            return Some(format!(
                "The numbers ${from}$ describe a tree with the root ${first}$: they are the parents \
                 of the nodes ${second}$, ${third}$ and so on, and each is an earlier node.\n"
            ));
        };
        let last = self.end(graph.from, self.0.limits.fields[graph.from].high);
        let to = self.name(to);
        let shape = match graph.shape {
            GraphShape::Simple => "a graph with no loops",
            GraphShape::Connected => "a connected graph with no loops",
            GraphShape::Tree => "a tree",
            GraphShape::Dag => "a directed graph with no cycles",
        };
        let repeats = if graph.may_repeat {
            "An edge may be"
        } else {
            "No edge is"
        };
        Some(format!(
            "The pairs $({from}, {to})$ are the edges of {shape}, on the nodes ${first}$ to ${last}$. \
             {repeats} given more than once.\n"
        ))
    }

    /// The text of the Output section.
    fn output(&self) -> String {
        let template = &self.0.template;
        if self.0.has(Hook::Answer) || !self.0.states_a_game() {
            return format!("TODO: say what to print.{}", self.between());
        }
        let [win, loss] = template.words.each_ref().map(|word| literal(word));
        let mut text = match template.report {
            Report::Winner => format!("{win} if the first player wins, and {loss} if not."),
            Report::Value => "the Grundy value of the position.".into(),
            Report::Count => "the number of winning moves.".into(),
            Report::Move | Report::MoveAndCount => self.first_move(),
        };
        if template.report == Report::MoveAndCount {
            text += " On the next line, print the number of winning moves.";
        }
        let mut prefix = String::new();
        template.prefix.write(1, |part| prefix += part);
        let lines: Vec<_> = prefix.lines().map(literal).collect();
        let prefix = lines.join(", a line break, ");
        if template.prefix.end.is_some() {
            text += &format!(" Start the first answer with {prefix},");
            text += " and the others likewise with their numbers.";
        } else if !prefix.is_empty() {
            text += &format!(" Start each answer with {prefix}.");
        }
        if self.0.framing == Framing::One {
            return format!("Print {text}");
        }
        format!("For each case, print {text}{}", self.between())
    }

    /// The sentence about the lines between two answers, if there are any.
    fn between(&self) -> String {
        let line = |line| match line {
            "" => "a blank line".to_owned(),
            _ => format!("the line {}", literal(line)),
        };
        let lines: Vec<_> = self.0.template.between.lines().map(line).collect();
        if lines.is_empty() {
            return String::new();
        }
        format!(" Between two answers, print {}.", lines.join(", then "))
    }

    /// The sentences that say which winning move to print, since the judge compares with one
    /// answer.
    fn first_move(&self) -> String {
        const SMALLEST: &str = "the lexicographically smallest";
        let form = self.0.move_form();
        let (numbers, first) = match form {
            Some(MoveForm::Take | MoveForm::Shift) => (
                "the index of the pile, from $0$, and the size that it is left with",
                SMALLEST,
            ),
            Some(MoveForm::Slide) => (
                "the index of the coin in the input, from $0$, and its new cell",
                SMALLEST,
            ),
            Some(MoveForm::TakeOrSplit) => (
                "the index of the pile, from $0$, and the size or the two sizes that it leaves, smaller first",
                "one from the lowest pile, that does not split it unless it must, and then the lexicographically smallest",
            ),
            Some(MoveForm::Stones) => (
                "the indices, from $0$, of the pile that loses a stone and of the two that gain one",
                SMALLEST,
            ),
            Some(MoveForm::Pair) => (
                "$0$, and the sizes that the two piles are left with",
                "one that takes from the first pile alone, or else from the second alone, or else from both",
            ),
            Some(MoveForm::Coin) => (
                "the square, from $0$, that a coin leaves, and the one that it goes to",
                "the one from the lowest square that has an odd number of coins",
            ),
            None => (
                "the index of the pile, from $0$, and what the move leaves of it",
                "the first: that of the lowest pile, and then (TODO: state the order of the problem file's moves())",
            ),
        };
        let none = literal(form.map_or("-1", MoveForm::no_move));
        format!(
            "a winning move, or {none} if there is none. A move is {numbers}. If several moves win, print {first}."
        )
    }
}

/// Escapes plain text for LaTeX.
pub(super) fn escape(text: &str) -> String {
    let escape = |character| match character {
        '#' | '$' | '%' | '&' | '_' | '{' | '}' => format!("\\{character}"),
        '\\' => "\\textbackslash{}".into(),
        '^' => "\\textasciicircum{}".into(),
        '~' => "\\textasciitilde{}".into(),
        // Each of these could make a ligature with its neighbour.
        '-' | '`' | '\'' | '<' | '>' | ',' => format!("{character}{{}}"),
        _ => character.to_string(),
    };
    text.chars().map(escape).collect()
}

/// One line of an input or an output, shown as it is.
fn literal(text: &str) -> String {
    format!("\\texttt{{{}}}", escape(text))
}

/// A number as a statement has it: `1000`, `10^{9}` or `2 \cdot 10^{5}`.
fn number(number: i128) -> String {
    let digits = number.to_string();
    let leading = digits.trim_end_matches('0');
    match digits.len() - leading.len() {
        zeros @ 5.. if leading == "1" || leading == "-1" => format!("{leading}0^{{{zeros}}}"),
        zeros @ 5.. => format!("{leading} \\cdot 10^{{{zeros}}}"),
        _ => digits,
    }
}
