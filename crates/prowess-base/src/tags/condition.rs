use super::{HasTags, Tag, TagTable};
use crate::source::index::{self, Origin, Role};
use crate::source::{Cursor, SyntaxError, Word};

/// A test on a set of tags, such as `State.Wet & !State.Frozen`.
///
/// Get one from `Content::condition`. The default is empty.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Condition(Option<Test>);

#[derive(Clone, Debug, PartialEq)]
enum Test {
    Has(Tag),
    Exact(Tag),
    Not(Box<Test>),
    All(Vec<Test>),
    Any(Vec<Test>),
}

impl Condition {
    /// Uses the condition as a query: an empty one matches nothing.
    #[inline]
    pub fn matches(&self, tags: &impl HasTags) -> bool {
        self.0.as_ref().is_some_and(|test| test.passes(tags))
    }

    /// Uses the condition as a requirement: an empty one allows everything.
    #[inline]
    pub fn allows(&self, tags: &impl HasTags) -> bool {
        self.0.as_ref().is_none_or(|test| test.passes(tags))
    }

    /// Whether it tests nothing.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.is_none()
    }

    /// The condition as content could write it.
    pub fn describe(&self, tags: &TagTable) -> String {
        self.0.as_ref().map(|test| test.describe(tags, false)).unwrap_or_default()
    }
}

#[doc(hidden)]
impl Condition {
    pub fn without(tag: Tag) -> Self {
        Self(Some(Test::Not(Box::new(Test::Has(tag)))))
    }

    /// The tags that make it fail: those that are missing, and those that are there.
    pub fn culprits(&self, tags: &impl HasTags) -> [Vec<Tag>; 2] {
        let mut found = [Vec::new(), Vec::new()];
        self.0.iter().for_each(|test| test.blame(true, tags, &mut found));
        found
    }

    /// Whether it fails even without the tags that it forbids: a required tag is missing.
    pub fn lacks_required(&self, tags: &impl HasTags) -> bool {
        self.0.as_ref().is_some_and(|test| !test.passes_with_negations_met(tags))
    }

    pub fn mentions(&self, is_wanted: &impl Fn(Tag) -> bool) -> bool {
        self.0.as_ref().is_some_and(|test| test.mentions(is_wanted))
    }

    /// The same text however the condition was laid out. Saves hold it, so it must not change.
    pub fn spell(&self, tags: &TagTable) -> String {
        self.0.as_ref().map(|test| test.spell(tags)).unwrap_or_default()
    }

    /// Reports every unknown tag, but stops at the first mistake of grammar.
    pub fn parse(text: &str, origin: Origin, tags: &TagTable) -> Result<Self, Vec<SyntaxError>> {
        let (mut cursor, mut errors) = (Cursor::new(text, origin), Vec::new());
        if cursor.rest().is_empty() {
            return Ok(Self::default());
        }
        let parsed = Self::parse_at(&mut cursor, tags, &mut errors)
            .and_then(|condition| cursor.expect_end().and(Ok(condition)));
        let condition = parsed.map_err(|error| errors.push(error)).unwrap_or_default();
        if errors.is_empty() { Ok(condition) } else { Err(errors) }
    }

    pub fn parse_at(
        cursor: &mut Cursor<'_>,
        tags: &TagTable,
        unknown: &mut Vec<SyntaxError>,
    ) -> Result<Self, SyntaxError> {
        Parser { cursor, tags, unknown }.any().map(|test| Self(Some(test)))
    }
}

impl From<Tag> for Condition {
    fn from(tag: Tag) -> Self {
        Self(Some(Test::Has(tag)))
    }
}

impl Test {
    fn spell(&self, tags: &TagTable) -> String {
        let list = |tests: &[Self]| Vec::from_iter(tests.iter().map(|t| t.spell(tags))).join(", ");
        match self {
            Self::Has(tag) => tags.name(*tag).unwrap_or_default().into(),
            Self::Exact(tag) => format!("exact({})", tags.name(*tag).unwrap_or_default()),
            Self::Not(test) => format!("!{}", test.spell(tags)),
            Self::All(tests) => format!("all({})", list(tests)),
            Self::Any(tests) => format!("any({})", list(tests)),
        }
    }

    fn passes(&self, tags: &impl HasTags) -> bool {
        match self {
            Self::Has(tag) => tags.has(*tag),
            Self::Exact(tag) => tags.has_exact(*tag),
            Self::Not(test) => !test.passes(tags),
            Self::All(tests) => tests.iter().all(|test| test.passes(tags)),
            Self::Any(tests) => tests.iter().any(|test| test.passes(tags)),
        }
    }

    fn blame(&self, wanted: bool, tags: &impl HasTags, found: &mut [Vec<Tag>; 2]) {
        match self {
            _ if self.passes(tags) == wanted => {}
            Self::Has(tag) | Self::Exact(tag) => {
                let list = &mut found[usize::from(!wanted)];
                list.extend(Some(tag).filter(|tag| !list.contains(tag)));
            }
            Self::Not(test) => test.blame(!wanted, tags, found),
            Self::All(tests) | Self::Any(tests) => {
                tests.iter().for_each(|test| test.blame(wanted, tags, found));
            }
        }
    }

    fn describe(&self, tags: &TagTable, is_operand: bool) -> String {
        let (tests, symbol, function) = match self {
            Self::Has(tag) => return tags.name(*tag).unwrap_or_default().into(),
            Self::Exact(tag) => return format!("exact({})", tags.name(*tag).unwrap_or_default()),
            Self::Not(test) => return format!("!{}", test.describe(tags, true)),
            Self::All(tests) => (tests, " & ", "all"),
            Self::Any(tests) => (tests, " | ", "any"),
        };
        let joined =
            Vec::from_iter(tests.iter().map(|test| test.describe(tags, true))).join(symbol);
        match tests.len() {
            0 => format!("{function}()"),
            2.. if is_operand => format!("({joined})"),
            _ => joined,
        }
    }

    fn mentions(&self, is_wanted: &impl Fn(Tag) -> bool) -> bool {
        match self {
            Self::Has(tag) | Self::Exact(tag) => is_wanted(*tag),
            Self::Not(test) => test.mentions(is_wanted),
            Self::All(tests) | Self::Any(tests) => tests.iter().any(|t| t.mentions(is_wanted)),
        }
    }

    fn passes_with_negations_met(&self, tags: &impl HasTags) -> bool {
        match self {
            Self::Not(_) => true,
            Self::All(tests) => tests.iter().all(|test| test.passes_with_negations_met(tags)),
            Self::Any(tests) => tests.iter().any(|test| test.passes_with_negations_met(tags)),
            leaf => leaf.passes(tags),
        }
    }
}

struct Parser<'p, 'a> {
    cursor: &'p mut Cursor<'a>,
    tags: &'p TagTable,
    unknown: &'p mut Vec<SyntaxError>,
}

impl<'a> Parser<'_, 'a> {
    fn any(&mut self) -> Result<Test, SyntaxError> {
        self.joined("|", Self::all, Test::Any)
    }

    fn all(&mut self) -> Result<Test, SyntaxError> {
        self.joined("&", Self::operand, Test::All)
    }

    fn joined(
        &mut self,
        symbol: &str,
        operand: fn(&mut Self) -> Result<Test, SyntaxError>,
        join: fn(Vec<Test>) -> Test,
    ) -> Result<Test, SyntaxError> {
        let mut tests = vec![operand(self)?];
        while self.cursor.eat(symbol) {
            // Programmers type `&&` and `||` from habit.
            self.cursor.eat(symbol);
            tests.push(operand(self)?);
        }
        Ok(if tests.len() == 1 { tests.remove(0) } else { join(tests) })
    }

    fn operand(&mut self) -> Result<Test, SyntaxError> {
        self.cursor.enter()?;
        let test = if self.cursor.eat("!") {
            Test::Not(Box::new(self.operand()?))
        } else if self.cursor.eat("(") {
            let test = self.any()?;
            self.cursor.expect(")")?;
            test
        } else {
            let word = self.word()?;
            if self.cursor.eat("(") { self.call(word)? } else { self.leaf(word, Test::Has) }
        };
        self.cursor.leave();
        Ok(test)
    }

    fn call(&mut self, function: Word<'_>) -> Result<Test, SyntaxError> {
        let test = match function.text {
            "exact" => self.word().map(|word| self.leaf(word, Test::Exact))?,
            "all" => Test::All(self.arguments()?),
            "any" => Test::Any(self.arguments()?),
            "none" => Test::Not(Box::new(Test::Any(self.arguments()?))),
            other => {
                let known = ["exact", "all", "any", "none"];
                return Err(SyntaxError::unknown(function.bytes, "function", other, known));
            }
        };
        self.cursor.expect(")").and(Ok(test))
    }

    fn arguments(&mut self) -> Result<Vec<Test>, SyntaxError> {
        let mut tests = Vec::new();
        while !self.cursor.rest().starts_with(')') && (tests.is_empty() || self.cursor.eat(",")) {
            tests.push(self.any()?);
        }
        Ok(tests)
    }

    fn word(&mut self) -> Result<Word<'a>, SyntaxError> {
        self.cursor.word("a tag", |c| !"&|!(),".contains(c))
    }

    fn leaf(&mut self, word: Word<'_>, test: fn(Tag) -> Test) -> Test {
        let (tag, origin) = (self.tags.find(word.text), self.cursor.origin_of(&word));
        if let Some(name) = tag.and_then(|tag| self.tags.name(tag)) {
            index::with(|it| it.add(Role::Use, index::TAGS, name, word.text, origin));
        }
        tag.map(test).unwrap_or_else(|| {
            let known = self.tags.all_names();
            self.unknown.push(SyntaxError::unknown(word.bytes, "tag", word.text, known));
            Test::Any(Vec::new())
        })
    }
}
