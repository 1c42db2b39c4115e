//! Typing at a rig's console.

use serde_json::Value;
use tidehost_client::{ConnectionError, Profile};
use tidehost_host::admin::{Reason, Refusal, Reply};
use tidehost_host::storage::save::PlayerKey;
use tidehost_protocol::{CloseReason, Invite};
use tidehost_sim::Rules;
use tidehost_tests::{PERFECT, Rig, arena};

/// Iron lies within reach of the spawn.
const NODES: &str = r#"lands.home.nodes = [
    { pos = [16, 15], material = "iron", charges = 9 },
    { pos = [5, 5], material = "reed", charges = 9 },
]"#;

pub fn mine() -> Rules {
    arena(NODES)
}

pub trait Keeper {
    async fn try_line(&self, line: &str) -> Result<Reply, Refusal>;
    /// The reply as JSON, which must also read back.
    async fn line(&self, line: &str) -> Value;
    async fn refusal(&self, line: &str) -> Reason;
    async fn refused(&self, invite: &Invite, profile: &Profile) -> CloseReason;
    fn key(&self, profile: &Profile) -> PlayerKey;
}

impl Keeper for Rig {
    async fn try_line(&self, line: &str) -> Result<Reply, Refusal> {
        self.host.console().run(line.parse().unwrap()).await
    }

    async fn line(&self, line: &str) -> Value {
        let reply = self.try_line(line).await.unwrap();
        let json = serde_json::to_value(&reply).unwrap();
        assert_eq!(serde_json::from_value::<Reply>(json.clone()).unwrap(), reply);
        json
    }

    async fn refusal(&self, line: &str) -> Reason {
        self.try_line(line).await.unwrap_err().reason
    }

    async fn refused(&self, invite: &Invite, profile: &Profile) -> CloseReason {
        match self.dial(invite, profile, PERFECT).await.map(drop) {
            Err(ConnectionError::Closed(reason)) => reason,
            other => panic!("{other:?}"),
        }
    }

    fn key(&self, profile: &Profile) -> PlayerKey {
        PlayerKey::of(profile.hello(&self.invite()).identity)
    }
}

pub fn invite_in(reply: &Value) -> Invite {
    reply["invite"].as_str().unwrap().parse().unwrap()
}
