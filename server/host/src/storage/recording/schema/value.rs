//! Stored values as bytes, walked by their [`Type`]: read, converted to another type, and hashed.

use tidehost_protocol::DecodeError;
use tidehost_protocol::stored::{self, Hasher};

use super::{Number, Type};

type Result<T> = std::result::Result<T, DecodeError>;

const CUT: DecodeError = DecodeError::Invalid("a value is cut short");
const OUT_OF_RANGE: DecodeError = DecodeError::Invalid("a number is out of range");
const RETYPED: DecodeError = DecodeError::Invalid("a field has another type than it has today");
const NO_VARIANT: DecodeError = DecodeError::Invalid("a variant is unknown");

impl Number {
    /// Reads one from the front of `bytes`. A float is its bits, and so is a `u64`.
    #[inline]
    pub(crate) fn take(self, bytes: &mut &[u8]) -> Result<i64> {
        Ok(match self {
            Self::Bool | Self::U8 => take_fixed::<1>(bytes)? as i64,
            Self::I8 => (take_fixed::<1>(bytes)? as i8).into(),
            Self::F32 => take_fixed::<4>(bytes)? as i64,
            Self::F64 => take_fixed::<8>(bytes)? as i64,
            Self::U16 | Self::U32 | Self::U64 => take_varint(bytes)? as i64,
            Self::I16 | Self::I32 | Self::I64 => {
                let zigzag = take_varint(bytes)?;
                (zigzag >> 1) as i64 ^ -((zigzag & 1) as i64)
            }
        })
    }

    /// The reverse of [`Self::take`].
    pub(crate) fn put(self, value: i64, out: &mut Vec<u8>) {
        match self {
            Self::U16 | Self::U32 | Self::U64 => put_varint(value as u64, out),
            Self::I16 | Self::I32 | Self::I64 => put_varint((value << 1 ^ value >> 63) as u64, out),
            _ => out.extend(&value.to_le_bytes()[..self.bytes()]),
        }
    }

    /// Its width in memory.
    pub(crate) fn bytes(self) -> usize {
        match self {
            Self::Bool | Self::U8 | Self::I8 => 1,
            Self::U16 | Self::I16 => 2,
            Self::U32 | Self::I32 | Self::F32 => 4,
            Self::U64 | Self::I64 | Self::F64 => 8,
        }
    }

    /// The value of this type that has the same low bits.
    #[inline]
    pub(crate) fn wrap(self, value: i64) -> i64 {
        let spare = 64 - 8 * self.bytes();
        match self {
            Self::I8 | Self::I16 | Self::I32 => value << spare >> spare,
            _ => ((value as u64) << spare >> spare) as i64,
        }
    }

    /// Whole numbers can change their width.
    pub(super) fn converts_to(self, other: Self) -> bool {
        self == other || [self, other].iter().all(|number| !matches!(number, Self::F32 | Self::F64))
    }
}

#[inline]
fn take_fixed<const N: usize>(bytes: &mut &[u8]) -> Result<u64> {
    let (front, rest) = bytes.split_first_chunk::<N>().ok_or(CUT)?;
    let mut word = [0; 8];
    word[..N].copy_from_slice(front);
    *bytes = rest;
    Ok(u64::from_le_bytes(word))
}

#[inline]
fn take_varint(bytes: &mut &[u8]) -> Result<u64> {
    match take_fixed::<1>(bytes)? {
        small @ ..=250 => Ok(small),
        251 => take_fixed::<2>(bytes),
        252 => take_fixed::<4>(bytes),
        253 => take_fixed::<8>(bytes),
        _ => Err(OUT_OF_RANGE),
    }
}

fn put_varint(value: u64, out: &mut Vec<u8>) {
    let (first, more) = match value {
        ..=250 => (value as u8, 0),
        251..=0xffff => (251, 2),
        0x1_0000..=0xffff_ffff => (252, 4),
        _ => (253, 8),
    };
    out.push(first);
    out.extend(&value.to_le_bytes()[..more]);
}

/// Every item of a list takes a byte at least, so a length that lies is refused here.
fn take_length(bytes: &mut &[u8]) -> Result<usize> {
    let length = take_varint(bytes)?;
    if length <= bytes.len() as u64 { Ok(length as usize) } else { Err(CUT) }
}

fn take_text<'a>(bytes: &mut &'a [u8]) -> Result<&'a [u8]> {
    let length = take_length(bytes)?;
    bytes.split_off(..length).ok_or(CUT)
}

fn take_variant<'a>(
    variants: &'a [(String, Type)],
    bytes: &mut &[u8],
) -> Result<(u64, &'a (String, Type))> {
    let index = take_varint(bytes)?;
    let variant = usize::try_from(index).ok().and_then(|index| variants.get(index));
    Ok((index, variant.ok_or(OUT_OF_RANGE)?))
}

fn position(parts: &[(String, Type)], name: &str) -> Option<usize> {
    parts.iter().position(|part| part.0 == name)
}

impl Type {
    /// Passes over one value, and hashes it as `stored::digest` would a Rust value of this type.
    pub(super) fn hash(&self, bytes: &mut &[u8], hasher: &mut Hasher) -> Result<()> {
        match self {
            Self::Number(number) => {
                hasher.add(&number.take(bytes)?.to_le_bytes()[..number.bytes()])
            }
            Self::U128 => hasher.add(&stored::take::<u128>(bytes)?.to_le_bytes()),
            Self::Text => {
                let text = take_text(bytes)?;
                hasher.add(&(text.len() as u64).to_le_bytes());
                hasher.add(text);
            }
            Self::Option(inner) | Self::List(inner) => {
                let length = take_length(bytes)?;
                hasher.add(&(length as u64).to_le_bytes());
                (0..length).try_for_each(|_| inner.hash(bytes, hasher))?;
            }
            Self::Struct(fields) => {
                fields.iter().try_for_each(|field| field.1.hash(bytes, hasher))?
            }
            Self::Enum(variants) => {
                let (index, (_, inner)) = take_variant(variants, bytes)?;
                hasher.add(&index.to_le_bytes());
                inner.hash(bytes, hasher)?;
            }
            Self::Unknown => return Err(RETYPED),
        }
        Ok(())
    }

    /// Passes over one value. Every length in it is then known to be true.
    pub(super) fn skip(&self, bytes: &mut &[u8]) -> Result<()> {
        self.hash(bytes, &mut Hasher::default())
    }

    /// The bytes of a struct from one of its fields on.
    pub(crate) fn field<'a>(&self, name: &str, mut bytes: &'a [u8]) -> Result<&'a [u8]> {
        let Self::Struct(fields) = self else { return Err(RETYPED) };
        let mut before = fields.iter().take_while(|field| field.0 != name);
        before.try_for_each(|field| field.1.skip(&mut bytes)).map(|()| bytes)
    }

    /// Reads a value of this type, and writes it as one of type `to`. Fields and variants go by
    /// name. A field that this type lacks is zero, and one that `to` lacks is left out.
    pub(super) fn convert(&self, to: &Self, bytes: &mut &[u8], out: &mut Vec<u8>) -> Result<()> {
        match (self, to) {
            (&Self::Number(from), &Self::Number(to)) if from.converts_to(to) => {
                let value = Some(from.take(bytes)?).filter(|&value| to.wrap(value) == value);
                to.put(value.ok_or(OUT_OF_RANGE)?, out);
            }
            (Self::U128, Self::U128) => stored::append(&stored::take::<u128>(bytes)?, out),
            (Self::Text, Self::Text) => {
                let text = take_text(bytes)?;
                put_varint(text.len() as u64, out);
                out.extend(text);
            }
            // An option is stored as a list of none or one.
            (Self::Option(from), Self::Option(to)) | (Self::List(from), Self::List(to)) => {
                let length = take_length(bytes)?;
                put_varint(length as u64, out);
                (0..length).try_for_each(|_| from.convert(to, bytes, out))?;
            }
            (Self::Struct(from), Self::Struct(to)) => convert_fields(from, to, bytes, out)?,
            (Self::Enum(from), Self::Enum(to)) => {
                let (_, (name, inner)) = take_variant(from, bytes)?;
                let index = position(to, name).ok_or(NO_VARIANT)?;
                put_varint(index as u64, out);
                inner.convert(&to[index].1, bytes, out)?;
            }
            _ => return Err(RETYPED),
        }
        Ok(())
    }

    /// Zero, none, empty, or the first variant.
    fn put_zero(&self, out: &mut Vec<u8>) {
        match self {
            Self::Number(number) => number.put(0, out),
            Self::Struct(fields) => fields.iter().for_each(|field| field.1.put_zero(out)),
            Self::Enum(variants) => {
                out.push(0);
                variants.iter().take(1).for_each(|variant| variant.1.put_zero(out));
            }
            _ => out.push(0),
        }
    }
}

fn convert_fields(
    from: &[(String, Type)],
    to: &[(String, Type)],
    bytes: &mut &[u8],
    out: &mut Vec<u8>,
) -> Result<()> {
    let (start, mut next) = (*bytes, 0);
    let skip = |fields: &[(String, Type)], bytes: &mut &[u8]| {
        fields.iter().try_for_each(|field| field.1.skip(bytes))
    };
    for (name, to) in to {
        let Some(index) = position(from, name) else {
            to.put_zero(out);
            continue;
        };
        if index < next {
            (*bytes, next) = (start, 0);
        }
        skip(&from[next..index], bytes)?;
        from[index].1.convert(to, bytes, out)?;
        next = index + 1;
    }
    skip(&from[next..], bytes)
}
