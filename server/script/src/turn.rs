//! A script's turn between two ticks: its calls, each under the limits.

use std::cell::RefCell;
use std::time::Duration;

use mlua::{Function, IntoLuaMulti, LuaString, MultiValue};

use crate::api::Api;
use crate::inbox::News;
use crate::meter::Limit;
use crate::present::Present;
use crate::vm::{self, Vm};

// What the host's own work costs, in steps.
const CALL_STEPS: usize = 30;
const ERROR_STEPS: usize = 200;

pub(crate) struct Turn<'a, 'api> {
    vm: &'a Vm,
    /// It is never borrowed while the script's own code runs.
    api: &'a RefCell<Api<'api>>,
    /// The processor time that one event or timer can take.
    watchdog: Duration,
    pub steps: usize,
    pub is_out_of_memory: bool,
}

impl Turn<'_, '_> {
    /// Lets the script reach `api` while `work` runs.
    pub(crate) fn take<T>(
        vm: &Vm,
        api: Api,
        watchdog: Duration,
        work: impl FnOnce(&mut Turn) -> mlua::Result<T>,
    ) -> mlua::Result<T> {
        let api = &RefCell::new(api);
        // Even a turn that calls nothing leaves a little garbage.
        let steps = vm.collect_garbage();
        vm.lua.scope(|scope| {
            let call =
                scope.create_function(|lua, (name, arguments): (LuaString, MultiValue)| {
                    let name = name.to_str()?;
                    vm::cap_memory(lua, false);
                    // An error is returned and not raised, which spares mlua's traceback.
                    let results = match api.borrow_mut().call(lua, &name, arguments) {
                        Ok(results) => (true, results).into_lua_multi(lua),
                        Err(error) => (false, vm::cause(&error)).into_lua_multi(lua),
                    };
                    vm::cap_memory(lua, true);
                    results
                })?;
            vm.bridge.raw_set("call", call)?;
            work(&mut Turn { vm, api, watchdog, steps, is_out_of_memory: false })
        })
    }

    pub(crate) fn run_file(&mut self, file: &str, bytecode: &[u8]) -> mlua::Result<()> {
        self.call(&[vm::load_file(&self.vm.lua, file, bytecode)?], &MultiValue::new());
        Ok(())
    }

    pub(crate) fn deliver(&mut self, news: &News) -> mlua::Result<()> {
        let api = self.api.borrow();
        self.steps += 1;
        let handlers =
            Vec::from_iter(api.callbacks.handlers.wanting(news, api.host.world()).cloned());
        if handlers.is_empty() {
            return Ok(());
        }
        let arguments = news.arguments(Present { lua: &self.vm.lua, host: api.host })?;
        drop(api);
        if let Some(arguments) = arguments {
            self.call(&handlers, &arguments);
        }
        Ok(())
    }

    /// False if none is due.
    pub(crate) fn run_timer(&mut self) -> bool {
        let clock = self.api.borrow().clock;
        let Some((id, function)) = self.api.borrow_mut().callbacks.timers.take_due(clock) else {
            return false;
        };
        // One that repeats would otherwise use up the whole allowance on every round.
        if !self.call(&[function], &MultiValue::new()) {
            self.api.borrow_mut().callbacks.timers.cancel(id);
        }
        true
    }

    /// The functions share one allowance. False if they passed a limit.
    fn call(&mut self, functions: &[Function], arguments: &MultiValue) -> bool {
        let Vm { lua, meter, .. } = self.vm;
        meter.start(lua, self.watchdog);
        let mut passed = None;
        for function in functions {
            let outcome = self.vm.call(function, arguments);
            self.steps += CALL_STEPS + self.vm.collect_garbage();
            let api = &mut *self.api.borrow_mut();
            passed = meter.passed();
            if let Some((limit, place)) = &passed {
                // A loop is cut short at any of its lines, but it is one error.
                let origin = vm::defined_at(function);
                let (cause, place) = (format!("{limit:?} {origin:?}"), place.clone().or(origin));
                api.report.error(api.script, cause, place, &limit.to_string());
                self.is_out_of_memory = *limit == Limit::Memory;
                break;
            } else if let Err((place, message)) = outcome {
                self.steps += ERROR_STEPS;
                api.report.thrown(api.script, place.or_else(|| vm::defined_at(function)), &message);
            }
        }
        self.steps += meter.steps();
        passed.is_none()
    }
}
