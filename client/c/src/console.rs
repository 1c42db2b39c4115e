//! The console's commands. Players go by the ids that a frame has, which no name can imitate.

use std::ffi::c_char;
use std::ptr::null;

use tidehost_client::protocol::PlayerId;
use tidehost_host::admin::{
    Amount, Command, NotACommand, OrderTable, Reason, Refusal, Reply, Where, Who, Within,
};

use crate::bodies::TIDEHOST_NONE;
use crate::boundary::{Fault, TidehostResult, guard, lend, list, output, parsed};
use crate::host::TidehostHost;
use crate::value::{TidehostValue, tidehost_table};

/// The game's own. A data folder that `serve` has used can hold parties too.
const SESSION: Within = Within::session(0);

/// So much of one material.
#[repr(C)]
pub struct TidehostAmount {
    /// Its name.
    material: *const c_char,
    count: u32,
}

/// Takes all the `materials` from a player and gives the `gear`, or else changes nothing: a craft.
/// With no materials it is a gift. Like each command below, it waits about a tick.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tidehost_host_spend(
    host: TidehostHost,
    player: u32,
    materials: *const TidehostAmount,
    material_count: u32,
    gear: *const *const c_char,
    gear_count: u32,
) -> TidehostResult {
    guard(|| {
        let materials = unsafe { amounts(materials, material_count) }?;
        let gear = unsafe { list(gear, gear_count, "gear") }?.iter();
        let gear = gear.map(|&name| unsafe { parsed(name, "gear") }).collect::<Result<_, _>>()?;
        run_on(host, player, |who| match materials[..] {
            [] => Command::Give { who, gear },
            _ => Command::Spend { who, materials, give: gear, once: None },
        })
    })
}

/// Adds to a player's materials.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tidehost_host_grant(
    host: TidehostHost,
    player: u32,
    materials: *const TidehostAmount,
    material_count: u32,
) -> TidehostResult {
    guard(|| {
        let materials = unsafe { amounts(materials, material_count) }?;
        run_on(host, player, |who| Command::Grant { who, materials, once: None })
    })
}

/// Puts a player out, who can come back after 20 seconds.
#[unsafe(no_mangle)]
pub extern "C" fn tidehost_host_kick(host: TidehostHost, player: u32) -> TidehostResult {
    guard(|| run_on(host, player, Command::Kick))
}

/// Puts a player out, and keeps them out.
#[unsafe(no_mangle)]
pub extern "C" fn tidehost_host_ban(host: TidehostHost, player: u32) -> TidehostResult {
    guard(|| run_on(host, player, Command::Ban))
}

/// Docks the land of this name now, for a whole window.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tidehost_host_dock(
    host: TidehostHost,
    land: *const c_char,
) -> TidehostResult {
    guard(|| run(host, Command::Dock(unsafe { place(land) }?)))
}

/// Sends the land of this name away now, which puts everyone on it down at home.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tidehost_host_close(
    host: TidehostHost,
    land: *const c_char,
) -> TidehostResult {
    guard(|| run(host, Command::Close(unsafe { place(land) }?)))
}

/// Makes a new invite. The old one stops working, and those who are in stay.
#[unsafe(no_mangle)]
pub extern "C" fn tidehost_host_new_invite(host: TidehostHost) -> TidehostResult {
    guard(|| run(host, Command::NewInvite(SESSION)))
}

/// Reads the config again. A bad file changes nothing.
#[unsafe(no_mangle)]
pub extern "C" fn tidehost_host_reload(host: TidehostHost) -> TidehostResult {
    guard(|| run(host, Command::Reload))
}

/// Gives any order of docs/scripting.md, with its keys as `fields`. Unless `made` is null, it gets
/// the id of the enemy or the object that the order made, or else none. A sound order that the
/// present does not allow gives `NOT_NOW` or `NOT_ENOUGH`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tidehost_host_order(
    host: TidehostHost,
    order: *const c_char,
    fields: *const TidehostValue,
    field_count: u32,
    made: *mut u32,
) -> TidehostResult {
    guard(|| {
        let mut table = unsafe { tidehost_table(null(), fields, field_count).to_table(0) }?;
        table.insert("order".into(), unsafe { parsed::<String>(order, "order") }?.into());
        let command = Command::Order { within: SESSION, table: OrderTable(table) };
        let id = match host.with(|host| Ok(host.run(command)?))? {
            Reply::Ordered { enemy, object, .. } => enemy.or(object),
            _ => None,
        };
        if let Ok(made) = unsafe { output(made, "made") } {
            made.write(id.unwrap_or(TIDEHOST_NONE));
        }
        Ok(())
    })
}

/// Goes online for the rest of the run, after which `tidehost_host_invite` works from anywhere.
/// `relays` are URLs; with none it takes the config's, or else the public ones. It waits a few
/// seconds for a relay. If none answers it gives `NOT_NOW`, and the host keeps trying.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tidehost_host_go_online(
    host: TidehostHost,
    relays: *const *const c_char,
    relay_count: u32,
) -> TidehostResult {
    guard(|| {
        let relays = unsafe { list(relays, relay_count, "relays") }?.iter();
        let relays =
            relays.map(|&url| unsafe { parsed(url, "relays") }).collect::<Result<_, _>>()?;
        // No wait would help a refusal, so none may look like a relay that is slow.
        let failed = |refusal: Refusal| match refusal.reason {
            Reason::Conflict => TidehostResult::Failed.because(refusal.message),
            _ => refusal.into(),
        };
        match host.with(|host| host.run(Command::Online { relays }).map_err(failed))? {
            Reply::Online { status, .. } if status.relay.is_some() => Ok(()),
            _ => Err(TidehostResult::NotNow.because("no relay has answered yet")),
        }
    })
}

/// Runs any line of docs/console.md. The reply is JSON, and lasts until this thread's next call.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tidehost_host_command(
    host: TidehostHost,
    line: *const c_char,
    reply: *mut *const c_char,
) -> TidehostResult {
    guard(|| {
        let (line, reply) = unsafe { (parsed::<String>(line, "line")?, output(reply, "reply")?) };
        let command = line.parse().map_err(|error| {
            let (NotACommand::Help(words) | NotACommand::Mistake(words)) = error;
            TidehostResult::Invalid.because(words)
        })?;
        let answer = host.with(|host| Ok(host.run(command)?))?;
        reply.write(lend(serde_json::json!(answer)));
        Ok(())
    })
}

fn run(host: TidehostHost, command: Command) -> Result<(), Fault> {
    host.with(|host| Ok(host.run(command).map(drop)?))
}

fn run_on(
    host: TidehostHost,
    player: u32,
    command: impl FnOnce(Who) -> Command,
) -> Result<(), Fault> {
    host.with(|host| Ok(host.run(command(host.who(PlayerId(player))?)).map(drop)?))
}

unsafe fn place(land: *const c_char) -> Result<Where, Fault> {
    Ok(Where { land: unsafe { parsed(land, "land") }?, within: SESSION })
}

unsafe fn amounts(first: *const TidehostAmount, count: u32) -> Result<Vec<Amount>, Fault> {
    let amount = |&TidehostAmount { material, count: amount }: &_| {
        Ok(Amount { material: unsafe { parsed(material, "material") }?, amount })
    };
    unsafe { list(first, count, "materials") }?.iter().map(amount).collect()
}

impl From<Refusal> for Fault {
    fn from(Refusal { reason, message }: Refusal) -> Self {
        let result = match reason {
            Reason::Unknown => TidehostResult::Unknown,
            Reason::Ambiguous => TidehostResult::Ambiguous,
            Reason::Invalid => TidehostResult::Invalid,
            Reason::NotEnough => TidehostResult::NotEnough,
            Reason::Conflict => TidehostResult::NotNow,
            Reason::Unavailable | Reason::Unsaved => TidehostResult::Failed,
        };
        result.because(message)
    }
}
