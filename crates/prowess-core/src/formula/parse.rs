use super::Operator::{self, Add, Divide, Function, Multiply, Subtract};
use super::{Expr, Operation, Part, Party, Probe, Read, Scope, ScopeKind, Variable};
use crate::content::{Keyword, Vocabulary};
use crate::error::FormulaId;
use crate::limits;
use crate::source::{Cursor, SyntaxError, Word};
use crate::tags::{Condition, Tag};

type Parsed<T = Expr> = Result<T, SyntaxError>;
type Unary = fn(f64) -> f64;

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

const UNARY_FUNCTIONS: [(&str, Unary); 5] = [
    ("abs", f64::abs),
    ("floor", libm::floor),
    ("ceil", libm::ceil),
    ("round", libm::round),
    ("sqrt", libm::sqrt),
];

const READERS: [&str; 6] = ["base", "bonus", "up_to", "only", "has", "count"];
const OTHER_FUNCTIONS: [&str; 10] =
    ["min", "max", "clamp", "pow", "mod", "if", "snapshot", "curve", "caller", "temp"];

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
        let misplaced = |place: &str| {
            let message = format!("`{}` can only be used in {place}", function.text);
            Err(SyntaxError::new(function.bytes.clone(), message))
        };
        match function.text {
            name if READERS.contains(&name) => self.reader(name),
            "snapshot" if self.scope.sees_holder_alone() => misplaced("an effect or an ability"),
            "snapshot" if matches!(self.scope.kind, ScopeKind::Reaction(_)) => {
                misplaced("an effect's own keys: a reaction reads each hit's parties as they are")
            }
            "snapshot" => {
                let outer = std::mem::replace(&mut self.snapshot, true);
                let inner = self.expression();
                self.snapshot = outer;
                inner
            }
            "curve" => self.curve(),
            "caller" if !self.scope.is_effect() => misplaced("an effect"),
            "caller" => {
                let tag = self.tag()?;
                if self.cursor.eat(",") {
                    return Ok(Expr::Caller(tag, Some(Box::new(self.expression()?))));
                }
                self.scope.required_callers.push(tag);
                Ok(Expr::Caller(tag, None))
            }
            "temp" if self.scope.kind != ScopeKind::Execution => misplaced("an execution"),
            "temp" => Ok(Expr::Variable(Variable::Temporary(self.tag()?))),
            _ => self.arithmetic(function),
        }
    }

    fn reader(&mut self, function: &str) -> Parsed {
        if matches!(function, "has" | "count") {
            let party = self.party_argument()?;
            let probe = match function {
                "has" => Probe::Has(self.condition()?),
                _ => Probe::Count(self.tag()?),
            };
            return Ok(self.read(party, probe));
        }
        // The filter and the channel come first, so that the attribute ends the call.
        let (mut part, mut only) = (Part::Current, None);
        match function {
            "base" => part = Part::Base,
            "bonus" => part = Part::Bonus,
            "up_to" => part = Part::UpTo(self.channel()?),
            _ => only = Some(Box::new((self.modifiers_party()?, self.condition()?))),
        }
        if matches!(function, "up_to" | "only") {
            self.cursor.expect(",")?;
        }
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

    fn arithmetic(&mut self, function: Word<'a>) -> Parsed {
        let mut arguments = Vec::new();
        while !self.cursor.rest().starts_with(')') && (arguments.is_empty() || self.cursor.eat(","))
        {
            arguments.push(self.expression()?);
        }
        let name = function.text;
        let wrong_count = |wanted: &str| {
            SyntaxError::new(function.bytes.clone(), format!("`{name}` takes {wanted}"))
        };
        if let Some(&(_, apply)) = UNARY_FUNCTIONS.iter().find(|(known, _)| *known == name) {
            let [x] = arguments.try_into().map_err(|_| wrong_count("one value"))?;
            return Ok(x.then(Operation::Unary(apply)));
        }
        let least = Function(|a, b| if b < a { b } else { a });
        let greatest = Function(|a, b| if b > a { b } else { a });
        match name {
            "min" | "max" if arguments.len() < 2 => Err(wrong_count("two or more values")),
            "min" | "max" => {
                let pick = if name == "min" { least } else { greatest };
                let first = arguments.remove(0);
                arguments.into_iter().try_fold(first, |a, b| self.binary(pick, a, b))
            }
            "pow" | "mod" => {
                let [a, b] = arguments.try_into().map_err(|_| wrong_count("two values"))?;
                let modulo = Function(|a, b| a - b * libm::floor(a / b));
                self.binary(if name == "pow" { Function(libm::pow) } else { modulo }, a, b)
            }
            "clamp" => {
                let wanted = "a value, a minimum and a maximum";
                let [x, low, high] = arguments.try_into().map_err(|_| wrong_count(wanted))?;
                let capped = self.binary(least, x, high)?;
                self.binary(greatest, capped, low)
            }
            "if" => {
                let parts = arguments.try_into().map_err(|_| wrong_count("a test and two values"));
                Ok(Expr::If(Box::new(parts?)))
            }
            _ => self.registered(function, arguments),
        }
    }

    fn registered(&mut self, function: Word<'a>, arguments: Vec<Expr>) -> Parsed {
        let registered = &self.vocabulary.registry.magnitudes;
        let Word { text: name, bytes } = function;
        let error = match registered.get(name) {
            Some((count, call)) if *count == arguments.len() => {
                return Ok(Expr::Registered(call.clone(), arguments));
            }
            Some((count, _)) => SyntaxError::new(bytes, format!("`{name}` takes {count} values")),
            None => {
                let built_in = UNARY_FUNCTIONS.map(|(name, _)| name).into_iter();
                let known = built_in.chain(READERS).chain(OTHER_FUNCTIONS);
                let known = known.chain(registered.keys().map(String::as_str));
                SyntaxError::unknown(bytes, "function", name, known)
            }
        };
        Ok(self.carry_on(error))
    }
}
