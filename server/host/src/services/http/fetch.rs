//! Calling a plain HTTP server that is near by.

use std::error::Error;

use http_body_util::BodyExt;
use hyper::Request;
use hyper::header::CONTENT_TYPE;
use hyper_util::client::legacy::Client;
use hyper_util::rt::TokioExecutor;
use serde_json::Value;
use tokio::time::timeout;

use super::Method;
use crate::services::limits::LOCAL_HTTP_TIMEOUT;

/// How much of a failure's body is quoted.
const QUOTED_CHARS: usize = 200;

/// The body of a successful answer. It takes no proxy, and follows no redirect.
pub(crate) async fn fetch(
    method: Method,
    url: &str,
    body: Option<&Value>,
) -> Result<Vec<u8>, String> {
    let exchange = async {
        let request = Request::builder().method(&method).uri(url);
        let request = match body {
            Some(body) => request.header(CONTENT_TYPE, "application/json").body(body.to_string()),
            None => request.body(String::new()),
        }?;
        let answer = Client::builder(TokioExecutor::new()).build_http().request(request).await?;
        let status = answer.status();
        Ok::<_, Box<dyn Error>>((status, answer.collect().await?.to_bytes()))
    };
    match timeout(LOCAL_HTTP_TIMEOUT, exchange).await {
        Ok(Ok((status, body))) if status.is_success() => Ok(body.into()),
        Ok(Ok((status, body))) => {
            let words: String =
                String::from_utf8_lossy(&body).trim().chars().take(QUOTED_CHARS).collect();
            Err(format!("{method} {url}: {status}: {}", words.escape_debug()))
        }
        Ok(Err(error)) => Err(format!("{method} {url} got no answer: {}", root_cause(&*error))),
        Err(_) => Err(format!("{method} {url} got no answer in {LOCAL_HTTP_TIMEOUT:?}")),
    }
}

/// hyper's own message is only "client error".
fn root_cause<'a>(error: &'a (dyn Error + 'static)) -> &'a dyn Error {
    error.source().map_or(error, root_cause)
}
