//! Statements in text form to instructions.

use rustc_hash::FxHashMap;

use crate::{Arguments, Builder, Class, Field, Mode, Name, Party, Var};

type Parsed<T> = Result<T, String>;

/// Deeper than this, shorthands must be expanding into each other.
const MAX_EXPANSIONS: u32 = 16;

pub(super) const PUNCTUATION: &str = "(){},;|=\"`";

pub(super) fn statements<'a>(
    text: &'a str,
    shorthands: &FxHashMap<&'a str, &'a str>,
    builder: &mut Builder,
) -> Parsed<()> {
    let mut parser = Parser { rest: text, shorthands, builder, variables: FxHashMap::default(), expansions: 0 };
    parser.statements()?;
    match parser.variables.iter().filter(|(_, local)| !local.assigned).map(|(name, _)| name).min() {
        Some(name) => Err(format!("`{name}` is neither assigned nor a shorthand")),
        None => Ok(()),
    }
}

struct Local {
    var: Var,
    assigned: bool,
}

struct Parser<'a, 'b> {
    rest: &'a str,
    shorthands: &'b FxHashMap<&'a str, &'a str>,
    builder: &'b mut Builder,
    variables: FxHashMap<&'a str, Local>,
    expansions: u32,
}

impl<'a> Parser<'a, '_> {
    fn statements(&mut self) -> Parsed<()> {
        loop {
            self.skip_blank();
            if self.rest.is_empty() {
                return Ok(());
            }
            if !self.eat(";") {
                self.statement()?;
            }
        }
    }

    fn statement(&mut self) -> Parsed<()> {
        let start = self.rest;
        let word = self.identifier();
        if !word.is_empty() && self.eat("=") {
            // Shorthands are shared by all files, and its uses would silently mean the shorthand.
            if self.shorthands.contains_key(word) {
                return Err(format!("`{word}` is a shorthand, and cannot be assigned"));
            }
            let from = self.expression()?;
            let local = self.local(word);
            local.assigned = true;
            let to = local.var;
            self.builder.copy(to, from);
            return Ok(());
        }
        match word {
            "pure" => {}
            "changes" => self.effect(Mode::Changes)?,
            "observes" => self.effect(Mode::Observes)?,
            "words" => self.effect(Mode::Words)?,
            "effect" | "lost" => self.effect(Mode::Both)?,
            "assume" => {
                let sentence = self.quoted('"')?.ok_or("expected a sentence in quotes")?;
                self.builder.assume(sentence);
            }
            "return" => {
                let value = self.expression()?;
                self.builder.ret(value);
            }
            "throw" => {
                let value = self.expression()?;
                self.builder.throw(value);
            }
            "store" => self.store()?,
            _ if let Some(party) = Party::ALL.into_iter().find(|party| party.keyword() == word) => {
                let value = self.expression()?;
                self.builder.give(value, party);
            }
            _ if self.shorthands.contains_key(word) => self.expand(word, Self::statements)?,
            _ => {
                self.rest = start;
                self.expression()?;
            }
        }
        Ok(())
    }

    fn expand<T>(&mut self, shorthand: &str, parse: fn(&mut Self) -> Parsed<T>) -> Parsed<T> {
        if self.expansions == MAX_EXPANSIONS {
            return Err(format!("`{shorthand}` expands without end"));
        }
        let after = std::mem::replace(&mut self.rest, self.shorthands[shorthand]);
        self.expansions += 1;
        let parsed = parse(self)?;
        self.expansions -= 1;
        self.skip_blank();
        if !self.rest.is_empty() {
            return Err(format!("`{shorthand}` is not an expression"));
        }
        self.rest = after;
        Ok(parsed)
    }

    fn effect(&mut self, mode: Mode) -> Parsed<()> {
        let word = self.identifier();
        let class = Class::parse(word).ok_or_else(|| format!("`{word}` is not a class"))?;
        let origin = self.quoted('"')?;
        self.builder.effect(class, mode, origin);
        Ok(())
    }

    fn store(&mut self) -> Parsed<()> {
        let mut object = self.primary()?;
        self.expect(".")?;
        let mut field = self.field()?;
        while self.eat(".") {
            object = self.builder.load(object, field);
            field = self.field()?;
        }
        let value = if self.eat(",") { self.expression()? } else { self.builder.variable() };
        self.builder.store(object, field, value);
        Ok(())
    }

    fn expression(&mut self) -> Parsed<Var> {
        let mut options = vec![self.path()?];
        while self.eat("|") {
            options.push(self.path()?);
        }
        Ok(if let [only] = options[..] { only } else { self.builder.join(options) })
    }

    fn path(&mut self) -> Parsed<Var> {
        let mut value = self.primary()?;
        while self.eat(".") {
            let field = self.field()?;
            value = self.builder.load(value, field);
        }
        Ok(value)
    }

    fn primary(&mut self) -> Parsed<Var> {
        if self.eat("(") {
            let value = self.expression()?;
            self.expect(")")?;
            return Ok(value);
        }
        if self.eat("$") {
            let index = self.number()?;
            return Ok(if self.eat("+") { self.builder.rest(index) } else { self.builder.param(index) });
        }
        Ok(match self.identifier() {
            "" => return Err(self.unexpected("an expression")),
            "nothing" => self.builder.variable(),
            "catch" => self.builder.catch(),
            "opaque" => self.builder.opaque(None),
            word @ ("const" | "global" | "cast" | "new" | "frozen" | "call" | "send") => self.named(word)?,
            word if self.shorthands.contains_key(word) => self.expand(word, Self::expression)?,
            word => self.local(word).var,
        })
    }

    /// An expression whose keyword is followed by a name.
    fn named(&mut self, keyword: &str) -> Parsed<Var> {
        let name = self.name()?;
        Ok(match keyword {
            "const" => self.builder.constant(name),
            "global" => self.builder.global(name),
            "cast" => {
                let from = self.primary()?;
                self.builder.cast(from, name)
            }
            "new" => {
                let fields = self.fields()?;
                self.builder.new_object(name, fields)
            }
            "frozen" => {
                let fields = self.fields()?;
                self.builder.new_frozen(name, fields)
            }
            "call" => {
                let arguments = self.arguments()?;
                self.builder.call(name, arguments)
            }
            _ => {
                let mut arguments = self.arguments()?;
                if arguments.fixed.is_empty() {
                    return Err(format!("`send {name}` has no receiver"));
                }
                let receiver = arguments.fixed.remove(0);
                self.builder.send(name, receiver, arguments)
            }
        })
    }

    fn fields(&mut self) -> Parsed<Vec<(Field, Var)>> {
        let mut fields = Vec::new();
        if self.eat("{") {
            while !self.eat("}") {
                let field = self.field()?;
                self.expect(":")?;
                fields.push((field, self.expression()?));
                self.eat(",");
            }
        }
        Ok(fields)
    }

    fn arguments(&mut self) -> Parsed<Arguments> {
        let mut arguments = Arguments::default();
        self.expect("(")?;
        while !self.eat(")") {
            if self.eat("...") {
                arguments.spread = Some(self.expression()?);
                self.expect(")")?;
                break;
            }
            arguments.fixed.push(self.expression()?);
            self.eat(",");
        }
        Ok(arguments)
    }

    fn field(&mut self) -> Parsed<Field> {
        for (sign, field) in [
            ("[]", Field::Element),
            ("[0]", Field::Position(0)),
            ("[1]", Field::Position(1)),
            ("[2]", Field::Position(2)),
            ("**", Field::Deep),
            ("*", Field::Any),
            ("^^", Field::Prototype),
            ("^", Field::Base),
        ] {
            if self.eat(sign) {
                return Ok(field);
            }
        }
        if self.eat("@") {
            return Ok(Field::Capture(self.number()?));
        }
        let kind = if self.eat("#") { Field::Hidden } else { Field::Named };
        if let Some(name) = self.quoted('`')? {
            return Ok(kind(name));
        }
        match self.identifier() {
            "" => Err(self.unexpected("a field")),
            word => Ok(kind(Name::new(word))),
        }
    }

    fn local(&mut self, name: &'a str) -> &mut Local {
        self.variables.entry(name).or_insert_with(|| Local { var: self.builder.variable(), assigned: false })
    }

    fn name(&mut self) -> Parsed<Name> {
        if let Some(name) = self.quoted('`')? {
            return Ok(name);
        }
        match self.take_while(|c| !c.is_whitespace() && !PUNCTUATION.contains(c)) {
            "" => Err(self.unexpected("a name")),
            word => Ok(Name::new(word)),
        }
    }

    fn quoted(&mut self, quote: char) -> Parsed<Option<Name>> {
        self.skip_blank();
        let Some(inside) = self.rest.strip_prefix(quote) else { return Ok(None) };
        let (text, after) = inside.split_once(quote).ok_or_else(|| format!("unclosed {quote}"))?;
        self.rest = after;
        Ok(Some(Name::new(text)))
    }

    fn number(&mut self) -> Parsed<u16> {
        self.take_while(|c| c.is_ascii_digit()).parse().map_err(|_| self.unexpected("a number"))
    }

    fn identifier(&mut self) -> &'a str {
        self.take_while(|c| c.is_alphanumeric() || c == '_')
    }

    fn take_while(&mut self, keep: impl Fn(char) -> bool) -> &'a str {
        self.skip_blank();
        let (word, after) = self.rest.split_at(self.rest.find(|c| !keep(c)).unwrap_or(self.rest.len()));
        self.rest = after;
        word
    }

    fn eat(&mut self, sign: &str) -> bool {
        self.skip_blank();
        self.rest.strip_prefix(sign).map(|after| self.rest = after).is_some()
    }

    fn expect(&mut self, sign: &str) -> Parsed<()> {
        if self.eat(sign) { Ok(()) } else { Err(self.unexpected(&format!("`{sign}`"))) }
    }

    fn skip_blank(&mut self) {
        self.rest = self.rest.trim_start();
        while self.rest.starts_with("# ") {
            self.rest = self.rest.split_once('\n').map_or("", |(_, after)| after.trim_start());
        }
    }

    fn unexpected(&self, wanted: &str) -> String {
        format!("expected {wanted} at `{}`", self.rest.lines().next().unwrap_or_default())
    }
}
