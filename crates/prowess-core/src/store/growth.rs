/// Makes room for one more item.
///
/// A full list grows by an eighth, where `push` would double it: there is a list or an entry for
/// every actor, so spare capacity would be a good part of a world's memory.
#[inline]
pub(crate) fn make_room<T>(list: &mut Vec<T>) {
    make_room_for_many(list, 2);
}

/// The same, for a list that a world has only one of, and so can grow by at least `step`.
#[inline(always)]
pub(crate) fn make_room_for_many<T>(list: &mut Vec<T>, step: usize) {
    // As a loop, this proves to the compiler that the `push` after it need not check again.
    while list.len() == list.capacity() {
        grow(list, step);
    }
}

#[cold]
#[inline(never)]
fn grow<T>(list: &mut Vec<T>, step: usize) {
    list.reserve_exact((list.len() / 8).max(step));
}
