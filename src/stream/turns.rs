//! State that threads use one at a time, in the order of their tickets.

use std::ops::{Deref, DerefMut};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::SeqCst};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

const CLOSED: u64 = u64::MAX;
/// How often to poll before sleeping. A turn usually comes sooner than a thread could sleep and
/// wake.
const POLLS: usize = 200;

// Each stage has cache lines of its own, so that waiting for one does not slow another.
#[repr(align(128))]
pub(crate) struct Turns<T> {
    current: AtomicU64,
    sleepers: AtomicUsize,
    sleep_mutex: Mutex<()>,
    condvar: Condvar,
    state: Mutex<T>,
}

/// Passes the turn to the next ticket when dropped.
pub(crate) struct Turn<'a, T> {
    turns: &'a Turns<T>,
    ticket: u64,
    state: Option<MutexGuard<'a, T>>,
}

impl<T> Turns<T> {
    pub(crate) fn new(state: T) -> Turns<T> {
        Turns {
            current: AtomicU64::new(0),
            sleepers: AtomicUsize::new(0),
            sleep_mutex: Mutex::new(()),
            condvar: Condvar::new(),
            state: Mutex::new(state),
        }
    }

    /// Waits until every lower ticket has had its turn. Gives `None` once closed.
    pub(crate) fn wait(&self, ticket: u64) -> Option<Turn<'_, T>> {
        let is_early = || self.current.load(SeqCst) < ticket;
        // Yielding, unlike spinning, leaves the core to whatever feeds the input.
        for _ in (0..POLLS).take_while(|_| is_early()) {
            std::thread::yield_now();
        }
        if is_early() {
            self.sleepers.fetch_add(1, SeqCst);
            let guard = lock(&self.sleep_mutex);
            drop(self.condvar.wait_while(guard, |()| is_early()));
            self.sleepers.fetch_sub(1, SeqCst);
        }
        let is_open = self.current.load(SeqCst) != CLOSED;
        // A panic in a turn poisons the state, and ends all later turns.
        let state = is_open.then(|| self.state.lock().ok())??;
        Some(Turn {
            turns: self,
            ticket,
            state: Some(state),
        })
    }

    /// Ends all turns that have not begun.
    pub(crate) fn close(&self) {
        self.advance_to(CLOSED);
    }

    /// Gives a guard that keeps a panic in this thread from leaving the others waiting.
    pub(crate) fn close_on_panic(&self) -> CloseOnPanic<'_, T> {
        CloseOnPanic(self)
    }

    fn advance_to(&self, ticket: u64) {
        self.current.fetch_max(ticket, SeqCst);
        if self.sleepers.load(SeqCst) > 0 {
            // Taking the lock ensures that each waiter has seen the new ticket or is already
            // asleep, so that none misses the notification.
            drop(lock(&self.sleep_mutex));
            self.condvar.notify_all();
        }
    }
}

fn lock(mutex: &Mutex<()>) -> MutexGuard<'_, ()> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl<T> Deref for Turn<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.state.as_ref().expect("held until dropped")
    }
}

impl<T> DerefMut for Turn<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        self.state.as_mut().expect("held until dropped")
    }
}

impl<T> Drop for Turn<'_, T> {
    fn drop(&mut self) {
        // Unlock first, or the next thread would go to sleep on the mutex.
        self.state = None;
        self.turns.advance_to(self.ticket + 1);
    }
}

pub(crate) struct CloseOnPanic<'a, T>(&'a Turns<T>);

impl<T> Drop for CloseOnPanic<'_, T> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.close();
        }
    }
}
