//! Who gets in: the host's keys and certificates, its invites, and the roles that they give.

mod certificates;
mod invites;
mod keys;
pub mod limits;
mod owner;
mod signer;
mod tokens;

pub use certificates::Certificates;
pub use invites::{Invites, from_here};
pub use keys::Keys;
pub use tokens::{Access, JoinTokens, Role};
