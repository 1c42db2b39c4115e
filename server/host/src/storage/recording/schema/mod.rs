//! How a recording outlives the types that made it.
//!
//! Values are stored compactly, with no names. Each file holds a [`Schema`] that names their fields
//! and variants once, and a reader matches those to its own types. The schema is traced from the
//! serde derives, so a new field or variant needs no code here.

#[cfg(test)]
mod tests;
mod trace;
mod value;

use std::marker::PhantomData;
use std::sync::{Arc, LazyLock};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use tidehost_protocol::stored::{self, Hasher};
use tidehost_protocol::{DecodeError, Event, View};
use tidehost_sim::{Input, Order, World};

use super::format::{Notice, Welcome};

/// Far more than the types have, and a bound on the work that a forged schema can ask for.
const MAX_PARTS: usize = 1 << 13;

/// The type of each kind of value in one recording.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Schema {
    pub(super) snapshot: Type,
    pub(super) order: Type,
    pub(super) input: Type,
    pub(super) view: Type,
    pub(super) event: Type,
    pub(super) welcome: Type,
    pub(super) notice: Type,
}

impl Schema {
    /// That of this build.
    pub(super) fn current() -> &'static Arc<Self> {
        static CURRENT: LazyLock<Arc<Schema>> = LazyLock::new(|| {
            Arc::new(Schema {
                snapshot: Type::behind(World::state_type()),
                order: Type::of::<Order<String>>(),
                input: Type::of::<Input>(),
                view: Type::of::<View>(),
                event: Type::of::<Event>(),
                welcome: Type::of::<Welcome>(),
                notice: Type::of::<Notice>(),
            })
        });
        &CURRENT
    }

    /// The type of a list of events, each after its tick.
    pub(super) fn timed_events(&self) -> Type {
        let pair = [("0".into(), Type::Number(Number::U64)), ("1".into(), self.event.clone())];
        Type::List(Type::Struct(pair.into()).into())
    }

    /// Refuses one under which a few bytes could take long to read.
    pub(super) fn check(&self) -> Result<(), DecodeError> {
        let Self { snapshot, order, input, view, event, welcome, notice } = self;
        let mut parts = 0;
        let mut types = [snapshot, order, input, view, event, welcome, notice].into_iter();
        if types.all(|root| root.takes_bytes(&mut parts)) && parts <= MAX_PARTS {
            return Ok(());
        }
        Err(DecodeError::Invalid("the schema is too large, or has an empty type"))
    }
}

/// The shape of a value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Type {
    /// Not traced yet.
    #[serde(skip)]
    Unknown,
    Number(Number),
    /// Only the sim's hidden state has these. A frame cannot hold one.
    U128,
    Text,
    Option(Box<Type>),
    List(Box<Type>),
    /// The fields of a tuple are named by number.
    Struct(Vec<(String, Type)>),
    /// A variant that holds nothing is an empty struct.
    Enum(Vec<(String, Type)>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Number {
    Bool,
    U8,
    U16,
    U32,
    U64,
    I8,
    I16,
    I32,
    I64,
    F32,
    F64,
}

impl Type {
    /// Whether it and each type in it take a byte at least. It counts them too.
    fn takes_bytes(&self, parts: &mut usize) -> bool {
        *parts += 1;
        match self {
            Self::Unknown => false,
            Self::Number(_) | Self::U128 | Self::Text => true,
            Self::Option(inner) | Self::List(inner) => inner.takes_bytes(parts),
            Self::Struct(fields) => {
                !fields.is_empty() && fields.iter().all(|field| field.1.takes_bytes(parts))
            }
            Self::Enum(variants) => variants
                .iter()
                .all(|(_, inner)| inner.takes_bytes(parts) || *inner == Self::Struct(Vec::new())),
        }
    }

    /// Whether it still has every field of `old`.
    fn covers(&self, old: &Self) -> bool {
        let find = |parts: &[(String, Self)], (name, old): &(String, Self)| {
            parts.iter().find(|part| part.0 == *name).map(|part| part.1.covers(old))
        };
        match (self, old) {
            (Self::Number(new), &Self::Number(old)) => new.converts_to(old),
            (Self::Option(new), Self::Option(old)) | (Self::List(new), Self::List(old)) => {
                new.covers(old)
            }
            (Self::Struct(new), Self::Struct(old)) => {
                old.iter().all(|old| find(new, old) == Some(true))
            }
            (Self::Enum(new), Self::Enum(old)) => {
                old.iter().all(|old| find(new, old) != Some(false))
            }
            _ => self == old,
        }
    }
}

/// Between a `T` of this build and the form that one recording has it in.
pub(crate) struct Adapter<T> {
    stored: Type,
    /// None if it is the same.
    current: Option<Type>,
    of: PhantomData<fn() -> T>,
}

impl<T: DeserializeOwned> Adapter<T> {
    pub(crate) fn new(stored: &Type, current: &Type) -> Self {
        let current = (current != stored).then(|| current.clone());
        Self { stored: stored.clone(), current, of: PhantomData }
    }

    /// Reads one from the front of `bytes`.
    pub(crate) fn take(&self, bytes: &mut &[u8]) -> Result<T, DecodeError> {
        let Some(current) = &self.current else {
            self.stored.skip(&mut &**bytes)?;
            return stored::take(bytes);
        };
        let mut converted = Vec::new();
        self.stored.convert(current, bytes, &mut converted)?;
        stored::take(&mut &converted[..])
    }

    /// Reads one that takes up all of `bytes`.
    pub(crate) fn whole(&self, mut bytes: &[u8]) -> Result<T, DecodeError> {
        let value = self.take(&mut bytes)?;
        if bytes.is_empty() { Ok(value) } else { Err(DecodeError::TrailingBytes) }
    }

    /// The bytes that this build would have stored for the one value in `bytes`.
    pub(crate) fn upgrade(&self, mut bytes: &[u8]) -> Result<Vec<u8>, DecodeError> {
        let mut converted = Vec::new();
        self.stored.convert(
            self.current.as_ref().unwrap_or(&self.stored),
            &mut bytes,
            &mut converted,
        )?;
        if bytes.is_empty() { Ok(converted) } else { Err(DecodeError::TrailingBytes) }
    }

    /// Whether this build has all that the recording's hashes of a `T` cover.
    pub(crate) fn can_hash(&self) -> bool {
        self.current.as_ref().is_none_or(|current| current.covers(&self.stored))
    }

    /// Whether the recording's build had the variants that `value` uses.
    pub(crate) fn knows(&self, value: &T) -> bool
    where
        T: Serialize,
    {
        self.current.is_none() || self.hash(value, &mut Hasher::default()).is_ok()
    }

    /// Hashes `value`, which serializes as a `T` does, as the recording's build would have.
    pub(crate) fn hash(
        &self,
        value: &impl Serialize,
        hasher: &mut Hasher,
    ) -> Result<(), DecodeError> {
        let Some(current) = &self.current else {
            hasher.add_value(value);
            return Ok(());
        };
        let (mut bytes, mut converted) = (Vec::new(), Vec::new());
        stored::append(value, &mut bytes);
        current.convert(&self.stored, &mut &bytes[..], &mut converted)?;
        self.stored.hash(&mut &converted[..], hasher)
    }
}
