//! The calls of Agones' REST API that a host makes, after its `sdk` and `beta` swagger files.

use std::collections::BTreeMap;
use std::net::{IpAddr, SocketAddr};

use serde::Deserialize;
use serde_json::{Value, json};

use super::LIST;
use crate::services::http::{Method, fetch};

/// Agones' SDK server, which runs beside the host in its pod.
#[derive(Clone, Copy)]
pub struct Sidecar {
    /// On loopback. Agones puts it in `AGONES_SDK_HTTP_PORT`.
    pub port: u16,
}

/// Protobuf's JSON may leave out any field that is empty, and gives a 64-bit number as a string.
#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct GameServer {
    pub object_meta: Meta,
    pub status: Status,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Meta {
    pub labels: BTreeMap<String, String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct Status {
    pub state: String,
    address: String,
    ports: Vec<Port>,
    pub lists: BTreeMap<String, List>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Port {
    port: u16,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct List {
    capacity: String,
    pub values: Vec<String>,
}

impl Status {
    /// Where players reach the first port. None until Agones has placed the pod.
    pub(super) fn public_addr(&self) -> Option<String> {
        let port = self.ports.first().map(|first| first.port).filter(|&port| port != 0)?;
        match self.address.parse::<IpAddr>() {
            Ok(ip) => Some(SocketAddr::new(ip, port).to_string()),
            Err(_) => (!self.address.is_empty()).then(|| format!("{}:{port}", self.address)),
        }
    }
}

impl List {
    pub(super) fn capacity(&self) -> usize {
        self.capacity.parse().unwrap_or(0)
    }
}

impl Sidecar {
    pub(super) async fn game_server(self) -> Result<GameServer, String> {
        let body = self.call(Method::GET, "/gameserver", None).await?;
        serde_json::from_slice(&body).map_err(|error| format!("GET /gameserver: {error}"))
    }

    /// `ready`, `health`, `allocate` or `shutdown`.
    pub(super) async fn declare(self, what: &str) -> Result<(), String> {
        self.send(Method::POST, &format!("/{what}"), json!({})).await
    }

    /// Agones puts `agones.dev/sdk-` before the key.
    pub(super) async fn set_label(self, key: &str, value: &str) -> Result<(), String> {
        self.send(Method::PUT, "/metadata/label", json!({ "key": key, "value": value })).await
    }

    pub(super) async fn add_party(self, party: &str) -> Result<(), String> {
        let path = format!("/v1beta1/lists/{LIST}:addValue");
        self.send(Method::POST, &path, json!({ "value": party })).await
    }

    pub(super) async fn remove_party(self, party: &str) -> Result<(), String> {
        let path = format!("/v1beta1/lists/{LIST}:removeValue");
        self.send(Method::POST, &path, json!({ "value": party })).await
    }

    /// The list with the changes that the sidecar has yet to pass on to Kubernetes.
    pub(super) async fn parties(self) -> Result<List, String> {
        let path = format!("/v1beta1/lists/{LIST}");
        let body = self.call(Method::GET, &path, None).await?;
        serde_json::from_slice(&body).map_err(|error| format!("GET {path}: {error}"))
    }

    async fn send(self, method: Method, path: &str, body: Value) -> Result<(), String> {
        self.call(method, path, Some(body)).await.map(drop)
    }

    async fn call(
        self,
        method: Method,
        path: &str,
        body: Option<Value>,
    ) -> Result<Vec<u8>, String> {
        fetch(method, &format!("http://localhost:{}{path}", self.port), body.as_ref()).await
    }
}

#[test]
fn a_public_address_is_an_ip_of_either_kind_or_a_name() {
    let public = |address: &str| {
        let status = json!({ "address": address, "ports": [{ "name": "game", "port": 7003 }] });
        Status::deserialize(status).unwrap().public_addr()
    };
    assert_eq!(public("2001:db8::7").unwrap(), "[2001:db8::7]:7003");
    assert_eq!(public("node.example").unwrap(), "node.example:7003");
    assert_eq!(public(""), None);
}
