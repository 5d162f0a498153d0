//! Small cases with their answers, and their comparison with the solver.

use std::ops::RangeInclusive;

use grundy::{Problem, Solver};

/// A case's input and its answer, both without the last line break.
pub type Case = (String, String);

/// How a judge joins cases into an input.
pub enum Framing {
    Eof,
    Count,
    One,
    /// With the line that ends the input.
    Zero(&'static str),
}

pub struct Oracle {
    framing: Framing,
    cases: Vec<Case>,
}

impl Framing {
    pub fn of(self, cases: impl IntoIterator<Item = Case>) -> Oracle {
        Oracle {
            framing: self,
            cases: cases.into_iter().collect(),
        }
    }

    /// For a judge that answers with one of two words, as in `"Yes/No"`.
    pub fn winners<P: AsRef<[u64]>>(
        self,
        words: &str,
        positions: impl IntoIterator<Item = P>,
        layout: impl Fn(&[u64]) -> String,
        mut wins: impl FnMut(&[u64]) -> bool,
    ) -> Oracle {
        let case = |p: P| (layout(p.as_ref()), word(words, wins(p.as_ref())));
        self.of(positions.into_iter().map(case))
    }
}

impl Oracle {
    /// Puts `label`, the case's number and a colon before each answer.
    pub fn numbered(mut self, label: &str) -> Oracle {
        for (i, (_, answer)) in self.cases.iter_mut().enumerate() {
            *answer = format!("{label}{}: {answer}", i + 1);
        }
        self
    }

    pub fn compare(&self, name: &str) {
        let mut answers = self.cases.iter().map(|(_, text)| text.rsplit(": ").next());
        let first = answers.next();
        assert!(
            answers.any(|answer| Some(answer) != first),
            "{name}: every case has the same answer"
        );

        let problem: Problem = name.parse().unwrap_or_else(|e| panic!("{name}: {e}"));
        let solver = Solver::new(problem);
        let together = match self.framing {
            Framing::One => 1,
            _ => self.cases.len(),
        };
        for cases in self.cases.chunks(together) {
            let mut output = Vec::new();
            let warn = |warning| panic!("{name}: {warning}");
            if let Err(error) = solver.solve(self.input(cases).as_bytes(), &mut output, warn) {
                panic!("{name}: {error}");
            }
            let mut rest = str::from_utf8(&output).unwrap();
            for (input, answer) in cases {
                rest = rest
                    .strip_prefix(&format!("{answer}\n"))
                    .unwrap_or_else(|| {
                        let found: Vec<_> = rest.lines().take(answer.lines().count()).collect();
                        panic!("{name}: {input:?} should give {answer:?}, not {found:?}")
                    });
            }
            assert_eq!(rest, "", "{name}: text after the last answer");
        }
    }

    fn input(&self, cases: &[Case]) -> String {
        let body: String = cases.iter().map(|(text, _)| format!("{text}\n")).collect();
        match self.framing {
            Framing::Eof | Framing::One => body,
            Framing::Count => format!("{}\n{body}", cases.len()),
            Framing::Zero(end) => format!("{body}{end}\n"),
        }
    }
}

/// The first of `words`, as in `"Yes/No"`, for a win, and the second for a loss.
pub fn word(words: &str, wins: bool) -> String {
    let (win, loss) = words.split_once('/').unwrap();
    if wins { win } else { loss }.into()
}

pub fn line(numbers: &[u64]) -> String {
    let words: Vec<_> = numbers.iter().map(u64::to_string).collect();
    words.join(" ")
}

/// The list's length, and the list on the next line.
pub fn counted(list: &[u64]) -> String {
    format!("{}\n{}", list.len(), line(list))
}

/// The numbers in lines of `width`.
pub fn rows(numbers: &[u64], width: usize) -> String {
    let lines: Vec<_> = numbers.chunks(width).map(line).collect();
    lines.join("\n")
}

/// The number of lines of `width`, and those lines.
pub fn counted_rows(numbers: &[u64], width: usize) -> String {
    format!("{}\n{}", numbers.len() / width, rows(numbers, width))
}

/// Every list that has one number from each range.
pub fn tuples(ranges: &[RangeInclusive<u64>]) -> Vec<Vec<u64>> {
    ranges.iter().fold(vec![vec![]], |lists, range| {
        let longer = |list: &Vec<u64>, last| [list, &[last][..]].concat();
        lists
            .iter()
            .flat_map(|list| range.clone().map(move |last| longer(list, last)))
            .collect()
    })
}

/// Every list of one of these lengths, with numbers in this range.
pub fn lists(lengths: RangeInclusive<usize>, numbers: RangeInclusive<u64>) -> Vec<Vec<u64>> {
    lengths
        .flat_map(|length| tuples(&vec![numbers.clone(); length]))
        .collect()
}

/// Those of `lists` that never descend.
pub fn bags(lengths: RangeInclusive<usize>, numbers: RangeInclusive<u64>) -> Vec<Vec<u64>> {
    let mut all = lists(lengths, numbers);
    all.retain(|list| list.is_sorted());
    all
}

/// Those of `lists` that ascend strictly.
pub fn sets(lengths: RangeInclusive<usize>, numbers: RangeInclusive<u64>) -> Vec<Vec<u64>> {
    let mut all = lists(lengths, numbers);
    all.retain(|list| list.is_sorted_by(|a, b| a < b));
    all
}
