//! A queue with a bound, for what must not grow when nobody reads it.

use std::collections::VecDeque;
use std::ops::Deref;

/// The newest `MOST` items, oldest first.
#[derive(Clone, Debug)]
pub(crate) struct Recent<T, const MOST: usize>(VecDeque<T>);

impl<T, const MOST: usize> Recent<T, MOST> {
    /// In a full queue the oldest item gives way.
    pub(crate) fn push(&mut self, item: T) {
        if self.0.len() == MOST {
            self.0.pop_front();
        }
        self.0.push_back(item);
    }

    pub(crate) fn take_oldest(&mut self) -> Option<T> {
        self.0.pop_front()
    }

    pub(crate) fn take_first(&mut self, is_wanted: impl FnMut(&T) -> bool) -> Option<T> {
        self.0.remove(self.0.iter().position(is_wanted)?)
    }

    pub(crate) fn clear(&mut self) {
        self.0.clear();
    }
}

impl<T, const MOST: usize> Default for Recent<T, MOST> {
    fn default() -> Self {
        Self(VecDeque::new())
    }
}

impl<T, const MOST: usize> Deref for Recent<T, MOST> {
    type Target = VecDeque<T>;

    fn deref(&self) -> &VecDeque<T> {
        &self.0
    }
}
