//! A save as bytes: the line `prowess-save VERSION LENGTH CHECKSUM`, then a body of that length.

use std::io::{BufRead, Read};

use xxhash_rust::xxh3::xxh3_64;

use super::SaveError;
use super::format::Body;
use crate::ActorId;

const MAGIC: &str = "prowess-save ";
pub(super) const LONGEST_HEADING: u64 = 128;
pub(super) const MOST_BYTES: u64 = 1 << 30;
/// Editors and version control add blanks and change line ends, which harms nothing.
const MOST_BLANKS: u64 = 1024;

/// A world, or some of its actors, in a form that outlives changes to the content and to Prowess.
#[derive(Clone, Debug, PartialEq)]
pub struct Save(pub(crate) Body);

impl Save {
    /// The version of the format that is written. It and all before it are read.
    pub const VERSION: u32 = 1;

    /// The tick that a whole world was saved after. A save of chosen actors has none.
    pub fn tick(&self) -> Option<u64> {
        self.0.world.as_ref().map(|world| world.tick)
    }

    /// The ids that its actors had, in order.
    pub fn actors(&self) -> impl Iterator<Item = ActorId> {
        self.0.actors.iter().map(|actor| actor.id.into())
    }

    /// Serialises it.
    pub fn to_bytes(&self) -> Vec<u8> {
        // Every key of the body is text, so this cannot fail.
        let body = serde_json::to_vec(&self.0).unwrap_or_default();
        let heading = format!("{MAGIC}{} {} {:016x}\n", Self::VERSION, body.len(), xxh3_64(&body));
        [heading.as_bytes(), &body].concat()
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, SaveError> {
        Self::decode(bytes)
    }

    /// Memory grows only with the bytes that are really there, whatever the heading claims.
    pub(super) fn decode(mut source: impl BufRead) -> Result<Self, SaveError> {
        let mut heading = Vec::new();
        source.by_ref().take(LONGEST_HEADING).read_until(b'\n', &mut heading)?;
        let (length, checksum) = read_heading(&heading)?;
        if length > MOST_BYTES {
            return Err(SaveError::TooLarge);
        }
        let mut body = Vec::new();
        source.take(length + MOST_BLANKS).read_to_end(&mut body)?;
        let body = body.trim_ascii();
        let is_intact = format!("{:016x}", xxh3_64(body)) == checksum;
        match (body.len() as u64).cmp(&length) {
            std::cmp::Ordering::Less if !is_intact => Err(SaveError::Truncated),
            std::cmp::Ordering::Equal if is_intact => {
                serde_json::from_slice(body).map(Self).or(Err(SaveError::Damaged))
            }
            _ => Err(SaveError::Damaged),
        }
    }
}

fn read_heading(heading: &[u8]) -> Result<(u64, &str), SaveError> {
    let Some(rest) = heading.strip_prefix(MAGIC.as_bytes()) else {
        let is_cut = MAGIC.as_bytes().starts_with(heading);
        return Err(if is_cut { SaveError::Truncated } else { SaveError::NotASave });
    };
    let rest = str::from_utf8(rest).or(Err(SaveError::Damaged))?;
    let mut words = rest.trim_ascii_end().split(' ');
    match (words.next().map(str::parse), words.next().map(str::parse), words.next(), words.next()) {
        (Some(Ok(version)), ..) if version > Save::VERSION => Err(SaveError::Newer { version }),
        _ if !rest.ends_with('\n') && (heading.len() as u64) < LONGEST_HEADING => {
            Err(SaveError::Truncated)
        }
        (Some(Ok(1..)), Some(Ok(length)), Some(checksum), None) if rest.ends_with('\n') => {
            Ok((length, checksum))
        }
        _ => Err(SaveError::Damaged),
    }
}
