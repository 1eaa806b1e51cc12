//! Reading a file's text, and writing it back as it was saved.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{UTF_8, UTF_16BE, UTF_16LE};

#[derive(Clone, Copy)]
pub(crate) struct Encoding {
    encoding: &'static encoding_rs::Encoding,
    has_mark: bool,
}

impl Encoding {
    /// The text has no byte order mark, as in an editor.
    pub(crate) fn decode(bytes: &[u8]) -> (Self, String) {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        detector.feed(bytes, true);
        let (text, encoding, _) = detector.guess(None, Utf8Detection::Allow).decode(bytes);
        (Self { encoding, has_mark: encoding_rs::Encoding::for_bom(bytes).is_some() }, text.into())
    }

    /// Whether an editor need not guess it.
    pub(crate) fn is_unicode(self) -> bool {
        self.has_mark || self.encoding == UTF_8
    }

    /// It is `None` if the encoding lacks one of the characters.
    pub(crate) fn encode(self, text: &str) -> Option<Vec<u8>> {
        let text = format!("{}{text}", if self.has_mark { "\u{FEFF}" } else { "" });
        // `encoding_rs` only reads UTF-16.
        if self.encoding == UTF_16LE {
            return Some(text.encode_utf16().flat_map(u16::to_le_bytes).collect());
        } else if self.encoding == UTF_16BE {
            return Some(text.encode_utf16().flat_map(u16::to_be_bytes).collect());
        }
        let (bytes, _, has_lost) = self.encoding.encode(&text);
        (!has_lost).then(|| bytes.into())
    }
}
