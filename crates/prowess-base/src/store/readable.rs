//! Finding out whether postcard, which writes no field names, can read a game's value back.

use std::any::type_name;
use std::collections::BTreeMap;
use std::sync::{PoisonError, RwLock};

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::{EncodeError, EncodeErrorKind, USUAL_ROOM, encode_into, inspect};

type Verdict<T = ()> = Result<T, EncodeError>;

/// Refuses a value that would not read back, and any value of a type that has such values, since
/// it may become one through `get_mut`. It allocates only the first time that it meets a type.
pub fn check_readable<T: Serialize + DeserializeOwned>(value: &T) -> Verdict {
    /// By the address of the type's `probe`, as a type that borrows has no `TypeId`.
    static VERDICTS: RwLock<BTreeMap<usize, Verdict>> = RwLock::new(BTreeMap::new());
    let probe: fn() -> Verdict = probe::<T>;
    let known = VERDICTS.read().ok().and_then(|known| known.get(&(probe as usize)).copied());
    known.unwrap_or_else(|| {
        let verdict = probe();
        VERDICTS.write().unwrap_or_else(PoisonError::into_inner).insert(probe as usize, verdict);
        verdict
    })?;
    check_layout(value)
}

fn check_layout<T: Serialize>(value: &T) -> Verdict {
    inspect(value).error_kind.map_or(Ok(()), |error_kind| Err(EncodeError(error_kind)))
}

fn probe<T: Serialize + DeserializeOwned>() -> Verdict {
    try_samples(&try_sample::<T>)
}

/// Serde cannot list a type's values, so they are read from made-up bytes: all ones or all zeros,
/// with one byte changed. That empties and fills each option and list, and picks each variant.
fn try_samples(try_sample: &dyn Fn(&[u8]) -> Verdict<Option<usize>>) -> Verdict {
    const GREATEST: u8 = 0x7f;
    /// Variants in a row that the bytes after them do not fit, after which an enum counts as done.
    const PATIENCE: u8 = 4;
    let mut length = None;
    for filling in [1, 0] {
        let mut bytes = [filling; 4 * USUAL_ROOM];
        length = length.max(try_sample(&bytes)?);
        for at in 0..length.unwrap_or(USUAL_ROOM / 4) {
            bytes[at] = GREATEST;
            let is_number = try_sample(&bytes)?.is_some();
            let mut misses = 0;
            for byte in 0..if is_number { 2 } else { GREATEST } {
                bytes[at] = byte;
                misses = if try_sample(&bytes)?.is_some() { 0 } else { misses + 1 };
                if misses == PATIENCE {
                    break;
                }
            }
            bytes[at] = filling;
        }
    }
    Ok(())
}

/// How many of the bytes make a `T`, if they do.
fn try_sample<T: Serialize + DeserializeOwned>(bytes: &[u8]) -> Verdict<Option<usize>> {
    let Some((sample, rest)) = read::<T>(bytes)? else { return Ok(None) };
    check_layout(&sample)?;
    match check_round_trip(&sample) {
        // A type may refuse to write what no game would make.
        Ok(()) | Err(EncodeError::FAILED) => Ok(Some(bytes.len() - rest.len())),
        Err(error) => Err(error),
    }
}

/// Reads this very value back, as samples may miss a variant that is nested in others. It allocates
/// only if the value is large or has memory of its own.
pub fn check_round_trip<T: Serialize + DeserializeOwned>(value: &T) -> Verdict {
    let mut room = [0; 4 * USUAL_ROOM];
    let large;
    let bytes = match encode_into(&mut room, value) {
        Ok(used) => &room[..used],
        Err(_) => {
            large = postcard::to_allocvec(value).or(Err(EncodeError::FAILED))?;
            &large
        }
    };
    match read::<T>(bytes)? {
        Some((_, [])) => Ok(()),
        _ => Err(EncodeError(EncodeErrorKind::Asymmetric(type_name::<T>()))),
    }
}

fn read<T: DeserializeOwned>(bytes: &[u8]) -> Verdict<Option<(T, &[u8])>> {
    match postcard::take_from_bytes(bytes) {
        Err(postcard::Error::WontImplement) => {
            Err(EncodeError(EncodeErrorKind::NeedsNames(type_name::<T>())))
        }
        taken => Ok(taken.ok()),
    }
}
