//! A client's life: a secret, joining, polling and leaving.

use std::ffi::c_char;
use std::path::PathBuf;
use std::ptr::null;
use std::sync::Mutex;

use tidehost_client::protocol::{Game, PlayerId};
use tidehost_client::{Connection, JoinOptions, Profile, Route};

use crate::boundary::{Fault, TidehostResult, guard, input, lend, output, parsed, parsed_if_any};
use crate::frame::TidehostFrame;
use crate::handles::{Handles, lock};
use crate::player_thread::PlayerThread;
use crate::poll::FrameStore;
use crate::scene::SceneStore;

/// A player in a session. An id of 0 is never open.
#[repr(C)]
pub struct TidehostClient {
    id: u64,
}

/// What makes someone the same player each time, on every host. Show it to nobody.
#[repr(C)]
pub struct TidehostSecret {
    bytes: [u8; 32],
}

/// How to join. With all of it 0, the client is a player, and joins any game.
#[repr(C)]
pub struct TidehostJoinOptions {
    /// The name of the game that the client is made for, or null. A host of another refuses it.
    game: *const c_char,
    /// That game's version, which has to be the host's too. With null, any version will do.
    game_version: *const c_char,
    /// To see the session without a body in it.
    watch: bool,
}

struct Player {
    thread: PlayerThread,
    store: FrameStore,
}

static PLAYERS: Handles<Mutex<Player>> = Handles::new("client");

impl TidehostClient {
    fn with<R>(self, call: impl FnOnce(&mut Player) -> Result<R, Fault>) -> Result<R, Fault> {
        PLAYERS.with(self.id, |player| call(&mut lock(player)))
    }

    /// Once it has joined, whatever has happened since.
    pub(crate) fn with_connection<R>(
        self,
        call: impl FnOnce(&Connection, &SceneStore) -> Result<R, Fault>,
    ) -> Result<R, Fault> {
        self.with(|Player { thread, store }| match thread.joined() {
            Some(Ok(connection)) => call(connection, &store.scene),
            _ => Err(TidehostResult::NotNow.because("the client has not joined")),
        })
    }

    pub(crate) fn with_polled<R>(
        self,
        call: impl FnOnce(&mut SceneStore) -> R,
    ) -> Result<R, Fault> {
        self.with(|player| Ok(call(&mut player.store.scene)))
    }
}

impl TidehostJoinOptions {
    unsafe fn read(&self) -> Result<JoinOptions, Fault> {
        let name = unsafe { parsed_if_any(self.game, "game") }?;
        let game = match (name, unsafe { parsed_if_any(self.game_version, "game_version") }?) {
            (Some(name), version) => Some(Game { name, version: version.unwrap_or_default() }),
            (None, Some(_)) => {
                return Err(TidehostResult::Invalid.because("`game_version` needs a `game`"));
            }
            (None, None) => None,
        };
        Ok(JoinOptions { watch: self.watch, game })
    }
}

/// Reads the secret that is kept in `folder`, as `player.json`, after making one if there is none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tidehost_load_secret(
    folder: *const c_char,
    secret: *mut TidehostSecret,
) -> TidehostResult {
    guard(|| {
        let (folder, secret) =
            unsafe { (parsed::<PathBuf>(folder, "folder")?, output(secret, "secret")?) };
        let bytes = Profile::secret_in(&folder).map_err(|e| TidehostResult::Failed.because(e))?;
        secret.write(TidehostSecret { bytes });
        Ok(())
    })
}

/// Makes a new player's secret, for a game that stores it in a save of its own.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tidehost_new_secret(secret: *mut TidehostSecret) -> TidehostResult {
    guard(|| {
        unsafe { output(secret, "secret") }?.write(TidehostSecret { bytes: Profile::new_secret() });
        Ok(())
    })
}

/// Starts to join the session of a `tidehost://` invite, and returns at once. Poll to see how it
/// goes. A name has at most 32 bytes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tidehost_join(
    invite: *const c_char,
    name: *const c_char,
    secret: *const TidehostSecret,
    client: *mut TidehostClient,
) -> TidehostResult {
    unsafe { tidehost_join_with(invite, name, secret, null(), client) }
}

/// The same, as a watcher or for one version of one game. `options` can be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tidehost_join_with(
    invite: *const c_char,
    name: *const c_char,
    secret: *const TidehostSecret,
    options: *const TidehostJoinOptions,
    client: *mut TidehostClient,
) -> TidehostResult {
    guard(|| {
        let client = unsafe { output(client, "client") }?.write(TidehostClient { id: 0 });
        let (invite, name) = unsafe { (parsed(invite, "invite")?, parsed(name, "name")?) };
        let profile = Profile { name, secret: unsafe { input(secret, "secret") }?.bytes };
        let options = unsafe { options.as_ref().map(|options| options.read()) }.transpose()?;
        let thread = PlayerThread::start(invite, profile, options.unwrap_or_default());
        let thread = thread.map_err(|error| TidehostResult::Failed.because(error))?;
        client.id = PLAYERS.open(Mutex::new(Player { thread, store: FrameStore::default() }));
        Ok(())
    })
}

/// Gives all there is to draw now, and what has happened since the last poll. What the frame points
/// to lasts until this client is next polled, or leaves.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tidehost_poll(
    client: TidehostClient,
    frame: *mut TidehostFrame,
) -> TidehostResult {
    guard(|| {
        let frame = unsafe { output(frame, "frame") }?;
        client.with(|Player { thread, store }| {
            frame.write(store.fill(thread.joined()));
            Ok(())
        })
    })
}

/// A player's name, which lasts until this thread's next call. It can come a moment after the
/// player shows in a frame, and until then this gives `UNKNOWN`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tidehost_player_name(
    client: TidehostClient,
    player: u32,
    name: *mut *const c_char,
) -> TidehostResult {
    guard(|| {
        let name = unsafe { output(name, "name") }?;
        let unknown = || TidehostResult::Unknown.because(format_args!("no player has id {player}"));
        name.write(client.with_connection(|connection, _| {
            connection.client().name(PlayerId(player)).map(lend).ok_or_else(unknown)
        })?);
        Ok(())
    })
}

/// Whether packets go through a relay now. With an online invite they do until a direct path is
/// found, and for good if the routers allow none.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tidehost_is_relayed(
    client: TidehostClient,
    is_relayed: *mut bool,
) -> TidehostResult {
    guard(|| {
        let is_relayed = unsafe { output(is_relayed, "is_relayed") }?;
        let route = client.with_connection(|connection, _| Ok(connection.route()))?;
        is_relayed.write(route == Route::Relayed);
        Ok(())
    })
}

/// Leaves the session and closes the handle. It waits for the host to be told and for the client's
/// thread to end: a few round trips, and 2 s if the host does not answer.
#[unsafe(no_mangle)]
pub extern "C" fn tidehost_leave(client: TidehostClient) -> TidehostResult {
    guard(|| PLAYERS.close(client.id).map(drop))
}

/// They all start before any is waited for.
pub(crate) fn leave_all() {
    PLAYERS.close_all().iter().for_each(|player| lock(player).thread.leave());
}
