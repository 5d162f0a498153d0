//! Gives a problem file's keys their meaning, and puts each mistake on its line.

use toml::Spanned;

use super::file::ProblemFile;
use super::game_name::{self, GameRule};
use super::heap::HeapForm;
use super::{Problem, Referee};
use crate::deadline::Deadline;
use crate::error::Error;
use crate::format::{FieldId, Framing, Kind, Layout, Report, Template};
use crate::game::{Abilities, Game};
use crate::script::{Caps, Script, Source};
use crate::text::{plural, quote};

impl ProblemFile {
    pub(crate) fn build(&self, caps: Caps) -> Result<Problem, Error> {
        let keys = &self.keys;
        let layout = self.typed_layout()?;
        let framing = self.read(&keys.framing, |name| {
            choose("framing", name, &Framing::ALL, Framing::name)
        })?;
        let game = self.read(&keys.game, |name| game_name::parse(name, &layout, caps))?;
        let piles = self.read(&keys.piles, |names| pile_fields(&layout, names.as_slice()))?;
        let game = game.unwrap_or(GameRule::Fixed(Game::Nim));
        let abilities = match &game {
            GameRule::Fixed(game) => Some(game.abilities()),
            GameRule::FromFields(_) => None,
        };
        let heap = self.read(&keys.heap, |names| HeapForm::new(names.as_slice(), &layout))?;
        let heap_fields = heap.as_ref().and_then(|heap| heap.fields.clone());
        let is_in_file = |key| self.line_of(key).is_some();
        if heap_fields.is_some() && keys.piles.as_ref().is_some_and(is_in_file) {
            let reason = "the fields that `heap` names are the piles, so leave this key out";
            self.read(&keys.piles, |_| Err::<(), _>(Error::usage(reason)))?;
        }
        let names_its_piles = piles.is_some() || heap_fields.is_some();
        let piles = (piles.or(heap_fields)).unwrap_or_else(|| default_piles(&layout, abilities));
        let has_cells = abilities.is_some_and(|abilities| abilities.has_cells);
        let limits = self.limits(&layout, heap.as_ref(), if has_cells { &piles } else { &[] })?;
        let deadline = Deadline::default();
        let mut problem = Problem {
            game,
            game_name: keys.game.as_ref().map(|name| name.get_ref().clone()),
            referee: Referee::Nobody,
            names_its_piles,
            framing: framing.unwrap_or(Framing::Eof),
            allows_blank_lines: keys.blank_lines,
            piles,
            template: Template::default(),
            limits,
            script: keys
                .script
                .as_ref()
                .map(|text| self.script(text, &layout, heap.as_ref(), caps, &deadline))
                .transpose()?,
            layout,
            heap,
            deadline,
        };
        self.read(&keys.heap, |_| check_heap(&problem))?;
        self.read(&keys.framing, |_| problem.check_framing())?;
        self.read(&keys.piles, |_| check_pile_types(&problem))?;
        self.read(&keys.game, |_| check_pile_types(&problem))?;
        self.read(&keys.script, |_| {
            if problem.has_script_values() {
                check_pile_types(&problem)
            } else {
                Ok(())
            }
        })?;
        let has_answer_keys = keys.words.is_some() || keys.report.is_some();
        if keys.game.is_some() || names_its_piles || has_answer_keys || problem.is_scripted() {
            problem.imply_game();
        }
        // Only the general path checks a case's structure.
        if problem.checks_structure() {
            problem.layout.forget_shape();
        }
        self.read(&keys.report, |name| {
            problem.set_report(choose("report", name, &Report::ALL, Report::name)?)
        })?;
        self.read(&keys.words, |words| match &words[..] {
            [win, lose] => problem.template.set_words(win, lose),
            _ => Err(Error::usage(
                "expected two words: one for a win, and one for a loss",
            )),
        })?;
        problem.template.prefix = self
            .read(&keys.prefix, |prefix| prefix.parse())?
            .unwrap_or_default();
        self.read(&keys.game, |_| check_script_fits_game(&problem))?;
        self.read(&keys.game, |_| check_pile_count(&problem))?;
        if keys.piles.is_none() {
            self.read(&keys.game, |_| check_default_piles(&problem))?;
        }
        Ok(problem)
    }

    fn script(
        &self,
        text: &Spanned<String>,
        layout: &Layout,
        heap: Option<&HeapForm>,
        caps: Caps,
        deadline: &Deadline,
    ) -> Result<Script, Error> {
        let source = Source {
            first_line: self.line_of(text),
            is_pure: self.keys.pure,
            heap_len: heap.map(|heap| heap.names.len()),
            deadline: deadline.clone(),
            ..Source::new(text.get_ref().clone(), self.origin.clone(), caps)
        };
        Script::load(source, layout).map_err(|error| Error::usage(error.reason).at_line(error.line))
    }
}

/// The last field, or the last two for a game of two piles.
fn default_piles(layout: &Layout, game: Option<Abilities<'_>>) -> Vec<FieldId> {
    let last = layout.ids().end - 1;
    let is_pair = game.is_some_and(|game| game.max_piles == 2) && layout.kind(last) == Kind::Number;
    (last.saturating_sub(is_pair.into())..=last).collect()
}

fn check_heap(problem: &Problem) -> Result<(), Error> {
    let has_heaps = problem.heap_fields().is_some()
        || problem.heap_len() == 1
        || problem.whole_case_hook().is_some();
    let refusal = match () {
        _ if !problem.has_script_values() => {
            "the key `heap` needs a script with moves() or value()"
        }
        _ if !has_heaps => {
            "these names are not all fields of the input, so the script needs wins(), answer() or piles() to say what a case's heaps are"
        }
        _ => return Ok(()),
    };
    Err(Error::usage(refusal))
}

pub(super) fn check_pile_types(problem: &Problem) -> Result<(), Error> {
    let are_used = problem.whole_case_hook().is_none() && problem.heap_fields().is_none();
    match problem
        .piles
        .iter()
        .find(|&&field| !problem.layout.is_natural(field))
    {
        Some(&field) if are_used => Err(Error::usage(format!(
            "`{}` cannot be the piles, which are numbers from 0; name those with the key `piles`, or other heaps with the key `heap`",
            problem.layout.name(field)
        ))),
        _ => Ok(()),
    }
}

fn check_pile_count(problem: &Problem) -> Result<(), Error> {
    let abilities = problem.fixed_game().map(Game::abilities);
    let Some(game) = abilities.filter(|game| game.needs_max_piles && !problem.is_scripted()) else {
        return Ok(());
    };
    let lens = problem
        .piles
        .iter()
        .map(|&field| problem.layout.fixed_len(field));
    match lens.sum::<Option<u64>>() == Some(game.max_piles) {
        true => Ok(()),
        false => Err(Error::usage(format!(
            "this game is played on {}; name the fields that hold just that many with --piles, or the key `piles`",
            plural(game.max_piles, "pile")
        ))),
    }
}

/// A script's values are added by XOR, so they would silently replace a game that is no sum of
/// heaps.
fn check_script_fits_game(problem: &Problem) -> Result<(), Error> {
    match &problem.game {
        GameRule::Fixed(game)
            if problem.has_script_values() && !game.abilities().is_sum_of_heaps =>
        {
            Err(Error::usage(
                "this game does not add up its heaps' values, so the script's value() or moves() cannot serve it; use wins(), or drop the game",
            ))
        }
        _ => Ok(()),
    }
}

/// A field that states the game is seldom the piles too.
fn check_default_piles(problem: &Problem) -> Result<(), Error> {
    let last = problem.piles[0];
    match &problem.game {
        GameRule::FromFields(amounts)
            if amounts.has_field(last) && problem.whole_case_hook().is_none() =>
        {
            Err(Error::usage(format!(
                "the last field, `{}`, is part of the game; name the piles with --piles, or the key `piles`",
                problem.layout.name(last)
            )))
        }
        _ => Ok(()),
    }
}

fn pile_fields(layout: &Layout, names: &[String]) -> Result<Vec<FieldId>, Error> {
    let fields: Vec<_> = names
        .iter()
        .map(|name| layout.find(name.trim()))
        .collect::<Result<_, _>>()?;
    let has_repeat = (0..fields.len()).any(|at| fields[..at].contains(&fields[at]));
    match fields.is_empty() || has_repeat {
        true => Err(Error::usage(
            "the piles must be one field or more, each named once",
        )),
        false => Ok(fields),
    }
}

pub(super) fn choose<T: Copy>(
    what: &str,
    name: &str,
    choices: &[T],
    name_of: fn(T) -> &'static str,
) -> Result<T, Error> {
    choices
        .iter()
        .copied()
        .find(|&choice| name_of(choice) == name)
        .ok_or_else(|| {
            let names: Vec<_> = choices.iter().copied().map(name_of).collect();
            Error::usage(format!(
                "no {what} is named {}; there are {}",
                quote(name.as_bytes()),
                names.join(", ")
            ))
        })
}
