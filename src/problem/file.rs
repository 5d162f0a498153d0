//! A problem file as it is written. `build` gives its keys their meaning.

use std::collections::BTreeMap;

use serde::de::{self, MapAccess, Visitor, value::MapAccessDeserializer};
use serde::{Deserialize, Deserializer};
use toml::Spanned;

use super::game_name::natural_input;
use crate::error::{Error, refuse};
use crate::format::Layout;
use crate::text::{Escaped, quote};

/// A hint for errors: TOML puts a key that is added at the end of a file into the last table.
pub(super) const OTHER_KEYS: &str = "Other keys, such as max-cases, go above [limits]";

/// The longest problem file, in bytes.
pub(crate) const MAX_FILE_LEN: usize = 1 << 20;

/// An optional key's value, with its place in the file. A value from an option has an empty span.
pub(crate) type Key<T> = Option<Spanned<T>>;

/// The keys of a problem file. The manual describes each.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Keys {
    #[serde(default)]
    pub(crate) source: String,
    #[serde(default)]
    pub(crate) aliases: Vec<String>,
    pub(crate) framing: Key<String>,
    pub(crate) terminator: Key<Scalar>,
    #[serde(default)]
    pub(crate) blank_lines: bool,
    pub(crate) input: Key<String>,
    pub(crate) game: Key<String>,
    pub(crate) piles: Key<Names>,
    pub(crate) heap: Key<Names>,
    pub(crate) misere: Key<bool>,
    pub(crate) report: Key<String>,
    pub(crate) words: Key<Vec<String>>,
    pub(crate) prefix: Key<String>,
    pub(crate) between: Key<String>,
    pub(crate) script: Key<String>,
    #[serde(default)]
    pub(crate) pure: bool,
    pub(crate) min_cases: Key<Scalar>,
    pub(crate) max_cases: Key<Scalar>,
    pub(crate) time_limit: Key<Scalar>,
    pub(crate) memory_limit: Key<Scalar>,
    #[serde(default)]
    pub(crate) limits: BTreeMap<String, Spanned<Limit>>,
    pub(super) graph: Key<GraphKeys>,
}

/// The keys of the table `[graph]`.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct GraphKeys {
    pub(super) edges: Option<[String; 2]>,
    pub(super) shape: Option<String>,
    pub(super) parents: Option<String>,
    #[serde(default)]
    pub(super) repeats: bool,
}

/// One name, or a list of names.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a field's name, or a list of names")]
pub(crate) enum Names {
    One(String),
    Many(Vec<String>),
}

impl Names {
    pub(super) fn as_slice(&self) -> &[String] {
        match self {
            Names::One(name) => std::slice::from_ref(name),
            Names::Many(names) => names,
        }
    }
}

/// A value that may be written as a number or as a string, such as `1000` or `"2e5"`.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a number or a string")]
pub(crate) enum Scalar {
    Integer(u64),
    Float(f64),
    Text(String),
}

impl Scalar {
    pub(super) fn text(&self) -> String {
        match self {
            Scalar::Integer(number) => number.to_string(),
            Scalar::Float(number) => number.to_string(),
            Scalar::Text(text) => text.clone(),
        }
    }

    /// Parses the value's text. The error of `parse` says what it expected.
    pub(super) fn parse<T>(&self, parse: fn(&str) -> Result<T, &'static str>) -> Result<T, Error> {
        let text = self.text();
        parse(&text).or_else(|expected| refuse!("{expected}, found {}", quote(text.as_bytes())))
    }
}

/// A field's limit, written as a table.
#[derive(Default, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct LongLimit {
    pub(crate) range: Option<String>,
    /// The file's own range, if an option has replaced it. The steps still count from its start.
    #[serde(skip)]
    pub(super) stated_range: Option<String>,
    pub(super) step: Option<Scalar>,
    #[serde(default)]
    pub(super) distinct: bool,
    #[serde(default)]
    pub(super) sorted: bool,
    pub(super) total: Option<Scalar>,
    pub(super) words: Option<Vec<String>>,
    pub(super) letters: Option<String>,
    pub(super) length: Option<Scalar>,
}

/// A field's limit, written as a range or as a table. It has a visitor of its own, as an untagged enum
/// would not say which key of the table is wrong.
#[derive(Default)]
pub(crate) struct Limit(pub(crate) LongLimit);

impl<'de> Deserialize<'de> for Limit {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Limit, D::Error> {
        deserializer.deserialize_any(Limit::default())
    }
}

impl<'de> Visitor<'de> for Limit {
    type Value = Limit;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            f,
            "a range such as \"1..2e5\", or a table with the key `range`, `words` or `letters`. {OTHER_KEYS}"
        )
    }

    fn visit_str<E: de::Error>(mut self, range: &str) -> Result<Limit, E> {
        self.0.range = Some(range.to_owned());
        Ok(self)
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Limit, A::Error> {
        LongLimit::deserialize(MapAccessDeserializer::new(map)).map(Limit)
    }
}

/// A parsed problem file. It keeps its text, to give errors their lines.
#[derive(Default)]
pub(crate) struct ProblemFile {
    pub(crate) keys: Keys,
    text: String,
    /// The file's name in messages.
    pub(crate) origin: String,
}

impl ProblemFile {
    pub(crate) fn parse(text: &str, origin: &str) -> Result<ProblemFile, Error> {
        let mut file = ProblemFile {
            keys: Keys::default(),
            text: text.trim_start_matches('\u{FEFF}').replace("\r\n", "\n"),
            origin: origin.to_owned(),
        };
        if text.len() > MAX_FILE_LEN {
            refuse!("a problem file may have at most {MAX_FILE_LEN} bytes");
        }
        file.keys = toml::from_str(&file.text).map_err(|error: toml::de::Error| {
            let line = error.span().map(|span| file.line_at(span.start));
            let written = line.and_then(|line| file.text.lines().nth(line as usize - 1));
            let mut reason = Escaped(error.message().trim_end().as_bytes()).to_string();
            let before_range = written.and_then(|text| text.split_once(".."));
            if before_range.is_some_and(|(before, _)| !before.contains(['"', '\''])) {
                reason += "; a range needs quotes, as in \"1..5\"";
            }
            Error::usage(reason).at_line(line)
        })?;
        Ok(file)
    }

    /// Replaces the layout. What the file says of a field is dropped if the field is gone, or is
    /// now of another kind.
    pub(crate) fn set_input(&mut self, input: &str) -> Result<(), Error> {
        let old = self.layout()?;
        self.keys.input = key(input.to_owned());
        let new = self.layout()?;
        let role = |layout: &Layout, name: &str| {
            let field = layout.find(name).ok()?;
            Some((layout.kind(field), layout.is_length(field)))
        };
        let stays = |name: &String| role(&old, name) == role(&new, name);
        self.keys.limits.retain(|name, _| stays(name));
        (self.keys.piles).take_if(|piles| !piles.get_ref().as_slice().iter().all(stays));
        self.keys.graph.take_if(|graph| {
            let GraphKeys { edges, parents, .. } = graph.get_ref();
            !edges.iter().flatten().chain(parents).all(stays)
        });
        Ok(())
    }

    /// The field stays distinct or sorted, and keeps its total and its steps. Letters get it as their length.
    pub(crate) fn set_range(&mut self, field: &str, range: &str) {
        let limits = &mut self.keys.limits;
        let old = limits.remove(field);
        let mut limit = old.map(Spanned::into_inner).unwrap_or_default();
        limit.0.stated_range = limit.0.stated_range.or(limit.0.range.take());
        match limit.0.letters {
            Some(_) => limit.0.length = Some(Scalar::Text(range.to_owned())),
            None => limit.0.range = Some(range.to_owned()),
        }
        limits.extend(key(limit).map(|limit| (field.to_owned(), limit)));
    }

    pub(super) fn layout(&self) -> Result<Layout, Error> {
        let game = self.keys.game.as_ref().map_or("nim", |game| game.get_ref());
        if let Some(layout) = self.read(&self.keys.input, |input| input.parse())? {
            return Ok(layout);
        }
        // With no `input`, the names of `heap` are the fields. If they do not parse, `heap` reports
        // that later.
        let heap = self.keys.heap.as_ref();
        let of_heap = heap.and_then(|names| names.get_ref().as_slice().join(" ").parse().ok());
        of_heap.map_or_else(|| natural_input(game).parse(), Ok)
    }

    /// Gives a key's value to `read`, if the key is there. The line of an error from `read` counts from
    /// the start of the value, and is changed to a line of the file.
    pub(super) fn read<T, U>(
        &self,
        key: &Key<T>,
        read: impl FnOnce(&T) -> Result<U, Error>,
    ) -> Result<Option<U>, Error> {
        key.as_ref()
            .map(|value| self.read_value(value, read))
            .transpose()
    }

    pub(super) fn read_value<T, U>(
        &self,
        value: &Spanned<T>,
        read: impl FnOnce(&T) -> Result<U, Error>,
    ) -> Result<U, Error> {
        read(value.get_ref()).map_err(|error| {
            let lines_above = error.line().unwrap_or(1) - 1;
            error.at_line(self.line_of(value).map(|line| line + lines_above))
        })
    }

    /// The line on which a value starts, if it is from the file. For a string of several lines,
    /// it is the line on which the text starts.
    pub(super) fn line_of<T>(&self, value: &Spanned<T>) -> Option<u64> {
        let written = self.text.get(value.span()).filter(|it| !it.is_empty())?;
        let skips_a_line = written.starts_with("'''\n") || written.starts_with("\"\"\"\n");
        Some(self.line_at(value.span().start) + u64::from(skips_a_line))
    }

    fn line_at(&self, offset: usize) -> u64 {
        let before = self.text.bytes().take(offset);
        1 + before.filter(|&byte| byte == b'\n').count() as u64
    }
}

/// Makes a key whose value does not come from the file.
pub(crate) fn key<T>(value: T) -> Key<T> {
    Some(Spanned::new(0..0, value))
}
