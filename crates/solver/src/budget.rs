//! How much a decision may cost: in seconds, or in work, which is the same on every machine.

use std::cell::Cell;
use std::time::{Duration, Instant};

/// The budget ran out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exhausted;

/// A unit of work is about a microsecond. It counts gates, conflicts and evaluations.
#[derive(Clone, Debug)]
pub struct Budget {
    work: Cell<u64>,
    deadline: Option<Instant>,
}

impl Budget {
    pub const WORK_PER_MILLISECOND: u64 = 1000;

    pub fn of_work(work: u64) -> Self {
        Self { work: Cell::new(work), deadline: None }
    }

    pub fn of_time(time: Duration) -> Self {
        Self { work: Cell::new(u64::MAX), deadline: Instant::now().checked_add(time) }
    }

    pub fn until(self, deadline: Option<Instant>) -> Self {
        Self { deadline, ..self }
    }

    pub fn deadline(&self) -> Option<Instant> {
        self.deadline
    }

    pub fn work_left(&self) -> u64 {
        self.work.get()
    }

    pub fn is_exhausted(&self) -> bool {
        self.work.get() == 0 || self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    pub fn spend(&self, work: u64) -> Result<(), Exhausted> {
        self.work.set(self.work.get().saturating_sub(work));
        if self.is_exhausted() { Err(Exhausted) } else { Ok(()) }
    }

    /// Runs `job` on this fraction of what is left, of the work and of the time.
    pub fn fraction<T>(&self, fraction: f64, job: impl FnOnce(&Self) -> T) -> T {
        let now = Instant::now();
        let deadline =
            self.deadline.map(|end| now + end.saturating_duration_since(now).mul_f64(fraction));
        self.within((self.work.get() as f64 * fraction) as u64, deadline, job)
    }

    /// Runs `job` on at most `work` of this budget.
    pub fn share<T>(&self, work: u64, job: impl FnOnce(&Self) -> T) -> T {
        self.within(work, self.deadline, job)
    }

    fn within<T>(&self, work: u64, deadline: Option<Instant>, job: impl FnOnce(&Self) -> T) -> T {
        let granted = work.min(self.work.get());
        let part = Self { work: Cell::new(granted), deadline };
        let result = job(&part);
        self.work.set(self.work.get() - (granted - part.work.get()));
        result
    }
}
