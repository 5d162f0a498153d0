//! A judge's problem as data: a format, a game, and perhaps a script.

mod build;
pub(crate) mod catalog;
pub(crate) mod file;
pub(crate) mod game_name;
mod heap;
mod limits;
pub(crate) mod lookup;
mod rule;
#[cfg(test)]
mod tests;

use std::str::FromStr;

use self::file::ProblemFile;
pub(crate) use self::game_name::{GameRule, Term};
use self::heap::HeapForm;
pub(crate) use self::heap::{piles_in, with_pile};
use crate::error::{CaseError, Error, refuse};
use crate::format::{
    COUNT_LEN, FieldId, Framing, Kind, Layout, Limits, MAX_CASE_LEN, Prefix, Ranges, Report, Shape,
    Template,
};
use crate::game::{Accumulator, Game, MoveForm, NO_MISERE_VALUES};
use crate::script::{self, Caps, Hook, Script};

/// A game, with the format of its input and its answers.
///
/// Parse the name of a judge's problem or of a game, in any letter case, and then change what
/// differs. `grundy list` shows the names. For any other problem, see [`Problem::from_toml`].
///
/// ```
/// use grundy::{Framing, Problem};
///
/// let problem: Problem = "sub:1,3,4".parse()?;
/// let problem = problem.with_framing(Framing::Count).with_words("Alice", "Bob")?;
/// # Ok::<(), grundy::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Problem {
    pub(crate) game: GameRule,
    /// The text of the key `game`, if the problem has that key.
    pub(crate) game_name: Option<String>,
    /// Whether the play is misère, and the game has no formula for that. The winners then come from a
    /// search, and no table or fast path of the game applies.
    pub(crate) searches_misere: bool,
    /// What a script or a search may use for one case.
    pub(crate) caps: Caps,
    /// The fields for which the problem states no limit.
    unlimited_fields: Vec<FieldId>,
    referee: Referee,
    pub(crate) framing: Framing,
    /// Whether any number of blank lines may separate the cases of a valid input.
    pub(crate) allows_blank_lines: bool,
    pub(crate) layout: Layout,
    /// The fields that hold the piles, unless the script lists them.
    pub(crate) piles: Vec<FieldId>,
    /// Whether a key names the fields of the piles. If none does, the last field holds them.
    names_its_piles: bool,
    /// What a pile is made of, if the problem has the key `heap`. Its value then comes from a search,
    /// and not from a table.
    pub(crate) heap: Option<HeapForm>,
    pub(crate) template: Template,
    pub(crate) limits: Limits,
    pub(crate) script: Option<Script>,
}

/// Who answers a problem's cases. This is decided once, and every command follows it.
#[derive(Clone, Copy, Debug, Eq, PartialEq)]
enum Referee {
    /// The problem states no game, so only another program can answer.
    Nobody,
    /// The problem states a game, but more than one field could be its piles.
    UnknownPiles,
    /// The problem's own game or script.
    Game,
}

/// The length of the longest case that can be answered, in numbers, and the error for a longer one.
pub(crate) struct CaseLimit {
    pub(crate) numbers: u64,
    pub(crate) error: CaseError,
}

impl Problem {
    /// Reads the text of a problem file. `grundy show NAME` prints examples.
    ///
    /// ```
    /// let problem = grundy::Problem::from_toml(r#"
    ///     input = "n m"
    ///     piles = "n"
    ///     game = "sub:1..m"
    /// "#)?;
    /// let mut answers = Vec::new();
    /// grundy::Solver::new(problem).solve(&b"23 2\n4 3\n"[..], &mut answers, drop)?;
    /// assert_eq!(answers, b"Yes\nNo\n");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    ///
    /// A mistake in the text has its [line](Error::line). A script needs the `lua` feature.
    pub fn from_toml(text: &str) -> Result<Problem, Error> {
        ProblemFile::parse(text, "<problem>")?.build(Caps::default())
    }

    /// Changes how the input says where its cases end. With [`Framing::Zero`], a case must start with
    /// a number, or no terminator is ever found.
    #[must_use]
    pub fn with_framing(self, framing: Framing) -> Problem {
        Problem { framing, ..self }
    }

    /// Changes what is written for each case. A new report drops the text before each answer, such
    /// as the `Game t: ` of `stones`.
    ///
    /// # Errors
    ///
    /// Misère play has no Grundy values, and the moves of a game that splits piles are not counted.
    /// A script supports only the reports that its functions can give.
    pub fn with_report(mut self, report: Report) -> Result<Problem, Error> {
        self.set_report(report)?;
        self.imply_game();
        Ok(self)
    }

    /// Changes the words for a win and for a loss of the first player.
    ///
    /// # Errors
    ///
    /// The report must be [`Report::Winner`]. The words must differ, and each must be 1 to 60
    /// bytes of printable text with no space at either end.
    pub fn with_words(mut self, win: &str, lose: &str) -> Result<Problem, Error> {
        if self.has(Hook::Answer) {
            refuse!("the script's answer() writes the answers, so it has no use for words");
        }
        self.template.set_words(win, lose)?;
        self.imply_game();
        Ok(self)
    }

    fn set_report(&mut self, report: Report) -> Result<(), Error> {
        if report == self.template.report {
            return Ok(());
        }
        match (report, self.move_form()) {
            (Report::Winner, _) => {}
            (Report::Value, _) if self.searches_misere => refuse!("{NO_MISERE_VALUES}"),
            _ if self.has(Hook::Moves) && self.has_known_piles() => {}
            _ if self.has(Hook::Answer) => {
                refuse!("the script's answer() writes the answers, so there is no other report")
            }
            _ if self.has(Hook::Wins) && !self.has_known_piles() => {
                refuse!(
                    "the script's wins() gives only the winner; add moves() for any other report"
                )
            }
            (Report::Value, _) => {
                if let Some(reason) = self.fixed_game().and_then(|it| it.abilities().no_values) {
                    refuse!("{reason}");
                }
            }
            (_, None) => refuse!("the script gives Grundy values, and names no moves"),
            (_, Some(MoveForm::TakeOrSplit)) if report.has_count() => refuse!(
                "moves are not counted in a game that splits piles: judges differ on whether mirrored splits are one move"
            ),
            _ => {}
        }
        self.template.report = report;
        self.template.prefix = Prefix::default();
        Ok(())
    }

    /// Whether the script has this function. Its `answer` counts only with the report `winner`, as any
    /// other report replaces it.
    #[inline]
    pub(crate) fn has(&self, hook: Hook) -> bool {
        let is_replaced = hook == Hook::Answer && self.template.report != Report::Winner;
        !is_replaced && self.script.as_ref().is_some_and(|script| script.has(hook))
    }

    /// The fields that make up a case's piles, if the key `heap` names fields.
    pub(crate) fn heap_fields(&self) -> Option<&[FieldId]> {
        self.heap.as_ref()?.fields.as_deref()
    }

    /// The number of values that make up a pile.
    pub(crate) fn pile_len(&self) -> usize {
        self.heap.as_ref().map_or(1, |heap| heap.names.len())
    }

    /// Whether the piles of a case are known, even if `wins` or `answer` decides it. They are not if
    /// such a function calls `grundy`, since it may then play on piles of its own making.
    pub(crate) fn has_known_piles(&self) -> bool {
        let is_decided = self.has(Hook::Wins) || self.has(Hook::Answer);
        let calls_grundy = (self.script.iter())
            .any(|script| script.asks_grundy(Hook::Wins) || script.asks_grundy(Hook::Answer));
        !is_decided
            || self.has(Hook::Piles)
            || self.heap_fields().is_some()
            || self.has(Hook::Moves) && self.pile_len() == 1 && !calls_grundy
    }

    /// Whether the report has a move that comes from the script's `moves`.
    pub(crate) fn reports_listed_move(&self) -> bool {
        self.template.report.has_move() && self.has(Hook::Moves)
    }

    /// Whether any winning move is right, and not only the first.
    pub(crate) fn has_several_right_answers(&self) -> bool {
        let takes_any = |game: &Game| !game.abilities().demands_first_move;
        self.template.report.has_move() && self.fixed_game().is_none_or(takes_any)
    }

    /// Whether the problem says how a case is answered. If it does not, it need not be a game at all.
    pub(crate) fn states_a_game(&self) -> bool {
        self.referee != Referee::Nobody
    }

    /// The problem with only its format and its limits, for a run that must not play the game.
    pub(crate) fn without_game(mut self) -> Problem {
        self.referee = Referee::Nobody;
        self
    }

    /// Whether the problem can answer its own cases.
    pub(crate) fn plays_game(&self) -> bool {
        self.referee == Referee::Game
    }

    /// Fails unless the problem can answer its own cases.
    #[inline]
    pub(crate) fn check_referee(&self) -> Result<(), CaseError> {
        match self.referee {
            Referee::Nobody => Err(CaseError::NoGame),
            Referee::UnknownPiles => Err(CaseError::UnknownPiles),
            Referee::Game => Ok(()),
        }
    }

    /// Records that the problem has a key which only a game can have. If it names no game, the game is
    /// Nim, unless the last field cannot hold piles.
    fn imply_game(&mut self) {
        if self.referee == Referee::Nobody && build::check_pile_types(self).is_ok() {
            self.referee = if self.has_obvious_piles() {
                Referee::Game
            } else {
                Referee::UnknownPiles
            };
        }
    }

    /// Whether it is clear which fields hold the piles. It is if they are the only list, or if every
    /// other field has a use of its own.
    fn has_obvious_piles(&self) -> bool {
        let layout = &self.layout;
        let is_list = |&field: &FieldId| layout.kind(field) != Kind::Number;
        let is_used = |field: FieldId| {
            self.limits.is_size(layout, field)
                || matches!(&self.game, GameRule::FromFields(amounts) if amounts.has_field(field))
                || (self.script.iter())
                    .any(|script| script.values_use(field) || script.seems_to_need_heap_key())
        };
        let mut others = layout.ids().filter(|field| !self.piles.contains(field));
        self.names_its_piles
            || self.whole_case_hook().is_some()
            || layout.ids().filter(is_list).eq(self.piles.iter().copied())
            || others.all(is_used)
    }

    /// A warning for each key that does not do what it seems to.
    pub(crate) fn misleading_keys(&self) -> impl Iterator<Item = &str> {
        let mut warnings = Vec::new();
        if self.has(Hook::Answer) && self.template.words != Template::default().words {
            warnings.push("`words` has no effect, as the script's answer() writes the answers");
        }
        if self.has_script_values() && self.game_name.is_some() {
            warnings.push("`game` has no effect, as the script gives piles their values");
        }
        let is_unused = !self.layout.is_length(0)
            && !self.piles.contains(&0)
            && !self.is_parameter(0)
            && !self.script.iter().any(|script| script.uses(0));
        let is_named_as_count = matches!(self.layout.name(0).as_str(), "t" | "T");
        if self.framing == Framing::Count && is_named_as_count && is_unused {
            warnings.push("the framing `count` reads the number of cases itself, and `input` is one case; leave out its first field");
        }
        let of_script = self.script.as_ref().and_then(|it| it.warning.as_deref());
        warnings.into_iter().chain(of_script)
    }

    /// Whether a script gives piles their values, in place of the game.
    pub(crate) fn has_script_values(&self) -> bool {
        self.script.as_ref().is_some_and(Script::has_values)
    }

    /// The function of the script that needs a whole case, if it has one. A list of piles is then not
    /// enough to decide the game.
    pub(crate) fn whole_case_hook(&self) -> Option<Hook> {
        Hook::OF_WHOLE_CASE.into_iter().find(|&hook| self.has(hook))
    }

    /// Whether a case would end the input instead of getting an answer.
    #[inline]
    pub(crate) fn is_terminator(&self, case: &[u64]) -> bool {
        self.layout.is_terminator(self.framing, case)
    }

    /// Whether the scanner can read an input. If not, it is read a word at a time, on one thread.
    pub(crate) fn suits_scanner(&self) -> bool {
        self.layout.has_only_naturals() && self.layout.unusual_terminator(self.framing).is_none()
    }

    /// The minimum number of cases in a valid input.
    pub(crate) fn min_cases(&self) -> u64 {
        match self.framing {
            Framing::One => 1,
            _ => self.limits.min_cases,
        }
    }

    /// The maximum number of cases in a valid input, if the framing, a limit or a total caps them.
    pub(crate) fn max_cases(&self) -> Option<u64> {
        let (limits, ranges) = (&self.limits, self.case_ranges().ok()?);
        let by_total = |id: FieldId| limits.fields[id].total?.checked_div(ranges.min_sum(id));
        let stated = match self.framing {
            Framing::One => Some(1),
            _ => Some(limits.max_cases).filter(|&max| max < u64::MAX),
        };
        self.layout.ids().filter_map(by_total).chain(stated).min()
    }

    /// Whether an input has so few cases that it may well lack one outcome.
    pub(crate) fn has_few_cases(&self) -> bool {
        self.max_cases().is_some_and(|max| max < 4)
    }

    /// The maximum sum of a field in one drawn case, if it has a total. Any
    /// [`Problem::min_cases`] such cases fit in one input.
    pub(crate) fn case_total(&self, field: FieldId) -> Option<u64> {
        Some(self.limits.fields[field].total? / self.min_cases())
    }

    /// Fails if the framing needs a terminator, and the layout has none.
    pub(crate) fn check_framing(&self) -> Result<(), Error> {
        if self.framing == Framing::Zero && self.layout.terminator().len() == 0 {
            refuse!(
                "the framing `zero` needs a case that starts with a number, or the key `terminator`"
            );
        }
        Ok(())
    }

    /// The ranges that the limits imply for the fields of a case. They leave out a terminator of one 0.
    pub(crate) fn case_ranges(&self) -> Result<Ranges<'_>, Error> {
        let mut ranges = Ranges::stated(&self.layout, &self.limits);
        let ends_at_zero = self.framing == Framing::Zero && self.layout.terminator().eq([0]);
        if ends_at_zero && self.layout.is_natural(0) {
            ranges.forbid_opening_zero();
        }
        ranges.with_implications()
    }

    /// The named game whose rules answer every case. It is `None` if each case states its own game, or
    /// if a script or a search of misère play takes the place of those rules.
    pub(crate) fn fixed_game(&self) -> Option<&Game> {
        match &self.game {
            GameRule::Fixed(game) if !self.has_script_values() && !self.searches_misere => {
                Some(game)
            }
            _ => None,
        }
    }

    /// The game that gives piles their values in every case.
    pub(crate) fn valuing_game(&self) -> Result<Game, Error> {
        let is_decided = self.has(Hook::Answer) || self.has(Hook::Wins) && !self.has(Hook::Piles);
        let is_one_number =
            |heap: &HeapForm| heap.names.len() == 1 && heap.has_only_numbers(&self.layout);
        match (&self.script, &self.game) {
            _ if !self.states_a_game() => Err(CaseError::NoGame.into()),
            _ if !self.heap.as_ref().is_none_or(is_one_number) => refuse!(
                "a pile of this problem is more than one number, so its values make no sequence; look at them with `grundy table`"
            ),
            (Some(script), _) if script.has_values() => Ok(script::standalone_game(script)),
            (_, GameRule::FromFields(_)) => refuse!(
                "each case of this problem states its own game; give a whole case to `solve` or `explain --case`"
            ),
            _ if is_decided && self.game_name.is_none() => refuse!(
                "this problem's script decides each case as a whole, and gives piles no values; give a case to `explain --case`"
            ),
            (_, GameRule::Fixed(game)) => Ok(game.clone()),
        }
    }

    /// The [game that values the piles](Problem::valuing_game), if it has a table of values.
    pub(crate) fn table_game(&self) -> Result<Game, Error> {
        if self.is_misere() {
            refuse!(
                "misère play has no table of its own, as piles have no Grundy values; `grundy table` lists who wins the cases"
            );
        }
        let game = self.valuing_game()?;
        if !game.abilities().has_table {
            refuse!(
                "this game has no table of its own, as single piles have no Grundy values; `grundy table` lists its cases"
            );
        }
        Ok(game)
    }

    /// The [game that values the piles](Problem::valuing_game), if a list of piles is a whole position.
    pub(crate) fn pile_game(&self) -> Result<Game, Error> {
        let game = self.valuing_game()?;
        match self.whole_case_hook() {
            Some(hook) => refuse!(
                "this problem's {}() needs a whole case, and not only piles; give one to `solve` or `explain --case`",
                hook.name()
            ),
            None => Ok(game),
        }
    }

    /// How a move of the named game is written. It is `None` if a script takes the game's place.
    pub(crate) fn move_form(&self) -> Option<MoveForm> {
        match &self.game {
            _ if self.has_script_values() => None,
            GameRule::Fixed(game) => game.abilities().moves,
            GameRule::FromFields(_) => Some(MoveForm::Take),
        }
    }

    /// Whether the problem can say who wins a case. A script that has only `answer` cannot.
    pub(crate) fn has_winner(&self) -> bool {
        self.plays_game() && (!self.has(Hook::Answer) || self.has(Hook::Wins))
    }

    /// Whether the problem has a pure script, which may run on any thread and have its results cached.
    pub(crate) fn is_pure(&self) -> bool {
        (self.script.as_ref()).is_some_and(|script| script.source.is_pure)
    }

    /// Whether a case may take far longer to draw or to answer than to read.
    pub(crate) fn has_costly_cases(&self) -> bool {
        self.script.is_some() || self.fixed_game().is_none()
    }

    /// Whether each case must be checked for the order and the shape that the limits state. A script
    /// may rely on those, while a named game accepts any piles.
    pub(crate) fn checks_structure(&self) -> bool {
        self.is_scripted() && self.limits.state_a_structure()
    }

    /// Whether a script helps to compute the answers.
    pub(crate) fn is_scripted(&self) -> bool {
        self.has_script_values() || self.whole_case_hook().is_some()
    }

    /// The game, if each case is simply a count and that many of its piles.
    pub(crate) fn counted_game(&self) -> Option<&Game> {
        let is_counted =
            matches!(self.layout.shape(), Shape::Counted { .. }) && self.piles == [COUNT_LEN];
        if !is_counted || !self.plays_game() || self.is_scripted() {
            return None;
        }
        self.fixed_game()
    }

    /// An empty summary for a case that spans chunks, or `None` if such a case must be kept whole.
    pub(crate) fn accumulator(&self) -> Option<Accumulator> {
        self.counted_game()?
            .accumulator(self.template.report.needs_moves())
    }

    /// The longest case that can be answered.
    pub(crate) fn case_limit(&self) -> CaseLimit {
        let Some(game) = self.counted_game() else {
            let numbers = MAX_CASE_LEN;
            let error = CaseError::Numbers { limit: numbers };
            return CaseLimit { numbers, error };
        };
        let game = game.abilities();
        let mut limit = game.max_piles;
        if self.accumulator().is_none() {
            limit = (limit.min(game.max_held_piles)).min(MAX_CASE_LEN - COUNT_LEN as u64);
        }
        CaseLimit {
            numbers: limit.saturating_add(COUNT_LEN as u64),
            error: CaseError::Piles { limit },
        }
    }
}

impl FromStr for Problem {
    type Err = Error;

    fn from_str(name: &str) -> Result<Problem, Error> {
        lookup::find(name)?.build(Caps::default())
    }
}
