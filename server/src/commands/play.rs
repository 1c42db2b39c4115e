//! `tidehost play`

use std::sync::Arc;

use clap::Args;
use serde_json::json;
use tidehost_client::ConnectionError;
use tidehost_client::quic::{Preflight, Udp};
use tidehost_host::services::page::OwnPage;
use tidehost_protocol::{CloseReason, Invite};
use tidehost_tools::remote_page::RemoteHost;

use super::browser::BrowserOptions;
use super::doctor::{announce_call, stranger};
use super::hosting::DataDirOption;
use super::invite_arg::InviteArg;
use super::{Failure, Output, runtime, signals};

/// Join a friend's session in your browser
///
/// With no INVITE it asks for one. It serves the game to this machine alone, and runs until it is stopped.
#[derive(Args)]
pub(super) struct Play {
    #[command(flatten)]
    invite: InviteArg,
    #[command(flatten)]
    browser: BrowserOptions,
    #[command(flatten)]
    data_dir: DataDirOption,
}

impl Play {
    pub(super) fn run(self, output: Output) -> Result<(), Failure> {
        let invite = self.invite.read()?;
        let data_dir = self.data_dir.path()?;
        let fragment = self.browser.fragment(invite.secret, &data_dir)?;
        runtime()?.block_on(async {
            announce_call(&invite, output);
            if let Err(refusal) = call(&invite).await {
                output.data("error", &json!({ "message": refusal.to_string() }));
                return Err(Failure::run(format!("{refusal}\n`tidehost doctor -` says more")));
            }
            let stop = signals::stop_requested()?;
            let page = OwnPage::serve(RemoteHost::new(invite)?, &fragment, &data_dir, None)
                .map_err(Failure::input)?;
            let link = page.link();
            output.data("ready", &json!({ "page": link }));
            let _redirect = self.browser.show(&link, &data_dir, output);
            output.words("\nLeave this running while you play. Ctrl-C stops it.");
            stop.await;
            Ok(())
        })
    }
}

/// A full session is left to the page: this player may be in it already, or may only watch.
async fn call(invite: &Invite) -> Result<(), ConnectionError> {
    match Preflight::reach(Arc::new(Udp), invite).await?.knock(&stranger(invite)).await {
        Err(ConnectionError::Closed(CloseReason::Full)) => Ok(()),
        answer => answer,
    }
}
