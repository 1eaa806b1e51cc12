//! Writes what Unreal's files hold as TOML that a person can go on editing.

use std::collections::{BTreeMap, BTreeSet};

use super::unreal::Comment;
use prowess_base::source::{Entry, Node, Printable, Span, Value};
use prowess_base::tags::TagTable;

const LINE_WIDTH: usize = 100;

/// One of Unreal's files that a builder has read.
pub struct Imported {
    /// Its place in the builder's documents.
    pub(super) document: usize,
    pub(super) comments: Vec<Comment>,
}

/// One TOML file that can take the place of `files`, whose trees are among `documents`.
///
/// `interpolation` is for the curves that have none. A redirect to a tag that is not in `tags`
/// becomes a comment.
pub fn to_toml(
    files: Vec<Imported>,
    documents: &[Node],
    tags: &TagTable,
    interpolation: Option<&str>,
) -> String {
    let roots = Vec::from_iter(files.iter().map(|file| &documents[file.document]));
    let mut writer = Writer::default();
    for comment in files.into_iter().flat_map(|file| file.comments) {
        writer.comments.entry(comment.subject).or_default().push(comment);
    }
    let sections = |name| roots.iter().filter_map(move |root| root.get(name));
    let redirects = sections("redirects").filter_map(|kinds| kinds.get("tags"));
    writer.tags(sections("tags").filter_map(Node::list).flatten());
    writer.redirects(redirects.flat_map(entries), tags);
    sections("curves").flat_map(entries).for_each(|it| writer.curve(it, interpolation));
    sections("attribute_sets").flat_map(entries).for_each(|set| writer.attribute_set(set));
    writer.finish(&roots)
}

#[derive(Default)]
struct Writer {
    comments: BTreeMap<Span, Vec<Comment>>,
    lines: Vec<String>,
}

impl Writer {
    fn heading(&mut self, heading: String) {
        self.lines.extend([String::new(), heading]);
    }

    /// Writes a line with the remarks on `subject` above and beside it.
    fn line(&mut self, indent: &str, mut line: String, subject: Span) {
        for comment in self.comments.remove(&subject).unwrap_or_default() {
            match comment.is_above {
                true => self.lines.push(format!("{indent}{}", comment_line(&comment))),
                false => line += &format!(" {}", comment_line(&comment)),
            }
        }
        self.lines.push(format!("{indent}{line}"));
    }

    fn tags<'a>(&mut self, tags: impl Iterator<Item = &'a Node>) {
        let mut tags = tags.peekable();
        if tags.peek().is_some() {
            self.heading("tags = [".into());
            tags.for_each(|tag| self.line("  ", format!("{},", value(tag)), tag.span));
            self.lines.push("]".into());
        }
    }

    fn redirects<'a>(&mut self, redirects: impl Iterator<Item = &'a Entry>, tags: &TagTable) {
        let mut written = BTreeSet::new();
        for Entry { key: old, key_span, node } in redirects {
            if written.is_empty() {
                self.heading("[redirects.tags]".into());
            }
            let line = format!("{} = {}", quoted(old), value(node));
            let is_declared = node.text().is_some_and(|new| tags.find(new).is_some());
            let line =
                if is_declared { line } else { format!("# {line} (declare that tag first)") };
            if written.insert(old) {
                self.line("", line, *key_span);
            }
        }
    }

    fn curve(&mut self, curve: &Entry, interpolation: Option<&str>) {
        self.heading(format!("[curves.{}]", key(&curve.key)));
        let points = curve.node.get("keys").and_then(Node::list).unwrap_or_default();
        let points = Vec::from_iter(points.iter().map(value));
        let whole = format!("keys = [{}]", points.join(", "));
        if whole.len() <= LINE_WIDTH {
            self.lines.push(whole);
        } else {
            self.lines.push("keys = [".into());
            self.lines.extend(points.chunks(5).map(|row| format!("  {},", row.join(", "))));
            self.lines.push("]".into());
        }
        let own = curve.node.get("interpolation").map(value);
        let word = own.or_else(|| interpolation.map(quoted));
        self.lines.extend(word.map(|word| format!("interpolation = {word}")));
    }

    fn attribute_set(&mut self, set: &Entry) {
        self.heading(format!("[attribute_sets.{}]", key(&set.key)));
        for Entry { key: name, key_span, node } in entries(&set.node) {
            self.line("", format!("{} = {}", key(name), value(node)), *key_span);
        }
    }

    /// Comments that come after a file's last entry are remarks on the file.
    fn finish(mut self, roots: &[&Node]) -> String {
        let last = roots.iter().filter_map(|root| self.comments.get(&root.span)).flatten();
        self.lines.extend(last.map(comment_line));
        format!("format = 1\n{}\n", self.lines.join("\n"))
    }
}

fn entries(table: &Node) -> &[Entry] {
    table.table().unwrap_or_default()
}

fn comment_line(comment: &Comment) -> String {
    let words = comment.text.split(|c: char| c.is_control()).filter(|part| !part.is_empty());
    format!("# {}", Printable(Vec::from_iter(words).join(" "))).trim_end().into()
}

/// Every escape of JSON is also one of TOML.
fn quoted(text: &str) -> String {
    Printable(serde_json::Value::from(text)).to_string()
}

fn key(name: &str) -> String {
    let is_bare = name.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c));
    if is_bare { name.into() } else { quoted(name) }
}

/// Unreal's files give only text, numbers and lists.
fn value(node: &Node) -> String {
    match &node.value {
        Value::List(items) => format!("[{}]", Vec::from_iter(items.iter().map(value)).join(", ")),
        Value::Text(text) => quoted(text),
        _ => match format!("{:?}", node.number().unwrap_or_default()) {
            digits if digits == "-0.0" => digits,
            digits => digits.trim_end_matches(".0").into(),
        },
    }
}
