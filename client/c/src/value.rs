//! One tree of values serves for `meta` tables, properties, messages and orders.

use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;
use std::ptr::null;

use serde_json::{Map, Value as Json};
use tidehost_client::protocol::Value;

use crate::boundary::{Fault, TidehostResult, list, parsed, variant};
use crate::heap::Heap;

/// A value that holds itself would never end.
const MAX_DEPTH: usize = 16;

/// What a value holds.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum TidehostValueKind {
    /// Nothing: there is no such value.
    None,
    /// True or false.
    Flag,
    /// A number.
    Number,
    /// Text.
    Text,
    /// Items in order.
    List,
    /// Items that each have a key.
    Table,
}

/// A value, perhaps with its key. In one from the library, no text is null, and a field that its
/// kind does not use is empty or 0.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct TidehostValue {
    /// Its name in the table that holds it.
    key: *const c_char,
    /// What it holds.
    kind: MaybeUninit<TidehostValueKind>,
    /// A flag's.
    flag: bool,
    /// A number's.
    number: f64,
    /// A text's.
    text: *const c_char,
    /// A list's or a table's.
    items: *const TidehostValue,
    item_count: u32,
}

/// A flag under `key`, which can be null outside a table. Like the four below, it copies nothing,
/// so its key, text and items have to last until the value has been used.
#[unsafe(no_mangle)]
pub extern "C" fn tidehost_flag(key: *const c_char, flag: bool) -> TidehostValue {
    TidehostValue { flag, ..TidehostValue::empty(key, TidehostValueKind::Flag) }
}

/// A number under `key`.
#[unsafe(no_mangle)]
pub extern "C" fn tidehost_number(key: *const c_char, number: f64) -> TidehostValue {
    TidehostValue { number, ..TidehostValue::empty(key, TidehostValueKind::Number) }
}

/// Text under `key`.
#[unsafe(no_mangle)]
pub extern "C" fn tidehost_text(key: *const c_char, text: *const c_char) -> TidehostValue {
    TidehostValue { text, ..TidehostValue::empty(key, TidehostValueKind::Text) }
}

/// A list under `key`.
#[unsafe(no_mangle)]
pub extern "C" fn tidehost_list(
    key: *const c_char,
    items: *const TidehostValue,
    item_count: u32,
) -> TidehostValue {
    TidehostValue { items, item_count, ..TidehostValue::empty(key, TidehostValueKind::List) }
}

/// A table under `key`.
#[unsafe(no_mangle)]
pub extern "C" fn tidehost_table(
    key: *const c_char,
    items: *const TidehostValue,
    item_count: u32,
) -> TidehostValue {
    TidehostValue { items, item_count, ..TidehostValue::empty(key, TidehostValueKind::Table) }
}

/// The item of `table` that has this key, or a value of kind `NONE`, so that calls can be nested.
/// It lasts as long as the table does.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn tidehost_get(table: TidehostValue, key: *const c_char) -> TidehostValue {
    let read = |text: *const c_char| (!text.is_null()).then(|| unsafe { CStr::from_ptr(text) });
    let items = unsafe { list(table.items, table.item_count, "items") }.unwrap_or_default();
    let found = items.iter().find(|item| read(item.key) == read(key));
    found.copied().unwrap_or(TidehostValue::NONE)
}

impl TidehostValue {
    pub(crate) const NONE: Self = Self::empty(c"".as_ptr(), TidehostValueKind::None);

    const fn empty(key: *const c_char, kind: TidehostValueKind) -> Self {
        let (kind, text) = (MaybeUninit::new(kind), c"".as_ptr());
        Self { key, kind, flag: false, number: 0.0, text, items: null(), item_count: 0 }
    }

    pub(crate) fn get(self, key: *const c_char) -> Self {
        // SAFETY: the library calls this only with values and text from its own heaps.
        unsafe { tidehost_get(self, key) }
    }

    pub(crate) fn from_wire(
        value: Option<&Value>,
        keep: impl FnOnce(&str) -> *const c_char,
    ) -> Self {
        let key = c"".as_ptr();
        match value {
            None => Self::NONE,
            Some(&Value::Flag(flag)) => tidehost_flag(key, flag),
            Some(&Value::Number(number)) => tidehost_number(key, number),
            Some(Value::Text(text)) => tidehost_text(key, keep(text)),
        }
    }

    pub(crate) fn from_json(heap: &mut Heap, key: &str, json: &Json) -> Self {
        let key = heap.text(key);
        match json {
            Json::Null => Self::empty(key, TidehostValueKind::None),
            &Json::Bool(flag) => tidehost_flag(key, flag),
            Json::Number(number) => tidehost_number(key, number.as_f64().unwrap_or_default()),
            Json::String(text) => tidehost_text(key, heap.text(text)),
            Json::Array(all) => {
                let (items, count) = heap.each(all, |heap, item| Self::from_json(heap, "", item));
                tidehost_list(key, items, count)
            }
            Json::Object(all) => {
                let (items, count) =
                    heap.each(all, |heap, (key, item)| Self::from_json(heap, key, item));
                tidehost_table(key, items, count)
            }
        }
    }

    pub(crate) unsafe fn to_wire(self) -> Result<Option<Value>, Fault> {
        Ok(Some(match unsafe { self.to_json(0) }? {
            Json::Null => return Ok(None),
            Json::Bool(flag) => Value::Flag(flag),
            Json::Number(_) => Value::Number(self.number),
            Json::String(text) => Value::Text(text),
            _ => return Err(invalid("a message holds a flag, a number or a text")),
        }))
    }

    unsafe fn to_json(self, depth: usize) -> Result<Json, Fault> {
        if depth > MAX_DEPTH {
            return Err(invalid(&format!("values are nested more than {MAX_DEPTH} deep")));
        }
        Ok(match unsafe { variant(self.kind, TidehostValueKind::Table, "kind") }? {
            TidehostValueKind::None => Json::Null,
            TidehostValueKind::Flag => self.flag.into(),
            TidehostValueKind::Number => json_number(self.number)?,
            TidehostValueKind::Text => unsafe { parsed::<String>(self.text, "text") }?.into(),
            TidehostValueKind::List => {
                let items = unsafe { list(self.items, self.item_count, "items") }?.iter();
                items.map(|item| unsafe { item.to_json(depth + 1) }).collect::<Result<_, _>>()?
            }
            TidehostValueKind::Table => unsafe { self.to_table(depth) }?.into(),
        })
    }

    /// It leaves out the items that hold nothing.
    pub(crate) unsafe fn to_table(self, depth: usize) -> Result<Map<String, Json>, Fault> {
        let mut table = Map::new();
        for item in unsafe { list(self.items, self.item_count, "items") }? {
            let (key, json) =
                unsafe { (parsed::<String>(item.key, "key")?, item.to_json(depth + 1)?) };
            if !json.is_null() && table.insert(key.clone(), json).is_some() {
                return Err(invalid(&format!("the key {key:?} is given twice")));
            }
        }
        Ok(table)
    }
}

/// A whole number becomes an integer, since ids and counts have to be.
fn json_number(number: f64) -> Result<Json, Fault> {
    match number as i64 {
        _ if !number.is_finite() => Err(invalid("a number is infinite or not a number")),
        whole if whole as f64 == number => Ok(whole.into()),
        _ => Ok(number.into()),
    }
}

fn invalid(words: &str) -> Fault {
    TidehostResult::Invalid.because(words)
}
