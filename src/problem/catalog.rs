//! The judges' problems, a row each.

use super::{Framing, Layout, Limits, Problem, Report, game_name};

pub(crate) struct Row {
    /// In lower case. The first is also the name of the sample in `testdata/`.
    pub(crate) names: &'static [&'static str],
    pub(crate) source: &'static str,
    pub(crate) game: &'static str,
    framing: Framing,
    layout: Layout,
    report: Report,
    words: [&'static str; 2],
    numbered: bool,
    limits: Limits,
}

impl Row {
    pub(crate) fn problem(&self) -> Problem {
        Problem {
            game: game_name::parse(self.game)
                .ok()
                .flatten()
                .expect("each row names a game"),
            framing: self.framing,
            layout: self.layout,
            report: self.report,
            words: self.words.map(Into::into),
            numbered: self.numbered,
            limits: self.limits.clone(),
        }
    }
}

/// Stands wherever a judge states no limit. The time and memory are generous on purpose.
const LIMITS: Limits = Limits {
    max_cases: u64::MAX,
    piles: 1..=20,
    max_total_piles: u64::MAX,
    heap: 1..=1000,
    milliseconds: 5000,
    kilobytes: 1 << 20,
};

/// The format of a game that is named with no problem.
pub(super) const BARE_GAME: Row = Row {
    names: &[],
    source: "",
    game: "nim",
    framing: Framing::Eof,
    layout: Layout::OneLine,
    report: Report::Winner,
    words: ["Yes", "No"],
    numbered: false,
    limits: LIMITS,
};

const COUNTED: Row = Row {
    framing: Framing::Count,
    layout: Layout::TwoLines,
    ..BARE_GAME
};
const TERMINATED: Row = Row {
    framing: Framing::Zero,
    ..COUNTED
};
const CSES: Row = Row {
    words: ["first", "second"],
    limits: Limits {
        max_cases: 200_000,
        piles: 1..=200_000,
        max_total_piles: 200_000,
        heap: 1..=1_000_000_000,
        ..LIMITS
    },
    ..COUNTED
};

pub(crate) const PROBLEMS: &[Row] = &[
    Row {
        names: &["nim", "poj2234"],
        source: "POJ 2234, Matches Game",
        limits: Limits {
            heap: 1..=10_000_000,
            milliseconds: 1000,
            kilobytes: 65_536,
            ..LIMITS
        },
        ..BARE_GAME
    },
    Row {
        names: &["stones", "uva1378", "uvalive3668"],
        source: "UVa 1378, A Funny Stone Game",
        game: "stones",
        report: Report::Move,
        numbered: true,
        limits: Limits {
            piles: 1..=23,
            heap: 0..=1000,
            milliseconds: 3000,
            ..LIMITS
        },
        ..TERMINATED
    },
    Row {
        names: &["hnoi2007"],
        source: "HNOI 2007",
        game: "stones",
        report: Report::MoveAndCount,
        limits: Limits {
            max_cases: 10,
            piles: 2..=21,
            heap: 0..=10_000,
            ..LIMITS
        },
        ..COUNTED
    },
    Row {
        names: &["uva10165"],
        source: "UVa 10165",
        // The judge does not say how many piles a case may have.
        limits: Limits {
            piles: 1..=u64::MAX,
            heap: 1..=2_000_000_000,
            ..LIMITS
        },
        ..TERMINATED
    },
    Row {
        names: &["luogu2197"],
        source: "Luogu P2197",
        limits: Limits {
            max_cases: 10,
            piles: 1..=10_000,
            heap: 0..=9999,
            ..LIMITS
        },
        ..COUNTED
    },
    Row {
        names: &["cses1730"],
        source: "CSES 1730",
        ..CSES
    },
    Row {
        names: &["poj2975"],
        source: "POJ 2975",
        report: Report::Count,
        limits: Limits {
            piles: 1..=1000,
            heap: 1..=1_000_000_000,
            ..LIMITS
        },
        ..TERMINATED
    },
    Row {
        names: &["hdu1850"],
        source: "HDU 1850",
        report: Report::Count,
        limits: Limits {
            piles: 2..=100,
            heap: 1..=1_000_000,
            ..LIMITS
        },
        ..TERMINATED
    },
    Row {
        names: &["poj3480"],
        source: "POJ 3480",
        game: "misere-nim",
        words: ["John", "Brother"],
        limits: Limits {
            max_cases: 474,
            piles: 1..=47,
            heap: 1..=4747,
            ..LIMITS
        },
        ..COUNTED
    },
    Row {
        names: &["cses1098"],
        source: "CSES 1098",
        game: "sub:1,2,3",
        ..CSES
    },
    Row {
        names: &["cses1099"],
        source: "CSES 1099",
        game: "staircase",
        limits: Limits {
            heap: 0..=1_000_000_000,
            ..CSES.limits
        },
        ..CSES
    },
    Row {
        names: &["hdu3032"],
        source: "HDU 3032",
        game: "lasker",
        words: ["Alice", "Bob"],
        limits: Limits {
            max_cases: 100,
            piles: 1..=1_000_000,
            heap: 1..=(1 << 31) - 1,
            ..LIMITS
        },
        ..COUNTED
    },
    Row {
        names: &["uva1482"],
        source: "UVa 1482",
        game: "half",
        words: ["YES", "NO"],
        limits: Limits {
            max_cases: 100,
            piles: 1..=100,
            heap: 1..=2_000_000_000_000_000_000,
            ..LIMITS
        },
        ..COUNTED
    },
];
