//! Several links, which clients take in turn.

use std::fmt;

use super::Link;

/// One link or more. The default is one that does nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct Links(Vec<Link>);

impl Links {
    /// None if there are no links.
    pub fn new(links: Vec<Link>) -> Option<Self> {
        (!links.is_empty()).then_some(Self(links))
    }

    /// The link of the client with this number. After the last link comes the first again.
    pub fn nth(&self, number: usize) -> Link {
        self.0[number % self.0.len()]
    }

    /// Each link once.
    pub fn iter(&self) -> impl Iterator<Item = Link> {
        self.0.iter().copied()
    }
}

impl From<Link> for Links {
    fn from(link: Link) -> Self {
        Self(vec![link])
    }
}

impl Default for Links {
    fn default() -> Self {
        Link::default().into()
    }
}

impl fmt::Display for Links {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.0[..] {
            [only] if *only == Link::default() => only.fmt(f),
            [only] => write!(f, "a simulated link: {only}"),
            links => {
                let links = Vec::from_iter(links.iter().map(Link::to_string));
                write!(f, "simulated links in turn: {}", links.join("; "))
            }
        }
    }
}
