//! bevy_replicon over renet, replaying a tape of one session.

use std::net::{SocketAddr, UdpSocket};
use std::time::{Duration, Instant, UNIX_EPOCH};

use bevy::ecs::schedule::ScheduleLabel;
use bevy::prelude::*;
use bevy::state::app::StatesPlugin;
use bevy_replicon::client::confirm_history::EntityReplicated;
use bevy_replicon::prelude::*;
use bevy_replicon_renet::netcode::{
    ClientAuthentication, NetcodeClientTransport, NetcodeServerTransport, ServerAuthentication,
    ServerConfig,
};
use bevy_replicon_renet::renet::ConnectionConfig;
use bevy_replicon_renet::{
    RenetChannelsExt, RenetClient, RenetServer, RepliconRenetClientPlugin, RepliconRenetPlugins,
    RepliconRenetServerPlugin,
};
use peers::tape::Tape;
use peers::{Job, STEP, say_playing, say_ready, say_tally};
use serde::{Deserialize, Serialize};

/// renet reads its socket once a frame, and the default buffer overflows at 64 clients.
const RECEIVE_BUFFER_BYTES: usize = 4 << 20;

// A component is sent whole when it changes, so each holds what changes together.
#[derive(Component, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Pose(u16, u16, u8);
#[derive(Component, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Phase(u8, u16);
#[derive(Component, Clone, Copy, PartialEq, Serialize, Deserialize)]
struct Hp(u16);
#[derive(Component, Serialize, Deserialize)]
struct Kind(u8);

#[derive(Message, Serialize, Deserialize)]
struct Move(Pose);
/// The swing's id and aim.
#[derive(Message, Serialize, Deserialize)]
struct Strike(u16, u16);
#[derive(Message, Serialize, Deserialize)]
struct Events(Vec<u8>);

#[derive(Resource)]
struct Replay {
    tape: Tape,
    /// By slot.
    bodies: Vec<Entity>,
}

/// How many of the server's ticks have reached a client.
#[derive(Resource, Default)]
struct Updates(u64);

fn main() -> Result {
    let job = Job::from_args();
    assert_eq!(job.sessions, 1, "replicon has no rooms");
    match job.server {
        None => serve(&job),
        Some(server) => play(&job, server),
    }
}

fn serve(job: &Job) -> Result {
    let replicon = RepliconPlugins
        .set(ServerPlugin { tick_schedule: Some(PostUpdate.intern()), ..default() })
        .disable::<ClientPlugin>()
        .disable::<ClientMessagePlugin>();
    let renet = RepliconRenetPlugins.build().disable::<RepliconRenetClientPlugin>();
    let (mut app, connection) = app_with(replicon, renet);

    let socket = UdpSocket::bind("127.0.0.1:0")?;
    socket2::SockRef::from(&socket).set_recv_buffer_size(RECEIVE_BUFFER_BYTES)?;
    say_ready(socket.local_addr()?);
    let config = ServerConfig {
        current_time: UNIX_EPOCH.elapsed()?,
        max_clients: job.clients,
        protocol_id: 0,
        authentication: ServerAuthentication::Unsecure,
        public_addresses: Vec::new(),
    };
    let clients = job.clients;
    let all_joined = move |joined: Query<(), With<AuthorizedClient>>| joined.count() == clients;
    app.insert_resource(RenetServer::new(connection))
        .insert_resource(NetcodeServerTransport::new(config, socket)?)
        .insert_resource(Replay { tape: Tape::open(&job.tape)?, bodies: Vec::new() })
        .add_systems(Update, say_playing.run_if(all_joined.and_then(run_once)))
        .add_systems(Update, replay.run_if(all_joined));
    run(&mut [app], |_, _| {})
}

/// Input has been decoded by now. The tape holds what came of it.
fn replay(
    mut commands: Commands,
    mut replay: ResMut<Replay>,
    mut shown: Query<(&mut Pose, &mut Phase, &mut Hp)>,
    mut outbox: MessageWriter<ToClients<Events>>,
) -> Result {
    let Replay { tape, bodies } = &mut *replay;
    let (changes, events) = tape.next_step()?;
    for change in changes {
        bodies.resize(bodies.len().max(change.slot + 1), Entity::PLACEHOLDER);
        let body = &mut bodies[change.slot];
        let pose = Pose(change.x, change.y, change.facing);
        let (phase, hp) = (Phase(change.state, change.ends), Hp(change.hp));
        if change.is_gone {
            commands.entity(std::mem::replace(body, Entity::PLACEHOLDER)).despawn();
        } else if let Ok(mut old) = shown.get_mut(*body) {
            old.0.set_if_neq(pose);
            old.1.set_if_neq(phase);
            old.2.set_if_neq(hp);
        } else {
            *body = commands.spawn((Replicated, Kind(change.kind), pose, phase, hp)).id();
        }
    }
    if !events.is_empty() {
        let message = Events(events.to_vec());
        outbox.write(ToClients { targets: SendTargets::CLIENTS_ONLY, message });
    }
    Ok(())
}

fn play(job: &Job, server: SocketAddr) -> Result {
    let clients = (0..job.clients).map(|number| client(job, number, server));
    run(&mut clients.collect::<Result<Vec<_>>>()?, |apps, since_start| {
        let updates: Vec<_> = apps.iter().map(|app| app.world().resource::<Updates>().0).collect();
        let bodies = |app: &mut App| app.world_mut().query::<&Pose>().iter(app.world()).len();
        say_tally(since_start, &updates, apps.iter_mut().map(bodies).min());
    })
}

fn client(job: &Job, number: usize, server_addr: SocketAddr) -> Result<App> {
    let replicon =
        RepliconPlugins.build().disable::<ServerPlugin>().disable::<ServerMessagePlugin>();
    let renet = RepliconRenetPlugins.build().disable::<RepliconRenetServerPlugin>();
    let (mut app, connection) = app_with(replicon, renet);

    let client_id = number as u64 + 1;
    let login =
        ClientAuthentication::Unsecure { client_id, protocol_id: 0, server_addr, user_data: None };
    let socket = UdpSocket::bind("127.0.0.1:0")?;
    let (mut step, steps_per_swing) = (number, job.steps_per_swing);
    let send_input = move |mut moves: MessageWriter<Move>, mut strikes: MessageWriter<Strike>| {
        step += 1;
        moves.write(Move(Pose(1000 + step as u16, 1000, step as u8)));
        if step.is_multiple_of(steps_per_swing) {
            strikes.write(Strike((step / steps_per_swing) as u16, step as u16));
        }
    };
    app.insert_resource(RenetClient::new(connection))
        .insert_resource(NetcodeClientTransport::new(UNIX_EPOCH.elapsed()?, login, socket)?)
        .init_resource::<Updates>()
        .add_systems(Update, (send_input, count_updates).run_if(in_state(ClientState::Connected)));
    Ok(app)
}

fn count_updates(mut replicated: MessageReader<EntityReplicated>, mut updates: ResMut<Updates>) {
    let mut ticks: Vec<_> = replicated.read().map(|message| message.tick.get()).collect();
    ticks.sort_unstable();
    ticks.dedup();
    updates.0 += ticks.len() as u64;
}

fn app_with(replicon: impl PluginGroup, renet: impl PluginGroup) -> (App, ConnectionConfig) {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, StatesPlugin, replicon, renet))
        // Nothing runs on the fixed clock, so it need not tick 64 times a second.
        .insert_resource(Time::<Fixed>::from_hz(1.0))
        .replicate::<Pose>()
        .replicate::<Phase>()
        .replicate::<Hp>()
        .replicate_once::<Kind>()
        .add_client_message::<Move>(Channel::Unreliable)
        .add_client_message::<Strike>(Channel::Ordered)
        .add_server_message::<Events>(Channel::Ordered);
    let channels = app.world().resource::<RepliconChannels>();
    let connection = ConnectionConfig {
        server_channels_config: channels.server_configs(),
        client_channels_config: channels.client_configs(),
        ..default()
    };
    (app, connection)
}

/// One frame for each step, which costs less than Bevy's usual 60 a second.
fn run(apps: &mut [App], report: impl Fn(&mut [App], Duration)) -> Result {
    const STEPS_PER_REPORT: u32 = 6;
    for app in &mut *apps {
        app.finish();
        app.cleanup();
    }
    let start = Instant::now();
    for step in 0_u32.. {
        std::thread::sleep((STEP * step).saturating_sub(start.elapsed()));
        apps.iter_mut().for_each(App::update);
        if step.is_multiple_of(STEPS_PER_REPORT) {
            report(apps, start.elapsed());
        }
    }
    Ok(())
}
