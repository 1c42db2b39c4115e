//! What `host` and `play` share: who the player is, and getting the page into their browser.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;
#[cfg(unix)]
use open::that_detached as launch;
use tempfile::TempPath;
use tidehost_client::Profile;
use tidehost_host::services::page::{Fragment, blocked_port};
use tidehost_protocol::{JoinSecret, Name};

#[cfg(windows)]
use super::windows::launch;
use super::{Failure, Output};

#[derive(Args)]
pub(super) struct BrowserOptions {
    /// What others call you
    #[arg(long)]
    name: Option<Name>,
    /// See the session without a body in it
    #[arg(long)]
    watch: bool,
    /// Open no browser; only print the link
    #[arg(long)]
    no_open: bool,
}

impl BrowserOptions {
    pub(super) fn fragment(
        &self,
        secret: JoinSecret,
        data_dir: &Path,
    ) -> Result<Fragment, Failure> {
        let player = Some(Profile::secret_in(data_dir).map_err(Failure::input)?);
        Ok(Fragment { secret, player, name: self.name.clone(), watch: self.watch })
    }

    /// Prints `link` and opens it. Keep what this returns for as long as the page is served.
    pub(super) fn show(&self, link: &str, data_dir: &Path, output: Output) -> Option<TempPath> {
        output.words(format_args!("\nYour own game is here. Keep this link to yourself:\n{link}"));
        if self.no_open { None } else { open_link(link, data_dir) }
    }
}

/// Keep what this returns for as long as the page is served.
pub(super) fn open_link(link: &str, data_dir: &Path) -> Option<TempPath> {
    if !has_screen() {
        return None;
    }
    let failed = |error| tracing::warn!("no browser opened ({error}); open the link yourself");
    // Other users can read a command line, except on Windows, so the link goes in a file.
    let file = (!cfg!(windows)).then(|| redirect_to(link, data_dir));
    let file = file.transpose().map_err(failed).ok()?;
    let target = file.as_ref().map_or(link.as_ref(), |file| file.as_os_str()).to_owned();
    // A launcher may last as long as the browser does.
    std::thread::spawn(move || launch(&target).map_err(failed));
    file
}

/// It is only a warning, since a native client can use any port.
pub(super) fn warn_of_blocked_port(address: &str) {
    blocked_port(address).inspect(|words| tracing::warn!("{words}"));
}

/// With none, a launcher would start a text browser on the console.
fn has_screen() -> bool {
    cfg!(any(windows, target_os = "macos"))
        || ["DISPLAY", "WAYLAND_DISPLAY"].iter().any(|name| std::env::var_os(name).is_some())
}

/// A page that only its owner can read. A link has no quotes or angle brackets in it.
fn redirect_to(link: &str, data_dir: &Path) -> io::Result<TempPath> {
    let mut name = tempfile::Builder::new();
    let folder = snap_home().unwrap_or_else(|| data_dir.into());
    let mut file = name.prefix("tidehost-").suffix(".html").tempfile_in(folder)?;
    let link = link.replace('&', "&amp;");
    writeln!(file, r#"<!doctype html><meta http-equiv="refresh" content="0;url={link}">"#)?;
    writeln!(file, r#"<title>Tidehost</title><a href="{link}">Play</a>"#)?;
    Ok(file.into_temp_path())
}

/// A browser that is a snap, as Ubuntu's are, cannot read a hidden folder such as `~/.local`.
fn snap_home() -> Option<PathBuf> {
    let home = std::env::home_dir()?;
    ["snap/firefox", "snap/chromium"].iter().any(|snap| home.join(snap).is_dir()).then_some(home)
}
