//! The grammar of formulas. [`names`](super::names) and [`calls`](super::calls) give words a meaning.

use super::Operator::{self, Add, Divide, Function, Multiply, Subtract};
use super::list::{Argument, Body, Call};
use super::{Expr, Kind, List, ListSource, Operation, Scope, Term, Variable, functions};
use crate::content::Vocabulary;
use crate::error::FormulaId;
use crate::limits;
use crate::source::index::Origin;
use crate::source::{Cursor, SyntaxError, Word};

pub(super) type Parsed<T = Term> = Result<T, SyntaxError>;

const DIFFERS: Operator = Function(|a, b| f64::from(a != b));
const NOT: Operation = Operation::Unary(|x| (x == 0.0) as u8 as f64);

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

/// The type that a formula must have where it stands.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Wanted {
    Number,
    /// A number, or a list, which passes unless it is empty.
    Test,
    List(Kind),
    Any,
}

/// Reports every unknown name, but stops at the first mistake of grammar or type.
pub(crate) fn parse(
    text: &str,
    origin: Origin,
    id: FormulaId,
    wanted: Wanted,
    vocabulary: &Vocabulary,
    scope: &mut Scope,
) -> Result<Term, Vec<SyntaxError>> {
    let (cursor, errors) = (Cursor::new(text, origin), Vec::new());
    let mut parser =
        Parser { cursor, id, vocabulary, scope, errors, operators: 0, snapshot: false };
    let term = parser.whole(wanted)?;
    if matches!(term, Term::Number(Expr::Number(number)) if !number.is_finite()) {
        // With other arguments it may be finite, and a step before it may see to that.
        if !parser.scope.arguments.is_empty() {
            return Ok(Term::Number(Expr::Chain(Box::new(term.counted()), Vec::new())));
        }
        let message = "this formula divides by zero or is otherwise not finite";
        return Err(vec![SyntaxError::new(0..text.len(), message)]);
    }
    Ok(term)
}

pub(super) struct Parser<'a> {
    pub(super) cursor: Cursor<'a>,
    pub(super) id: FormulaId,
    pub(super) vocabulary: &'a Vocabulary,
    pub(super) scope: &'a mut Scope,
    pub(super) errors: Vec<SyntaxError>,
    pub(super) operators: usize,
    pub(super) snapshot: bool,
}

pub(super) fn is_name_part(c: char) -> bool {
    c.is_alphanumeric() || c == '_' || c == '.'
}

impl Body {
    pub(super) fn call(self, arguments: Vec<Argument>) -> Term {
        let first = match arguments.first() {
            Some(Argument::Term(term)) => term.kind(),
            _ => None,
        };
        let call = Box::new(Call { body: self, arguments });
        match self {
            Self::Number(_) => Term::Number(Expr::Call(call)),
            Self::List(kind, _) => {
                let kind = kind.or(first).unwrap_or(Kind::Empty);
                Term::List(List { kind, source: ListSource::Call(call) })
            }
        }
    }

    pub(super) fn call_on(self, terms: impl IntoIterator<Item = Term>) -> Term {
        self.call(terms.into_iter().map(Argument::Term).collect())
    }
}

impl Term {
    /// It as a number, in which a list counts its items.
    pub(super) fn counted(self) -> Expr {
        match self {
            Self::Number(number) => number,
            Self::List(List { source: ListSource::Targets, .. }) => {
                Expr::Variable(Variable::TargetCount)
            }
            list => functions::COUNT.call_on([list]).counted(),
        }
    }

    /// Only `targets` is both a list and a number.
    pub(crate) fn is_number(&self) -> bool {
        matches!(self, Self::Number(_) | Self::List(List { source: ListSource::Targets, .. }))
    }

    /// It as a number, if it can be one.
    pub(crate) fn or_count(self) -> Self {
        if self.is_number() { Self::Number(self.counted()) } else { self }
    }
}

impl<'a> Parser<'a> {
    /// All the text that is left.
    pub(super) fn whole(&mut self, wanted: Wanted) -> Result<Term, Vec<SyntaxError>> {
        match self.typed(wanted).and_then(|term| self.cursor.expect_end().and(Ok(term))) {
            Ok(term) if self.errors.is_empty() => return Ok(term),
            Ok(_) => {}
            Err(error) => self.errors.push(error),
        }
        Err(std::mem::take(&mut self.errors))
    }

    pub(super) fn here(&mut self) -> usize {
        self.cursor.rest();
        self.cursor.take(0).bytes.start
    }

    pub(super) fn typed(&mut self, wanted: Wanted) -> Parsed {
        let start = self.here();
        let term = self.logic("|", Self::conjunction, |a, b| [a, Expr::Number(1.0), b])?;
        self.convert(term, wanted, start)
    }

    pub(super) fn number(&mut self) -> Parsed<Expr> {
        Ok(self.typed(Wanted::Number)?.counted())
    }

    pub(super) fn list(&mut self, kind: Kind) -> Parsed<List> {
        match self.typed(Wanted::List(kind))? {
            Term::List(list) => Ok(list),
            Term::Number(_) => Ok(List::TARGETS),
        }
    }

    /// Checks the type of what was parsed from the byte `start` on.
    pub(super) fn convert(&mut self, term: Term, wanted: Wanted, start: usize) -> Parsed {
        let (noun, help) = match (wanted, term.kind()) {
            (Wanted::Any, _) => return Ok(term),
            (Wanted::Test, _) => return Ok(Term::Number(term.counted())),
            (Wanted::Number, _) if term.is_number() => return Ok(term.or_count()),
            (Wanted::List(kind), Some(own)) if own.fits(kind) => return Ok(term),
            // An unknown name stands in as a number, and has been reported.
            _ if !self.errors.is_empty() => return Ok(term),
            (Wanted::Number, _) => ("a number", ": read one from it, or `count` it"),
            (Wanted::List(kind), None) => (
                kind.noun(),
                ": a variable is a list if it is first set to one, such as `[]` or `[targets]`",
            ),
            (Wanted::List(kind), _) => (kind.noun(), ""),
        };
        let is_bare =
            matches!(term, Term::List(_) | Term::Number(Expr::Variable(Variable::Local(_))));
        let message =
            format!("expected {noun}, found {}{}", term.noun(), if is_bare { help } else { "" });
        Err(SyntaxError::new(start..self.here(), message))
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
            let right = operand(self)?.counted();
            let right = self.binary(DIFFERS, right, Expr::Number(0.0))?;
            left = Term::Number(Expr::If(Box::new(branches(left.counted(), right))));
        }
        Ok(left)
    }

    fn operands_of(&mut self, precedence: usize) -> Parsed {
        let Some(operators) = OPERATORS.get(precedence) else { return self.operand() };
        let start = self.here();
        let mut left = self.operands_of(precedence + 1)?;
        let mut is_first = true;
        while let Some(&(symbol, apply)) = operators.iter().find(|(it, _)| self.cursor.eat(it)) {
            if precedence == COMPARISONS && !std::mem::take(&mut is_first) {
                let end = self.cursor.take(0).bytes.end;
                let message = "comparisons cannot be chained: write `a < b & b < c`";
                return Err(SyntaxError::new(end - symbol.len()..end, message));
            }
            let right = self.operands_of(precedence + 1)?;
            left = self.combine([left, right], symbol, apply, start)?;
        }
        Ok(left)
    }

    fn combine(&mut self, terms: [Term; 2], symbol: &str, apply: Operator, start: usize) -> Parsed {
        let are_lists = terms.iter().all(|term| term.kind().is_some());
        if !are_lists
            || terms.iter().all(Term::is_number)
            || !["+", "-", "==", "!="].contains(&symbol)
        {
            let [left, right] = terms.map(|term| self.convert(term, Wanted::Number, start));
            return self.binary(apply, left?.counted(), right?.counted()).map(Term::Number);
        }
        let kind = self.common_kind(&terms, start)?;
        self.count(1)?;
        Ok(match symbol {
            "+" => Body::List(Some(kind), functions::union).call_on(terms),
            "-" => Body::List(None, functions::difference).call_on(terms),
            "==" => functions::SAME.call_on(terms),
            _ => Term::Number(functions::SAME.call_on(terms).counted().then(NOT)),
        })
    }

    pub(super) fn common_kind(&mut self, terms: &[Term], start: usize) -> Parsed<Kind> {
        terms.iter().try_fold(Kind::Empty, |all, term| {
            let joined = term.kind().and_then(|kind| kind.joined(all));
            joined.or((!self.errors.is_empty()).then_some(all)).ok_or_else(|| {
                let message = format!("expected {}, found {}", all.noun(), term.noun());
                SyntaxError::new(start..self.here(), message)
            })
        })
    }

    /// Counts operators against the limit on a formula's size.
    pub(super) fn count(&mut self, operators: usize) -> Parsed<()> {
        self.operators += operators;
        if self.operators > limits::FORMULA_OPERATORS {
            let message =
                format!("a formula may have at most {} operators", limits::FORMULA_OPERATORS);
            return Err(SyntaxError::new(self.cursor.take(0).bytes, message));
        }
        Ok(())
    }

    pub(super) fn binary(&mut self, operator: Operator, a: Expr, b: Expr) -> Parsed<Expr> {
        self.count(1).and(Ok(a.then(Operation::Binary(operator, b))))
    }

    fn operand(&mut self) -> Parsed {
        self.cursor.enter()?;
        let start = self.here();
        let signed = |parser: &mut Self| {
            let term = parser.operand()?;
            Ok(parser.convert(term, Wanted::Number, start)?.counted())
        };
        let term = if self.cursor.eat("-") {
            Term::Number(signed(self)?.then(Operation::Binary(Multiply, Expr::Number(-1.0))))
        } else if self.cursor.eat("+") {
            Term::Number(signed(self)?)
        } else if self.cursor.eat("!") {
            Term::Number(self.operand()?.counted().then(NOT))
        } else if self.cursor.rest().starts_with(|c: char| c.is_ascii_digit() || c == '.') {
            Term::Number(Expr::Number(self.literal()?))
        } else {
            let term = self.primary(start)?;
            self.members_after(term)?
        };
        self.cursor.leave();
        Ok(term)
    }

    fn primary(&mut self, start: usize) -> Parsed {
        if self.cursor.eat("(") {
            let inner = self.typed(Wanted::Any)?;
            return self.cursor.expect(")").and(Ok(inner));
        }
        if self.cursor.eat("[") {
            let terms = self.separated(|parser| parser.typed(Wanted::Any))?;
            self.cursor.expect("]")?;
            let kind = self.common_kind(&terms, start)?;
            return self.count(1).and(Ok(Body::List(Some(kind), functions::union).call_on(terms)));
        }
        let word = self.cursor.word("a number, a name or `(`", is_name_part)?;
        if !self.cursor.eat("(") {
            return self.name(word);
        }
        let call = self.call(word)?;
        self.cursor.expect(")").and(Ok(call))
    }

    /// Reads on through `.member` and `[row]`.
    fn members_after(&mut self, mut term: Term) -> Parsed {
        while let Term::List(list) = term {
            let start = self.here();
            term = if self.cursor.eat(".") {
                let word = self.cursor.word("a name", is_name_part)?;
                self.members(list, word)?
            } else if self.cursor.eat("[") {
                let row = self.row(list, start)?;
                self.cursor.expect("]").and(Ok(row))?
            } else {
                return Ok(Term::List(list));
            };
        }
        Ok(term)
    }

    /// Reads what stands between commas, up to a closing bracket.
    pub(super) fn separated<T>(
        &mut self,
        mut read: impl FnMut(&mut Self) -> Parsed<T>,
    ) -> Parsed<Vec<T>> {
        let mut all = Vec::new();
        while !self.cursor.rest().starts_with([')', ']'])
            && (all.is_empty() || self.cursor.eat(","))
        {
            all.push(read(self)?);
        }
        Ok(all)
    }

    fn literal(&mut self) -> Parsed<f64> {
        let rest = self.cursor.rest();
        let is_exponent_sign = |at, c| matches!(c, '+' | '-') && rest[..at].ends_with(['e', 'E']);
        let end = rest.char_indices().find(|&(at, c)| !is_name_part(c) && !is_exponent_sign(at, c));
        let Word { text, bytes } = self.cursor.take(end.map_or(rest.len(), |(at, _)| at));
        let number = text.parse().ok().filter(|number: &f64| number.is_finite());
        number.ok_or_else(|| SyntaxError::new(bytes, format!("`{text}` is not a finite number")))
    }

    /// Records a mistake that leaves the rest of the formula readable.
    pub(super) fn carry_on(&mut self, error: SyntaxError) -> Term {
        self.errors.push(error);
        Term::Number(Expr::Number(1.0))
    }
}
