//! The page of whoever runs `host` or `play`, with the routes that are theirs alone.
//!
//! Other users of the machine can call its port, and other sites can have the browser call it.
//! Neither has the key, which is new in each run and reaches the page in its link's fragment.

use std::io;
use std::net::Ipv4Addr;
use std::path::Path;

use http_body_util::{BodyExt, Limited};
use hyper::header::{AUTHORIZATION, CACHE_CONTROL, HeaderValue};
use qrcodegen::{QrCode, QrCodeEcc};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use tokio::task::spawn_blocking;

use super::items::ItemFile;
use super::{Fragment, GuestLink, Page, PageSource, error};
use crate::admin::Console;
use crate::admin::limits::MAX_COMMAND_BYTES;
use crate::secrets::{is_same, random};
use crate::services::http::{Listener, Request, Response, Routes, Server, StatusCode, response};
use crate::storage::DataError;

/// What the page of a session's owner can work.
pub struct OwnerControls {
    /// The host's.
    pub console: Console,
    /// The session's.
    pub guest_link: GuestLink,
}

/// It is served on a free loopback port until it is dropped.
pub struct OwnPage {
    server: Server,
    fragment: String,
}

impl OwnPage {
    /// Call it on a runtime. The page keeps its items in `data_dir`.
    pub fn serve(
        source: impl PageSource,
        fragment: &Fragment,
        data_dir: &Path,
        owner: Option<OwnerControls>,
    ) -> io::Result<Self> {
        let items = ItemFile::in_folder(data_dir);
        items.read().map_err(io::Error::other)?;
        let listener = Listener::bind((Ipv4Addr::LOCALHOST, 0).into())?;
        let key = hex::encode(random::<16>());
        let fragment = format!("key={key}&{fragment}");
        let page = Page { loopback_port: Some(listener.addr().port()), source };
        let routes = OwnRoutes { page, key, fragment: fragment.clone(), items, owner };
        Ok(Self { server: listener.serve(None, routes), fragment })
    }

    /// Whoever has it can play as the user, and work the console of their host.
    pub fn link(&self) -> String {
        format!("http://{}/#{}", self.server.addr(), self.fragment)
    }
}

struct OwnRoutes<S> {
    page: Page<S>,
    key: String,
    fragment: String,
    items: ItemFile,
    owner: Option<OwnerControls>,
}

#[derive(Deserialize)]
struct Item {
    name: String,
    value: Option<String>,
}

/// A status, and words for the page to show.
type Fault = (StatusCode, String);

impl<S: PageSource> Routes for OwnRoutes<S> {
    async fn respond(&self, request: Request) -> Response {
        if !request.uri().path().starts_with("/own/") {
            return self.page.respond(request).await;
        }
        let mut answer = match self.answer(request).await {
            Ok(value) => response(StatusCode::OK, "application/json", value.to_string()),
            Err((status, words)) => error(status, &words),
        };
        answer.headers_mut().insert(CACHE_CONTROL, HeaderValue::from_static("no-store"));
        answer
    }
}

impl<S> OwnRoutes<S> {
    async fn answer(&self, request: Request) -> Result<Value, Fault> {
        let shown = request.headers().get(AUTHORIZATION).and_then(|value| value.to_str().ok());
        if !shown.is_some_and(|shown| is_same(shown, &format!("Bearer {}", self.key))) {
            let words = "Tidehost has been started again. Open the link that it printed";
            return Err((StatusCode::UNAUTHORIZED, words.into()));
        }
        match (request.uri().path(), &self.owner) {
            ("/own/profile", owner) => {
                let items = self.on_disk(ItemFile::read).await?;
                Ok(json!({ "link": self.fragment, "is_host": owner.is_some(), "items": items }))
            }
            ("/own/item", _) => {
                let Item { name, value } = read_json(request).await?;
                self.on_disk(|items| items.set(name, value)).await.map(Value::from)
            }
            ("/own/console", Some(owner)) => {
                let reply = owner.console.run(read_json(request).await?).await;
                Ok(json!(reply.map_err(|refusal| (StatusCode::CONFLICT, refusal.message))?))
            }
            ("/own/guest-link", Some(owner)) => {
                let link = owner.guest_link.get();
                Ok(json!(link.map(|link| json!({ "qr": qr_code(&link), "link": link }))))
            }
            _ => Err((StatusCode::NOT_FOUND, "there is no such route".into())),
        }
    }

    /// The runtime also carries the session, which must not wait for a disk.
    async fn on_disk<T: Send + 'static>(
        &self,
        work: impl FnOnce(&ItemFile) -> Result<T, DataError> + Send + 'static,
    ) -> Result<T, Fault> {
        let items = self.items.clone();
        let done = spawn_blocking(move || work(&items)).await.expect("the work does not panic");
        done.map_err(|cause| (StatusCode::INTERNAL_SERVER_ERROR, cause.to_string()))
    }
}

async fn read_json<T: DeserializeOwned>(request: Request) -> Result<T, Fault> {
    let body = Limited::new(request.into_body(), MAX_COMMAND_BYTES).collect().await;
    let read = body.and_then(|body| Ok(serde_json::from_slice(&body.to_bytes())?));
    read.map_err(|cause| (StatusCode::BAD_REQUEST, cause.to_string()))
}

/// Rows from the top, in which true is dark.
fn qr_code(link: &str) -> Vec<Vec<bool>> {
    let code = QrCode::encode_text(link, QrCodeEcc::Medium).expect("a link is short");
    (0..code.size()).map(|y| (0..code.size()).map(|x| code.get_module(x, y)).collect()).collect()
}
