//! Feeds a program batches of cases until it fails, and then shrinks the failure.

mod batches;
mod shrink;
mod trial;

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use self::batches::{Batch, Batches};
pub(crate) use self::trial::{Evidence, Failure, Program};
use self::trial::{Seat, Trials};
use super::check::CheckError;
use super::generate::{GenerateError, InputText};
use crate::error::{CaseError, Error, LimitError};
use crate::format::{COUNT_LEN, MAX_CASE_LEN};
use crate::stream::{Solver, for_each_batch};

pub(crate) struct Campaign<'a> {
    pub(crate) solver: &'a Solver,
    pub(crate) program: Program,
    pub(crate) seed: u64,
    pub(crate) cases: u64,
    pub(crate) duration: Duration,
    pub(crate) jobs: usize,
}

#[derive(Default)]
pub(crate) struct Outcome {
    pub(crate) passed_cases: u64,
    pub(crate) passed_runs: u64,
    /// Time-outs that did not repeat. A busy machine causes those, so they are not findings.
    pub(crate) stalls: u64,
    pub(crate) finding: Option<Finding>,
}

pub(crate) struct Finding {
    pub(crate) evidence: Evidence,
    pub(crate) repeats: Repeats,
    /// The cases in the failing batch and all before it.
    pub(crate) dealt: u64,
}

#[derive(Clone, Copy, Eq, PartialEq)]
pub(crate) enum Repeats {
    Yes,
    No,
    /// The program timed out on its first and smallest case, and another run would only wait again.
    NotTried,
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum StressError {
    #[error(transparent)]
    Run(#[from] crate::process::RunError),
    #[error(transparent)]
    Generate(#[from] GenerateError),
    #[error(transparent)]
    Check(#[from] CheckError),
}

struct Shared<'a> {
    batches: Batches<'a>,
    outcome: Outcome,
    error: Option<StressError>,
}

fn lock<'a, 'b>(shared: &'a Mutex<Shared<'b>>) -> MutexGuard<'a, Shared<'b>> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Campaign<'_> {
    /// `on_pass` is told the number of cases in each batch that passes.
    pub(crate) fn search(&self, on_pass: &(dyn Fn(u64) + Sync)) -> Result<Outcome, StressError> {
        let (layout, limits) = (
            &self.solver.problem().layout,
            &self.solver.problem().limits.fields,
        );
        // Each batch is held in memory, and so is each of its cases.
        let is_too_long =
            |field| layout.is_length(field) && limits[field].high.number() > Some(MAX_CASE_LEN);
        if layout.ids().any(is_too_long) {
            return Err(GenerateError::from(CaseError::from(LimitError::Piles {
                limit: MAX_CASE_LEN,
            }))
            .into());
        }
        let batches = Batches::new(self.solver, self.seed)?;
        let shared = Mutex::new(Shared {
            batches,
            outcome: Outcome::default(),
            error: None,
        });
        let started = Instant::now();
        let seats: Vec<Seat> = (0..self.jobs).map(|_| Seat::default()).collect();
        let work = |worker: usize, runs| {
            let trials = Trials::new(self.solver, &self.program, &seats[worker % self.jobs]);
            if let Err(error) = trials
                .map_err(StressError::from)
                .and_then(|trials| self.work(trials, &shared, started, runs, on_pass))
            {
                lock(&shared).error = Some(error);
            }
        };
        // The first run goes alone, as it shows what the program needs merely to start. Once the
        // batches are large, a spare worker deals and checks while the program runs.
        for (workers, runs) in [(1, 1), (self.jobs, 16), (self.jobs + 1, u64::MAX)] {
            thread::scope(|scope| {
                for worker in 1..workers {
                    // If the system has no more threads, those that started do the work.
                    let _ = thread::Builder::new().spawn_scoped(scope, move || work(worker, runs));
                }
                work(0, runs);
            });
        }
        let Shared { outcome, error, .. } =
            shared.into_inner().unwrap_or_else(PoisonError::into_inner);
        error.map_or(Ok(outcome), Err)
    }

    fn work(
        &self,
        mut trials: Trials<'_>,
        shared: &Mutex<Shared<'_>>,
        started: Instant,
        runs: u64,
        on_pass: &dyn Fn(u64),
    ) -> Result<(), StressError> {
        let mut input = Vec::new();
        for _ in 0..runs {
            let Some(Batch { size, dealt }) = self.deal(&mut lock(shared), started, &mut input)?
            else {
                break;
            };
            let (evidence, repeats) = match trials.run(&input, size.cases)? {
                Ok(run) => {
                    on_pass(size.cases);
                    let Shared {
                        batches, outcome, ..
                    } = &mut *lock(shared);
                    batches.learn(size, &run, &self.program);
                    outcome.passed_cases += size.cases;
                    outcome.passed_runs += 1;
                    continue;
                }
                Err(first) if first.failure.is_timeout() && dealt == 1 => {
                    (first, Repeats::NotTried)
                }
                Err(first) => match trials.run(&input, size.cases)? {
                    Err(again) => (again, Repeats::Yes),
                    Ok(_) => (first, Repeats::No),
                },
            };
            let outcome = &mut lock(shared).outcome;
            if repeats == Repeats::No && evidence.failure.is_timeout() {
                outcome.stalls += 1;
                outcome.passed_cases += size.cases;
                outcome.passed_runs += 1;
            } else if outcome
                .finding
                .as_ref()
                .is_none_or(|earlier| dealt < earlier.dealt)
            {
                outcome.finding = Some(Finding {
                    evidence,
                    repeats,
                    dealt,
                });
            }
        }
        Ok(())
    }

    fn deal(
        &self,
        shared: &mut Shared<'_>,
        started: Instant,
        input: &mut Vec<u8>,
    ) -> Result<Option<Batch>, GenerateError> {
        let is_late = shared.outcome.passed_runs > 0 && started.elapsed() >= self.duration;
        let is_over = is_late || shared.outcome.finding.is_some() || shared.error.is_some();
        if is_over {
            Ok(None)
        } else {
            shared.batches.deal(self.cases, input)
        }
    }

    /// Replaces `evidence` with smaller evidence. Returns false if `budget` ran out first.
    pub(crate) fn shrink(
        &self,
        evidence: &mut Evidence,
        budget: Duration,
        on_try: &dyn Fn(),
    ) -> Result<bool, StressError> {
        let (problem, started) = (self.solver.problem(), Instant::now());
        let seat = Seat::default();
        let mut trials = Trials::new(self.solver, &self.program, &seat)?;
        let mut cases = self.cases_of(&evidence.input).map_err(CheckError::Input)?;
        let blamed = evidence.failure.case().map(|case| case as usize);
        // `Err(None)` is the budget's end.
        let mut fails = |cases: &Vec<Vec<u64>>| {
            if started.elapsed() >= budget {
                return Err(None);
            }
            on_try();
            match trials.run(InputText::of(problem, cases).bytes(), cases.len() as u64)? {
                Err(smaller) if evidence.failure.is_timeout() || !smaller.failure.is_timeout() => {
                    *evidence = smaller
                }
                _ => return Ok(false),
            }
            Ok(true)
        };
        let mut search = || {
            // The case that the checker blames usually fails alone, or with the one before it.
            for guess in blamed
                .into_iter()
                .flat_map(|case| [case - 1..case, case.saturating_sub(2)..case, 0..case])
            {
                let guess = cases[guess].to_vec();
                if guess.len() < cases.len() && fails(&guess)? {
                    cases = guess;
                    break;
                }
            }
            shrink::shrink(std::mem::take(&mut cases), self.solver, &mut fails)
        };
        match search() {
            Ok(()) => Ok(true),
            Err(error) => error.map_or(Ok(false), Err),
        }
    }

    fn cases_of(&self, input: &[u8]) -> Result<Vec<Vec<u64>>, Error> {
        let (mut cases, mut case) = (Vec::new(), Vec::new());
        for_each_batch(self.solver, input, |parts| {
            parts.visit_resumed(|part| {
                case.extend(part.piles);
                if part.all.is_some() {
                    case[0] = (case.len() - COUNT_LEN) as u64;
                    cases.push(std::mem::take(&mut case));
                }
                Ok::<(), Error>(())
            })?;
            parts.visit_whole(|whole| Ok::<(), Error>(cases.push(whole.numbers.to_vec())))?;
            // The count is filled in at the end.
            parts.visit_opened(|part| Ok::<(), Error>(case.extend([&[0], part.piles].concat())))
        })?;
        Ok(cases)
    }
}
