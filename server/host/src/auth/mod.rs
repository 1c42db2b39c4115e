//! Who gets in: the host's keys and certificates, its invites, and the roles that they give.

mod certificates;
mod invites;
mod keys;
pub mod limits;
mod owner;
mod signer;
mod tokens;

pub use certificates::Certificates;
pub use invites::{Addresses, Invites, from_here};
pub use keys::Keys;
pub(crate) use owner::Visit;
pub use tokens::{Access, JoinTokens, Role};
