//! The general path, which answers any whole case of any problem.

use super::buffer::AnswerBuffer;
use super::games::{Games, Knowledge};
use super::piles::{self, PileFields};
use super::result::Answer;
use super::{CaseResult, FailedCase};
use crate::error::CaseError;
use crate::format::{Fields, Report, Splitter};
use crate::game::{Rules, RulesReader, table_limit_or_default};
use crate::memo::Memo;
use crate::problem::Problem;
use crate::random::Random;
use crate::script::{Hook, Instance, Lease, Position};

/// The answer to a case, before it is written. A reply that is remembered owns its text.
pub(crate) enum Reply<Text> {
    Answer(Answer),
    /// A script's own text.
    Text(Text),
}

/// The general path's buffers and running script, which are kept from one case to the next.
pub(crate) struct Evaluator<'a> {
    problem: &'a Problem,
    knowledge: &'a Knowledge,
    splitter: Splitter<'a>,
    games: Games,
    /// The table of the problem's own game.
    table: RulesReader<'a>,
    /// Whether the table stays locked from one case to the next.
    keeps_lock: bool,
    script: Lease<'a>,
    /// Whether the script may grow the game's table, which must then be unlocked.
    script_asks_game: bool,
    /// The replies that were costly, by case, for a pure script.
    memo: Option<Memo<Reply<Box<[u8]>>>>,
    /// Whether the last case was costly.
    was_costly: bool,
    pile_fields: PileFields<'a>,
    /// Whether each case is held to the order and the shape that the limits state.
    checks_structure: bool,
    /// The piles that the script's `piles` has listed.
    piles: Vec<u64>,
    packed_piles: Vec<i64>,
    text: Vec<u8>,
}

impl<'a> Evaluator<'a> {
    pub(crate) fn new(problem: &'a Problem, knowledge: &'a Knowledge) -> Evaluator<'a> {
        Evaluator {
            problem,
            knowledge,
            splitter: Splitter::new(&problem.layout),
            games: Games::new(problem, &knowledge.tables),
            table: knowledge.tables.game.reader(),
            keeps_lock: false,
            script: Lease::new(knowledge.scripts.as_ref()),
            script_asks_game: (problem.script.as_ref())
                .is_some_and(|script| script.may_call_grundy),
            // Otherwise the script remembers each pile's value, and a memo of cases would add
            // nothing.
            memo: (problem.is_pure() && problem.whole_case_hook().is_some()).then(Memo::new),
            pile_fields: PileFields::new(&problem.piles),
            checks_structure: problem.checks_structure(),
            piles: Vec::new(),
            packed_piles: Vec::new(),
            was_costly: true,
            text: Vec::new(),
        }
    }

    /// Releases the running script. It goes back to the pool if there is one, and otherwise the
    /// next input starts a new one.
    pub(crate) fn restart(&mut self) {
        self.script.release();
    }

    /// Starts or ends a run of cases for which the table is locked only once. While it is, no other
    /// thread can grow it, so end the run before waiting for one.
    pub(crate) fn keep_lock(&mut self, keeps_lock: bool) {
        self.keeps_lock = keeps_lock;
        self.table.release();
    }

    /// The table of the problem's own game, within a run that [keeps its lock](Self::keep_lock).
    #[inline]
    pub(crate) fn table(&mut self) -> &mut RulesReader<'a> {
        debug_assert!(self.keeps_lock);
        &mut self.table
    }

    pub(crate) fn reply(&mut self, case: &[u64]) -> Result<Reply<&[u8]>, CaseError> {
        self.check_structure(case)?;
        self.was_costly = true;
        match self.memo.as_mut().and_then(|memo| memo.get(case)) {
            Some(Reply::Answer(answer)) => return Ok(Reply::Answer(*answer)),
            Some(Reply::Text(text)) => text[..].clone_into(&mut self.text),
            None if self.problem.has(Hook::Answer) || self.problem.reports_listed_move() => {
                let text = self.text_of(case)?;
                self.remember(case, text.len(), || Reply::Text(text[..].into()));
                self.text = text;
            }
            None => {
                let answer = self.answer(case, self.problem.template.report)?;
                self.remember(case, 0, || Reply::Answer(answer));
                return Ok(Reply::Answer(answer));
            }
        }
        Ok(Reply::Text(&self.text))
    }

    /// Answers a case as [`Evaluator::reply`] does, but with a listed move as a value and not as
    /// text.
    pub(crate) fn result(&mut self, case: &[u64]) -> Result<CaseResult, CaseError> {
        if !self.problem.reports_listed_move() {
            return Ok(match self.reply(case)? {
                Reply::Answer(answer) => answer.into(),
                Reply::Text(text) => CaseResult::Text(text.to_vec()),
            });
        }
        self.check_structure(case)?;
        let has_count = self.problem.template.report.has_count();
        self.check_piles(case)?;
        self.with_moves(case, |position| {
            Ok(CaseResult::ListedMove {
                first: position.first_move()?,
                count: has_count.then(|| position.count_moves()).transpose()?,
            })
        })
    }

    fn text_of(&mut self, case: &[u64]) -> Result<Vec<u8>, CaseError> {
        let report = self.problem.template.report;
        if report != Report::Winner {
            self.check_piles(case)?;
            return self.with_moves(case, |position| piles::move_text(position, report));
        }
        let mut text = std::mem::take(&mut self.text);
        self.with_script(case, |script, fields| script.text(fields, &mut text))?;
        Ok(text)
    }

    /// Remembers a reply if it was costly. `bytes` is the memory that the reply owns.
    #[inline]
    fn remember(&mut self, case: &[u64], bytes: usize, reply: impl FnOnce() -> Reply<Box<[u8]>>) {
        if let Some(memo) = &mut self.memo
            && self.was_costly
        {
            memo.insert(case, bytes, reply);
        }
    }

    /// Calls [`Instance::wins_each`], except while cases are costly and may be remembered.
    #[inline]
    pub(super) fn wins_each(
        &mut self,
        cases: &[u64],
        take: impl FnMut(bool),
    ) -> Result<(), CaseError> {
        if self.was_costly && self.memo.is_some() {
            return Ok(());
        }
        let result = self.instance().wins_each(cases, take);
        result.or_else(|error| self.recover(error, false))
    }

    /// Fails if a case from an input lacks the order or the shape that the script may rely on.
    #[inline]
    pub(crate) fn check_structure(&mut self, case: &[u64]) -> Result<(), CaseError> {
        if !self.checks_structure {
            return Ok(());
        }
        let fields = self.splitter.split(case);
        self.problem.limits.check_structure(fields, &mut self.piles)
    }

    /// Answers the case that has the number `case`.
    pub(crate) fn write(
        &mut self,
        case: u64,
        numbers: &[u64],
        output: &mut AnswerBuffer<'_>,
    ) -> Result<(), FailedCase> {
        let reply = self.reply(numbers);
        let plain_winner = match reply.map_err(|error| FailedCase { case, error })? {
            Reply::Answer(answer) => {
                output.push(case, answer);
                answer.winner()
            }
            Reply::Text(text) => {
                output.push_text(case, text);
                None
            }
        };
        output.count_wins(|| {
            // Another call could change the later answers of a script that keeps state.
            let may_ask = self.problem.is_pure() || !self.problem.has(Hook::Answer);
            let ask = || may_ask.then(|| self.wins(numbers).ok()?)?;
            plain_winner.or_else(ask).map(u64::from)
        });
        Ok(())
    }

    /// Whether the first player wins, if the problem has a winner.
    pub(crate) fn wins(&mut self, case: &[u64]) -> Result<Option<bool>, CaseError> {
        if !self.problem.has_winner() {
            return Ok(None);
        }
        let is_remembered = self.memo.is_some()
            && self.problem.template.report == Report::Winner
            && !self.problem.has(Hook::Answer);
        if is_remembered {
            let reply = self.reply(case)?;
            return Ok(Some(matches!(reply, Reply::Answer(Answer::Winner(true)))));
        }
        Ok(self.answer(case, Report::Winner)?.winner())
    }

    fn answer(&mut self, case: &[u64], report: Report) -> Result<Answer, CaseError> {
        self.problem.check_referee()?;
        if report != Report::Winner {
            self.check_piles(case)?;
        } else if self.problem.has(Hook::Wins) {
            let wins = self.with_script(case, |script, fields| script.ask(Hook::Wins, fields));
            return wins.map(Answer::Winner);
        }
        self.answer_by_piles(case, report)
    }

    /// Fails if the script's `wins` disagrees with the XOR of the piles. Their values and moves
    /// would then not be those of the case.
    #[inline]
    fn check_piles(&mut self, case: &[u64]) -> Result<(), CaseError> {
        let agrees = !self.problem.has(Hook::Wins)
            || self.answer(case, Report::Winner)? == self.answer_by_piles(case, Report::Winner)?;
        agrees.then_some(()).ok_or(CaseError::WinsDisagrees)
    }

    fn answer_by_piles(&mut self, case: &[u64], report: Report) -> Result<Answer, CaseError> {
        if self.problem.has_script_values() {
            if report == Report::Count {
                let count = self.with_moves(case, |position| position.count_moves());
                return count.map(Answer::Count);
            } else if self.problem.searches_misere {
                return self.with_moves(case, |position| Ok(Answer::Winner(position.value != 0)));
            }
            let problem = self.problem;
            let mut piles = std::mem::take(&mut self.piles);
            let mut packed = std::mem::take(&mut self.packed_piles);
            let value = self.with_script(case, |script, fields| {
                piles::value(problem, script, fields, (&mut piles, &mut packed))
            })?;
            (self.piles, self.packed_piles) = (piles, packed);
            return Ok(Answer::of_value(report, value.into()));
        }
        self.with_position(case, |rules, piles| Answer::of(report, rules, piles))
    }

    /// Calls `visit` with a case's position, for a problem whose script has `moves`.
    pub(crate) fn with_moves<T>(
        &mut self,
        case: &[u64],
        mut visit: impl FnMut(&mut Position<'_>) -> Result<T, CaseError>,
    ) -> Result<T, CaseError> {
        let problem = self.problem;
        self.with_script(case, |script, fields| {
            let piles = piles::components(problem, script, fields)?;
            visit(&mut Position::new(script, piles)?)
        })
    }

    /// Answers a case, and returns each pile that a search had to visit for it, with its value. A
    /// pile comes after those that its moves lead to.
    pub(crate) fn newly_reached(
        &mut self,
        case: &[u64],
    ) -> Result<Vec<(Vec<crate::game::Component>, u64)>, CaseError> {
        self.instance().take_found();
        self.reply(case)?;
        Ok(self.instance().take_found())
    }

    /// Calls `visit` with the rules of a case's game and with its piles, for a problem whose script
    /// has no values.
    #[inline]
    pub(crate) fn with_position<T>(
        &mut self,
        case: &[u64],
        visit: impl FnOnce(&dyn Rules, &[u64]) -> T,
    ) -> Result<T, CaseError> {
        let is_listed = self.problem.has(Hook::Piles);
        if is_listed {
            let mut piles = std::mem::take(&mut self.piles);
            self.with_script(case, |script, fields| script.piles(fields, &mut piles))?;
            self.piles = piles;
        }
        let fields = self.splitter.split(case);
        let piles = if is_listed {
            &self.piles
        } else {
            self.pile_fields.get(fields)
        };
        let result = (self.games).play(&mut self.table, fields, piles, |rules| visit(rules, piles));
        if !self.keeps_lock {
            self.table.release();
        }
        result
    }

    /// Whether a case meets the script's `valid`, if it has one.
    pub(crate) fn is_valid(&mut self, case: &[u64]) -> Result<bool, CaseError> {
        if !self.problem.has(Hook::Valid) {
            return Ok(true);
        }
        self.with_script(case, |script, fields| script.ask(Hook::Valid, fields))
    }

    /// The case as the script's `adjust` leaves it.
    pub(crate) fn adjusted(
        &mut self,
        case: &[u64],
        win: bool,
        random: &mut Random,
    ) -> Result<Vec<u64>, CaseError> {
        self.with_script(case, |script, fields| {
            let columns = script.adjust(fields, win, random)?;
            fields.layout.join(&columns).map_err(|field| {
                let name = fields.layout.name(field);
                let reason =
                    format!("adjust() left `{name}` with another length than the case states");
                script.error_in(Hook::Adjust, reason)
            })
        })
    }

    /// Begins a case in the script, and runs `call`. A pure script that runs out of memory gets one
    /// more try.
    #[inline]
    pub(crate) fn with_script<T>(
        &mut self,
        case: &[u64],
        mut call: impl FnMut(&mut Instance, Fields<'_>) -> Result<T, CaseError>,
    ) -> Result<T, CaseError> {
        if self.script_asks_game {
            self.table.release();
        }
        let mut may_retry = true;
        loop {
            let start = || start(self.problem, self.knowledge);
            let (script, fields) = (self.script.get_or_start(start), self.splitter.split(case));
            let begun = script.begin_case(fields);
            match begun.and_then(|()| call(script, fields)) {
                Ok(result) => {
                    self.was_costly = script.was_costly(case.len());
                    return Ok(result);
                }
                Err(error) => self.recover(error, std::mem::take(&mut may_retry))?,
            }
        }
    }

    pub(crate) fn instance(&mut self) -> &mut Instance {
        (self.script).get_or_start(|| start(self.problem, self.knowledge))
    }

    /// Discards the script after an error, and returns `Ok` if the case is to be tried again. A
    /// pure script may have filled its memory with a cache of earlier cases, and no result may
    /// depend on which cases a thread got.
    #[cold]
    fn recover(&mut self, error: CaseError, may_retry: bool) -> Result<(), CaseError> {
        self.script.discard();
        let is_full = matches!(&error, CaseError::Script(script) if script.is_out_of_memory);
        let retries = is_full && may_retry && self.problem.is_pure();
        if retries { Ok(()) } else { Err(error) }
    }
}

#[cold]
fn start(problem: &Problem, knowledge: &Knowledge) -> Instance {
    let script = problem.script.as_ref().expect("a hook was found");
    let game = Box::new(Games::new(problem, &knowledge.tables));
    let table_limit = table_limit_or_default(knowledge.tables.limit);
    Instance::new(script, table_limit, Some(game))
}
