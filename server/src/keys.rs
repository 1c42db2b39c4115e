//! The host's key and join secret: made on first run, and readable by their owner only.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use rcgen::{KeyPair, PublicKeyData};
use ring::hmac;
use ring::rand::{SystemRandom, generate};
use rustls::pki_types::PrivatePkcs8KeyDer;
use serde::{Deserialize, Serialize};
use tidehost_client::quic::key_pin;
use tidehost_protocol::{JoinSecret, KeyPin};

const FILE_NAME: &str = "keys.json";
const FORMAT_VERSION: u32 = 1;

/// What makes a host's invites its own.
pub struct Keys {
    /// P-256, the one curve that browsers accept for a pinned certificate.
    key: KeyPair,
    /// Each session's join secret is derived from this, and does not give it away.
    secret: [u8; 32],
}

/// Why the keys cannot be had. A file that cannot be read is never replaced.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct KeysError {
    path: PathBuf,
    cause: String,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    /// PKCS #8, in base64.
    #[serde(default)]
    key: String,
    #[serde(default)]
    secret: String,
}

impl Keys {
    /// New keys, which are stored nowhere.
    pub fn generate() -> Self {
        let key = KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256);
        let secret = generate(&SystemRandom::new()).map(|random| random.expose());
        let (Ok(key), Ok(secret)) = (key, secret) else {
            panic!("the system has no random source")
        };
        Self { key, secret }
    }

    /// The keys in `data_dir`, which are made if there are none.
    pub fn load_or_create(data_dir: &Path) -> Result<Self, KeysError> {
        let path = data_dir.join(FILE_NAME);
        let fault =
            |cause: &dyn fmt::Display| KeysError { path: path.clone(), cause: cause.to_string() };
        if !path.try_exists().map_err(|error| fault(&error))? {
            Self::generate().store(data_dir, &path).map_err(|error| fault(&error))?;
        }
        keep_private(&path).map_err(|error| fault(&error))?;
        Self::parse(&fs::read(&path).map_err(|error| fault(&error))?).map_err(|cause| fault(&cause))
    }

    /// What clients know this host by.
    pub fn pin(&self) -> KeyPin {
        key_pin(&self.key.subject_public_key_info())
    }

    /// The secret that opens session number `session`.
    pub fn join_secret(&self, session: usize) -> JoinSecret {
        let key = hmac::Key::new(hmac::HMAC_SHA256, &self.secret);
        let tag = hmac::sign(&key, &(session as u64).to_le_bytes());
        JoinSecret(*tag.as_ref().first_chunk().expect("SHA-256 gives 32 bytes"))
    }

    pub(crate) fn private_key(&self) -> PrivatePkcs8KeyDer<'static> {
        self.key.serialize_der().into()
    }

    /// The error never quotes the file, which is secret.
    fn parse(bytes: &[u8]) -> Result<Self, String> {
        let damaged = || {
            "the file is damaged; restore it, or delete it to make new keys, which ends every invite"
                .to_owned()
        };
        let stored: Stored = serde_json::from_slice(bytes).map_err(|_| damaged())?;
        if stored.version != FORMAT_VERSION {
            return Err(format!("format version {} needs a newer Tidehost", stored.version));
        }
        let key = STANDARD.decode(stored.key).ok().and_then(|der| KeyPair::try_from(der).ok());
        let secret = STANDARD.decode(stored.secret).ok().and_then(|bytes| bytes.try_into().ok());
        key.zip(secret).map(|(key, secret)| Self { key, secret }).ok_or_else(damaged)
    }

    /// The file appears whole or not at all, and of two hosts that race, one's keys serve both.
    fn store(&self, data_dir: &Path, path: &Path) -> io::Result<()> {
        let mut folder = fs::DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut folder, 0o700);
        folder.recursive(true).create(data_dir)?;

        let stored = Stored {
            version: FORMAT_VERSION,
            key: STANDARD.encode(self.key.serialize_der()),
            secret: STANDARD.encode(self.secret),
        };
        // A temporary file is its owner's alone from the start.
        let mut file = tempfile::NamedTempFile::new_in(data_dir)?;
        writeln!(file, "{}", serde_json::to_string_pretty(&stored)?)?;
        file.as_file().sync_all()?;
        match file.persist_noclobber(path) {
            Err(refused) if refused.error.kind() != io::ErrorKind::AlreadyExists => {
                Err(refused.error)
            }
            _ => Ok(()),
        }
    }
}

/// A file that was copied or restored may have lost its mode.
#[cfg(unix)]
fn keep_private(path: &Path) -> io::Result<()> {
    use std::os::unix::fs::PermissionsExt;
    match fs::metadata(path)?.permissions().mode() {
        mode if mode & 0o077 == 0 => Ok(()),
        mode => fs::set_permissions(path, fs::Permissions::from_mode(mode & 0o700)),
    }
}

/// The default data folder is in the user's profile, whose access list the file inherits.
#[cfg(not(unix))]
fn keep_private(_: &Path) -> io::Result<()> {
    Ok(())
}
