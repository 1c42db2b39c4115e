//! Calling a plain HTTP server that is near by.

use attohttpc::{ProxySettings, RequestBuilder};
use hyper::header::CONTENT_TYPE;
use serde_json::Value;

use super::Method;
use crate::services::limits::LOCAL_HTTP_TIMEOUT;

/// How much of a failure's body is quoted.
const QUOTED_CHARS: usize = 200;

/// The body of a successful answer. This blocks. It takes no proxy, and follows no redirect.
pub(crate) fn fetch(method: Method, url: &str, body: Option<&Value>) -> Result<Vec<u8>, String> {
    let exchange = || {
        let request = RequestBuilder::try_new(method.clone(), url)?
            .proxy_settings(ProxySettings::builder().build())
            .follow_redirects(false)
            .connect_timeout(LOCAL_HTTP_TIMEOUT)
            .read_timeout(LOCAL_HTTP_TIMEOUT);
        let answer = match body {
            Some(body) => {
                request.header(CONTENT_TYPE, "application/json").text(body.to_string()).send()
            }
            None => request.send(),
        }?;
        Ok::<_, attohttpc::Error>((answer.status(), answer.bytes()?))
    };
    match exchange() {
        Ok((status, body)) if status.is_success() => Ok(body),
        Ok((status, body)) => {
            let words: String =
                String::from_utf8_lossy(&body).trim().chars().take(QUOTED_CHARS).collect();
            Err(format!("{method} {url}: {status}: {}", words.escape_debug()))
        }
        Err(error) => Err(format!("{method} {url} got no answer: {error}")),
    }
}
