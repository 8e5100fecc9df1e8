//! The instructions that call, and that make funs.

use purity_ir::{Class, Field, Name};
use smallvec::SmallVec;

use super::Lowering;
use super::callee::{Callee, Special};
use super::graph::{Action, Node, Value};
use crate::dispatch::Glue;
use crate::format::Function;
use crate::format::Operand::{self, Label, Unsigned, X};
use crate::format::opcode::Opcode as Op;
use crate::names::{Mfa, closure_entry, is_comprehension};
use crate::types::{COMMON, fun_type, function_name_type};

type Values = SmallVec<[Value; 8]>;

impl Lowering<'_> {
    pub(super) fn named_call(&mut self, opcode: Op, operands: &[Operand]) -> Option<()> {
        let &[Unsigned(arity), target, ..] = operands else { return None };
        let arguments = self.first_registers(arity as usize)?;
        let result = match target {
            Label(entry) => {
                let callee = self.unit.module.function_at(entry)?;
                let Function { name, location, .. } = self.unit.module.functions[callee];
                match self.unit.module.atom(name) {
                    _ if name == self.function.name => {}
                    helper if is_comprehension(helper) => self.found_line = Some(self.line_at(location)),
                    name if opcode != Op::Call => self.seek_line(name, &["("]),
                    _ => {}
                }
                let result = self.call(self.unit.function_names[callee], &arguments);
                // What a parser builds is always too intricate to follow, and finding that out is slow.
                if self.unit.is_from_yecc && self.unit.module.atom(name) == "yeccpars0" {
                    Value::OPAQUE
                } else {
                    result
                }
            }
            Unsigned(import) => self.call_import(import, &arguments)?,
            _ => return None,
        };
        self.finish_call(result, !matches!(opcode, Op::Call | Op::CallExt));
        Some(())
    }

    pub(super) fn computed_call(&mut self, opcode: Op, operands: &[Operand]) -> Option<()> {
        let result = match (opcode, operands) {
            (Op::CallFun, &[Unsigned(arity)]) => {
                let values = self.first_registers(arity as usize + 1)?;
                let (&fun, arguments) = values.split_last()?;
                self.call_fun(fun, arguments)
            }
            (Op::CallFun2, &[_, Unsigned(arity), fun]) => {
                let (fun, arguments) = (self.get(fun), self.first_registers(arity as usize)?);
                self.call_fun(fun, &arguments)
            }
            (Op::Apply | Op::ApplyLast, &[Unsigned(arity), ..]) => {
                let values = self.first_registers(arity as usize + 2)?;
                self.apply(values)
            }
            _ => return None,
        };
        self.finish_call(result, opcode == Op::ApplyLast);
        Some(())
    }

    /// `operands` are the import, the arguments and the result's register.
    pub(super) fn bif(&mut self, fail: Operand, operands: &[Operand]) -> Option<()> {
        let &[Unsigned(import), ref arguments @ .., to] = operands else { return None };
        self.branch(fail);
        let arguments = self.get_all(arguments);
        let result = self.call_import(import, &arguments)?;
        self.set(to, result);
        Some(())
    }

    pub(super) fn make_fun(&mut self, operands: &[Operand]) -> Option<()> {
        let &[Unsigned(index), ref rest @ ..] = operands else { return None };
        let lambda = *self.unit.module.lambdas.get(index as usize)?;
        let function = self.unit.function_names[self.unit.module.function_at(lambda.entry)?];
        let (to, captures) = match rest {
            [to, captures @ ..] => (*to, self.get_all(captures)),
            [] => (X(0), self.first_registers(lambda.captures as usize)?),
        };
        let node = if captures.is_empty() {
            Node::Constant(fun_type(function))
        } else {
            let fields = (0..=u16::MAX).map(Field::Capture).zip(captures).collect();
            Node::Object(fun_type(closure_entry(function, lambda.captures)), fields)
        };
        let fun = self.graph.add(node);
        self.set(to, fun);
        Some(())
    }

    fn first_registers(&mut self, count: usize) -> Option<Values> {
        self.registers.x().get(..count).map(SmallVec::from_slice)
    }

    fn finish_call(&mut self, result: Value, is_last: bool) {
        self.registers.x().fill(Value::NONE);
        self.set(X(0), result);
        if is_last && self.registers.reachable {
            self.leave();
        }
    }

    fn call_import(&mut self, import: u32, arguments: &[Value]) -> Option<Value> {
        let callee = self.unit.import(import)?;
        Some(match *self.unit.callees.get(import, || Callee::resolve(self.beam, self.unit, callee)) {
            Callee::Function(function) => self.call(function, arguments),
            Callee::Blind(function) => {
                self.graph.looked_at.extend(arguments);
                match callee {
                    Mfa { module: "erlang", name, arity: 0 } => self.seek_line(name, &["()"]),
                    Mfa { module: "erlang", name: "get", .. } => self.seek_line("get", &["("]),
                    _ => {}
                }
                self.call(function, &[])
            }
            Callee::Constant(ty) => {
                // A test of a term's type tells nothing of what it holds.
                if !callee.name.starts_with("is_") {
                    self.graph.looked_at.extend(arguments);
                }
                self.graph.add(Node::Constant(ty))
            }
            Callee::Protocol(selector) => self.send(selector, arguments.iter().copied()),
            Callee::Special(special, function) => {
                self.special(special, function, arguments).unwrap_or_else(|| self.call(function, arguments))
            }
        })
    }

    fn special(&mut self, special: Special, function: Name, arguments: &[Value]) -> Option<Value> {
        Some(match (special, arguments) {
            (Special::Raise | Special::Throw, &[reason, ..]) => {
                if special == Special::Throw {
                    self.act(Action::Throw(reason));
                }
                // Whoever catches it may use what it holds.
                self.graph.looked_at.push(reason);
                self.registers.reachable = false;
                Value::NONE
            }
            (Special::NifError, _) => {
                let stub = self.unit.label(self.function);
                self.act(Action::Effect(Class::Unknown, stub.as_str()));
                Value::OPAQUE
            }
            (Special::Element, &[position, tuple]) => self.element(tuple, self.position(position)?),
            (Special::SetElement, &[position, tuple, element]) => {
                self.update_tuple(tuple, vec![(COMMON.position(self.position(position)?), element)])
            }
            (Special::Head, &[list]) => self.load(list, Field::Element),
            (Special::Tail, &[list]) => self.tail(list),
            (Special::KeyThenMap, &[key, map]) => self.load(map, self.key(key)),
            (Special::KeyThenMap, &[key, map, ref default @ ..])
            | (Special::MapThenKey, &[map, key, ref default @ ..]) => {
                let found = self.load(map, self.key(key));
                let default = default.first().copied().unwrap_or_else(|| self.graph.add(Node::Constant(COMMON.atom)));
                self.graph.add(Node::Join(SmallVec::from_slice(&[found, default])))
            }
            (Special::Access, &[container, key]) => {
                let found =
                    [self.load(container, self.key(key)), self.call("Elixir.Access~beyond_maps".into(), arguments)];
                self.graph.add(Node::Join(SmallVec::from_slice(&found)))
            }
            (Special::Put, &[key, value, map]) => self.update_map(map, &[[key, value]]),
            // The tokenizer is charged where it is handed over, and need not be followed through every state.
            (Special::ApplyFun, _) if self.is_in_yecc("yeccpars1", 5) => Value::OPAQUE,
            (Special::ApplyFun, &[fun, list]) => {
                let arguments = self.items(list)?;
                self.call_fun(fun, &arguments)
            }
            (Special::ApplyName, &[module, name, list]) if let Some(mut values) = self.items(list) => {
                values.extend([module, name]);
                self.apply(values)
            }
            (Special::ApplyName, &[module, name, list]) => {
                self.call(Glue::Apply(self.atom(name)?).name(), &[module, list])
            }
            (Special::MakeFun, &[module, name, _]) => {
                let name = self.graph.add(Node::Constant(function_name_type(self.atom(name)?)));
                self.call("erlang~named_fun".into(), &[module, name])
            }
            (Special::Dot, &[value, name]) => self.dot_beyond_map(value, name)?,
            (Special::ProcessInfo, &[pid, item]) if self.atom(item) == Some("current_stacktrace") => {
                self.read_own_stack(pid)?
            }
            (Special::Varied, _) => self.call_variant(function, arguments)?,
            (Special::Warn, _) if self.is_stock_exception() => self.call("Elixir.Exception~unknown_fields".into(), &[]),
            _ => return None,
        })
    }

    /// The `exception/1` that `defexception` writes, which warns about fields that the exception lacks.
    fn is_stock_exception(&self) -> bool {
        const WARNING: &[u8] = b"the following fields are unknown when raising";
        self.unit.mfa(self.function).owner().name == "exception"
            && self.unit.module.strings.windows(WARNING.len()).any(|text| text == WARNING)
    }

    /// Whether this is a certain function of a parser that `yecc` wrote.
    pub(super) fn is_in_yecc(&self, name: &str, arity: u32) -> bool {
        self.unit.is_from_yecc && self.function.arity == arity && self.unit.module.atom(self.function.name) == name
    }

    fn position(&self, value: Value) -> Option<usize> {
        if let Node::Position(position) = *self.graph.node(value) { Some(position as usize) } else { None }
    }

    pub(super) fn call(&mut self, function: Name, arguments: &[Value]) -> Value {
        let (result, parts) = (self.graph.add(Node::Result), self.graph.add_parts(arguments.iter().copied()));
        self.act(Action::Call(result, function, parts));
        result
    }

    fn send(&mut self, selector: Name, values: impl IntoIterator<Item = Value>) -> Value {
        let (result, parts) = (self.graph.add(Node::Result), self.graph.add_parts(values));
        self.act(Action::Send(result, selector, parts));
        result
    }

    fn call_fun(&mut self, fun: Value, arguments: &[Value]) -> Value {
        self.send(COMMON.call(arguments.len()), std::iter::once(fun).chain(arguments.iter().copied()))
    }

    fn apply(&mut self, values: Values) -> Value {
        let (result, parts) = (self.graph.add(Node::Result), self.graph.add_parts(values));
        self.act(Action::Apply(result, parts));
        result
    }
}
