//! What a run needs to know: the problem, its rules, and how to work.

use std::num::NonZeroUsize;
use std::sync::mpsc::{self, Receiver, Sender, TryRecvError};
use std::sync::{LazyLock, Mutex};
use std::thread;
use std::time::{Duration, Instant};

use crate::answer::Knowledge;
use crate::frame::{Framer, InputState, Options};
use crate::game::table::{Background, SieveJob};
use crate::game::{Game, Tables};
use crate::problem::Problem;
use crate::scan::CAPACITY;

/// The maximum number of threads that are used by default. More would mostly wait for memory, or for their turn.
const DEFAULT_THREADS: usize = 8;

/// A solver's problem, tables and settings, which all its threads share.
pub(crate) struct Config {
    pub(crate) problem: Problem,
    /// The [game for a list of piles](Problem::pile_game), or why there is none.
    pub(crate) pile_game: Result<Game, String>,
    pub(crate) knowledge: Knowledge,
    pub(crate) options: Options,
    pub(crate) chunk_capacity: usize,
    pub(crate) threads: Option<NonZeroUsize>,
}

impl Config {
    pub(crate) fn new(problem: Problem) -> Config {
        let options = Options::default();
        Config {
            knowledge: Knowledge::new(&problem, tables(&problem, options, None, None)),
            pile_game: problem.pile_game().map_err(|error| error.to_string()),
            problem,
            options,
            chunk_capacity: CAPACITY,
            threads: None,
        }
    }

    /// Replaces the tables with empty ones, which use the current kernel and threads.
    pub(crate) fn renew_tables(&mut self, limit: Option<u64>) {
        let tables = tables(&self.problem, self.options, limit, self.threads);
        self.knowledge = Knowledge::new(&self.problem, tables);
    }

    /// The number of threads that can work on one input.
    pub(crate) fn threads_for_input(&self) -> usize {
        if self.depends_on_order() || !self.problem.suits_scanner() {
            return 1;
        }
        self.thread_count()
    }

    /// Whether an answer may depend on earlier cases, because the script keeps state.
    pub(crate) fn depends_on_order(&self) -> bool {
        self.problem.is_scripted() && !self.problem.is_pure()
    }

    pub(crate) fn input_state(&self) -> InputState<'_> {
        InputState::new(&self.problem.layout, self.problem.framing, self.options)
    }

    pub(crate) fn framer(&self) -> Framer<'_> {
        Framer::new(&self.problem, self.options)
    }

    /// The number of threads that may be used in all.
    pub(crate) fn thread_count(&self) -> usize {
        match self.threads.map(NonZeroUsize::get) {
            None => default_threads(),
            Some(threads @ ..=DEFAULT_THREADS) => threads,
            Some(threads) => threads.min(cores().max(DEFAULT_THREADS)),
        }
    }
}

fn tables(
    problem: &Problem,
    options: Options,
    limit: Option<u64>,
    threads: Option<NonZeroUsize>,
) -> Tables {
    // A problem with no such game still gets tables: its script's `grundy` then plays Nim.
    let game = problem.valuing_game().unwrap_or(Game::Nim);
    let background = (threads != Some(NonZeroUsize::MIN)).then(background_thread);
    Tables::new(&game, options.kernel, limit, background)
}

pub(crate) fn default_threads() -> usize {
    cores().min(DEFAULT_THREADS)
}

fn cores() -> usize {
    thread::available_parallelism().map_or(1, NonZeroUsize::get)
}

/// How long to poll for a job before sleeping. Jobs are so short that a sleep between two would
/// cost more than the thread saves.
const POLLING: Duration = Duration::from_millis(2);

/// A thread that helps to build a table. It starts with its first job, if there is a second core,
/// and ends when the result is dropped.
pub(crate) fn background_thread() -> Box<dyn Background> {
    Box::new(LazyLock::new(spawn as fn() -> Channels))
}

/// The channels for jobs to run, and for finished ones. The mutex only makes the receiver `Sync`.
type Channels = (Sender<SieveJob>, Mutex<Receiver<SieveJob>>);

impl Background for LazyLock<Channels> {
    fn start(&mut self, job: SieveJob) -> Result<(), SieveJob> {
        self.0.send(job).map_err(|refused| refused.0)
    }

    fn finish(&mut self) -> SieveJob {
        let job = self.1.lock().ok().and_then(|done| receive(&done));
        job.expect("a job was started, and did not panic")
    }
}

/// Starts the thread. If it cannot start, sending a job fails, and the caller runs that job itself.
fn spawn() -> Channels {
    let (jobs, to_run) = mpsc::channel::<SieveJob>();
    let (finished, done) = mpsc::channel();
    if cores() > 1 {
        let _ = thread::Builder::new().spawn(move || {
            while let Some(mut job) = receive(&to_run) {
                job.run();
                let _ = finished.send(job);
            }
        });
    }
    (jobs, Mutex::new(done))
}

fn receive(jobs: &Receiver<SieveJob>) -> Option<SieveJob> {
    let start = Instant::now();
    while start.elapsed() < POLLING {
        match jobs.try_recv() {
            Err(TryRecvError::Empty) => thread::yield_now(),
            result => return result.ok(),
        }
    }
    jobs.recv().ok()
}
