//! What each instruction does to the registers.

use purity_ir::{Class, Field, Name};

use super::Lowering;
use super::graph::{Action, Node, Value};
use crate::format::Operand::{self, Atom, Label, Nil, Unsigned, X};
use crate::format::opcode::Opcode as Op;
use crate::types::{COMMON, struct_type};

impl Lowering<'_> {
    /// `None` when the operands do not fit the opcode.
    pub(super) fn step(&mut self, opcode: Op, operands: &[Operand]) -> Option<()> {
        match opcode {
            Op::Move | Op::Fmove => {
                let &[from, to] = operands else { return None };
                let value = self.get(from);
                self.set(to, value);
            }
            Op::Swap => {
                let &[one, other] = operands else { return None };
                let values = (self.get(one), self.get(other));
                self.set(one, values.1);
                self.set(other, values.0);
            }
            Op::Init | Op::InitYregs => operands.iter().for_each(|&register| self.set(register, Value::NONE)),
            Op::Allocate | Op::AllocateHeap | Op::AllocateZero | Op::AllocateHeapZero | Op::Deallocate => {
                self.registers.y().fill(Value::NONE);
            }
            Op::Trim => {
                let &[Unsigned(count), _] = operands else { return None };
                let stack = self.registers.y();
                stack.rotate_left(stack.len().min(count as usize));
            }

            Op::Call | Op::CallLast | Op::CallOnly | Op::CallExt | Op::CallExtLast | Op::CallExtOnly => {
                self.named_call(opcode, operands)?;
            }
            Op::CallFun | Op::CallFun2 | Op::Apply | Op::ApplyLast => self.computed_call(opcode, operands)?,
            Op::Bif0 => self.bif(Label(0), operands)?,
            Op::Bif1 | Op::Bif2 | Op::Bif3 => self.bif(*operands.first()?, &operands[1..])?,
            Op::GcBif1 | Op::GcBif2 | Op::GcBif3 => self.bif(*operands.first()?, operands.get(2..)?)?,
            Op::MakeFun2 | Op::MakeFun3 => self.make_fun(operands)?,
            Op::Return => self.leave(),

            Op::GetList
            | Op::GetHd
            | Op::GetTl
            | Op::GetTupleElement
            | Op::GetMapElements
            | Op::GetRecordElements
            | Op::GetRecordField => {
                self.take_apart(opcode, operands)?;
            }
            Op::PutList
            | Op::PutTuple2
            | Op::SetTupleElement
            | Op::UpdateRecord
            | Op::PutMapAssoc
            | Op::PutMapExact
            | Op::PutRecord => self.build(opcode, operands)?,

            Op::Jump | Op::LoopRecEnd | Op::SelectTupleArity => {
                for &target in operands {
                    self.branch(target);
                }
                self.registers.reachable = false;
            }
            Op::SelectVal => self.select(operands)?,
            Op::IsEqExact | Op::IsNeExact | Op::IsEq | Op::IsNe => self.compare(opcode, operands)?,
            Op::Badmatch | Op::CaseEnd | Op::TryCaseEnd | Op::Badrecord => {
                let culprit = self.get(*operands.first()?);
                self.graph.mismatched.push((culprit, self.label));
                self.registers.reachable = false;
            }
            Op::IfEnd | Op::Raise => self.registers.reachable = false,
            Op::Try | Op::Catch => self.install_handler(operands)?,
            Op::TryEnd | Op::TryCase => self.set(*operands.first()?, Value::NONE),
            Op::CatchEnd => {
                self.set(*operands.first()?, Value::NONE);
                self.end_catch();
            }
            Op::BuildStacktrace => self.build_trace(),
            Op::RawRaise => {
                let reason = self.get(X(1));
                self.graph.looked_at.push(reason);
                self.set(X(0), Value::OPAQUE);
            }

            Op::Send => {
                self.act(Action::Effect(Class::Message, "erlang:send/2"));
                let message = self.get(X(1));
                self.set(X(0), message);
            }
            Op::LoopRec | Op::Wait | Op::WaitTimeout => {
                self.seek_line("receive", &[" ", "\r", "\n"]);
                self.act(Action::Effect(Class::MessageReceive, "receive"));
                self.branch(*operands.first()?);
                self.registers.reachable = opcode != Op::Wait;
                if opcode == Op::LoopRec {
                    self.set(*operands.get(1)?, Value::OPAQUE);
                }
            }
            Op::BsMatch => self.match_binary(operands)?,
            Op::BsInitWritable => self.set(X(0), Value::BINARY),
            Op::RecvMark | Op::RecvSet | Op::TestHeap => {}

            Op::IsLt | Op::IsGe => {
                self.branch(*operands.first()?);
                let compared = self.get_all(&operands[1..]);
                self.graph.looked_at.extend(compared);
            }

            _ => self.test_or_compute(opcode, operands)?,
        }
        Some(())
    }

    /// The other instructions jump to their first operand if it is a label, and may test a type or make a scalar.
    fn test_or_compute(&mut self, opcode: Op, operands: &[Operand]) -> Option<()> {
        let (failing, passing) = match (opcode, operands) {
            (Op::IsNil, &[_, subject]) => (self.differs(subject, [Nil]), self.is_equal(subject, Nil)),
            (_, &[_, subject, ..]) if opcode.tests_for_other_than_atom_or_nil() => (None, self.is_other(subject)),
            _ => (None, None),
        };
        operands.first().inspect(|&&fail| self.branch_if(fail, failing));
        self.regions.proceed(passing);
        if let (Op::IsNil | Op::IsNonemptyList, &[Label(fail), subject]) = (opcode, operands)
            && let list = self.get(subject)
            && matches!(*self.graph.node(list), Node::Cast(_, ty) if ty == COMMON.tail)
            && !self.lacks_frames_at(fail)
        {
            self.note_test(subject);
        }
        if let (Op::IsTaggedTuple, &[_, tuple, _, Atom(tag)]) = (opcode, operands) {
            let tuple = self.get(tuple);
            self.graph.records.push((self.graph.uncast(tuple), tag));
        }
        if let Some(ty) = self.tested_type(opcode) {
            let value = self.get(*operands.get(1)?);
            self.narrow(value, ty);
        } else if let Some((position, value)) = scalar_result(opcode) {
            self.set(*operands.get(position)?, value);
        }
        Some(())
    }

    pub(super) fn leave(&mut self) {
        let result = self.get(X(0));
        self.act(Action::Return(result));
        self.registers.reachable = false;
    }

    /// Most types matter only to protocols, so Erlang code is spared their casts.
    fn tested_type(&self, opcode: Op) -> Option<Name> {
        Some(match opcode {
            Op::IsFunction | Op::IsFunction2 => COMMON.fun,
            Op::IsAtom | Op::IsBoolean => COMMON.atom,
            Op::IsBinary | Op::IsBitstr => COMMON.binary,
            Op::IsList => COMMON.list,
            _ if !self.unit.is_elixir => return None,
            Op::IsInteger => COMMON.integer,
            Op::IsFloat => COMMON.float,
            Op::IsNumber => COMMON.number,
            Op::IsNonemptyList | Op::IsNil => COMMON.list,
            Op::IsTuple | Op::IsTaggedTuple => COMMON.tuple,
            Op::IsMap => COMMON.any_map,
            Op::IsPid => "pid".into(),
            Op::IsPort => "port".into(),
            Op::IsReference => "reference".into(),
            _ => return None,
        })
    }

    fn narrow(&mut self, value: Value, ty: Name) {
        let known_struct = matches!(self.graph.node(value), Node::Cast(_, known) if known.starts_with('%'));
        let value = self.graph.uncast(value);
        if !known_struct
            && matches!(self.graph.node(value), Node::Param(_) | Node::Load(..) | Node::Join(_) | Node::Result)
        {
            let cast = self.graph.add(Node::Cast(value, ty));
            self.registers.replace(value, cast, &self.graph);
        }
    }

    /// The map whose `__struct__` this is.
    fn tagged_map(&self, value: Value) -> Option<Value> {
        match *self.graph.node(self.graph.uncast(value)) {
            Node::Load(map, field) if field == COMMON.struct_key => Some(map),
            _ => None,
        }
    }

    /// From here on, `subject` is known to equal `constant`.
    fn learn(&mut self, subject: Operand, constant: Operand) {
        let value = self.get(subject);
        if let (Some(map), Atom(module)) = (self.tagged_map(value), constant) {
            self.narrow(map, struct_type(self.unit.module.atom(module)));
        }
    }

    fn branch_if_equal(&mut self, target: Operand, subject: Operand, constant: Operand) {
        let value = self.get(subject);
        if self.tagged_map(value).is_none() {
            let test = self.is_equal(subject, constant);
            return self.branch_if(target, test);
        }
        let before = self.registers.save();
        self.learn(subject, constant);
        self.branch(target);
        self.registers.restore(before);
    }

    fn compare(&mut self, opcode: Op, operands: &[Operand]) -> Option<()> {
        let &[fail, subject, constant] = operands else { return None };
        if matches!(constant, X(_) | Operand::Y(_)) {
            let compared = [self.get(subject), self.get(constant)];
            self.graph.looked_at.extend(compared);
        } else {
            self.note_test(subject);
        }
        let differs = self.differs(subject, [constant]);
        if matches!(opcode, Op::IsNeExact | Op::IsNe) {
            self.branch_if_equal(fail, subject, constant);
            self.regions.proceed(differs);
        } else {
            self.branch_if(fail, differs);
            let is_equal = self.is_equal(subject, constant);
            self.regions.proceed(is_equal);
            self.learn(subject, constant);
        }
        Some(())
    }

    fn note_test(&mut self, subject: Operand) {
        let value = self.get(subject);
        self.graph.tested.push(value);
    }

    fn select(&mut self, operands: &[Operand]) -> Option<()> {
        let (&[subject, otherwise], cases) = operands.split_first_chunk()?;
        self.note_test(subject);
        let cases = cases.as_chunks().0;
        // `when name in [:a, :b]`, after which the name may be that of a function.
        let is_choice = cases.iter().all(|&[constant, target]| matches!(constant, Atom(_)) && target == cases[0][1]);
        for &[constant, target] in cases {
            let value = self.get(subject);
            if is_choice && matches!(self.graph.node(value), Node::Param(_)) {
                let test = self.is_equal(subject, constant);
                let (atom, before) = (self.get(constant), self.registers.save());
                self.registers.replace(value, atom, &self.graph);
                self.branch_if(target, test);
                self.registers.restore(before);
            } else {
                self.branch_if_equal(target, subject, constant);
            }
        }
        let test = self.differs(subject, cases.iter().map(|&[constant, _]| constant));
        self.branch_if(otherwise, test);
        self.registers.reachable = false;
        Some(())
    }

    /// `throw/1` hands over its value. What errors and exits carry is not followed.
    fn install_handler(&mut self, operands: &[Operand]) -> Option<()> {
        let &[slot, Label(label)] = operands else { return None };
        let before = self.registers.save();
        let caught = self.graph.add(Node::Caught);
        self.registers.x()[..3].fill(caught);
        self.branch(Label(label));
        self.registers.restore(before);
        let handler = self.graph.add(Node::Handler(label));
        self.set(slot, handler);
        Some(())
    }

    /// Each command starts with its name, and the only registers in it are for results.
    fn match_binary(&mut self, operands: &[Operand]) -> Option<()> {
        let (&[fail, _], commands) = operands.split_first_chunk()?;
        self.branch(fail);
        let mut result = Value::BINARY;
        for &operand in commands {
            match operand {
                Atom(name) if self.unit.module.atom(name) == "integer" => result = Value::INTEGER,
                Atom(_) => result = Value::BINARY,
                _ => self.set(operand, result),
            }
        }
        Some(())
    }

    fn take_apart(&mut self, opcode: Op, operands: &[Operand]) -> Option<()> {
        match (opcode, operands) {
            (Op::GetList, &[list, head, tail]) => {
                let list = self.get(list);
                let parts = (self.load(list, Field::Element), self.tail(list));
                self.set(head, parts.0);
                self.set(tail, parts.1);
            }
            (Op::GetHd | Op::GetTl, &[list, to]) => {
                let list = self.get(list);
                let part = if opcode == Op::GetHd { self.load(list, Field::Element) } else { self.tail(list) };
                self.set(to, part);
            }
            (Op::GetTupleElement, &[tuple, Unsigned(index), to]) => {
                let tuple = self.get(tuple);
                let element = self.element(tuple, index as usize + 1);
                self.set(to, element);
            }
            (Op::GetRecordField, &[fail, record, _, name, to]) => self.get_fields(fail, record, &[name, to]),
            (Op::GetMapElements | Op::GetRecordElements, &[fail, map, ref pairs @ ..]) => {
                self.get_fields(fail, map, pairs);
            }
            _ => return None,
        }
        Some(())
    }

    fn get_fields(&mut self, fail: Operand, map: Operand, pairs: &[Operand]) {
        self.branch(fail);
        let map = self.get(map);
        for &[key, to] in pairs.as_chunks().0 {
            let key = self.get(key);
            let field = self.key(key);
            if self.unit.is_elixir {
                self.graph.lookups.insert((self.graph.uncast(map), field));
            }
            let value = self.load(map, field);
            self.set(to, value);
        }
    }
}

/// The operand that gets the result, for instructions that make a number or a binary.
fn scalar_result(opcode: Op) -> Option<(usize, Value)> {
    Some(match opcode {
        Op::RecvMarkerReserve => (0, Value::NONE),
        Op::BsGetPosition => (1, Value::INTEGER),
        Op::BsUtf8Size | Op::BsUtf16Size => (2, Value::INTEGER),
        Op::BsAdd | Op::BsGetUtf8 | Op::BsGetUtf16 | Op::BsGetUtf32 => (4, Value::INTEGER),
        Op::BsGetInteger2 => (6, Value::INTEGER),
        Op::BsGetFloat2 => (6, Value::FLOAT),
        Op::BsGetTail => (1, Value::BINARY),
        Op::BsStartMatch3 | Op::BsStartMatch4 => (3, Value::BINARY),
        Op::BsCreateBin => (4, Value::BINARY),
        Op::BsInit2 | Op::BsInitBits | Op::BsPrivateAppend => (5, Value::BINARY),
        Op::BsGetBinary2 => (6, Value::BINARY),
        Op::BsAppend => (7, Value::BINARY),
        _ => return None,
    })
}
