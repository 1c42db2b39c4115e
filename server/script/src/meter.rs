//! Counts what one call into a script costs, and ends the call that costs too much.
//!
//! Luau interrupts at each call, return, round of a loop and attempt at a pattern: that is a step.
//! Work that has no interrupts in it is priced in steps by whoever starts it.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use mlua::{Function, Lua, VmState};

use crate::limits::{MAX_MEMORY_BYTES, MAX_ORDERS, MAX_STEPS};
use crate::vm::{self, Place};
use crate::watchdog::Watchdog;

/// Filling memory takes time, whichever operation does it.
const BYTES_PER_STEP: usize = 64;
/// A collection visits all that is in use.
const COLLECTED_BYTES_PER_STEP: usize = 256;
/// A script at the edge of its memory has this much room between two collections.
const LEAST_GARBAGE_BYTES: usize = 256 << 10;
const INTERRUPTS_PER_CLOCK_READING: usize = 4;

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
            Self::Time => write!(f, "took too much processor time at once"),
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
    /// The line at which memory, garbage included, went past its limit.
    filled_at: Option<Place>,
    /// The bytes of values at which garbage is next collected. It alone outlasts the call.
    collect_at: usize,
    watchdog: Option<Watchdog>,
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

    pub(crate) fn start(&self, lua: &Lua, time: Duration) {
        let mut reading = self.lock();
        let (collect_at, watchdog) = (reading.collect_at, Some(Watchdog::start(time)));
        *reading =
            Reading { memory: lua.used_memory(), collect_at, watchdog, ..Reading::default() };
    }

    /// Collects garbage if there is enough, and gives the steps that this took.
    ///
    /// Luau paces its own collector by the wall clock, so steps would differ from run to run, and
    /// what it freed would hide what a loop allocates. So that is off. This must not run in an
    /// interrupt, since one can come while Luau has a file half loaded.
    ///
    /// The pace goes by the values' own bytes, which `gcinfo` gives. By whole pages, each round of
    /// garbage would take new ones, and a single survivor would keep each of them.
    pub(crate) fn collect_garbage(&self, lua: &Lua, gcinfo: &Function) -> usize {
        let value_bytes = || gcinfo.call(()).map_or(usize::MAX, |kib: usize| kib << 10);
        let is_full = lua.used_memory() >= MAX_MEMORY_BYTES + LEAST_GARBAGE_BYTES;
        if !is_full && value_bytes() < self.lock().collect_at {
            return 0;
        }
        // It fails only for want of memory, which the next allocation then reports.
        _ = self.untimed(|| lua.gc_collect());
        lua.gc_stop();
        let (memory, live, mut reading) = (lua.used_memory(), value_bytes(), self.lock());
        reading.memory = memory;
        reading.collect_at = live.saturating_add(live / 3);
        if memory > MAX_MEMORY_BYTES {
            reading.passed = Some((Limit::Memory, reading.filled_at.take()));
        }
        memory / COLLECTED_BYTES_PER_STEP
    }

    pub(crate) fn steps(&self) -> usize {
        self.lock().steps
    }

    /// The limit that the call passed, and where.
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

    /// Does work that has been paid for, so that a slow machine cannot fail the call by it.
    pub(crate) fn untimed<T>(&self, work: impl FnOnce() -> T) -> T {
        let started = Instant::now();
        let result = work();
        self.lock().watchdog.iter_mut().for_each(|watchdog| watchdog.excuse(started.elapsed()));
        result
    }

    fn lock(&self) -> MutexGuard<'_, Reading> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Reading {
    fn interrupt(&mut self, lua: &Lua) {
        let memory = lua.used_memory();
        if memory > MAX_MEMORY_BYTES && self.filled_at.is_none() {
            self.filled_at = vm::running_line(lua);
        }
        let growth = memory.saturating_sub(std::mem::replace(&mut self.memory, memory));
        self.add(lua, 1 + growth / BYTES_PER_STEP);
        self.interrupts += 1;
        if self.interrupts.is_multiple_of(INTERRUPTS_PER_CLOCK_READING)
            && self.watchdog.as_mut().is_some_and(Watchdog::is_overdue)
        {
            self.pass(lua, Limit::Time);
        }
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
