//! A recording as bytes: a heading line, then frames that each carry a length and a checksum.
//!
//! Frames are written as the match goes, so a file that a crash cut short is good up to the cut.

use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::Path;

use serde::Serialize;
use serde::de::DeserializeOwned;
use xxhash_rust::xxh3::xxh3_64_with_seed;

const MAGIC: &str = "prowess-recording ";
const VERSION: &str = "2\n";
/// What one tick may take.
const LONGEST_FRAME: u32 = 32 << 20;

#[derive(Debug, thiserror::Error)]
pub(super) enum ReadError {
    #[error("cannot be read: {0}")]
    Io(#[from] io::Error),
    #[error("is not a Prowess recording")]
    NotARecording,
    #[error("is in the format of another version of Prowess")]
    OtherFormat,
    #[error("is cut short")]
    Truncated,
    #[error("is damaged")]
    Damaged,
    #[error("holds more in one tick than a recording may")]
    TooLarge,
}

pub(super) fn is_recording(file: File) -> bool {
    matches!(Reader::new(file), Ok(_) | Err(ReadError::OtherFormat))
}

pub(super) struct Encoder {
    bytes: Vec<u8>,
    /// Each checksum starts from the one before, so frames cannot be lost or swapped unnoticed.
    checksum: u64,
}

impl Encoder {
    /// For the start of a file.
    pub(super) fn new() -> Self {
        Self { bytes: [MAGIC, VERSION].concat().into(), checksum: 0 }
    }

    /// For the frames after one that had `checksum`.
    pub(super) fn resume(checksum: u64) -> Self {
        Self { bytes: Vec::new(), checksum }
    }

    pub(super) fn checksum(&self) -> u64 {
        self.checksum
    }

    pub(super) fn push(&mut self, frame: &impl Serialize) -> io::Result<()> {
        let body = postcard::to_allocvec(frame).map_err(io::Error::other)?;
        let length = u32::try_from(body.len()).ok().filter(|&length| length <= LONGEST_FRAME);
        let length =
            length.ok_or_else(|| io::Error::other(format!("it {}", ReadError::TooLarge)))?;
        self.checksum = xxh3_64_with_seed(&body, self.checksum);
        // The second length tells a damaged one from a file that ends early.
        let parts: [&[u8]; 4] =
            [&length.to_le_bytes(), &(!length).to_le_bytes(), &body, &self.checksum.to_le_bytes()];
        parts.into_iter().for_each(|part| self.bytes.extend_from_slice(part));
        Ok(())
    }

    /// The bytes since the last call.
    pub(super) fn take(&mut self) -> Vec<u8> {
        std::mem::take(&mut self.bytes)
    }
}

pub(super) struct Reader {
    file: BufReader<File>,
    checksum: u64,
}

impl Reader {
    pub(super) fn open(path: &Path) -> Result<Self, ReadError> {
        Self::new(File::open(path)?)
    }

    fn new(file: File) -> Result<Self, ReadError> {
        let mut reader = Self { file: BufReader::new(file), checksum: 0 };
        for (text, error) in [(MAGIC, ReadError::NotARecording), (VERSION, ReadError::OtherFormat)]
        {
            if !text.as_bytes().starts_with(&reader.up_to(text.len() as u64)?) {
                return Err(error);
            }
        }
        Ok(reader)
    }

    pub(super) fn read<T: DeserializeOwned>(&mut self) -> Result<T, ReadError> {
        let length = u32::from_le_bytes(self.array()?);
        if u32::from_le_bytes(self.array()?) != !length {
            return Err(ReadError::Damaged);
        }
        if length > LONGEST_FRAME {
            return Err(ReadError::TooLarge);
        }
        let body = self.up_to(length.into())?;
        self.checksum = xxh3_64_with_seed(&body, self.checksum);
        if u64::from_le_bytes(self.array()?) != self.checksum {
            return Err(ReadError::Damaged);
        }
        postcard::from_bytes(&body).or(Err(ReadError::Damaged))
    }

    pub(super) fn expect_end(&mut self) -> Result<(), ReadError> {
        if self.up_to(1)?.is_empty() { Ok(()) } else { Err(ReadError::Damaged) }
    }

    /// Memory grows only with the bytes that are really there.
    fn up_to(&mut self, length: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.file.by_ref().take(length).read_to_end(&mut bytes).and(Ok(bytes))
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N], ReadError> {
        self.up_to(N as u64)?.try_into().or(Err(ReadError::Truncated))
    }
}
