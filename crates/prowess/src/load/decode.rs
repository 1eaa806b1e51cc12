//! From bytes in any common encoding to text.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

/// Why some bytes are not text.
#[derive(Debug, thiserror::Error)]
pub(super) enum NotText {
    #[error("it is {0}, not text; export it as CSV")]
    Binary(&'static str),
    #[error("it is in UTF-32; save it as UTF-8")]
    Utf32,
    #[error("it is not valid {0}, so it may be damaged or cut short")]
    Malformed(&'static str),
    #[error("it mixes UTF-8 with another encoding, first on line {0}; save it as UTF-8")]
    Mixed(usize),
    #[error("it holds NUL bytes, so it is not text")]
    Nul,
}

const BINARY_SIGNATURES: [(&[u8], &str); 4] = [
    (b"PK\x03\x04", "a workbook or a zip archive"),
    (b"\xD0\xCF\x11\xE0", "a workbook"),
    (b"\x1F\x8B", "a gzip archive"),
    (b"\xC1\x83\x2A\x9E", "a binary Unreal asset"),
];

pub(super) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, NotText> {
    if let Some((_, kind)) = BINARY_SIGNATURES.iter().find(|(start, _)| bytes.starts_with(start)) {
        return Err(NotText::Binary(kind));
    }
    if bytes.starts_with(b"\xFF\xFE\0\0") || bytes.starts_with(b"\0\0\xFE\xFF") {
        return Err(NotText::Utf32);
    }
    let (encoding, mark) = Encoding::for_bom(bytes).map_or_else(|| guess(bytes), Ok)?;
    let text = encoding.decode_without_bom_handling_and_without_replacement(&bytes[mark..]);
    let text = text.ok_or(NotText::Malformed(encoding.name()))?;
    if text.contains('\0') { Err(NotText::Nul) } else { Ok(text) }
}

/// The encoding of bytes that have no byte order mark, and so a mark of length 0.
fn guess(bytes: &[u8]) -> Result<(&'static Encoding, usize), NotText> {
    let mostly_zero = |offset| {
        bytes.iter().skip(offset).step_by(2).filter(|&&byte| byte == 0).count() > bytes.len() / 4
    };
    let has_utf8_letters = || bytes.utf8_chunks().any(|chunk| !chunk.valid().is_ascii());
    let encoding = match str::from_utf8(bytes) {
        _ if mostly_zero(1) => UTF_16LE,
        _ if mostly_zero(0) => UTF_16BE,
        Ok(_) => UTF_8,
        Err(_) if bytes.contains(&0) => return Err(NotText::Nul),
        Err(error) if has_utf8_letters() => {
            let lines = bytes[..error.valid_up_to()].split(|&byte| byte == b'\n');
            return Err(NotText::Mixed(lines.count()));
        }
        Err(_) => WINDOWS_1252,
    };
    Ok((encoding, 0))
}

/// Ends every line with `\n`, and drops byte order marks and the end mark of old editors.
pub(super) fn tidy(text: &str) -> String {
    let text = text.trim_end_matches('\x1A').replace('\u{FEFF}', "");
    // Converting to CRLF twice leaves a doubled CR.
    text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n")
}
