use prowess::*;

use crate::helpers::*;

const SAMPLES: [&str; 5] = [
    "# Notes\ntags = [\n  'État.Gelé',\n]\n",
    "[/Script/GameplayTags.GameplayTagsList]\nGameplayTagList=(Tag=\"État.Gelé\")\n",
    "Name,Tag\n0,État.Gelé\n",
    "---,1,2\nBrûlure,3,4\n",
    "[\n{\"Name\": \"Brûlure\", \"1\": 3}\n]\n",
];

fn utf16(text: &str, bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes).collect()
}

#[test]
fn every_kind_of_file_loads_in_every_common_encoding() {
    for clean in SAMPLES {
        let marked = format!("\u{FEFF}{clean}");
        let variants = [
            utf16(&marked, u16::to_le_bytes),
            utf16(&marked, u16::to_be_bytes),
            clean.chars().map(|c| u8::try_from(c).unwrap()).collect(),
            clean.replace('\n', "\r\n").into(),
            clean.replace('\n', "\r").into(),
            marked.into(),
        ];
        assert_same(clean, &variants);
    }
}

#[test]
fn a_table_loads_in_the_code_page_of_its_language() {
    for (encoding, name) in [
        (encoding_rs::WINDOWS_1251, "Урон от огня"),
        (encoding_rs::WINDOWS_1250, "Obrażenia od płomieni"),
        (encoding_rs::SHIFT_JIS, "炎のダメージ"),
        (encoding_rs::GBK, "火焰伤害"),
        (encoding_rs::EUC_KR, "화염 피해"),
    ] {
        let clean = format!("---,1,2\n{name},3,4\n");
        assert_same(&clean, &[encoding.encode(&clean).0]);
    }
}

#[test]
fn places_count_characters_of_the_decoded_text() {
    let bytes = utf16("\u{FEFF}tags = []\r\ntags2 = 1\r\n", u16::to_le_bytes);
    assert_error(load_bytes(bytes), &["data:2:1"]);
    assert_error(load_bytes("\u{FEFF}tags = ['É', 4]"), &["data:1:14"]);
}

#[test]
fn bytes_that_are_not_text_get_their_cause() {
    assert_error(load_bytes(b"PK\x03\x04...."), &["workbook"]);
    assert_error(load_bytes(b"\xFF\xFE\0\0a\0\0\0"), &["UTF-32"]);
    assert_error(load_bytes(b"\xFF\xFEa\0b"), &["not valid UTF-16LE"]);
    assert_error(load_bytes(b"tags = ['A']\0"), &["NUL"]);
    assert_error(load_bytes(utf16("tags = []", u16::to_le_bytes)), &["without a byte order mark"]);
}

#[test]
fn word_processor_habits_in_toml_get_their_cause() {
    assert_error(Content::from_toml("tags = [“A”]"), &["1:9", "curly quotes"]);
    assert_error(Content::from_toml("tags\u{A0}= []"), &["no-break"]);
    assert_error(Content::from_toml("[effects.A]\nduration = 1,5"), &[":2:", "with a point"]);
}
