/// Makes room for one more item.
///
/// A full list grows by an eighth, where `push` would double it: there is a list or an entry for
/// every actor, so spare capacity would be a good part of a world's memory.
#[inline]
pub(crate) fn make_room<T>(list: &mut Vec<T>) {
    if list.len() == list.capacity() {
        list.reserve_exact((list.len() / 8).max(2));
    }
}
