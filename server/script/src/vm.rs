//! One Luau state: what is in its sandbox, and how a call into it fails.

use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use mlua::chunk::{Chunk, ChunkMode, Compiler};
use mlua::{Function, Lua, LuaOptions, MultiValue, StdLib, Table, Value};

use crate::limits::MAX_MEMORY_BYTES;
use crate::meter::Meter;
use crate::{Script, convert};

/// Luau would call these directly, past the prelude's wrappers that charge for them.
const METERED_BUILTINS: [&str; 6] =
    ["string.byte", "table.clear", "table.create", "table.unpack", "unpack", "tonumber"];
/// The meter finds the script that holds too much, and can name its line. This room above its
/// limit is for garbage and the last allocation. A larger one fails.
const MEMORY_SLACK_BYTES: usize = 2 << 20;
/// Frames to look through for one that is the script's own.
const DEEPEST_FRAME: usize = 16;

/// The two parts of the prelude have no line numbers, so errors fall to the script's own lines.
static PRELUDE: LazyLock<[Vec<u8>; 2]> = LazyLock::new(|| {
    let compiler = Compiler::new().set_debug_level(0);
    [include_str!("library.luau"), include_str!("game.luau")]
        .map(|source| compiler.compile(source).expect("the prelude is Luau"))
});

/// A file and a line in it.
pub(crate) type Place = (String, usize);

/// The error is a line and what is wrong there.
pub(crate) fn compile(source: &str) -> Result<Vec<u8>, (usize, String)> {
    let compiled = Compiler::new().set_disabled_builtins(METERED_BUILTINS).compile(source);
    compiled.map_err(|error| {
        let text = cause(&error);
        let located = text.split_once(": ").and_then(|(line, why)| Some((line.parse().ok()?, why)));
        located.map_or((0, text.clone()), |(line, why)| (line, why.into()))
    })
}

pub(crate) struct Vm {
    pub lua: Lua,
    pub meter: Meter,
    /// Its `call` is how the prelude reaches the session, for the length of a turn.
    pub bridge: Table,
    gcinfo: Function,
    xpcall: Function,
    note_throw: Function,
    thrown_at: Arc<Mutex<Option<Place>>>,
}

impl Vm {
    pub(crate) fn new(script: &Script, seed: i32) -> mlua::Result<Self> {
        let libraries = StdLib::COROUTINE
            | StdLib::TABLE
            | StdLib::STRING
            | StdLib::UTF8
            | StdLib::BIT
            | StdLib::MATH
            | StdLib::VECTOR;
        let lua = Lua::new_with(libraries, LuaOptions::new())?;
        // The meter collects the garbage.
        lua.gc_stop();
        let (meter, bridge) = (Meter::default(), lua.create_table()?);
        let (gcinfo, xpcall) = (lua.globals().get("gcinfo")?, lua.globals().get("xpcall")?);

        let charged = meter.clone();
        // The next interrupt ends a call that cannot pay, and comes before the work.
        let charge = lua.create_function(move |lua, steps: f64| {
            drop(charged.charge(lua, steps as usize));
            Ok(())
        })?;
        let [library, game] = &*PRELUDE;
        chunk(&lua, "", library).call::<()>((charge, seed))?;
        chunk(&lua, "", game).call::<()>((&bridge, convert::from_json(&lua, &script.0.meta)?))?;
        lua.sandbox(true)?;
        meter.install(&lua);

        let thrown_at = Arc::<Mutex<_>>::default();
        let place = thrown_at.clone();
        let note_throw = lua.create_function(move |lua, error: Value| {
            *place.lock().unwrap_or_else(PoisonError::into_inner) = running_line(lua);
            Ok(error)
        })?;
        Ok(Self { lua, meter, bridge, gcinfo, xpcall, note_throw, thrown_at })
    }

    /// Gives the steps that it took.
    pub(crate) fn collect_garbage(&self) -> usize {
        self.meter.collect_garbage(&self.lua, &self.gcinfo)
    }

    /// The error is where the script threw, if that is known, and what.
    pub(crate) fn call(
        &self,
        function: &Function,
        arguments: &MultiValue,
    ) -> Result<(), (Option<Place>, String)> {
        cap_memory(&self.lua, true);
        let called = self.xpcall.call((function, &self.note_throw, arguments));
        cap_memory(&self.lua, false);
        let message = match called {
            Ok((true, _)) => return Ok(()),
            Ok((false, Value::String(text))) => convert::shortened_text(&text),
            Ok((false, Value::Error(error))) => cause(&error),
            Ok((false, other)) => format!("threw a {} value", convert::type_name(&other)),
            Err(error) => cause(&error),
        };
        let place = self.thrown_at.lock().unwrap_or_else(PoisonError::into_inner).take();
        Err((place, message))
    }
}

/// The cap is on only while the script's own code runs. Under it mlua guards each of the host's
/// operations against failing, which makes them several times dearer, and those are all bounded.
pub(crate) fn cap_memory(lua: &Lua, is_capped: bool) {
    let cap = if is_capped { MAX_MEMORY_BYTES + MEMORY_SLACK_BYTES } else { 0 };
    lua.set_memory_limit(cap).expect("mlua made the state, and so has its allocator");
}

/// Each file has globals of its own. Luau looks up `a.b.c` once, as it loads a file, so a global
/// from another file would keep its first value, and could run the script's code in mid-load.
pub(crate) fn load_file(lua: &Lua, file: &str, bytecode: &[u8]) -> mlua::Result<Function> {
    let globals = lua.create_table()?;
    globals.set_metatable(Some(lua.create_table_from([("__index", lua.globals())])?))?;
    globals.set_safeenv(true);
    chunk(lua, file, bytecode).set_environment(globals).into_function()
}

fn chunk<'a>(lua: &Lua, file: &str, bytecode: &'a [u8]) -> Chunk<'a> {
    lua.load(bytecode).set_name(format!("={file}")).set_mode(ChunkMode::Binary)
}

/// The innermost line of the script that is running.
pub(crate) fn running_line(lua: &Lua) -> Option<Place> {
    let at_level = |level| {
        lua.inspect_stack(level, |frame| {
            let line = frame.current_line().filter(|&line| line > 0)?;
            Some((frame.source().short_src?.into_owned(), line))
        })
    };
    (0..DEEPEST_FRAME).map_while(at_level).flatten().next()
}

/// The line on which `function` begins.
pub(crate) fn defined_at(function: &Function) -> Option<Place> {
    let info = function.info();
    info.short_src.zip(info.line_defined)
}

/// What went wrong, without mlua's wrappers and tracebacks.
pub(crate) fn cause(error: &mlua::Error) -> String {
    match error {
        mlua::Error::CallbackError { cause: inner, .. } => cause(inner),
        mlua::Error::RuntimeError(message)
        | mlua::Error::MemoryError(message)
        | mlua::Error::SyntaxError { message, .. } => message.clone(),
        other => other.to_string(),
    }
}
