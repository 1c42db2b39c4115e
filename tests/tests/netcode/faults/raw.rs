//! A client that is only a QUIC connection, and so can send anything.

use quinn::{Connection, EndpointConfig, RecvStream, SendStream};
use tidehost_client::quic::{Network, pinned_config, read_message};
use tidehost_client::{ConnectionError, Status};
use tidehost_protocol::{Event, InputPacket, Invite, Message, Pose, Welcome};
use tidehost_tests::{EAST, Player, Rig, STEADY};

pub struct Raw {
    pub connection: Connection,
    pub stream: (SendStream, RecvStream),
}

impl Raw {
    /// It has shaken hands, and said nothing.
    pub async fn connect(rig: &Rig) -> Result<Self, ConnectionError> {
        let addr = rig.host.addr();
        let endpoint = rig.link(STEADY).endpoint(EndpointConfig::default(), addr).unwrap();
        let connecting = endpoint.connect_with(pinned_config(rig.invite().pin), addr, "tidehost");
        let connection = connecting.unwrap().await?;
        Ok(Self { stream: connection.open_bi().await?, connection })
    }

    /// It is in, with a pose that is true.
    pub async fn join(rig: &Rig, invite: &Invite) -> (Self, Pose) {
        let mut raw = Self::connect(rig).await.unwrap();
        raw.write(&Player::profile("Raw").hello(invite).encode_prefixed()).await;
        let welcome = raw.welcome().await.unwrap();
        let (placed, stamp) = (welcome.you.unwrap().1, welcome.view.tick);
        (raw, Pose { epoch: placed.epoch, stamp, pos: placed.pos, ..Pose::default() })
    }

    /// If this fails the connection has ended, and a read says why.
    pub async fn write(&mut self, bytes: &[u8]) {
        let _ = self.stream.0.write_all(bytes).await;
    }

    pub async fn welcome(&mut self) -> Result<Welcome, ConnectionError> {
        Ok(read_message(&mut self.stream.1).await?)
    }

    pub fn send(&self, packet: &InputPacket) {
        let _ = self.connection.send_datagram(packet.encode().into());
    }

    pub async fn closed(&self) -> ConnectionError {
        self.connection.closed().await.into()
    }
}

/// Shows that `player`, who is at home in the first session, can still fight.
pub async fn assert_plays_on(rig: &Rig, player: &Player) {
    assert_eq!(player.status(), Status::Playing);
    let pos = player.client().me().pos;
    let dummy = rig.add_enemy("dummy", pos + EAST * 0.6).await;
    player.until(|player| player.client().strike(EAST)).await;
    player.next(|event| matches!(event, Event::EnemyHit { enemy, .. } if enemy == dummy)).await;
}
