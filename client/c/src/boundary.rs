//! What every call does at the border: it checks pointers, catches panics and leaves a reason.

use std::cell::RefCell;
use std::ffi::{CStr, CString, c_char};
use std::fmt::Display;
use std::mem::{MaybeUninit, transmute_copy};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::str::FromStr;

/// How a call went. After any but `OK`, `tidehost_last_error` says why.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(not(feature = "host"), allow(dead_code))]
pub enum TidehostResult {
    /// It was done.
    Ok,
    /// The rules, a rate limit or the state of the connection do not allow it now.
    NotNow,
    /// An argument is null or wrong in itself.
    Invalid,
    /// The handle was closed, or never opened.
    StaleHandle,
    /// Nothing has that name or id.
    Unknown,
    /// Several players have that name.
    Ambiguous,
    /// The player has too little of a material.
    NotEnough,
    /// A file, a socket or the host failed.
    Failed,
    /// A bug in the library.
    Panicked,
}

impl TidehostResult {
    pub(crate) fn because(self, words: impl Display) -> Fault {
        Fault { result: self, words: words.to_string() }
    }
}

pub(crate) struct Fault {
    result: TidehostResult,
    words: String,
}

thread_local! {
    static LAST_ERROR: RefCell<CString> = RefCell::default();
    static LAST_TEXT: RefCell<CString> = RefCell::default();
}

/// Why this thread's last failed call failed, in words. It lasts until the thread's next call.
#[unsafe(no_mangle)]
pub extern "C" fn tidehost_last_error() -> *const c_char {
    // A thread that is ending, as in an `atexit` handler, has no storage left.
    LAST_ERROR.try_with(|words| words.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

pub(crate) fn guard(call: impl FnOnce() -> Result<(), Fault>) -> TidehostResult {
    let outcome = catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|panic| {
        let text = panic.downcast_ref::<String>().map(String::as_str);
        let text = text.or_else(|| panic.downcast_ref::<&str>().copied()).unwrap_or_default();
        Err(TidehostResult::Panicked.because(format_args!("Tidehost has a bug: {text}")))
    });
    let Err(Fault { result, words }) = outcome else { return TidehostResult::Ok };
    let _ = LAST_ERROR.try_with(|last| last.replace(c_string(words)));
    result
}

/// A name in a config, or a reason from a host, can hold a NUL.
pub(crate) fn c_string(text: impl Display) -> CString {
    CString::new(text.to_string().replace('\0', "\u{fffd}")).unwrap_or_default()
}

/// Text for the caller, which lasts until this thread is next lent some.
pub(crate) fn lend(text: impl Display) -> *const c_char {
    LAST_TEXT.set(c_string(text));
    LAST_TEXT.with_borrow(|text| text.as_ptr())
}

fn null(name: &str) -> Fault {
    TidehostResult::Invalid.because(format_args!("`{name}` is null"))
}

pub(crate) unsafe fn input<'a, T>(pointer: *const T, name: &str) -> Result<&'a T, Fault> {
    unsafe { pointer.as_ref() }.ok_or_else(|| null(name))
}

/// Take it before doing anything, so that a call with nowhere to answer changes nothing.
pub(crate) unsafe fn output<'a, T>(
    pointer: *mut T,
    name: &str,
) -> Result<&'a mut MaybeUninit<T>, Fault> {
    unsafe { pointer.cast::<MaybeUninit<T>>().as_mut() }.ok_or_else(|| null(name))
}

/// C lets an enum hold any number, and Rust does not. `E` counts from 0 to `last`.
pub(crate) unsafe fn variant<E: Copy>(
    raw: MaybeUninit<E>,
    last: E,
    name: &str,
) -> Result<E, Fault> {
    const { assert!(size_of::<E>() == size_of::<u32>()) };
    let [number, last]: [u32; 2] = unsafe { [transmute_copy(&raw), transmute_copy(&last)] };
    if number > last {
        return Err(TidehostResult::Invalid.because(format_args!("`{name}` cannot be {number}")));
    }
    Ok(unsafe { raw.assume_init() })
}

/// An empty list can be null.
pub(crate) unsafe fn list<'a, T>(
    first: *const T,
    count: u32,
    name: &str,
) -> Result<&'a [T], Fault> {
    match count {
        0 => Ok(&[]),
        _ if first.is_null() => Err(null(name)),
        _ => Ok(unsafe { std::slice::from_raw_parts(first, count as usize) }),
    }
}

pub(crate) unsafe fn parsed<T: FromStr<Err: Display>>(
    text: *const c_char,
    name: &str,
) -> Result<T, Fault> {
    unsafe { parsed_if_any(text, name) }?.ok_or_else(|| null(name))
}

pub(crate) unsafe fn parsed_if_any<T: FromStr<Err: Display>>(
    text: *const c_char,
    name: &str,
) -> Result<Option<T>, Fault> {
    if text.is_null() {
        return Ok(None);
    }
    let invalid =
        |error: &dyn Display| TidehostResult::Invalid.because(format_args!("`{name}`: {error}"));
    let text = unsafe { CStr::from_ptr(text) }.to_str().map_err(|error| invalid(&error))?;
    text.parse().map(Some).map_err(|error| invalid(&error))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_panic_becomes_a_result_with_its_words() {
        assert_eq!(guard(|| panic!("the\0tide")), TidehostResult::Panicked);
        let words = unsafe { CStr::from_ptr(tidehost_last_error()) };
        assert_eq!(words, c"Tidehost has a bug: the\u{fffd}tide");
    }
}
