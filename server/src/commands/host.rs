//! `tidehost host`

use std::future::pending;
use std::time::Duration;

use clap::Args;
use serde_json::json;
use tidehost_client::Profile;
use tidehost_config::Config;
use tidehost_host::auth::{Access, Role, from_here};
use tidehost_host::services::page::{OwnHost, OwnPage, OwnerControls};
use tidehost_host::session::Session;
use tidehost_protocol::Invite;
use tidehost_tools::bots::BotPool;

use super::browser::BrowserOptions;
use super::hosting::HostOptions;
use super::{Failure, Output, runtime};

/// Host a session and play in it: prints the invite and opens the game in your browser
///
/// The session ends when you quit the game or have been gone for 60 s. A game of your own joins
/// with the `owner_invite` of the `--json` ready line.
#[derive(Args)]
pub(super) struct HostCommand {
    #[command(flatten)]
    browser: BrowserOptions,
    /// How many bots keep you company
    #[arg(long, value_name = "N", default_value_t = 0)]
    bots: usize,
    #[command(flatten)]
    options: HostOptions,
}

impl HostCommand {
    pub(super) fn run(self, output: Output) -> Result<(), Failure> {
        self.check_room()?;
        let data_dir = self.options.data_dir.path()?;
        runtime()?.block_on(async {
            let started = self.options.start_with(Some(1), output, |sessions| {
                sessions.into_iter().map(Session::keeping_owners_place).collect()
            })?;
            let (host, addr) = (started.host(), from_here(started.host().addr()));
            let friend = Invite { address: addr.to_string(), ..host.invites()[0].clone() };
            let secret = host.tokens().open_anew(Access { session: 0, role: Role::Owner });
            let owner = Invite { secret, ..friend.clone() };

            let fragment = self.browser.fragment(secret, &data_dir)?;
            if let Some(secret) = fragment.player {
                let me = Profile { secret, ..Profile::new("owner".parse().expect("it is a name")) };
                host.tokens().add_owner(0, me.hello(&friend).identity);
            }
            let source = OwnHost { addr: Some(addr), certificates: host.certificates().clone() };
            let (console, guest_link) = (host.console().clone(), host.guests().follow(0));
            let controls = Some(OwnerControls { console, guest_link });
            let page =
                OwnPage::serve(source, &fragment, &data_dir, controls).map_err(Failure::input)?;
            let link = page.link();
            started.announce([("owner_invite", json!(owner.to_string())), ("page", json!(link))]);
            if host.online().status().is_none() && cfg!(feature = "online") {
                output
                    .words("\nFor friends elsewhere, type `online` here, or start with --online.");
            }
            let _redirect = self.browser.show(&link, &data_dir, output);

            // The same bots come each time, so that the save does not fill with them.
            let identity = fragment.player.map(hex::encode);
            let is_company = !fragment.watch;
            let bots = BotPool { identity, is_company, ..BotPool::of(self.bots, Duration::MAX) };
            tokio::spawn(async move { bots.play(&[friend], pending()).await });

            let owner_gone = host.tokens().owner_gone();
            let ending = async {
                owner_gone.await;
                output.say("owner_left", &json!({}), "You left the game, so the session is over.");
            };
            started.run_until(ending).await
        })
    }

    fn check_room(&self) -> Result<(), Failure> {
        if self.bots == 0 {
            return Ok(());
        }
        match Config::load(self.options.config.as_deref())?.rules.session.max_players {
            seats if self.bots < seats => Ok(()),
            seats => Err(Failure::input(format!(
                "{} bots leave you no place, since session.max_players is {seats}",
                self.bots
            ))),
        }
    }
}
