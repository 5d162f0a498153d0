//! Builds a [`Problem`] from the keys of its file. Each error gets the line of the key at fault.

use super::file::ProblemFile;
use super::game_name::{self, GameRule};
use super::heap::HeapForm;
use super::{Problem, Referee};
use crate::error::{Error, refuse};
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
        if let (Some(_), Some(piles)) = (&heap_fields, &keys.piles)
            && let Some(line) = self.line_of(piles)
        {
            let reason = "the fields that `heap` names are the piles, so leave this key out";
            return Err(Error::usage(reason).at_line(line));
        }
        let names_its_piles = piles.is_some() || heap_fields.is_some();
        let piles = (piles.or(heap_fields)).unwrap_or_else(|| default_piles(&layout, abilities));
        let has_cells = abilities.is_some_and(|abilities| abilities.has_cells);
        let limits = self.limits(&layout, heap.as_ref(), if has_cells { &piles } else { &[] })?;
        let script = keys.script.as_ref().map(|text| {
            let source = Source {
                first_line: self.line_of(text),
                is_pure: keys.pure,
                pile_len: heap.as_ref().map(|heap| heap.names.len()),
                ..Source::new(text.get_ref().clone(), self.origin.clone(), caps)
            };
            let loaded = Script::load(source, &layout);
            loaded.map_err(|error| Error::usage(error.reason).at_line(error.line))
        });
        let is_unlimited =
            |&field: &FieldId| !keys.limits.contains_key(layout.name(field).as_str());
        let mut problem = Problem {
            game,
            game_name: keys.game.as_ref().map(|name| name.get_ref().clone()),
            searches_misere: false,
            caps,
            unlimited_fields: layout.ids().filter(is_unlimited).collect(),
            referee: Referee::Nobody,
            names_its_piles,
            framing: framing.unwrap_or(Framing::Eof),
            allows_blank_lines: keys.blank_lines,
            piles,
            template: Template::default(),
            limits,
            script: script.transpose()?,
            layout,
            heap,
        };
        self.read(&keys.heap, |_| check_heap(&problem))?;
        self.read(&keys.framing, |_| problem.check_framing())?;
        self.check_keys_of_framing(&problem)?;
        self.read(&keys.piles, |_| check_pile_types(&problem))?;
        self.read(&keys.game, |_| check_pile_types(&problem))?;
        if problem.has_script_values() {
            self.read(&keys.script, |_| check_pile_types(&problem))?;
        }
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
            _ => refuse!("expected two words: one for a win, and one for a loss"),
        })?;
        let prefix = self.read(&keys.prefix, |prefix| prefix.parse())?;
        problem.template.prefix = prefix.unwrap_or_default();
        self.read(&keys.between, |text| problem.template.set_between(text))?;
        self.read(&keys.game, |_| check_game(&problem, keys.piles.is_some()))?;
        if let Some(misere) = keys.misere.as_ref().filter(|misere| *misere.get_ref()) {
            self.read_value(misere, |_| problem.set_misere())?;
        }
        Ok(problem)
    }
}

/// The fields that hold the piles by default: the last one, or the last two in a game of two piles.
fn default_piles(layout: &Layout, game: Option<Abilities>) -> Vec<FieldId> {
    let last = layout.ids().end - 1;
    let is_pair = game.is_some_and(|game| game.max_piles == 2) && layout.kind(last) == Kind::Number;
    (last.saturating_sub(is_pair.into())..=last).collect()
}

/// Fails unless the script and the layout give the key `heap` a meaning.
fn check_heap(problem: &Problem) -> Result<(), Error> {
    let has_piles = problem.heap_fields().is_some()
        || problem.pile_len() == 1
        || problem.whole_case_hook().is_some();
    if !problem.has_script_values() {
        refuse!("the key `heap` needs a script with moves() or value()");
    }
    if !has_piles {
        refuse!(
            "these names are not all fields of the input, so the script needs wins(), answer() or piles() to say what a case's piles are"
        );
    }
    Ok(())
}

/// Fails if a field that holds piles is not made of numbers from 0.
pub(super) fn check_pile_types(problem: &Problem) -> Result<(), Error> {
    let Problem { layout, piles, .. } = problem;
    let are_used = problem.whole_case_hook().is_none() && problem.heap_fields().is_none();
    match piles.iter().find(|&&field| !layout.is_natural(field)) {
        Some(&field) if are_used => refuse!(
            "`{}` cannot be the piles, which are numbers from 0; name those with the key `piles`, or another kind of pile with the key `heap`",
            layout.name(field)
        ),
        _ => Ok(()),
    }
}

/// Fails if the game does not fit the script or the piles.
fn check_game(problem: &Problem, has_piles_key: bool) -> Result<(), Error> {
    let Problem { layout, piles, .. } = problem;
    let game = match &problem.game {
        GameRule::Fixed(game) => game.abilities(),
        // A field that gives the amounts is unlikely to be meant as the piles too.
        GameRule::FromFields(amounts) => {
            let are_used = problem.whole_case_hook().is_none();
            if are_used && !has_piles_key && amounts.has_field(piles[0]) {
                refuse!(
                    "the last field, `{}`, is part of the game; name the piles with --piles, or the key `piles`",
                    layout.name(piles[0])
                );
            }
            return Ok(());
        }
    };
    // A script's values are added by XOR, so they would silently replace such a game.
    if problem.has_script_values() && !game.is_sum_of_piles {
        refuse!(
            "this game does not add up its piles' values, so the script's value() or moves() cannot serve it; remove the key `game`, or replace them with wins()"
        );
    }
    let count: Option<u64> = piles.iter().map(|&field| layout.fixed_len(field)).sum();
    if game.needs_max_piles && !problem.is_scripted() && count != Some(game.max_piles) {
        refuse!(
            "this game is played on {}; `input` needs fields that hold just that many, named with --piles or the key `piles`",
            plural(game.max_piles, "pile")
        );
    }
    Ok(())
}

/// The fields that the key `piles` names.
fn pile_fields(layout: &Layout, names: &[String]) -> Result<Vec<FieldId>, Error> {
    let fields = names.iter().map(|name| layout.find(name.trim()));
    let fields: Vec<_> = fields.collect::<Result<_, _>>()?;
    if fields.is_empty() || (0..fields.len()).any(|at| fields[..at].contains(&fields[at])) {
        refuse!("the piles must be one field or more, each named once");
    }
    Ok(fields)
}

/// The one of `choices` that has this name. `what` is the noun for them in the error.
pub(super) fn choose<T: Copy>(
    what: &str,
    name: &str,
    choices: &[T],
    name_of: fn(T) -> &'static str,
) -> Result<T, Error> {
    let names: Vec<_> = choices.iter().copied().map(name_of).collect();
    let Some(index) = names.iter().position(|&known| known == name) else {
        let (name, names) = (quote(name.as_bytes()), names.join(", "));
        refuse!("no {what} is named {name}; there are {names}");
    };
    Ok(choices[index])
}
