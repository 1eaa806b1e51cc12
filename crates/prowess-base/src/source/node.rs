use std::ops::Range;

/// A position in the list of files that were read.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FileId(pub(super) usize);

/// Where something was written.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Span {
    /// Bytes of a file's decoded text.
    File { file: FileId, start: usize, end: usize },
    /// A call to a Rust builder.
    Code(&'static std::panic::Location<'static>),
    #[default]
    Nowhere,
}

impl Span {
    pub fn of(file: FileId, bytes: Range<usize>) -> Self {
        Self::File { file, start: bytes.start, end: bytes.end }
    }

    pub fn file(self) -> Option<FileId> {
        match self {
            Self::File { file, .. } => Some(file),
            _ => None,
        }
    }

    #[track_caller]
    pub fn caller() -> Self {
        Self::Code(std::panic::Location::caller())
    }

    /// Narrows the span of a quoted `text` to `bytes` of it, unless escapes hide where they are.
    pub fn inside(self, text: &str, bytes: Range<usize>) -> Self {
        match self {
            Self::File { file, start, end } if end - start == text.len() + 2 => {
                Self::File { file, start: start + 1 + bytes.start, end: start + 1 + bytes.end }
            }
            _ => self,
        }
    }
}

/// A value with its place, for checks that can only be made once everything is compiled.
#[derive(Clone, Copy, educe::Educe)]
#[educe(PartialEq, Eq, PartialOrd, Ord)]
pub struct Spanned<T> {
    pub value: T,
    #[educe(PartialEq(ignore), Ord(ignore))]
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Node {
    pub value: Value,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub enum Value {
    Flag(bool),
    /// Kept apart from `Number` so that large seeds stay exact.
    Integer(i64),
    Number(f64),
    Text(String),
    List(Vec<Node>),
    Table(Vec<Entry>),
}

/// One key of a table, with its value.
#[derive(Clone, Debug)]
pub struct Entry {
    pub key: String,
    pub key_span: Span,
    pub node: Node,
}

impl Entry {
    pub fn new(key: impl Into<String>, key_span: Span, node: Node) -> Self {
        Self { key: key.into(), key_span, node }
    }
}

impl Node {
    pub fn new(value: Value, span: Span) -> Self {
        Self { value, span }
    }

    pub fn text(&self) -> Option<&str> {
        match &self.value {
            Value::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn number(&self) -> Option<f64> {
        match self.value {
            Value::Integer(number) => Some(number as f64),
            Value::Number(number) => Some(number),
            _ => None,
        }
    }

    pub fn list(&self) -> Option<&[Node]> {
        match &self.value {
            Value::List(items) => Some(items),
            _ => None,
        }
    }

    pub fn table(&self) -> Option<&[Entry]> {
        match &self.value {
            Value::Table(entries) => Some(entries),
            _ => None,
        }
    }

    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.table()?.iter().find(|entry| entry.key == key)
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entry(key).map(|entry| &entry.node)
    }

    pub fn table_mut(&mut self) -> Option<&mut Vec<Entry>> {
        match &mut self.value {
            Value::Table(entries) => Some(entries),
            _ => None,
        }
    }

    pub fn get_mut(&mut self, key: &str) -> Option<&mut Node> {
        self.table_mut()?.iter_mut().find(|entry| entry.key == key).map(|entry| &mut entry.node)
    }

    /// Removes `key` from a table.
    pub fn take(&mut self, key: &str) -> Option<Node> {
        let entries = self.table_mut()?;
        let at = entries.iter().position(|entry| entry.key == key)?;
        Some(entries.remove(at).node)
    }

    /// Every key and text inside, one to a line.
    pub fn names(&self) -> String {
        match &self.value {
            Value::Text(text) => format!("{text}\n"),
            Value::List(items) => items.iter().map(Self::names).collect(),
            Value::Table(entries) => {
                entries.iter().map(|entry| entry.key.clone() + "\n" + &entry.node.names()).collect()
            }
            _ => String::new(),
        }
    }

    /// The value as a message should mention it.
    pub fn describe(&self) -> String {
        match &self.value {
            Value::Flag(flag) => format!("`{flag}`"),
            Value::Integer(number) => format!("the number {number}"),
            Value::Number(number) => format!("the number {number}"),
            Value::Text(text) => format!("the text {text:?}"),
            Value::List(_) => "a list".into(),
            Value::Table(_) => "a table".into(),
        }
    }

    /// The same text however the value was laid out. Saves hold it, so it must not change.
    pub fn spell(&self) -> String {
        match &self.value {
            Value::Flag(flag) => flag.to_string(),
            Value::Integer(number) => (*number as f64).to_string(),
            Value::Number(number) => number.to_string(),
            Value::Text(text) => format!("'{text}'"),
            Value::List(items) => {
                format!("[{}]", Vec::from_iter(items.iter().map(Self::spell)).join(","))
            }
            Value::Table(_) => self.spell_keys(|_| true),
        }
    }

    /// Like [`spell`](Self::spell), for some of the keys of a table.
    pub fn spell_keys(&self, is_wanted: impl Fn(&str) -> bool) -> String {
        let entries = self.table().unwrap_or_default().iter().filter(|e| is_wanted(&e.key));
        let mut spelt = Vec::from_iter(entries.map(|e| format!("{}={}", e.key, e.node.spell())));
        spelt.sort();
        format!("{{{}}}", spelt.join(","))
    }

    /// Feeds the meaning of the value to `digest`: not its place, nor the order of its keys.
    pub fn digest(&self, digest: &mut xxhash_rust::xxh3::Xxh3) {
        let mut heading = |kind: u8, bits: u64| {
            digest.update(&[kind]);
            digest.update(&bits.to_le_bytes());
        };
        match &self.value {
            Value::Flag(flag) => heading(0, u64::from(*flag)),
            Value::Integer(number) => heading(1, (*number as f64).to_bits()),
            Value::Number(number) => heading(1, number.to_bits()),
            Value::Text(text) => {
                heading(2, text.len() as u64);
                digest.update(text.as_bytes());
            }
            Value::List(items) => {
                heading(3, items.len() as u64);
                items.iter().for_each(|item| item.digest(digest));
            }
            Value::Table(entries) => {
                heading(4, entries.len() as u64);
                let mut sorted: Vec<_> = entries.iter().collect();
                sorted.sort_by_key(|entry| &entry.key);
                for entry in sorted {
                    digest.update(entry.key.as_bytes());
                    entry.node.digest(digest);
                }
            }
        }
    }
}
