//! A checker's verdict, as testlib words it.

use std::fmt;

use crate::cli::commands::Status;
use crate::cli::messages;
use crate::judge::check::{OutputErrorKind, Verdict};
use crate::text::plural;

pub(super) struct Judgement {
    pub(super) grade: Grade,
    /// A single line.
    pub(super) reason: String,
}

#[derive(Clone, Copy, Eq, PartialEq)]
pub(super) enum Grade {
    Accepted,
    WrongAnswer,
    WrongFormat,
    /// Not the contestant's fault.
    Fail,
}

impl Grade {
    pub(super) fn testlib_status(self) -> Status {
        match self {
            Grade::Accepted => Status::SUCCESS,
            Grade::WrongAnswer => Status::NEGATIVE,
            Grade::WrongFormat => Status::TESTLIB_MALFORMED,
            Grade::Fail => Status::TESTLIB_FAIL,
        }
    }

    pub(super) fn kattis_status(self) -> Status {
        match self {
            Grade::Accepted => Status::KATTIS_ACCEPT,
            Grade::WrongAnswer | Grade::WrongFormat => Status::KATTIS_REJECT,
            Grade::Fail => Status::TESTLIB_FAIL,
        }
    }

    /// In a message, and in XML.
    fn names(self) -> [&'static str; 2] {
        match self {
            Grade::Accepted => ["ok", "accepted"],
            Grade::WrongAnswer => ["wrong answer", "wrong-answer"],
            Grade::WrongFormat => ["wrong output format", "presentation-error"],
            Grade::Fail => ["FAIL", "fail"],
        }
    }
}

impl Judgement {
    pub(super) fn of(verdict: Verdict, input_name: &str) -> Judgement {
        let (grade, mut reason) = match verdict.error {
            None => (Grade::Accepted, plural(verdict.cases, "case")),
            Some(error) if error.kind == OutputErrorKind::WrongAnswer => {
                (Grade::WrongAnswer, error.to_string())
            }
            Some(error) => (Grade::WrongFormat, error.to_string()),
        };
        if let Some(warning) = verdict.warning {
            reason += &format!(" (warning: {input_name}:{warning})");
        }
        Judgement { grade, reason }
    }

    pub(super) fn fail(error: anyhow::Error) -> Judgement {
        Judgement {
            grade: Grade::Fail,
            reason: messages::describe(&error),
        }
    }

    /// The report that `-appes` asks for. It is all ASCII, so testlib's encoding is right for it.
    pub(super) fn xml(&self) -> String {
        let escaped = |character: char| match character {
            ' '..='~' if !"<>&\"".contains(character) => character.to_string(),
            _ => format!("&#{};", u32::from(character)),
        };
        format!(
            r#"<?xml version="1.0" encoding="windows-1251"?><result outcome = "{}">{}</result>"#,
            self.grade.names()[1],
            self.reason.chars().map(escaped).collect::<String>()
        )
    }
}

impl fmt::Display for Judgement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.grade.names()[0], self.reason)
    }
}
