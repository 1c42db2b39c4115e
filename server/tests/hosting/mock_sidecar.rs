//! A stand-in for Agones' SDK server and allocator. Paths, verbs and fields follow its
//! `sdk.swagger.json` and `beta.swagger.json`, and the rules of a list follow its `sdkserver.go`.

use std::sync::{Arc, Mutex, MutexGuard};

use http_body_util::BodyExt;
use serde_json::{Map, Value, json};
use tidehost_host::services::http::{Listener, Request, Response, Routes, StatusCode, response};
use tokio::sync::oneshot;

use crate::support::{block_on, text};

#[derive(Default)]
pub struct GameServer {
    pub state: &'static str,
    pub address: &'static str,
    pub labels: Map<String, Value>,
    pub capacity: usize,
    pub parties: Vec<String>,
    /// The path of each call that was carried out.
    pub calls: Vec<String>,
    /// A path whose next call is carried out, and then answered as if it had failed.
    pub loses_reply_to: Option<&'static str>,
    /// Calls that the API does not have.
    pub strays: Vec<String>,
}

#[derive(Clone, Default)]
pub struct MockSidecar(Arc<Mutex<GameServer>>);

impl MockSidecar {
    pub fn with_room(capacity: usize) -> Self {
        let server =
            GameServer { state: "Scheduled", address: "192.0.2.7", capacity, ..Default::default() };
        Self(Arc::new(Mutex::new(server)))
    }

    /// Serves on `port`, or a free one, until the sender is dropped.
    pub fn listen(&self, port: u16) -> (u16, oneshot::Sender<()>) {
        let (routes, (stop, stopped), (bound, port_in_use)) =
            (self.clone(), oneshot::channel(), oneshot::channel());
        std::thread::spawn(move || {
            block_on(async {
                let server =
                    Listener::bind(([127, 0, 0, 1], port).into()).unwrap().serve(None, routes);
                bound.send(server.addr().port()).unwrap();
                let _ = stopped.await;
            });
        });
        (port_in_use.blocking_recv().unwrap(), stop)
    }

    pub fn server(&self) -> MutexGuard<'_, GameServer> {
        self.0.lock().unwrap()
    }

    pub fn count(&self, path: &str) -> usize {
        self.server().calls.iter().filter(|call| *call == path).count()
    }

    /// What `docker/agones/allocation.yaml` does.
    pub fn allocate(&self, party: &str) -> bool {
        let mut server = self.server();
        let is_leaving = ["tidehost/drain", "agones.dev/sdk-draining"]
            .map(|key| server.labels.contains_key(key));
        let fits = ["Ready", "Allocated"].contains(&server.state)
            && server.parties.len() < server.capacity
            && is_leaving == [false; 2];
        if fits {
            server.state = "Allocated";
            server.parties.push(party.into());
        }
        fits
    }
}

impl Routes for MockSidecar {
    async fn respond(&self, request: Request) -> Response {
        let (head, body) = request.into_parts();
        let body = serde_json::from_slice(&body.collect().await.unwrap().to_bytes());
        let (mut server, path) = (self.server(), head.uri.path());
        let mut outcome = server.obey(head.method.as_str(), path, &body.unwrap_or_default());
        if outcome.is_ok() {
            server.calls.push(path.into());
        }
        if server.loses_reply_to.take_if(|lost| *lost == path).is_some() {
            outcome = Err("unavailable");
        }
        let (status, body) = outcome.map_or_else(
            |message| (StatusCode::INTERNAL_SERVER_ERROR, json!({ "code": 2, "message": message })),
            |body| (StatusCode::OK, body),
        );
        response(status, "application/json", body.to_string())
    }
}

impl GameServer {
    fn obey(&mut self, method: &str, path: &str, body: &Value) -> Result<Value, &'static str> {
        let fields =
            body.as_object().map(|body| body.keys().map(String::as_str).collect::<Vec<_>>());
        let list = json!({ "capacity": self.capacity.to_string(), "values": self.parties });
        let place = self.parties.iter().position(|party| body["value"] == *party);
        match (method, path, fields.as_deref()) {
            ("GET", "/gameserver", None) => {
                return Ok(json!({
                    "object_meta": { "name": "tidehost-1", "generation": "1", "labels": self.labels },
                    "status": {
                        "state": self.state, "address": self.address, "players": null,
                        "ports": [{ "name": "game", "port": 7003 }], "lists": { "parties": list },
                    },
                }));
            }
            ("GET", "/v1beta1/lists/parties", None) => return Ok(list),
            ("POST", "/health", Some([])) => {}
            ("POST", "/ready", Some([])) => self.state = "Ready",
            ("POST", "/allocate", Some([])) => self.state = "Allocated",
            ("POST", "/shutdown", Some([])) => self.state = "Shutdown",
            ("PUT", "/metadata/label", Some(["key", "value"])) => {
                let key = format!("agones.dev/sdk-{}", text(&body["key"]));
                self.labels.insert(key, text(&body["value"]).into());
            }
            ("POST", "/v1beta1/lists/parties:addValue", Some(["value"])) => {
                if place.is_some() || self.parties.len() >= self.capacity {
                    return Err("already exists, or out of range");
                }
                self.parties.push(text(&body["value"]).into());
            }
            ("POST", "/v1beta1/lists/parties:removeValue", Some(["value"])) => {
                self.parties.remove(place.ok_or("not found")?);
            }
            // The real one refuses this in local mode, and in a cluster's default namespace.
            ("PATCH", "/v1beta1/lists/parties", Some(["capacity"])) => return Err("out of range"),
            _ => {
                self.strays.push(format!("{method} {path} {body}"));
                return Err("not implemented");
            }
        }
        Ok(json!({}))
    }
}
