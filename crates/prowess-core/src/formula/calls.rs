//! Parsing a call: of a built-in function, a named formula or a function that a game registered.

use std::mem::take;

use self::BuiltIn::{Binary, Custom, Fold, Unary};
use super::functions::{self, ArgumentType, Function};
use super::list::{Argument, Body};
use super::parse::{Parsed, Parser, is_name_part};
use super::{
    Alias, Expr, Kind, Name, NamedFormula, Operation, Operator, Part, Party, Probe, ScopeKind,
    Selector, Term, Variable, Wanted, Watch,
};
use crate::actors::History;
use crate::content::Keyword;
use crate::source::{SyntaxError, Word};
use crate::tags::Condition;
use crate::{Named, Tag, limits};

const LEAST: Operator = Operator::Function(|a, b| if b < a { b } else { a });
const GREATEST: Operator = Operator::Function(|a, b| if b > a { b } else { a });

/// How a built-in function's arguments are parsed and compiled.
#[derive(Clone, Copy)]
enum BuiltIn {
    Unary(fn(f64) -> f64),
    Binary(Operator),
    /// Combines two or more values, from the left.
    Fold(Operator),
    /// Parses whatever stands between the brackets. It is given the function's name, for errors.
    Custom(for<'a> fn(&mut Parser<'a>, &Word<'a>) -> Parsed),
}

/// The functions of numbers, and those with a grammar of their own. [`functions`] has the rest.
const BUILT_IN: &[(&str, BuiltIn)] = &[
    ("abs", Unary(f64::abs)),
    ("floor", Unary(libm::floor)),
    ("ceil", Unary(libm::ceil)),
    ("round", Unary(libm::round)),
    ("sqrt", Unary(libm::sqrt)),
    ("log", Unary(libm::log)),
    ("sin", Unary(|degrees| libm::sin(degrees.to_radians()))),
    ("cos", Unary(|degrees| libm::cos(degrees.to_radians()))),
    ("base", Custom(|parser, _| parser.part(Part::Base, None))),
    ("bonus", Custom(|parser, _| parser.part(Part::Bonus, None))),
    ("up_to", Custom(|parser, _| parser.up_to())),
    ("only", Custom(|parser, _| parser.only())),
    ("has", Custom(|parser, name| parser.has(name))),
    ("count", Custom(|parser, name| parser.count_of(name))),
    ("min", Fold(LEAST)),
    ("max", Fold(GREATEST)),
    ("clamp", Custom(|parser, name| parser.clamp(name))),
    ("pow", Binary(Operator::Function(libm::pow))),
    ("mod", Binary(Operator::Function(|a, b| a - b * libm::floor(a / b)))),
    ("if", Custom(|parser, name| parser.branch(name))),
    ("snapshot", Custom(|parser, name| parser.snapshot(name))),
    ("past", Custom(|parser, name| parser.past(name))),
    ("random", Custom(|parser, name| parser.random(name))),
    ("curve", Custom(|parser, _| parser.curve())),
    ("caller", Custom(|parser, name| parser.caller(name))),
    ("temp", Custom(|parser, name| parser.temporary(name))),
];

pub(super) fn built_in_names<'a>() -> impl Iterator<Item = &'a str> {
    BUILT_IN.iter().map(|&(name, _)| name)
}

fn wrong_count(function: &Word<'_>, wanted: &str) -> SyntaxError {
    SyntaxError::new(function.bytes.clone(), format!("`{}` takes {wanted}", function.text))
}

pub(super) fn check_place(function: &Word<'_>, is_allowed: bool, place: &str) -> Parsed<()> {
    let message = || format!("`{}` can only be used in {place}", function.text);
    if is_allowed { Ok(()) } else { Err(SyntaxError::new(function.bytes.clone(), message())) }
}

impl Function {
    fn describe_arguments(&self) -> String {
        let noun = |(at, takes): (usize, &ArgumentType)| {
            let noun = match takes {
                ArgumentType::Number => "a number",
                ArgumentType::Each | ArgumentType::Test => "a formula about `it`",
                ArgumentType::List(Kind::Points) => "a place",
                ArgumentType::List(kind) => kind.noun(),
                ArgumentType::EffectSelector => "an effect's name or tags",
                ArgumentType::AbilitySelector => "an ability's name or tags",
            };
            let is_optional = at + self.optional >= self.takes.len();
            format!("{}{noun}", if is_optional { "optionally " } else { "" })
        };
        Vec::from_iter(self.takes.iter().enumerate().map(noun)).join(", then ")
    }
}

impl<'a> Parser<'a> {
    /// A named formula wins over a built-in function, so that a new one of those breaks no content.
    pub(super) fn call(&mut self, word: Word<'a>) -> Parsed {
        if let Some(formula) = self.vocabulary.shared.formulas.get(word.text) {
            self.used(formula.section, &word);
            return self.named_formula(&word, formula);
        }
        if let Some(function) = functions::FUNCTIONS.iter().find(|it| it.name == word.text) {
            return self.function(function, &word);
        }
        let Some(&(_, built_in)) = BUILT_IN.iter().find(|(name, _)| *name == word.text) else {
            return self.registered(word);
        };
        let number = match built_in {
            Unary(apply) => {
                let [x] = self.exactly(&word, "one value")?;
                x.then(Operation::Unary(apply))
            }
            Binary(operator) => {
                let [a, b] = self.exactly(&word, "two values")?;
                self.binary(operator, a, b)?
            }
            Fold(operator) => {
                let mut values = self.separated(Self::number)?.into_iter();
                let first = values.next().filter(|_| values.len() > 0);
                let first = first.ok_or_else(|| wrong_count(&word, "two or more values"))?;
                values.try_fold(first, |a, b| self.binary(operator, a, b))?
            }
            Custom(parse) => return parse(self, &word),
        };
        Ok(Term::Number(number))
    }

    fn function(&mut self, function: &Function, word: &Word<'a>) -> Parsed {
        // Adjustments decide how many charges there are.
        let is_circular = self.scope.is_adjusting || matches!(self.scope.kind, ScopeKind::Pair(_));
        let place = "a formula that is no adjustment, nor a modifier's condition";
        check_place(word, !(is_circular && word.text == "charges"), place)?;
        let (mut takes, mut first) = (function.takes.iter(), Kind::Empty);
        let wrong = || wrong_count(word, &function.describe_arguments());
        let arguments = self.separated(|parser| {
            let term = match *takes.next().ok_or_else(wrong)? {
                ArgumentType::Number => parser.typed(Wanted::Number)?,
                ArgumentType::Each => parser.about_each(first, Wanted::Number, word)?,
                ArgumentType::Test => parser.about_each(first, Wanted::Test, word)?,
                ArgumentType::List(kind) => parser.typed(Wanted::List(kind))?,
                ArgumentType::EffectSelector => return parser.selector().map(Argument::Effects),
                ArgumentType::AbilitySelector => return parser.selector().map(Argument::Abilities),
            };
            first = term.kind().unwrap_or(first);
            Ok(Argument::Term(term))
        })?;
        if takes.len() > function.optional {
            return Err(wrong());
        }
        self.apply(function, arguments, word)
    }

    pub(super) fn apply(
        &mut self,
        function: &Function,
        arguments: Vec<Argument>,
        word: &Word<'_>,
    ) -> Parsed {
        let is_of_another = matches!(arguments.first(), Some(Argument::Term(Term::List(list)))
            if list.kind == Kind::Actors && !self.is_holder(list));
        if is_of_another && function.name == "last_cast" {
            self.scope.last_casts.push(match arguments.get(1) {
                Some(Argument::Abilities(wanted)) => wanted.clone(),
                _ => Selector::default(),
            });
        }
        let needs_polling = function.watch == Watch::Holdings && is_of_another;
        self.watch(if needs_polling { Watch::Always } else { function.watch }, word)?;
        self.count(1).and(Ok(function.body.call(arguments)))
    }

    fn about_each(&mut self, kind: Kind, wanted: Wanted, function: &Word<'_>) -> Parsed {
        if self.scope.elements.len() >= limits::LIST_NESTING {
            let message =
                format!("formulas about `it` may nest only {} deep", limits::LIST_NESTING);
            return Err(SyntaxError::new(function.bytes.clone(), message));
        }
        self.scope.elements.push(kind);
        let term = self.typed(wanted);
        self.scope.elements.pop();
        term
    }

    fn selector<K: Named + PartialEq>(&mut self) -> Parsed<Selector<K>> {
        Selector::parse_at(&mut self.cursor, self.vocabulary, self.scope)
    }

    fn named_formula(&mut self, word: &Word<'a>, formula: &NamedFormula) -> Parsed {
        let terms = self.separated(|parser| {
            let before = parser.operators;
            Ok(Alias::Term(parser.typed(Wanted::Any)?, parser.operators - before + 1))
        })?;
        if terms.len() != formula.arguments.len() {
            return Err(wrong_count(word, &format!("({})", formula.arguments.join(", "))));
        }
        let outer = self.scope.arguments.len();
        self.scope.arguments.extend(formula.arguments.iter().cloned().zip(terms));
        let term = self.expand(word, &formula.value, Wanted::Any);
        self.scope.arguments.truncate(outer);
        term
    }

    fn exactly<const N: usize>(&mut self, function: &Word<'_>, wanted: &str) -> Parsed<[Expr; N]> {
        self.separated(Self::number)?.try_into().map_err(|_| wrong_count(function, wanted))
    }

    fn clamp(&mut self, function: &Word<'_>) -> Parsed {
        let [x, low, high] = self.exactly(function, "a value, a minimum and a maximum")?;
        let capped = self.binary(LEAST, x, high)?;
        self.binary(GREATEST, capped, low).map(Term::Number)
    }

    fn branch(&mut self, function: &Word<'_>) -> Parsed {
        let terms = self.separated(|parser| parser.typed(Wanted::Any))?.try_into();
        let [test, yes, no]: [Term; 3] =
            terms.map_err(|_| wrong_count(function, "a test and two values"))?;
        let (test, branches, start) = (test.counted(), [yes, no], function.bytes.start);
        if branches.iter().all(Term::is_number) {
            let [yes, no] = branches.map(Term::counted);
            return Ok(Term::Number(Expr::If(Box::new([test, yes, no]))));
        }
        let either = Body::List(Some(self.common_kind(&branches, start)?), functions::either);
        self.count(1).and(Ok(either.call_on([Term::Number(test)].into_iter().chain(branches))))
    }

    fn snapshot(&mut self, function: &Word<'_>) -> Parsed {
        check_place(function, !self.scope.sees_holder_alone(), "an effect or an ability")?;
        let place = "an effect's own keys: a reaction reads each hit's parties as they are";
        check_place(function, !matches!(self.scope.kind, ScopeKind::Reaction(_)), place)?;
        let outer = std::mem::replace(&mut self.snapshot, true);
        let inner = self.typed(Wanted::Number);
        self.snapshot = outer;
        inner
    }

    fn past(&mut self, function: &Word<'_>) -> Parsed {
        let (outer, is_ability) = (self.scope.kind, self.scope.is_ability());
        check_place(function, is_ability || self.scope.is_effect(), "an effect or an ability")?;
        // It is recorded while no step runs, so it cannot read locals.
        self.scope.kind = if is_ability { ScopeKind::Activation } else { ScopeKind::Effect };
        let hidden = (
            take(&mut self.scope.elements),
            self.scope.subject.take(),
            self.scope.candidate.take(),
        );
        let terms = self.separated(|parser| parser.typed(Wanted::Any));
        (self.scope.elements, self.scope.subject, self.scope.candidate) = hidden;
        self.scope.kind = outer;
        let Ok([value, Term::Number(seconds)]) = <[Term; 2]>::try_from(terms?) else {
            return Err(wrong_count(function, "a value, and how many seconds ago"));
        };
        self.watch(Watch::Always, function)?;
        let name = Name::of(&format!("past {} {}", self.id.0, self.scope.histories.len()));
        let body = match value.kind() {
            Some(kind) => Body::List(Some(kind), functions::past),
            None => Body::Number(|a| functions::past(a)?.first()?.number()),
        };
        self.scope.histories.push(History { name, value: value.clone(), seconds: seconds.clone() });
        let terms = [value, Term::Number(seconds)].map(Argument::Term);
        Ok(body.call(terms.into_iter().chain([Argument::Name(name)]).collect()))
    }

    fn random(&mut self, function: &Word<'_>) -> Parsed {
        let place = "a step, since other formulas are worked out again and again";
        check_place(function, self.scope.is_in_step && self.scope.has_steps(), place)?;
        self.scope.draws += 1;
        Ok(Term::Number(Expr::Random(self.scope.draw_local(), self.scope.draws)))
    }

    fn caller(&mut self, function: &Word<'_>) -> Parsed {
        check_place(function, self.scope.is_effect(), "an effect")?;
        let tag = self.tag()?;
        let default = if self.cursor.eat(",") { Some(Box::new(self.number()?)) } else { None };
        self.scope.required_callers.extend(default.is_none().then_some(tag));
        Ok(Term::Number(Expr::Caller(tag, default)))
    }

    fn temporary(&mut self, function: &Word<'_>) -> Parsed {
        check_place(function, self.scope.kind == ScopeKind::Execution, "an execution")?;
        Ok(Term::Number(Expr::Variable(Variable::Temporary(self.tag()?))))
    }

    fn has(&mut self, function: &Word<'_>) -> Parsed {
        let mut after = self.cursor.clone();
        if self.scope.has_event() && after.eat("event") && after.eat(",") {
            self.cursor = after;
            return Ok(functions::HAS.call(vec![Argument::Tags(self.condition()?)]));
        }
        let start = self.here();
        let list = self.list(Kind::Empty)?;
        self.cursor.expect(",")?;
        let selector = match list.kind {
            Kind::Effects => Argument::Effects(self.selector()?),
            Kind::Abilities => Argument::Abilities(self.selector()?),
            _ => {
                self.convert(Term::List(list.clone()), Wanted::List(Kind::Actors), start)?;
                let probe = Probe::Has(self.condition()?);
                return self.read_of(list, probe, function);
            }
        };
        self.count(1).and(Ok(functions::HAS.call(vec![Argument::Term(Term::List(list)), selector])))
    }

    /// The items of a list, or the grants of a tag.
    fn count_of(&mut self, function: &Word<'_>) -> Parsed {
        let list = self.list(Kind::Empty)?;
        if list.kind == Kind::Actors && self.cursor.eat(",") {
            let probe = Probe::Count(self.tag()?);
            return self.read_of(list, probe, function);
        }
        self.count(1).and(Ok(Term::Number(Term::List(list).counted())))
    }

    fn condition(&mut self) -> Parsed<Condition> {
        Condition::parse_at(&mut self.cursor, &self.vocabulary.tags, &mut self.errors)
    }

    fn name_argument(&mut self, wanted: &str) -> Parsed<Word<'a>> {
        self.cursor.word(wanted, |c| c != ',' && c != ')')
    }

    fn tag(&mut self) -> Parsed<Tag> {
        let (word, tags) = (self.name_argument("a tag")?, &self.vocabulary.tags);
        self.resolve(&word)
            .ok_or_else(|| SyntaxError::unknown(word.bytes, "tag", word.text, tags.all_names()))
    }

    fn part(&mut self, part: Part, only: Option<Box<(Party, Condition)>>) -> Parsed {
        self.attribute(|id| Probe::Attribute { id, part, only })
    }

    fn up_to(&mut self) -> Parsed {
        let word = self.cursor.word("a channel", |c| c.is_ascii_digit())?;
        let channel = word.text.parse().ok().filter(|channel| *channel < limits::CHANNELS);
        let message = || format!("channels go from 0 to {}", limits::CHANNELS - 1);
        let channel = channel.ok_or_else(|| SyntaxError::new(word.bytes, message()))?;
        self.cursor.expect(",")?;
        self.part(Part::UpTo(channel), None)
    }

    /// Its party is one to the modifiers being filtered, not to this formula, so any scope may name either.
    fn only(&mut self) -> Parsed {
        let Word { text, bytes } = self.cursor.word("`source` or `target`", is_name_part)?;
        let party = Party::from_keyword(text)
            .ok_or_else(|| SyntaxError::unknown(bytes, "party", text, ["source", "target"]))?;
        self.cursor.expect(",")?;
        let only = Box::new((party, self.condition()?));
        self.cursor.expect(",")?;
        self.part(Part::Current, Some(only))
    }

    fn curve(&mut self) -> Parsed {
        let name = self.name_argument("a curve")?;
        let id = self.resolve(&name);
        if id.is_none() {
            let known = self.vocabulary.curve_names.iter().map(|(_, name)| name);
            self.carry_on(SyntaxError::unknown(name.bytes, "curve", name.text, known));
        }
        self.cursor.expect(",")?;
        let x = self.number()?;
        let Some(id) = id else { return Ok(Term::Number(Expr::Number(1.0))) };
        Ok(Term::Number(x.then(Operation::Curve(self.vocabulary.curves[id].clone()))))
    }

    fn registered(&mut self, function: Word<'a>) -> Parsed {
        let registered = &self.vocabulary.registry.magnitudes;
        let Some((count, call)) = registered.get(function.text) else {
            let known = built_in_names();
            let known = known.chain(functions::FUNCTIONS.iter().map(|function| function.name));
            let named = registered.keys().chain(self.vocabulary.shared.formulas.keys());
            let known = known.chain(named.map(String::as_str));
            let error = SyntaxError::unknown(function.bytes, "function", function.text, known);
            return match self.separated(|parser| parser.typed(Wanted::Any)) {
                Ok(_) => Ok(self.carry_on(error)),
                Err(_) => Err(error),
            };
        };
        let arguments = self.separated(Self::number)?;
        if arguments.len() != *count {
            return Ok(self.carry_on(wrong_count(&function, &format!("{count} values"))));
        }
        Ok(Term::Number(Expr::Registered(call.clone(), arguments)))
    }
}
