//! Keeps lists and text in place for as long as C may point to them.

use std::any::Any;
use std::ffi::c_char;

use crate::boundary::c_string;

#[derive(Default)]
pub(crate) struct Heap(Vec<Box<dyn Any>>);

impl Heap {
    pub(crate) fn list<T: 'static>(
        &mut self,
        items: impl IntoIterator<Item = T>,
    ) -> (*const T, u32) {
        let items = Vec::from_iter(items);
        let list = (items.as_ptr(), items.len() as u32);
        if !items.is_empty() {
            self.0.push(Box::new(items));
        }
        list
    }

    /// A list whose items point into the heap too.
    pub(crate) fn each<A, T: 'static>(
        &mut self,
        all: impl IntoIterator<Item = A>,
        mut lay: impl FnMut(&mut Self, A) -> T,
    ) -> (*const T, u32) {
        self.some(all, |heap, item| Some(lay(heap, item)))
    }

    /// The same, of those items that `lay` takes.
    pub(crate) fn some<A, T: 'static>(
        &mut self,
        all: impl IntoIterator<Item = A>,
        mut lay: impl FnMut(&mut Self, A) -> Option<T>,
    ) -> (*const T, u32) {
        let items = Vec::from_iter(all.into_iter().filter_map(|item| lay(self, item)));
        self.list(items)
    }

    pub(crate) fn text(&mut self, text: &str) -> *const c_char {
        match text {
            "" => c"".as_ptr(),
            _ => self.list(c_string(text).into_bytes_with_nul()).0.cast(),
        }
    }

    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }
}
