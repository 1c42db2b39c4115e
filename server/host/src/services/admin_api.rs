//! The console over HTTP, for a game's backend: `POST /v1/console` with a [`Command`] as JSON.
//! `GET /v1/events` streams what happens.

use std::io::Read;
use std::path::Path;
use std::sync::Mutex;

use http_body_util::{BodyExt, LengthLimitError, Limited};
use hyper::header::{AUTHORIZATION, CACHE_CONTROL, HeaderValue, WWW_AUTHENTICATE};
use serde::Serialize;
use serde_json::json;

use crate::admin::limits::MAX_COMMAND_BYTES;
use crate::admin::{Command, Console, Reason, Refusal, local};
use crate::pending::PendingConnections;
use crate::secrets::is_same;
use crate::services::event_stream::Subscription;
use crate::services::http::{
    Body, Method, Request, Response, Routes, StatusCode, Stream, response,
};
use crate::services::limits::{MAX_EVENT_STREAMS, MAX_TOKEN_BYTES, MIN_TOKEN_BYTES};
use crate::storage::data_dir;

const PATH: &str = "/v1/console";
const EVENTS_PATH: &str = "/v1/events";

/// What a caller has to show. It cannot be printed.
pub struct Token(String);

/// Why there is no [`Token`]. It names no path, in case the token was given in place of one.
#[derive(Debug, thiserror::Error)]
pub enum TokenError {
    #[error("the admin token's file cannot be read: {0}")]
    File(#[from] std::io::Error),
    #[error(
        "the admin token's file must hold one word of {} to {} visible ASCII characters, in ASCII \
         or UTF-8; `openssl rand -hex 32` makes one",
        MIN_TOKEN_BYTES,
        MAX_TOKEN_BYTES
    )]
    Unfit,
}

impl Token {
    /// The one word in a file.
    pub fn read(path: &Path) -> Result<Self, TokenError> {
        let mut bytes = Vec::new();
        std::fs::File::open(path)?.take(2 * MAX_TOKEN_BYTES as u64).read_to_end(&mut bytes)?;
        let text = str::from_utf8(&bytes).or(Err(TokenError::Unfit))?;
        let word = text.trim_start_matches('\u{feff}').trim();
        let fits = (MIN_TOKEN_BYTES..=MAX_TOKEN_BYTES).contains(&word.len())
            && word.bytes().all(|b| b.is_ascii_graphic());
        fits.then(|| Self(word.into())).ok_or(TokenError::Unfit)
    }

    fn is_shown_in(&self, request: &Request) -> bool {
        let header = request.headers().get(AUTHORIZATION).and_then(|value| value.to_str().ok());
        header.and_then(|header| header.split_once(' ')).is_some_and(|(scheme, given)| {
            scheme.eq_ignore_ascii_case("Bearer") && is_same(given.trim(), &self.0)
        })
    }
}

/// The routes of `--admin`.
pub struct AdminApi {
    console: Console,
    token: Token,
    readers: Mutex<PendingConnections>,
}

impl AdminApi {
    /// The host's `console`, for callers who show `token`.
    pub fn new(console: Console, token: Token) -> Self {
        Self {
            console,
            token,
            readers: PendingConnections::with_room_for(MAX_EVENT_STREAMS).into(),
        }
    }

    fn stream_events(&self, query: &str) -> Result<Response, Refusal> {
        let readers = &mut self.readers.lock().expect("nothing panics while it holds the readers");
        let chunks = Subscription::from_query(query)?.follow(self.console.feed.clone(), readers);
        let mut answer = response(StatusCode::OK, "application/x-ndjson", "");
        answer.headers_mut().insert(CACHE_CONTROL, HeaderValue::from_static("no-store"));
        Ok(answer.map(|_| Body::Right(Stream(chunks))))
    }
}

impl Routes for AdminApi {
    async fn respond(&self, request: Request) -> Response {
        if !self.token.is_shown_in(&request) {
            let message = "send the admin token as `Authorization: Bearer TOKEN`";
            let refusal = json!({ "reason": "unauthorized", "message": message });
            let mut answer = answer(StatusCode::UNAUTHORIZED, &refusal);
            answer.headers_mut().insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
            return answer;
        }
        let outcome = async {
            if request.method() == Method::GET && request.uri().path() == EVENTS_PATH {
                return self.stream_events(request.uri().query().unwrap_or_default());
            }
            Ok(answer(StatusCode::OK, &self.console.run(read_command(request).await?).await?))
        };
        outcome.await.unwrap_or_else(|refusal| answer(status(refusal.reason), &refusal))
    }
}

async fn read_command(request: Request) -> Result<Command, Refusal> {
    if request.method() != Method::POST || request.uri().path() != PATH {
        return Err(
            Reason::Invalid.because(format!("POST a command to {PATH}, or GET {EVENTS_PATH}"))
        );
    }
    let body = Limited::new(request.into_body(), MAX_COMMAND_BYTES).collect().await;
    let body = body.map_err(|error| match error.is::<LengthLimitError>() {
        true => local::too_long(),
        false => Reason::Invalid.because(error),
    })?;
    let command = data_dir::json(&body.to_bytes()).and_then(|given| Command::from_json(&given));
    command.map_err(|why| Reason::Invalid.because(format!("not a command: {why}")))
}

fn status(reason: Reason) -> StatusCode {
    match reason {
        Reason::Invalid | Reason::Ambiguous => StatusCode::BAD_REQUEST,
        Reason::Unknown => StatusCode::NOT_FOUND,
        Reason::NotEnough | Reason::Conflict => StatusCode::CONFLICT,
        Reason::Unavailable | Reason::Unsaved => StatusCode::SERVICE_UNAVAILABLE,
    }
}

fn answer(status: StatusCode, body: &impl Serialize) -> Response {
    let body = serde_json::to_string(body).expect("replies are plain data") + "\n";
    let mut answer = response(status, "application/json", body);
    answer.headers_mut().insert(CACHE_CONTROL, HeaderValue::from_static("no-store"));
    answer
}
