//! Counts what one call into a script costs, and ends the call that costs too much.
//!
//! Luau interrupts at each call, return, round of a loop and attempt at a pattern: that is a step.
//! Work that has no interrupts in it is priced in steps by whoever starts it.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use cpu_time::ThreadTime;
use mlua::{Lua, VmState};

use crate::limits::{MAX_MEMORY_BYTES, MAX_ORDERS, MAX_STEPS, WATCHDOG};
use crate::vm::{self, Place};

/// Filling memory takes time, whichever operation does it.
const BYTES_PER_STEP: usize = 64;
const INTERRUPTS_PER_CLOCK_READING: usize = 16;
/// Reading the processor clock is a system call, which shorter calls are spared.
const UNWATCHED: Duration = Duration::from_millis(1);
/// Unoptimised Luau is this much slower.
const SLOWNESS: u32 = if cfg!(debug_assertions) { 20 } else { 1 };

/// What a call has had too much of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Limit {
    Steps,
    Orders,
    Time,
    Memory,
}

impl fmt::Display for Limit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Steps => write!(f, "took over {MAX_STEPS} steps at once"),
            Self::Orders => write!(f, "gave over {MAX_ORDERS} orders at once"),
            Self::Time => write!(f, "ran for over {} ms at once", WATCHDOG.as_millis()),
            Self::Memory => write!(
                f,
                "holds over {} MiB, so the script has stopped until a reload",
                MAX_MEMORY_BYTES >> 20
            ),
        }
    }
}

/// The cost of one call so far.
#[derive(Default)]
struct Reading {
    steps: usize,
    passed: Option<(Limit, Option<Place>)>,
    orders: usize,
    interrupts: usize,
    memory: usize,
    started: Option<Instant>,
    processor_time: Option<Duration>,
}

#[derive(Clone, Default)]
pub(crate) struct Meter(Arc<Mutex<Reading>>);

impl Meter {
    /// Every interrupt fails once a limit is passed, so `pcall` and coroutines are no way round it.
    pub(crate) fn install(&self, lua: &Lua) {
        let meter = self.clone();
        lua.set_interrupt(move |lua| {
            let mut reading = meter.lock();
            reading.interrupt(lua);
            match reading.passed {
                None => Ok(VmState::Continue),
                Some((limit, _)) => Err(mlua::Error::runtime(limit)),
            }
        });
    }

    pub(crate) fn start(&self, lua: &Lua) {
        *self.lock() = Reading { memory: lua.used_memory(), ..Reading::default() };
    }

    pub(crate) fn steps(&self) -> usize {
        self.lock().steps
    }

    /// The first limit that the call passed, and where.
    pub(crate) fn passed(&self) -> Option<(Limit, Option<Place>)> {
        self.lock().passed.clone()
    }

    /// Pays for work that is about to be done. After an error it must not be.
    pub(crate) fn charge(&self, lua: &Lua, steps: usize) -> mlua::Result<()> {
        let mut reading = self.lock();
        reading.add(lua, steps);
        reading.passed.as_ref().map_or(Ok(()), |(limit, _)| Err(mlua::Error::runtime(limit)))
    }

    /// As [`Self::charge`], for one order.
    pub(crate) fn charge_order(&self, lua: &Lua, steps: usize) -> mlua::Result<()> {
        {
            let mut reading = self.lock();
            reading.orders += 1;
            if reading.orders > MAX_ORDERS {
                reading.pass(lua, Limit::Orders);
            }
        }
        self.charge(lua, steps)
    }

    fn lock(&self) -> MutexGuard<'_, Reading> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Reading {
    fn interrupt(&mut self, lua: &Lua) {
        let memory = lua.used_memory();
        if memory > MAX_MEMORY_BYTES {
            self.pass(lua, Limit::Memory);
        }
        let growth = memory.saturating_sub(std::mem::replace(&mut self.memory, memory));
        self.add(lua, 1 + growth / BYTES_PER_STEP);
        self.interrupts += 1;
        if self.interrupts.is_multiple_of(INTERRUPTS_PER_CLOCK_READING) && self.is_overdue() {
            self.pass(lua, Limit::Time);
        }
    }

    /// Comparing two huge strings, say, is one step. Only processor time counts, so that a busy
    /// machine fails no script.
    fn is_overdue(&mut self) -> bool {
        let now = Instant::now();
        if now - *self.started.get_or_insert(now) < UNWATCHED {
            return false;
        }
        let Ok(time) = ThreadTime::try_now().map(|time| time.as_duration()) else { return false };
        time.saturating_sub(*self.processor_time.get_or_insert(time)) > SLOWNESS * WATCHDOG
    }

    fn add(&mut self, lua: &Lua, steps: usize) {
        self.steps = self.steps.saturating_add(steps);
        if self.steps > MAX_STEPS {
            self.pass(lua, Limit::Steps);
        }
    }

    /// Whatever the limit, the call counts as the dearest that there can be.
    fn pass(&mut self, lua: &Lua, limit: Limit) {
        self.steps = MAX_STEPS;
        self.passed.get_or_insert_with(|| (limit, vm::running_line(lua)));
    }
}
