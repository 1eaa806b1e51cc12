use self::BuiltIn::{Binary, Custom, Fold, Unary};
use super::Operator::{self, Add, Divide, Function, Multiply, Subtract};
use super::{Expr, Operation, Part, Party, Probe, Read, Scope, ScopeKind, Variable};
use crate::content::{Keyword, Vocabulary};
use crate::error::FormulaId;
use crate::limits;
use crate::source::{Cursor, SyntaxError, Word};
use crate::tags::{Condition, Tag};

type Parsed<T = Expr> = Result<T, SyntaxError>;

const DIFFERS: Operator = Function(|a, b| f64::from(a != b));

/// From the loosest binding to the tightest. A symbol comes before its own prefixes.
const OPERATORS: [&[(&str, Operator)]; 3] = [
    &[
        ("<=", Function(|a, b| f64::from(a <= b))),
        (">=", Function(|a, b| f64::from(a >= b))),
        ("==", Function(|a, b| f64::from(a == b))),
        ("!=", DIFFERS),
        ("<", Function(|a, b| f64::from(a < b))),
        (">", Function(|a, b| f64::from(a > b))),
    ],
    &[("+", Add), ("-", Subtract)],
    &[("*", Multiply), ("/", Divide)],
];

/// Their place in [`OPERATORS`].
const COMPARISONS: usize = 0;

const LEAST: Operator = Function(|a, b| if b < a { b } else { a });
const GREATEST: Operator = Function(|a, b| if b > a { b } else { a });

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

/// Every built-in function. These win over a game's own.
const FUNCTIONS: &[(&str, BuiltIn)] = &[
    ("abs", Unary(f64::abs)),
    ("floor", Unary(libm::floor)),
    ("ceil", Unary(libm::ceil)),
    ("round", Unary(libm::round)),
    ("sqrt", Unary(libm::sqrt)),
    ("base", Custom(|parser, _| parser.attribute_argument(Part::Base, None))),
    ("bonus", Custom(|parser, _| parser.attribute_argument(Part::Bonus, None))),
    ("up_to", Custom(|parser, _| parser.up_to())),
    ("only", Custom(|parser, _| parser.only())),
    ("has", Custom(|parser, _| parser.probe(|parser| parser.condition().map(Probe::Has)))),
    ("count", Custom(|parser, _| parser.probe(|parser| parser.tag().map(Probe::Count)))),
    ("min", Fold(LEAST)),
    ("max", Fold(GREATEST)),
    ("clamp", Custom(|parser, name| parser.clamp(name))),
    ("pow", Binary(Function(libm::pow))),
    ("mod", Binary(Function(|a, b| a - b * libm::floor(a / b)))),
    ("if", Custom(|parser, name| parser.branch(name))),
    ("snapshot", Custom(|parser, name| parser.snapshot(name))),
    ("curve", Custom(|parser, _| parser.curve())),
    ("caller", Custom(|parser, name| parser.caller(name))),
    ("temp", Custom(|parser, name| parser.temporary(name))),
];

const IN_EFFECTS: [(&str, Variable); 2] =
    [("level", Variable::Level), ("stacks", Variable::Stacks)];
const OF_EVENTS: [(&str, Variable); 4] = [
    ("event.magnitude", Variable::EventMagnitude),
    ("event.requested", Variable::EventRequested),
    ("event.absorbed", Variable::EventAbsorbed),
    ("event.applied", Variable::EventApplied),
];
const IN_ABILITIES: [(&str, Variable); 2] =
    [("targets", Variable::TargetCount), ("elapsed", Variable::Elapsed)];

/// The words that win over an attribute's name. Any that is added must give way to one instead.
pub(crate) fn variable_names() -> impl Iterator<Item = &'static str> {
    IN_EFFECTS.into_iter().chain(IN_ABILITIES).map(|(name, _)| name)
}

/// Reports every unknown name, but stops at the first mistake of grammar.
pub(crate) fn parse(
    text: &str,
    id: FormulaId,
    vocabulary: &Vocabulary,
    scope: &mut Scope,
) -> Result<Expr, Vec<SyntaxError>> {
    let cursor = Cursor::new(text);
    let mut parser =
        Parser { cursor, id, vocabulary, scope, errors: Vec::new(), operators: 0, snapshot: false };
    match parser.expression().and_then(|expr| parser.cursor.expect_end().and(Ok(expr))) {
        Ok(Expr::Number(number)) if parser.errors.is_empty() && !number.is_finite() => {
            let message = "this formula divides by zero or is otherwise not finite";
            parser.errors.push(SyntaxError::new(0..text.len(), message));
        }
        Ok(expr) if parser.errors.is_empty() => return Ok(expr),
        Ok(_) => {}
        Err(error) => parser.errors.push(error),
    }
    Err(parser.errors)
}

struct Parser<'a> {
    cursor: Cursor<'a>,
    id: FormulaId,
    vocabulary: &'a Vocabulary,
    scope: &'a mut Scope,
    errors: Vec<SyntaxError>,
    operators: usize,
    snapshot: bool,
}

fn is_name_part(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '.'
}

fn wrong_count(function: &Word<'_>, wanted: &str) -> SyntaxError {
    SyntaxError::new(function.bytes.clone(), format!("`{}` takes {wanted}", function.text))
}

fn check_place(function: &Word<'_>, is_allowed: bool, place: &str) -> Parsed<()> {
    let message = || format!("`{}` can only be used in {place}", function.text);
    if is_allowed { Ok(()) } else { Err(SyntaxError::new(function.bytes.clone(), message())) }
}

impl<'a> Parser<'a> {
    fn expression(&mut self) -> Parsed {
        self.logic("|", Self::conjunction, |left, right| [left, Expr::Number(1.0), right])
    }

    fn conjunction(&mut self) -> Parsed {
        let comparison = |parser: &mut Self| parser.operands_of(COMPARISONS);
        self.logic("&", comparison, |left, right| [left, right, Expr::Number(0.0)])
    }

    /// Logic compiles to `if`, so that a test on the left can guard a division on the right.
    fn logic(
        &mut self,
        symbol: &str,
        operand: fn(&mut Self) -> Parsed,
        branches: fn(Expr, Expr) -> [Expr; 3],
    ) -> Parsed {
        let mut left = operand(self)?;
        while self.cursor.eat(symbol) {
            self.cursor.eat(symbol);
            let right = operand(self)?;
            let right = self.binary(DIFFERS, right, Expr::Number(0.0))?;
            left = Expr::If(Box::new(branches(left, right)));
        }
        Ok(left)
    }

    fn operands_of(&mut self, precedence: usize) -> Parsed {
        let Some(operators) = OPERATORS.get(precedence) else { return self.operand() };
        let mut left = self.operands_of(precedence + 1)?;
        let mut is_first = true;
        while let Some(&(symbol, apply)) =
            operators.iter().find(|(symbol, _)| self.cursor.eat(symbol))
        {
            if precedence == COMPARISONS && !std::mem::take(&mut is_first) {
                let end = self.cursor.take(0).bytes.end;
                let message = "comparisons cannot be chained: write `a < b & b < c`";
                return Err(SyntaxError::new(end - symbol.len()..end, message));
            }
            let right = self.operands_of(precedence + 1)?;
            left = self.binary(apply, left, right)?;
        }
        Ok(left)
    }

    fn binary(&mut self, operator: Operator, a: Expr, b: Expr) -> Parsed {
        self.operators += 1;
        if self.operators > limits::FORMULA_OPERATORS {
            let message =
                format!("a formula may have at most {} operators", limits::FORMULA_OPERATORS);
            return Err(SyntaxError::new(self.cursor.take(0).bytes, message));
        }
        Ok(a.then(Operation::Binary(operator, b)))
    }

    fn operand(&mut self) -> Parsed {
        self.cursor.enter()?;
        let expr = if self.cursor.eat("-") {
            self.operand()?.then(Operation::Binary(Multiply, Expr::Number(-1.0)))
        } else if self.cursor.eat("+") {
            self.operand()?
        } else if self.cursor.eat("!") {
            self.operand()?.then(Operation::Unary(|x| f64::from(x == 0.0)))
        } else if self.cursor.eat("(") {
            let inner = self.expression()?;
            self.cursor.expect(")").and(Ok(inner))?
        } else if self.cursor.rest().starts_with(|c: char| c.is_ascii_digit() || c == '.') {
            Expr::Number(self.number()?)
        } else {
            let word = self.cursor.word("a number, a name or `(`", is_name_part)?;
            if self.cursor.eat("(") {
                let call = self.call(word)?;
                self.cursor.expect(")").and(Ok(call))?
            } else {
                self.name(word)?
            }
        };
        self.cursor.leave();
        Ok(expr)
    }

    fn number(&mut self) -> Parsed<f64> {
        let rest = self.cursor.rest();
        let is_exponent_sign = |at, c| matches!(c, '+' | '-') && rest[..at].ends_with(['e', 'E']);
        let end = rest.char_indices().find(|&(at, c)| !is_name_part(c) && !is_exponent_sign(at, c));
        let Word { text, bytes } = self.cursor.take(end.map_or(rest.len(), |(at, _)| at));
        let number = text.parse().ok().filter(|number: &f64| number.is_finite());
        number.ok_or_else(|| SyntaxError::new(bytes, format!("`{text}` is not a finite number")))
    }

    fn variables(&self) -> impl Iterator<Item = (&str, Variable)> {
        let kind = self.scope.kind;
        let common = IN_EFFECTS.into_iter().filter(move |_| kind != ScopeKind::Attribute);
        let events = OF_EVENTS.into_iter().filter(|_| !self.scope.sees_holder_alone());
        let is_ability = matches!(kind, ScopeKind::Activation | ScopeKind::Steps);
        let running = events.chain(IN_ABILITIES.into_iter().filter(move |_| is_ability));
        let locals = self.scope.locals.iter().enumerate().filter(move |_| kind == ScopeKind::Steps);
        common.chain(running).chain(locals.map(|(at, name)| (name.as_str(), Variable::Local(at))))
    }

    fn name(&mut self, word: Word<'a>) -> Parsed {
        let variable = self.variables().find(|(name, _)| *name == word.text && !name.is_empty());
        match variable.map(|(_, variable)| variable) {
            Some(variable) => {
                self.scope.reads_event |= OF_EVENTS.iter().any(|(_, own)| *own == variable)
                    && matches!(self.scope.kind, ScopeKind::Effect | ScopeKind::Execution);
                Ok(Expr::Variable(variable))
            }
            None => self.attribute(word, Part::Current, None),
        }
    }

    fn attribute(
        &mut self,
        mut word: Word<'a>,
        part: Part,
        only: Option<Box<(Party, Condition)>>,
    ) -> Parsed {
        let mut party = self.scope.holder();
        if let Some((prefix, name)) = word.text.split_once('.') {
            let start = word.bytes.start;
            party = self.party(Word { text: prefix, bytes: start..start + prefix.len() })?;
            word = match name {
                "" => self.cursor.word("an attribute", is_name_part)?,
                _ => Word { text: name, bytes: start + prefix.len() + 1..word.bytes.end },
            };
        }
        let attributes = &self.vocabulary.attributes;
        let Some(id) = attributes.find(word.text) else {
            let variables = self.variables().map(|(name, _)| name).filter(|name| !name.is_empty());
            let known = attributes.iter().map(|(_, name)| name).chain(variables);
            let error = SyntaxError::unknown(word.bytes, "attribute", word.text, known);
            return Ok(self.carry_on(error));
        };
        Ok(self.read(party, Probe::Attribute { id, part, only }))
    }

    fn read(&mut self, party: Party, probe: Probe) -> Expr {
        let (snapshot, formula) = (self.snapshot, self.id);
        let read = self.scope.note(Read { party, probe, snapshot, capture: None, formula });
        match read.probe {
            Probe::Attribute { id, part: Part::Current, only: None } if !snapshot => {
                Expr::Stored(id, read)
            }
            _ => Expr::Read(read),
        }
    }

    /// Records a mistake that leaves the rest of the formula readable.
    fn carry_on(&mut self, error: SyntaxError) -> Expr {
        self.errors.push(error);
        Expr::Number(1.0)
    }

    fn party(&mut self, word: Word<'_>) -> Parsed<Party> {
        match Party::from_keyword(word.text) {
            None if word.text == "self" => Ok(self.scope.holder()),
            Some(Party::Source) if self.scope.kind == ScopeKind::Attribute => {
                Err(SyntaxError::new(
                    word.bytes,
                    "an attribute has no `source`: use a bare name for its holder's attributes",
                ))
            }
            Some(Party::Source) if self.scope.kind == ScopeKind::Affix => Err(SyntaxError::new(
                word.bytes,
                "an affix has no `source`: use a bare name for the actor that it is rolled for",
            )),
            Some(party) => Ok(party),
            None => {
                let known = ["source", "target", "self"];
                Err(SyntaxError::unknown(word.bytes, "party", word.text, known))
            }
        }
    }

    fn party_argument(&mut self) -> Parsed<Party> {
        let word = self.cursor.word("`source`, `target` or `self`", is_name_part)?;
        let party = self.party(word)?;
        self.cursor.expect(",").and(Ok(party))
    }

    /// A party to the modifiers being filtered, not to this formula, so any scope may name either.
    fn modifiers_party(&mut self) -> Parsed<Party> {
        let Word { text, bytes } = self.cursor.word("`source` or `target`", is_name_part)?;
        let party = Party::from_keyword(text)
            .ok_or_else(|| SyntaxError::unknown(bytes, "party", text, ["source", "target"]))?;
        self.cursor.expect(",").and(Ok(party))
    }

    fn condition(&mut self) -> Parsed<Condition> {
        Condition::parse_at(&mut self.cursor, &self.vocabulary.tags, &mut self.errors)
    }

    fn name_argument(&mut self, wanted: &str) -> Parsed<Word<'a>> {
        self.cursor.word(wanted, |c| c != ',' && c != ')')
    }

    fn tag(&mut self) -> Parsed<Tag> {
        let (word, tags) = (self.name_argument("a tag")?, &self.vocabulary.tags);
        tags.find(word.text)
            .ok_or_else(|| SyntaxError::unknown(word.bytes, "tag", word.text, tags.all_names()))
    }

    fn call(&mut self, function: Word<'a>) -> Parsed {
        let Some(&(_, built_in)) = FUNCTIONS.iter().find(|(name, _)| *name == function.text) else {
            return self.registered(function);
        };
        match built_in {
            Unary(apply) => {
                let [x] = self.exactly(&function, "one value")?;
                Ok(x.then(Operation::Unary(apply)))
            }
            Binary(operator) => {
                let [a, b] = self.exactly(&function, "two values")?;
                self.binary(operator, a, b)
            }
            Fold(operator) => {
                let mut values = self.arguments()?.into_iter();
                let first = values.next().filter(|_| values.len() > 0);
                let first = first.ok_or_else(|| wrong_count(&function, "two or more values"))?;
                values.try_fold(first, |a, b| self.binary(operator, a, b))
            }
            Custom(parse) => parse(self, &function),
        }
    }

    fn arguments(&mut self) -> Parsed<Vec<Expr>> {
        let mut values = Vec::new();
        while !self.cursor.rest().starts_with(')') && (values.is_empty() || self.cursor.eat(",")) {
            values.push(self.expression()?);
        }
        Ok(values)
    }

    fn exactly<const N: usize>(&mut self, function: &Word<'_>, wanted: &str) -> Parsed<[Expr; N]> {
        self.arguments()?.try_into().map_err(|_| wrong_count(function, wanted))
    }

    fn clamp(&mut self, function: &Word<'_>) -> Parsed {
        let [x, low, high] = self.exactly(function, "a value, a minimum and a maximum")?;
        let capped = self.binary(LEAST, x, high)?;
        self.binary(GREATEST, capped, low)
    }

    fn branch(&mut self, function: &Word<'_>) -> Parsed {
        Ok(Expr::If(Box::new(self.exactly(function, "a test and two values")?)))
    }

    fn snapshot(&mut self, function: &Word<'_>) -> Parsed {
        check_place(function, !self.scope.sees_holder_alone(), "an effect or an ability")?;
        let place = "an effect's own keys: a reaction reads each hit's parties as they are";
        check_place(function, !matches!(self.scope.kind, ScopeKind::Reaction(_)), place)?;
        let outer = std::mem::replace(&mut self.snapshot, true);
        let inner = self.expression();
        self.snapshot = outer;
        inner
    }

    fn caller(&mut self, function: &Word<'_>) -> Parsed {
        check_place(function, self.scope.is_effect(), "an effect")?;
        let tag = self.tag()?;
        if self.cursor.eat(",") {
            return Ok(Expr::Caller(tag, Some(Box::new(self.expression()?))));
        }
        self.scope.required_callers.push(tag);
        Ok(Expr::Caller(tag, None))
    }

    fn temporary(&mut self, function: &Word<'_>) -> Parsed {
        check_place(function, self.scope.kind == ScopeKind::Execution, "an execution")?;
        Ok(Expr::Variable(Variable::Temporary(self.tag()?)))
    }

    fn probe(&mut self, probe: fn(&mut Self) -> Parsed<Probe>) -> Parsed {
        let (party, probe) = (self.party_argument()?, probe(self)?);
        Ok(self.read(party, probe))
    }

    fn up_to(&mut self) -> Parsed {
        let channel = self.channel()?;
        self.cursor.expect(",")?;
        self.attribute_argument(Part::UpTo(channel), None)
    }

    fn only(&mut self) -> Parsed {
        let only = Box::new((self.modifiers_party()?, self.condition()?));
        self.cursor.expect(",")?;
        self.attribute_argument(Part::Current, Some(only))
    }

    fn attribute_argument(&mut self, part: Part, only: Option<Box<(Party, Condition)>>) -> Parsed {
        let word = self.cursor.word("an attribute", is_name_part)?;
        self.attribute(word, part, only)
    }

    fn channel(&mut self) -> Parsed<u8> {
        let word = self.cursor.word("a channel", |c| c.is_ascii_digit())?;
        word.text.parse().ok().filter(|channel| *channel < limits::CHANNELS).ok_or_else(|| {
            SyntaxError::new(word.bytes, format!("channels go from 0 to {}", limits::CHANNELS - 1))
        })
    }

    fn curve(&mut self) -> Parsed {
        let name = self.name_argument("a curve")?;
        self.cursor.expect(",")?;
        let x = self.expression()?;
        let names = &self.vocabulary.curve_names;
        let Some(id) = names.find(name.text) else {
            let known = names.iter().map(|(_, name)| name);
            return Ok(self.carry_on(SyntaxError::unknown(name.bytes, "curve", name.text, known)));
        };
        Ok(x.then(Operation::Curve(self.vocabulary.curves[id].clone())))
    }

    fn registered(&mut self, function: Word<'a>) -> Parsed {
        let (arguments, registered) = (self.arguments()?, &self.vocabulary.registry.magnitudes);
        let error = match registered.get(function.text) {
            Some((count, call)) if *count == arguments.len() => {
                return Ok(Expr::Registered(call.clone(), arguments));
            }
            Some((count, _)) => wrong_count(&function, &format!("{count} values")),
            None => {
                let built_in = FUNCTIONS.iter().map(|&(name, _)| name);
                let known = built_in.chain(registered.keys().map(String::as_str));
                SyntaxError::unknown(function.bytes, "function", function.text, known)
            }
        };
        Ok(self.carry_on(error))
    }
}
