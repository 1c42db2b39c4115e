//! The host's key and join secrets: made on first run, and readable by their owner only.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use rcgen::{KeyPair, PublicKeyData};
use ring::hmac;
use serde::{Deserialize, Serialize};
use tidehost_protocol::{Identity, JoinSecret, KeyPin};
use tidehost_quic::key_pin;
use tidehost_quic::secret_file::keep_private;

use crate::auth::{Access, Role};
use crate::secrets::random;
use crate::storage::data_dir::{self, DataError};
use crate::storage::save::{FIRST_PARTY_SESSION, Save, Tag};

const FILE_NAME: &str = "keys.json";
const FORMAT_VERSION: u32 = 1;
/// P-256 is the one curve that browsers accept for a pinned certificate.
static ALGORITHM: &rcgen::SignatureAlgorithm = &rcgen::PKCS_ECDSA_P256_SHA256;

/// What makes a host's invites its own. Clones are the same keys.
#[derive(Clone)]
pub struct Keys {
    key: Arc<KeyPair>,
    /// Each invite's first secret is derived from this, and does not give it away.
    secret: [u8; 32],
    renewed: Arc<Mutex<Renewed>>,
    /// None for keys that are stored nowhere.
    path: Option<PathBuf>,
}

/// The secrets that have replaced derived ones, by the [`label`] of what they open.
type Renewed = BTreeMap<String, JoinSecret>;

#[derive(Serialize, Deserialize)]
struct Stored {
    version: u32,
    /// PKCS #8. It and the secrets are in base64.
    #[serde(default)]
    key: String,
    #[serde(default)]
    secret: String,
    #[serde(default)]
    renewed: BTreeMap<String, String>,
}

impl Keys {
    /// New keys, which are stored nowhere.
    pub fn generate() -> Self {
        let key = KeyPair::generate_for(ALGORITHM);
        let key = key.expect("the system has a random source").into();
        Self { key, secret: random(), renewed: Arc::default(), path: None }
    }

    /// The keys in `folder`, which are made if there are none. Hold its [`DataDir`](crate::storage::DataDir).
    pub fn load_or_create(folder: &Path) -> Result<Self, DataError> {
        let path = folder.join(FILE_NAME);
        let load = || {
            if !path.try_exists()? && !path.is_symlink() {
                data_dir::create_folder(folder)?;
                Self::generate().store(&path, &Renewed::new())?;
            }
            keep_private(&path)?;
            Self::parse(&data_dir::read(&path)?).map_err(io::Error::other)
        };
        let keys = load().map_err(|error| DataError::new(&path, error))?;
        Ok(Self { path: Some(path), ..keys })
    }

    /// What clients know this host by.
    pub fn pin(&self) -> KeyPin {
        key_pin(&self.key.subject_public_key_info())
    }

    /// The secret in the invite to session number `session`.
    pub fn join_secret(&self, session: usize) -> JoinSecret {
        self.secret(Access { session, role: Role::Friend })
    }

    /// The secret that gives `access` today.
    pub fn secret(&self, access: Access) -> JoinSecret {
        let label = label(access);
        self.renewed().get(&label).copied().unwrap_or_else(|| JoinSecret(self.derive(&label)))
    }

    /// Who `account` is on this host. No client can work it out.
    pub(crate) fn identity(&self, account: &Tag) -> Identity {
        Identity(self.derive(&format!("account {account}")))
    }

    /// The secret that gives `access` to `account` alone. It changes with the shared one.
    pub(crate) fn personal_secret(&self, access: Access, account: &Tag) -> JoinSecret {
        JoinSecret(self.derive(&format!("pass {} {account}", hex::encode(self.secret(access).0))))
    }

    /// The key of QUIC's stateless resets, which is the same in every run.
    pub(crate) fn reset_key(&self) -> [u8; 32] {
        self.derive("stateless reset")
    }

    /// The secret key of its iroh endpoint.
    #[cfg(feature = "online")]
    pub(crate) fn online_key(&self) -> [u8; 32] {
        self.derive("iroh endpoint")
    }

    /// The pinned key, and its signature of `message`.
    #[cfg(feature = "online")]
    pub(crate) fn credential(&self, message: &[u8]) -> Vec<u8> {
        let signature = rcgen::SigningKey::sign(&*self.key, message).expect("the key can sign");
        [self.key.subject_public_key_info(), signature].concat()
    }

    fn derive<const N: usize>(&self, label: &str) -> [u8; N] {
        let tag = hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, &self.secret), label.as_bytes());
        *tag.as_ref().first_chunk().expect("SHA-256 gives 32 bytes")
    }

    /// Gives `access` a new secret, once that is on disk.
    pub(crate) fn renew(&self, access: Access) -> Result<(), DataError> {
        self.update([(access, JoinSecret(random()))])
    }

    /// Moves the parties of a version 1 save to numbers of their own. Their invites go with them,
    /// and the numbers that they leave get new ones. The keys are written first, so a crash at any
    /// point is made good by the next start.
    pub(crate) fn migrate_parties(&self, save: &Save) -> Result<(), DataError> {
        let parties = save.read(|contents| contents.parties.clone());
        let moves: Vec<_> = parties
            .range(..FIRST_PARTY_SESSION)
            .map(|(&old, _)| (old, old + FIRST_PARTY_SESSION))
            .collect();
        if moves.is_empty() {
            return Ok(());
        }
        let mut secrets = Vec::new();
        for (old, new) in &moves {
            for role in [Role::Friend, Role::Guest] {
                let [old, new] = [*old, *new].map(|session| Access { session, role });
                if !self.renewed().contains_key(&label(new)) {
                    secrets.extend([(new, self.secret(old)), (old, JoinSecret(random()))]);
                }
            }
        }
        self.update(secrets)?;
        save.edit(|contents| {
            moves.iter().for_each(|&(old, new)| contents.renumber_party(old, new));
        });
        Ok(())
    }

    fn update(
        &self,
        secrets: impl IntoIterator<Item = (Access, JoinSecret)>,
    ) -> Result<(), DataError> {
        // Writers take turns, and readers never wait for the disk.
        static TURN: Mutex<()> = Mutex::new(());
        let _turn = TURN.lock();
        let mut renewed = self.renewed().clone();
        renewed.extend(secrets.into_iter().map(|(access, secret)| (label(access), secret)));
        if let Some(path) = &self.path {
            self.store(path, &renewed).map_err(|error| DataError::new(path, error))?;
        }
        *self.renewed() = renewed;
        Ok(())
    }

    pub(crate) fn key_pair(&self) -> Arc<KeyPair> {
        self.key.clone()
    }

    fn renewed(&self) -> MutexGuard<'_, Renewed> {
        self.renewed.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The error never quotes the file, which is secret.
    fn parse(bytes: &[u8]) -> Result<Self, String> {
        let damaged = |cause: &str| {
            format!(
                "the file is damaged ({cause}); mend or restore it, or delete it to make new \
                 keys, which ends every invite and makes everyone a new player"
            )
        };
        let stored: Stored = data_dir::secret_json(bytes).map_err(|cause| damaged(&cause))?;
        if stored.version != FORMAT_VERSION {
            return Err(format!("format version {} needs a newer Tidehost", stored.version));
        }
        stored.decode().ok_or_else(|| damaged("a key or a secret is not whole"))
    }

    fn store(&self, path: &Path, renewed: &Renewed) -> io::Result<()> {
        let renewed =
            renewed.iter().map(|(access, secret)| (access.clone(), STANDARD.encode(secret.0)));
        let stored = Stored {
            version: FORMAT_VERSION,
            key: STANDARD.encode(self.key.serialize_der()),
            secret: STANDARD.encode(self.secret),
            renewed: renewed.collect(),
        };
        data_dir::replace(path, (serde_json::to_string_pretty(&stored)? + "\n").as_bytes())
    }
}

impl Stored {
    fn decode(self) -> Option<Keys> {
        fn decode<T: TryFrom<Vec<u8>>>(text: String) -> Option<T> {
            STANDARD.decode(text).ok()?.try_into().ok()
        }
        let secret = |(access, secret)| Some((access, JoinSecret(decode(secret)?)));
        let renewed = self.renewed.into_iter().map(secret).collect::<Option<_>>()?;
        let key = decode(self.key).filter(|key: &KeyPair| key.is_compatible(ALGORITHM))?;
        let (key, secret) = (Arc::new(key), decode(self.secret)?);
        Some(Keys { key, secret, renewed: Arc::new(Mutex::new(renewed)), path: None })
    }
}

/// Part of the stored format, and of every derived secret.
fn label(Access { session, role }: Access) -> String {
    let role = match role {
        Role::Friend => "friend",
        Role::Owner => "owner",
        Role::Guest => "guest",
    };
    format!("{role} {session}")
}
