//! The variants of a problem that commands derive from it: in misère play, with its formulas taken
//! out, or with its parameters fixed.

use super::{GameRule, Problem};
use crate::error::{CaseError, Error, refuse};
use crate::format::{FieldId, Kind, RangeEnd, Report, Splitter};
use crate::game::{Game, NO_MISERE_VALUES};
use crate::script::{Hook, Instance, Script};

/// The default limits where misère play needs a search, whose cost grows quickly with both.
const MISERE_PILES: u64 = 4;
const MISERE_PILE_SIZE: u64 = 12;
/// The default limit there for a case that has just one pile.
const MISERE_ONLY_PILE: u64 = 30;

impl Problem {
    /// Changes the game to misère play, in which the player who cannot move wins.
    ///
    /// Nim has a formula for that. Any other game is searched, so only small positions get an answer,
    /// and limits that the problem does not state become small too.
    ///
    /// ```
    /// use grundy::{Problem, Solver};
    ///
    /// let solver = Solver::new("kayles".parse::<Problem>()?.with_misere()?);
    /// assert!(!solver.first_player_wins(&[9])?);
    /// assert_eq!(solver.value(&[9])?, None);
    /// # Ok::<(), grundy::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// Each pile must be played by itself, and the report cannot be [`Report::Value`]. A script's
    /// formulas hold only in normal play, so it must have a `moves` that can replace them.
    pub fn with_misere(mut self) -> Result<Problem, Error> {
        if self.is_misere() {
            return Ok(self);
        }
        let has_replaceable_wins = self.wins_restates_moves();
        if let Some(script) = &mut self.script {
            if has_replaceable_wins {
                script.ignore(&[Hook::Wins]);
            }
            let is_formula = |&hook: &Hook| hook != Hook::Piles || !script.has(Hook::Moves);
            let mut formulas = Hook::OF_WHOLE_CASE.into_iter().filter(is_formula);
            if let Some(hook) = formulas.find(|&hook| script.has(hook)) {
                refuse!(
                    "this problem's {}() is written for normal play; for misère play, rewrite it in a copy of the problem's file, and add `misere = true`",
                    hook.name()
                );
            }
        }
        self.set_misere()?;
        Ok(self)
    }

    /// Changes the game to misère play, and takes the script's `wins`, `answer` and `piles` to be
    /// written for that.
    pub(super) fn set_misere(&mut self) -> Result<(), Error> {
        if self.template.report == Report::Value {
            refuse!("{NO_MISERE_VALUES}");
        } else if self.has(Hook::Value) && !self.has(Hook::Moves) {
            refuse!("value() is of no use in misère play; give the script the rule, as moves()");
        }
        match self.fixed_game() {
            Some(Game::Nim | Game::MisereNim) => {
                self.game = GameRule::Fixed(Game::MisereNim);
                self.game_name = Some("misere-nim".into());
            }
            Some(game) if !game.abilities().is_sum_of_piles => refuse!(
                "this game's formula is only for normal play; for misère play, write a problem file with its rule as moves(), and no key `game`"
            ),
            _ => {
                self.searches_misere = true;
                self.narrow_default_limits();
            }
        }
        if let Some(script) = &mut self.script {
            script.source.is_misere = self.searches_misere;
            script.ignore(&[Hook::Value]);
        }
        self.imply_game();
        Ok(())
    }

    /// Lowers the unstated limits of the piles and of their number to what a search can afford.
    fn narrow_default_limits(&mut self) {
        let layout = &self.layout;
        for &field in self.piles.iter().filter(|&&field| layout.is_natural(field)) {
            let counts = [layout.length_field(field), layout.repeats_field(field)];
            let counts = counts.into_iter().flatten().map(|id| (id, MISERE_PILES));
            let is_alone = self.piles.len() == 1 && layout.kind(field) == Kind::Number;
            let size = if is_alone {
                MISERE_ONLY_PILE
            } else {
                MISERE_PILE_SIZE
            };
            for (field, max) in counts.chain([(field, size)]) {
                if self.unlimited_fields.contains(&field) {
                    let limit = &mut self.limits.fields[field];
                    limit.high = RangeEnd::Number(max.min(*limit.numbers().end()));
                }
            }
        }
    }

    /// Whether the player who cannot move wins.
    pub(crate) fn is_misere(&self) -> bool {
        self.searches_misere || matches!(self.fixed_game(), Some(Game::MisereNim))
    }

    /// A copy of the problem that goes by `moves`, and not by the formulas that stand in for it. It
    /// keeps the functions that say what a case's piles are.
    pub(crate) fn without_formulas(&self) -> Problem {
        let mut rule = self.clone();
        if let Some(script) = &mut rule.script {
            script.ignore(if self.has_known_piles() {
                &[Hook::Value, Hook::Wins, Hook::Answer]
            } else {
                &[Hook::Value]
            });
        }
        rule.template.report = Report::Winner;
        rule
    }

    /// Whether `moves` can decide a case by itself, so that `wins` can be compared with it.
    pub(crate) fn has_wins_and_moves(&self) -> bool {
        self.has(Hook::Wins)
            && self.has(Hook::Moves)
            && self.has_known_piles()
            && self.without_formulas().has_obvious_piles()
    }

    /// Whether `wins` is only a formula for what `moves` says, so that the two must agree. It may be
    /// more if it builds on the piles' values, as for a ring that the first move opens into a row.
    pub(crate) fn wins_restates_moves(&self) -> bool {
        self.has_wins_and_moves() && !self.script.iter().any(Script::wins_uses_values)
    }

    /// Makes the script search for each pile's value and not fill a table, so that it is known which
    /// piles a case reaches.
    pub(crate) fn searching(mut self) -> Problem {
        if let Some(script) = &mut self.script {
            script.source.pile_len.get_or_insert(1);
        }
        self
    }

    /// Limits a case to the fewest piles allowed, but at least one. It does nothing if another limit
    /// or the script may depend on their number.
    pub(crate) fn keep_fewest_piles(&mut self) {
        let count = match self.heap {
            Some(_) => self.layout.repeats_field(self.piles[0]),
            None => self.layout.length_field(self.piles[0]),
        };
        let is_free = |&count: &FieldId| {
            let limits = &self.limits.fields;
            let mut ends = limits.iter().flat_map(|limit| [limit.low, limit.high]);
            limits[count].is_plain()
                && !ends.any(|end| matches!(end, RangeEnd::Field(field, _) if field == count))
        };
        if let Some(count) = count.filter(is_free)
            && !self.has(Hook::Valid)
            && self.whole_case_hook().is_none()
        {
            let limit = &mut self.limits.fields[count];
            let (min, max) = limit.numbers().into_inner();
            limit.high = RangeEnd::Number(min.max(1).min(max));
        }
    }

    /// Whether a field is a *parameter*: one that the moves or the value of a pile may depend on.
    pub(crate) fn is_parameter(&self, field: FieldId) -> bool {
        match (&self.script, &self.game) {
            (Some(script), _) if script.has_values() => script.values_use(field),
            (_, GameRule::FromFields(amounts)) => amounts.has_field(field),
            (_, GameRule::Fixed(_)) => false,
        }
    }

    /// The value of a field that is a single number, if its limit allows only one.
    pub(crate) fn fixed_number(&self, field: FieldId) -> Option<i128> {
        let (limit, field_type) = (self.limits.fields[field], self.layout.field_type(field));
        let is_single = self.layout.kind(field) == Kind::Number && field_type.is_number();
        let number = field_type.integer(limit.low.number()?);
        (is_single && limit.low == limit.high).then_some(number)
    }

    /// Gives the parameters the values that they have in `case`, so that a pile has a value with no
    /// case around it.
    pub(crate) fn fix_parameters(&mut self, case: &[u64]) -> Result<(), CaseError> {
        if let GameRule::FromFields(amounts) = &self.game {
            self.game = GameRule::Fixed(amounts.game(Splitter::new(&self.layout).split(case))?);
        }
        self.script.iter_mut().try_for_each(|it| it.fix_case(case))
    }

    /// Starts the script with no case. Its values then fail if they depend on a parameter that is not
    /// [fixed](Problem::fix_parameters).
    pub(crate) fn script_without_case(&self, table_limit: u64) -> Instance {
        let script = self.script.as_ref().expect("a hook was found");
        script.start_without_case(table_limit)
    }
}
