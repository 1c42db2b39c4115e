//! Ids for lists that are sorted by them.

/// The next id that `rows` lacks, and its place among them. The count wraps, so it never runs out.
pub(crate) fn take<T>(next: &mut u32, rows: &[T], id_of: impl Fn(&T) -> u32) -> (u32, usize) {
    loop {
        let id = std::mem::replace(next, next.wrapping_add(1));
        if let Err(place) = rows.binary_search_by_key(&id, &id_of) {
            return (id, place);
        }
    }
}
