//! From bytes in any common encoding to text.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

/// Why some bytes are not text.
#[derive(Debug, thiserror::Error)]
pub(super) enum NotText {
    #[error("it is {0}, not text; export it as CSV")]
    Binary(&'static str),
    #[error("it is not valid {0}, so it may be damaged or cut short")]
    Malformed(&'static str),
    #[error(
        "it holds NUL bytes, so it is binary, UTF-32, or UTF-16 without a byte order mark; \
         save it as UTF-8"
    )]
    Nul,
}

const BINARY_SIGNATURES: [(&[u8], &str); 3] = [
    (b"\xD0\xCF\x11\xE0", "an .xls workbook, or one with a password"),
    (b"\x1F\x8B", "a gzip archive"),
    (b"\xC1\x83\x2A\x9E", "a binary Unreal asset"),
];

pub(super) fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, NotText> {
    if let Some((_, kind)) = BINARY_SIGNATURES.iter().find(|(start, _)| bytes.starts_with(start)) {
        return Err(NotText::Binary(kind));
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(bytes, true);
    // `decode` lets a byte order mark overrule the detector.
    match detector.guess(None, Utf8Detection::Allow).decode(bytes) {
        (text, ..) if text.contains('\0') => Err(NotText::Nul),
        (_, encoding, true) => Err(NotText::Malformed(encoding.name())),
        (text, ..) => Ok(text),
    }
}

/// The text of a content file, as the loader reads it.
pub fn text_of(bytes: &[u8]) -> Result<String, impl std::error::Error + use<>> {
    decode(bytes).map(|text| tidy(&text))
}

/// Ends every line with `\n`, and drops byte order marks and the end mark of old editors.
pub(super) fn tidy(text: &str) -> String {
    let text = text.trim_end_matches('\x1A').replace('\u{FEFF}', "");
    // Converting to CRLF twice leaves a doubled CR.
    text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace('\r', "\n")
}
