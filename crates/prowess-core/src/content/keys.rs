use std::ops::RangeInclusive;

use super::{FromContent, Note, Reader, SAMPLE_NAME, words};
use crate::source::{Entry, Node, Problem, Span, Value, nearest};

/// The keys of one table in content, which a registered rule reads its settings from.
///
/// Every mistake is reported with its file and line, and so is any key that nobody asked for.
pub struct Keys<'r, 'a> {
    reader: &'r mut Reader<'a>,
    node: &'r Node,
    asked: Vec<&'static str>,
    all_accepted: bool,
    /// Complaints that a key is absent, held back in case it is only misspelt.
    absences: Vec<Problem>,
}
brief_debug!(Keys<'_, '_>, |it| asked: it.asked);

impl<'r, 'a> Keys<'r, 'a> {
    pub(super) fn new(reader: &'r mut Reader<'a>, node: &'r Node) -> Self {
        Self { reader, node, asked: Vec::new(), all_accepted: false, absences: Vec::new() }
    }

    /// The value of `key`. It is `None`, and the load fails, if the key is absent or wrong.
    pub fn required<T: FromContent>(&mut self, key: &'static str) -> Option<T> {
        self.require(key);
        self.optional(key)
    }

    /// The value of `key`, if it is there and right. A wrong one makes the load fail.
    pub fn optional<T: FromContent>(&mut self, key: &'static str) -> Option<T> {
        self.with(key, T::read)
    }

    /// Reads `text` as if content had held it: a name, a condition or a formula.
    pub fn named<T: FromContent>(&mut self, text: &str) -> Option<T> {
        // A survey has none of the game's names, and must get past them to the keys that follow.
        let (text, span) = match self.reader.survey {
            Some(_) => (SAMPLE_NAME, Span::Nowhere),
            None => (text, self.node.span),
        };
        crate::source::index::unrecorded(|| {
            self.reader.read(&Node::new(Value::Text(text.into()), span))
        })
    }

    /// Like [`named`](Self::named), but content may lack the name. A system's setup runs for all
    /// content, whether that has a use for the system or not.
    pub fn try_named<T: FromContent>(&mut self, text: &str) -> Option<T> {
        let problems_before = self.reader.problems.len();
        let found = self.named(text);
        self.reader.problems.truncate(problems_before);
        found
    }

    /// Makes the load fail with `message`, at `key`.
    pub fn reject(&mut self, key: &str, message: impl Into<String>) {
        self.report(key, Problem::error(self.span_of(key), message));
    }

    /// Reads the table under `key`, if it is there.
    pub fn table<T>(
        &mut self,
        key: &'static str,
        read: impl FnOnce(&mut Keys<'_, 'a>) -> Option<T>,
    ) -> Option<T> {
        self.with(key, |node, reader| reader.table(node, |keys| keys.read_or_give_up(read)))
    }

    /// Reads each table in the list under `key`, which may be absent.
    pub fn tables<T>(
        &mut self,
        key: &'static str,
        mut read: impl FnMut(&mut Keys<'_, 'a>) -> Option<T>,
    ) -> Vec<T> {
        let item = |node: &Node, reader: &mut Reader<'a>| {
            reader.table(node, |keys| keys.read_or_give_up(&mut read))
        };
        self.with(key, |list, reader| reader.list(list, item)).unwrap_or_default()
    }

    /// Reads a table whose keys are names, such as `{ Mana = 20 }`, sorted. It may be absent.
    pub fn pairs<K: FromContent + Ord, V: FromContent>(
        &mut self,
        key: &'static str,
    ) -> Vec<(K, V)> {
        self.with(key, super::pairs).unwrap_or_default()
    }

    /// Reads one of a few words, if `key` is there, and gives the value that goes with it.
    pub fn choice<T: Clone>(&mut self, key: &'static str, choices: &[(&str, T)]) -> Option<T> {
        self.note(|| Note::Choices(key, words(choices.iter().map(|(word, _)| word))));
        let word: String = self.optional(key)?;
        let found = choices.iter().find(|(known, _)| *known == word);
        if found.is_none() {
            let words = || choices.iter().map(|(known, _)| *known);
            let message =
                format!("expected one of {}; found `{word}`", Vec::from_iter(words()).join(", "));
            let message = if choices.is_empty() { format!("`{word}` is unknown") } else { message };
            self.report(
                key,
                Problem::error(self.span_of(key), message).suggest(nearest(&word, words())),
            );
        }
        found.map(|(_, value)| value.clone())
    }

    /// When `read` gives up early, the keys that it did not get to may still be right.
    fn read_or_give_up<T>(&mut self, read: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let value = read(self);
        self.all_accepted |= value.is_none();
        value
    }

    /// Like [`optional`](Self::optional), with the type's default for an absent key.
    pub fn or_default<T: FromContent + Default>(&mut self, key: &'static str) -> T {
        self.optional(key).unwrap_or_default()
    }

    #[doc(hidden)]
    pub fn with<T>(
        &mut self,
        key: &'static str,
        read: impl FnOnce(&Node, &mut Reader<'a>) -> Option<T>,
    ) -> Option<T> {
        self.asked.push(key);
        self.note(|| Note::Asked(key.into()));
        let node = self.node.get(key)?;
        self.reader.under(key, |reader| read(node, reader))
    }

    /// Like [`optional`](Self::optional), for a number that must lie in `range`.
    pub fn number_in(&mut self, key: &'static str, range: RangeInclusive<f64>) -> Option<f64> {
        let number = self.optional(key)?;
        if self.reader.survey.is_some() {
            return Some(f64::max(number, *range.start()).min(*range.end()));
        }
        self.check_range(key, number, range).then_some(number)
    }

    #[doc(hidden)]
    pub fn check_range(&mut self, key: &str, number: f64, range: RangeInclusive<f64>) -> bool {
        let is_inside = range.contains(&number);
        if !is_inside {
            let wanted = match range.into_inner() {
                (low, f64::INFINITY) => format!("at least {low}"),
                (low, high) => format!("from {low} to {high}"),
            };
            self.reject(key, format!("`{key}` must be {wanted}, not {number}"));
        }
        is_inside
    }

    /// Makes the load fail unless `key` is there.
    pub fn require(&mut self, key: &str) {
        self.note(|| Note::Required(key.into()));
        if !self.has(key) {
            let problem = Problem::error(self.node.span, format!("the key `{key}` is missing"));
            self.absences.push(problem);
        }
    }

    /// Rejects each of `keys` that is present, because `prerequisite` is not.
    #[doc(hidden)]
    pub fn forbid(&mut self, keys: &[&str], prerequisite: &str) {
        for key in keys {
            if self.has(key) {
                let message = format!("`{key}` needs {prerequisite}");
                self.absences.push(Problem::error(self.span_of(key), message).under(*key));
            }
        }
    }

    #[doc(hidden)]
    pub fn warn(&mut self, key: &str, message: impl Into<String>) {
        if self.has(key) {
            self.report(key, Problem::warning(self.span_of(key), message));
        }
    }

    /// Whether `key` is there, right or wrong.
    pub fn has(&self, key: &str) -> bool {
        self.note(|| Note::Tested(key.into()));
        self.node.get(key).is_some()
    }

    #[doc(hidden)]
    pub fn note(&self, note: impl FnOnce() -> Note) {
        self.reader.note(self.node, note);
    }

    #[doc(hidden)]
    pub fn node(&self) -> &'r Node {
        self.node
    }

    #[doc(hidden)]
    pub fn reader(&mut self) -> &mut Reader<'a> {
        self.reader
    }

    /// For when reading stopped early, so that the keys not asked for may still be right.
    #[doc(hidden)]
    pub fn accept_all(&mut self) {
        self.all_accepted = true;
    }

    fn span_of(&self, key: &str) -> Span {
        self.node.entry(key).map_or(self.node.span, |entry| entry.key_span)
    }

    fn report(&mut self, key: &str, problem: Problem) {
        self.reader.under(key, |reader| reader.report(problem));
    }

    /// Reports the keys that nobody asked for, and the absences that those do not explain.
    pub(super) fn finish(mut self) {
        if self.reader.survey.is_some() {
            if self.all_accepted {
                self.note(|| Note::GaveUp);
            }
            return;
        }
        let mut absences = std::mem::take(&mut self.absences);
        let is_unknown = |entry: &&Entry| !self.all_accepted && !self.asked.contains(&&*entry.key);
        for entry in self.node.table().unwrap_or_default().iter().filter(is_unknown) {
            let spelling = nearest(&entry.key, self.asked.iter().copied());
            if let Some(meant) = spelling.filter(|meant| self.node.get(meant).is_none()) {
                absences.retain(|absence| !absence.message.contains(&format!("`{meant}`")));
            }
            let problem = Problem::error(entry.key_span, format!("unknown key `{}`", entry.key));
            let problem = problem.repeatable();
            self.reader.report(match spelling {
                None => problem.help(format!("the keys here are: {}", self.asked.join(", "))),
                spelling => problem.suggest(spelling),
            });
        }
        // `extends` is only left if it failed, and then the parent may have had what is absent.
        if self.asked.contains(&"extends") && self.has("extends") {
            return;
        }
        for absence in absences {
            match absence.key.clone().as_str() {
                "" => self.reader.report(absence),
                key => self.report(key, absence),
            }
        }
    }
}
