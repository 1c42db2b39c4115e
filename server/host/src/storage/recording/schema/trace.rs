//! Finds the [`Type`] of a Rust type, by watching what its `Deserialize` asks for.

use std::marker::PhantomData;

use serde::de::value::{Error, U32Deserializer};
use serde::de::{self, DeserializeOwned, DeserializeSeed, Error as _, Visitor};

use super::{Number, Type};

/// Only a type that holds itself goes deeper.
const MAX_DEPTH: usize = 32;

impl Type {
    /// Each pass builds one sample of `T`, and takes a variant of each enum that is still unknown.
    ///
    /// # Panics
    ///
    /// If `T` holds itself, or is not a plain derive. Any test that records would show that.
    pub(super) fn of<T: DeserializeOwned>() -> Self {
        let mut found = Self::Unknown;
        while !found.is_known() {
            if let Err(error) = T::deserialize(Tracer { found: &mut found, depth: 0 }) {
                panic!("{} cannot be recorded: {error}", std::any::type_name::<T>());
            }
        }
        found
    }

    /// The same for a type that has no name here.
    pub(super) fn behind<T: DeserializeOwned>(_: PhantomData<T>) -> Self {
        Self::of::<T>()
    }

    fn is_known(&self) -> bool {
        match self {
            Self::Unknown => false,
            Self::Number(_) | Self::U128 | Self::Text => true,
            Self::Option(inner) | Self::List(inner) => inner.is_known(),
            Self::Struct(parts) | Self::Enum(parts) => parts.iter().all(|part| part.1.is_known()),
        }
    }
}

struct Tracer<'a> {
    found: &'a mut Type,
    depth: usize,
}

impl<'a> Tracer<'a> {
    /// Notes the type if this is its first pass, and gives a tracer for each of its parts.
    fn enter(self, outline: Type) -> Result<Vec<Tracer<'a>>, Error> {
        if self.depth == MAX_DEPTH {
            return Err(Error::custom("it holds itself"));
        }
        if *self.found == Type::Unknown {
            *self.found = outline;
        }
        let part = |found| Tracer { found, depth: self.depth + 1 };
        Ok(match self.found {
            Type::Option(inner) | Type::List(inner) => vec![part(&mut **inner)],
            Type::Struct(parts) | Type::Enum(parts) => {
                parts.iter_mut().map(|(_, found)| part(found)).collect()
            }
            _ => Vec::new(),
        })
    }

    fn fields(self, names: impl IntoIterator<Item: ToString>) -> Result<Parts<'a>, Error> {
        Ok(Parts(self.enter(Type::Struct(unknown(names)))?.into_iter()))
    }
}

fn unknown(names: impl IntoIterator<Item: ToString>) -> Vec<(String, Type)> {
    names.into_iter().map(|name| (name.to_string(), Type::Unknown)).collect()
}

macro_rules! numbers {
    ($($method:ident $visit:ident $number:ident),*) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
            *self.found = Type::Number(Number::$number);
            // Some types refuse zero.
            visitor.$visit(true.into())
        }
    )*};
}

impl<'de> de::Deserializer<'de> for Tracer<'_> {
    type Error = Error;

    numbers! {
        deserialize_bool visit_bool Bool, deserialize_u8 visit_u8 U8,
        deserialize_u16 visit_u16 U16, deserialize_u32 visit_u32 U32,
        deserialize_u64 visit_u64 U64, deserialize_i8 visit_i8 I8,
        deserialize_i16 visit_i16 I16, deserialize_i32 visit_i32 I32,
        deserialize_i64 visit_i64 I64, deserialize_f32 visit_f32 F32,
        deserialize_f64 visit_f64 F64
    }

    serde::forward_to_deserialize_any! { i128 char bytes byte_buf identifier ignored_any }

    fn is_human_readable(&self) -> bool {
        false
    }

    fn deserialize_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
        Err(Error::custom("it holds a value that a schema has no type for"))
    }

    fn deserialize_u128<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        *self.found = Type::U128;
        visitor.visit_u128(1)
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        *self.found = Type::Text;
        visitor.visit_str("text")
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.deserialize_str(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_some(self.enter(Type::Option(Type::Unknown.into()))?.remove(0))
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_seq(Parts(self.enter(Type::List(Type::Unknown.into()))?.into_iter()))
    }

    /// A map is stored as a list of pairs.
    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_map(self.enter(Type::List(Type::Unknown.into()))?.remove(0).fields(0..2)?)
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.fields(0..0).and_then(|_| visitor.visit_unit())
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.deserialize_unit(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_seq(self.fields(0..length)?)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        length: usize,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.deserialize_tuple(length, visitor)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        fields: &[&str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let mut parts = self.fields(fields)?;
        let value = visitor.visit_seq(&mut parts)?;
        if parts.0.len() > 0 { Err(Error::custom("a field has an alias")) } else { Ok(value) }
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &str,
        variants: &[&str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        let mut variants = self.enter(Type::Enum(unknown(variants)))?;
        let index = variants.iter().position(|variant| !variant.found.is_known()).unwrap_or(0);
        visitor.visit_enum(Variant(index as u32, variants.remove(index)))
    }
}

struct Parts<'a>(std::vec::IntoIter<Tracer<'a>>);

impl<'de> de::SeqAccess<'de> for Parts<'_> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        self.0.next().map(|part| seed.deserialize(part)).transpose()
    }
}

impl<'de> de::MapAccess<'de> for Parts<'_> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        de::SeqAccess::next_element_seed(self, seed)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        self.next_key_seed(seed)?.ok_or_else(|| Error::custom("a key has two values"))
    }
}

struct Variant<'a>(u32, Tracer<'a>);

impl<'de, 'a> de::EnumAccess<'de> for Variant<'a> {
    type Error = Error;
    type Variant = Tracer<'a>;

    fn variant_seed<S: DeserializeSeed<'de>>(
        self,
        seed: S,
    ) -> Result<(S::Value, Tracer<'a>), Error> {
        Ok((seed.deserialize(U32Deserializer::new(self.0))?, self.1))
    }
}

impl<'de> de::VariantAccess<'de> for Tracer<'_> {
    type Error = Error;

    fn unit_variant(self) -> Result<(), Error> {
        de::Deserialize::deserialize(self)
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Error> {
        de::Deserializer::deserialize_tuple(self, length, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        de::Deserializer::deserialize_struct(self, "", fields, visitor)
    }
}
