//! What a word in a formula means. The nearest definition wins, and a newer built-in word gives way
//! to an attribute.

use std::ops::Range;

use super::calls::check_place;
use super::functions::{self, ArgumentType, Function};
use super::list::{Access, Argument, Body, Call};
use super::parse::{Parsed, Parser, is_name_part};
use super::{
    Alias, Expr, Kind, List, ListSource, Name, Operation, Part, Party, Probe, Read, ScopeKind,
    Store, Term, Variable, Wanted, Watch,
};
use crate::Tag;
use crate::ids::AttributeId;
use crate::source::index::PARAMS;
use crate::source::{Node, SyntaxError, Word};

const IN_EFFECTS: [(&str, Variable); 2] =
    [("level", Variable::Level), ("stacks", Variable::Stacks)];
const OF_EVENTS: [(&str, Variable); 4] = [
    ("event.magnitude", Variable::EventMagnitude),
    ("event.requested", Variable::EventRequested),
    ("event.absorbed", Variable::EventAbsorbed),
    ("event.applied", Variable::EventApplied),
];
const PARTIES: [&str; 3] = ["source", "target", "self"];

/// The words that win over an attribute's name. Any that is added must give way to one instead.
pub(crate) fn variable_names() -> impl Iterator<Item = &'static str> {
    IN_EFFECTS.into_iter().map(|(name, _)| name).chain(["targets", "elapsed"])
}

fn part<'a>(word: &Word<'a>, bytes: Range<usize>) -> Word<'a> {
    let start = word.bytes.start;
    Word { text: &word.text[bytes.clone()], bytes: start + bytes.start..start + bytes.end }
}

fn variable(kind: Option<Kind>, store: Store, name: &str) -> Term {
    let name = Name::of(name);
    match kind {
        Some(kind) => Term::List(List::variable(kind, store, name)),
        None => Term::Number(Expr::Kept(Box::new(Access { store, name, key: None }))),
    }
}

impl<'a> Parser<'a> {
    fn variables(&self) -> impl Iterator<Item = (&str, Variable)> {
        let scope = &*self.scope;
        let common = IN_EFFECTS.into_iter().filter(|_| scope.has_level());
        let events = OF_EVENTS.into_iter().filter(|_| !scope.sees_holder_alone());
        let elapsed = scope.is_ability().then_some(("elapsed", Variable::Elapsed));
        let locals = scope.locals.iter().enumerate().filter(|_| scope.has_steps());
        let locals = locals.map(|(at, name)| (name.as_str(), Variable::Local(at)));
        common.chain(events).chain(elapsed).chain(locals).filter(|(name, _)| !name.is_empty())
    }

    pub(super) fn name(&mut self, word: Word<'a>) -> Parsed {
        if let Some(term) = self.own_name(&word)? {
            return Ok(term);
        }
        if let Some(id) = self.resolve(&word) {
            return self.read_of(self.subject(), Probe::current(id), &word);
        }
        if let Some(term) = self.shared_name(&word)? {
            return Ok(term);
        }
        let is_of_party =
            word.text.split_once('.').is_some_and(|(head, _)| PARTIES.contains(&head));
        if !is_of_party && let Some(tag) = self.resolve::<Tag>(&word) {
            if !self.scope.tests_tags {
                return self.read_of(self.subject(), Probe::Has(tag.into()), &word);
            }
            self.watch(Watch::Holdings, &word)?;
            return Ok(Term::Number(Expr::Tags(tag.into())));
        }
        if let Some(id) = self.resolve(&word) {
            return Ok(Term::List(List { kind: Kind::Abilities, source: ListSource::Ability(id) }));
        }
        match self.head_of(&word)? {
            Some((list, rest)) => self.members(list, rest),
            None => self.unknown(word),
        }
    }

    /// The words of the definition that the formula is in.
    fn own_name(&mut self, word: &Word<'a>) -> Parsed<Option<Term>> {
        let (text, scope) = (word.text, &*self.scope);
        if let Some(Alias::Term(term, size)) = scope.argument(text).cloned() {
            return self.count(size).and(Ok(Some(term)));
        }
        if let Some(depth) = scope.elements.len().checked_sub(1).filter(|_| text == "it") {
            return Ok(Some(Term::List(scope.element(depth))));
        }
        if text == "targets" && (scope.is_ability() || scope.has_steps()) {
            return Ok(Some(Term::List(List::TARGETS)));
        }
        let found = self.variables().find(|(name, _)| *name == text).map(|(_, variable)| variable);
        if let Some(variable) = found {
            self.scope.reads_event |= OF_EVENTS.iter().any(|(_, own)| *own == variable)
                && matches!(self.scope.kind, ScopeKind::Effect | ScopeKind::Execution);
            if variable == Variable::Elapsed && !self.snapshot {
                self.watch(Watch::Always, word)?;
            }
            return Ok(Some(Term::Number(Expr::Variable(variable))));
        }
        if let Some(kind) = scope.list_local(text).filter(|_| scope.has_steps()) {
            return Ok(Some(variable(Some(kind), Store::Run, text)));
        }
        if let Some(kind) = scope.effect_variable(text) {
            self.used(PARAMS, word);
            self.watch(watch_of_own(kind), word)?;
            return Ok(Some(variable(kind, Store::Effect, text)));
        }
        let Some((_, node)) = scope.params.iter().find(|(name, _)| name == text).cloned() else {
            return Ok(None);
        };
        self.used(PARAMS, word);
        // Its mistake has been reported where it is declared.
        let Some(node) = node else { return Ok(Some(Term::Number(Expr::Number(1.0)))) };
        let value = self.expand(word, &node, Wanted::Number)?.counted();
        Ok(Some(Term::Number(Expr::Param(Name::of(text), Some(Box::new(value))))))
    }

    /// The words that all content shares.
    fn shared_name(&mut self, word: &Word<'a>) -> Parsed<Option<Term>> {
        let (text, shared) = (word.text, &self.vocabulary.shared);
        if let Some(list) = self.party(word)? {
            return Ok(Some(Term::List(list)));
        }
        if let Some(formula) = shared.formulas.get(text).filter(|it| it.arguments.is_empty()) {
            self.used(formula.section, word);
            return self.expand(word, &formula.value, Wanted::Any).map(Some);
        }
        if shared.params.contains(text) && (self.scope.is_ability() || self.scope.is_effect()) {
            self.used(PARAMS, word);
            self.scope.inherited.push(text.into());
            return Ok(Some(Term::Number(Expr::Param(Name::of(text), None))));
        }
        let has_event = self.scope.has_event();
        let text = if text == "instigator" { "event.instigator" } else { text };
        let mut words =
            functions::WORDS.iter().chain(functions::EVENT_WORDS.iter().filter(|_| has_event));
        if let Some(function) = words.find(|function| function.name == text) {
            check_place(word, text != "this" || self.scope.is_effect(), "an effect")?;
            return self.apply(function, Vec::new(), word).map(Some);
        }
        let is_member =
            shared.variables.contains_key(text) || ["summoner", "summons"].contains(&text);
        if is_member { self.member(List::party(self.scope.holder()), word) } else { Ok(None) }
    }

    fn party(&mut self, word: &Word<'_>) -> Parsed<Option<List>> {
        let problem = match (word.text, self.scope.kind) {
            ("source", ScopeKind::Attribute) => {
                "an attribute has no `source`: use a bare name for its holder's attributes"
            }
            ("source", ScopeKind::Affix) => {
                "an affix has no `source`: use a bare name for the actor that it is rolled for"
            }
            ("source", _) => return Ok(Some(List::party(Party::Source))),
            ("self", _) => return Ok(Some(List::party(self.scope.holder()))),
            ("target", _) => return Ok(Some(self.target())),
            _ => return Ok(None),
        };
        Err(SyntaxError::new(word.bytes.clone(), problem))
    }

    fn target(&mut self) -> List {
        if let Some(depth) = self.scope.candidate {
            return self.scope.element(depth);
        }
        if let ScopeKind::Handler(_) = self.scope.kind {
            let (body, arguments) = (Body::List(None, functions::run_target), Vec::new());
            return List {
                kind: Kind::Actors,
                source: ListSource::Call(Box::new(Call { body, arguments })),
            };
        }
        if self.scope.is_ability() {
            self.note(Party::Target, Probe::Watch(Watch::Never));
        }
        List::party(Party::Target)
    }

    /// Whose attributes and tags bare names are.
    fn subject(&self) -> List {
        self.scope.subject.clone().unwrap_or(List::party(self.scope.holder()))
    }

    /// Splits a dotted word into the list that it starts with, and the rest.
    fn head_of(&mut self, word: &Word<'a>) -> Parsed<Option<(List, Word<'a>)>> {
        for (at, _) in word.text.match_indices('.') {
            let head = part(word, 0..at);
            let found =
                self.own_name(&head)?.map_or_else(|| self.shared_name(&head), |it| Ok(Some(it)))?;
            // A local may have a party's name, which it does not hide before a dot.
            let list = match found {
                Some(Term::List(list)) => Some(list),
                _ => self.party(&head)?,
            };
            let Some(list) = list else { continue };
            let rest = match part(word, at + 1..word.text.len()) {
                Word { text: "", .. } => self.cursor.word("an attribute", is_name_part)?,
                rest => rest,
            };
            return Ok(Some((list, rest)));
        }
        Ok(None)
    }

    /// The attribute that a function such as `base` is about.
    pub(super) fn attribute(&mut self, probe: impl FnOnce(AttributeId) -> Probe) -> Parsed {
        let word = self.cursor.word("an attribute", is_name_part)?;
        let (list, word) = self.head_of(&word)?.unwrap_or((self.subject(), word));
        match self.resolve(&word) {
            Some(id) => self.read_of(list, probe(id), &word),
            None => self.unknown(word),
        }
    }

    fn unknown(&mut self, word: Word<'a>) -> Parsed {
        let vocabulary = self.vocabulary;
        if let Some((head, _)) = word.text.split_once('.') {
            let events = OF_EVENTS.iter().map(|(name, _)| *name);
            let events = events.chain(functions::EVENT_WORDS.iter().map(|word| word.name));
            let is_tag = vocabulary.tags.find(head).is_some();
            return Err(match head {
                "event" if self.scope.has_event() => {
                    SyntaxError::unknown(word.bytes, "part of an event", word.text, events)
                }
                _ if is_tag => {
                    SyntaxError::unknown(word.bytes, "tag", word.text, vocabulary.tags.all_names())
                }
                _ => {
                    let known = PARTIES.into_iter().chain(self.scope.names());
                    SyntaxError::unknown(part(&word, 0..head.len()).bytes, "party", head, known)
                }
            });
        }
        self.offer_more(&word);
        let known = vocabulary.attributes.iter().map(|(_, name)| name);
        let known = known.chain(self.variables().map(|(name, _)| name)).chain(self.scope.names());
        let known = known.chain(vocabulary.shared.names()).chain(PARTIES);
        let known = known.chain(["targets", "summoner", "summons", "instigator"]);
        let error = SyntaxError::unknown(word.bytes, "attribute", word.text, known);
        Ok(self.carry_on(error))
    }

    /// Reads `a.b.c` of a list.
    pub(super) fn members(&mut self, list: List, word: Word<'a>) -> Parsed {
        if let Some(term) = self.member(list.clone(), &word)? {
            return Ok(term);
        }
        if let Some(at) = word.text.find('.')
            && let Some(Term::List(inner)) = self.member(list.clone(), &part(&word, 0..at))?
        {
            return self.members(inner, part(&word, at + 1..word.text.len()));
        }
        let members = functions::MEMBERS.iter().filter(|it| it.is_member_of(list.kind));
        let (members, vocabulary) = (members.map(|member| member.name), self.vocabulary);
        let error = if list.kind == Kind::Actors {
            let variables = vocabulary.shared.variables.keys().map(String::as_str);
            let known = vocabulary.attributes.iter().map(|(_, name)| name).chain(variables);
            SyntaxError::unknown(word.bytes, "attribute", word.text, known.chain(members))
        } else if list.kind == Kind::Abilities {
            let params = vocabulary.shared.params.iter().map(String::as_str);
            SyntaxError::unknown(word.bytes, "parameter", word.text, params.chain(members))
        } else {
            let known = Vec::from_iter(members).join(", ");
            let message = format!("{} has no `{}`, only: {known}", list.kind.noun(), word.text);
            SyntaxError::new(word.bytes, message)
        };
        Ok(self.carry_on(error))
    }

    fn member(&mut self, list: List, word: &Word<'a>) -> Parsed<Option<Term>> {
        let (text, shared) = (word.text, &self.vocabulary.shared);
        if list.kind == Kind::Actors
            && let Some(id) = self.resolve(word)
        {
            return self.read_of(list, Probe::current(id), word).map(Some);
        }
        let kind = match list.kind {
            Kind::Actors => shared.variables.get(text).map(|declared| declared.kind()),
            Kind::Effects => shared.effect_numbers.contains(text).then_some(None),
            _ => None,
        };
        if let Some(kind) = kind {
            self.used(if list.kind == Kind::Actors { "variables" } else { PARAMS }, word);
            self.count(1)?;
            self.watch(
                if self.is_holder(&list) { watch_of_own(kind) } else { Watch::Always },
                word,
            )?;
            return Ok(Some(variable(kind, Store::Of(list), text)));
        }
        let mut members = functions::MEMBERS.iter();
        let found = members.find(|member| member.name == text && member.is_member_of(list.kind));
        if found.is_none() && list.kind == Kind::Abilities && shared.params.contains(text) {
            // Neither a parameter nor an adjustment can read one, so none depends on itself.
            super::calls::check_place(
                word,
                self.scope.has_steps(),
                "steps, since it is an ability's parameter",
            )?;
            self.used(PARAMS, word);
            let arguments =
                vec![Argument::Term(Term::List(list)), Argument::Name(super::Name::of(text))];
            return self.count(1).and(Ok(Some(functions::PARAM.call(arguments))));
        }
        found
            .map(|member| self.apply(member, vec![Argument::Term(Term::List(list))], word))
            .transpose()
    }

    /// Reads `table[actor]`, after its `[`.
    pub(super) fn row(&mut self, table: List, start: usize) -> Parsed {
        match table.source {
            ListSource::Variable(access) if self.vocabulary.shared.is_table(access.name) => {
                let key = Some(self.list(Kind::Actors)?);
                Ok(Term::Number(Expr::Kept(Box::new(Access { key, ..*access }))))
            }
            _ => Err(SyntaxError::new(start..start + 1, "only a `table` variable has rows")),
        }
    }

    pub(super) fn is_holder(&self, list: &List) -> bool {
        matches!(list.source, ListSource::Party(party) if party == self.scope.holder())
    }

    fn note(&mut self, party: Party, probe: Probe) -> Read {
        let (snapshot, formula) = (self.snapshot, self.id);
        self.scope.note(Read { party, probe, snapshot, capture: None, formula })
    }

    /// Notes that the formula reads something which is no party's attribute or tag.
    pub(super) fn watch(&mut self, watch: Watch, word: &Word<'_>) -> Parsed<()> {
        let problem = match watch {
            Watch::Never => return Ok(()),
            _ if self.snapshot => {
                "`snapshot` keeps only a party's attributes and tags: put this in a variable"
            }
            Watch::Always if self.scope.kind == ScopeKind::Attribute => {
                "an attribute follows only its holder's attributes, tags and effects, and its variables \
                 that name no actor or effect: use a modifier of a lasting effect for this"
            }
            _ => {
                self.note(self.scope.holder(), Probe::Watch(watch));
                return Ok(());
            }
        };
        Err(SyntaxError::new(word.bytes.clone(), problem))
    }

    pub(super) fn read_of(&mut self, list: List, probe: Probe, word: &Word<'_>) -> Parsed {
        self.scope.picks_by_tags |= matches!(probe, Probe::Attribute { only: Some(_), .. });
        let ListSource::Party(party) = list.source else {
            self.count(1)?;
            self.watch(Watch::Always, word)?;
            let (party, formula) = (Party::Target, self.id);
            let read = Read { party, probe, snapshot: false, capture: None, formula };
            return Ok(Term::Number(Expr::ReadOf(Box::new((list, read)))));
        };
        let read = self.note(party, probe);

        Ok(Term::Number(match read.probe {
            Probe::Attribute { id, part: Part::Current, only: None } if !read.snapshot => {
                Expr::Stored(id, read)
            }
            _ => Expr::Read(read),
        }))
    }

    /// Parses a parameter or a named formula in the place of `word`, where its words get their meaning.
    pub(super) fn expand(&mut self, word: &Word<'_>, node: &Node, wanted: Wanted) -> Parsed {
        let fail = |message: String| SyntaxError::new(word.bytes.clone(), message);
        let Some(text) = node.text() else {
            let Some(ranks) = node.list() else {
                return Ok(Term::Number(Expr::Number(node.number().unwrap_or_default())));
            };
            check_place(word, self.scope.has_level(), "a formula that has a `level`")?;
            let ranks = Operation::Ranks(ranks.iter().filter_map(Node::number).collect());
            return Ok(Term::Number(Expr::Variable(Variable::Level).then(ranks)));
        };
        if self.scope.expanding.iter().any(|name| name == word.text) {
            return Err(fail(format!("`{}` is defined by itself", word.text)));
        }
        self.count(1)?;
        self.scope.expanding.push(word.text.into());
        let Self { id, vocabulary, operators, snapshot, .. } = *self;
        let (cursor, scope) = (self.cursor.nested(text, node.span.into()), &mut *self.scope);
        let mut inner =
            Parser { cursor, id, vocabulary, scope, errors: Vec::new(), operators, snapshot };
        let parsed = inner.whole(wanted);
        self.operators = inner.operators;
        self.scope.expanding.pop();
        parsed.map_err(|mut errors| {
            let error = errors.remove(0);
            let message = format!("in `{}`: {}", word.text, error.message);
            SyntaxError { bytes: word.bytes.clone(), message, ..error }
        })
    }
}

impl Function {
    fn is_member_of(&self, kind: Kind) -> bool {
        matches!(self.takes, [ArgumentType::List(wanted)] if kind.fits(*wanted))
    }
}

/// For a variable of the holder's. The actors and effects in one may go with no notice.
fn watch_of_own(kind: Option<Kind>) -> Watch {
    if matches!(kind, Some(Kind::Actors | Kind::Effects)) { Watch::Always } else { Watch::Holdings }
}
