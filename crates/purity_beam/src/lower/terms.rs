//! Building terms and reading their parts.

use purity_ir::{Field, Name};
use smallvec::SmallVec;

use super::Lowering;
use super::graph::{Node, Value};
use super::literal::Contents;
use crate::format::Operand::{self, Integer, Nil, Unsigned};
use crate::format::opcode::Opcode as Op;
use crate::types::{COMMON, struct_type};

impl Lowering<'_> {
    pub(super) fn build(&mut self, opcode: Op, operands: &[Operand]) -> Option<()> {
        let (to, value) = match (opcode, operands) {
            (Op::PutList, &[head, tail, to]) => {
                let head = self.get(head);
                let cons = Node::Cons(self.as_item(head), self.get(tail));
                (to, self.graph.add(cons))
            }
            (Op::PutTuple2, &[to, ref elements @ ..]) => {
                let elements = self.get_all(elements);
                let parts = self.graph.add_parts(elements);
                (to, self.graph.add(Node::Tuple(parts)))
            }
            (Op::SetTupleElement, &[element, tuple, Unsigned(index)]) => {
                let fields = vec![(COMMON.position(index as usize + 1), self.get(element))];
                let old = self.get(tuple);
                let new = self.update_tuple(old, fields);
                self.registers.replace(old, new, &self.graph);
                (tuple, new)
            }
            (Op::UpdateRecord, &[_, _, record, to, ref changes @ ..]) => {
                let mut fields = Vec::new();
                for &[position, element] in changes.as_chunks().0 {
                    let (Unsigned(position) | Integer(position)) = position else { return None };
                    fields.push((COMMON.position(position as usize), self.get(element)));
                }
                let record = self.get(record);
                (to, self.update_tuple(record, fields))
            }
            (Op::PutMapAssoc | Op::PutMapExact, &[fail, map, to, _, ref pairs @ ..])
            | (Op::PutRecord, &[fail, _, map, to, _, ref pairs @ ..]) => {
                self.branch(fail);
                // A new native record also has its defaults, which may be another module's.
                let map = if map == Nil { Value::OPAQUE } else { self.get(map) };
                let pairs = self.get_all(pairs);
                (to, self.update_map(map, pairs.as_chunks().0))
            }
            _ => return None,
        };
        self.set(to, value);
        Some(())
    }

    /// In a list, a pair with a literal key may be an option, so its type tells the key.
    fn as_item(&mut self, item: Value) -> Value {
        let Node::Tuple(parts) = self.graph.node(item) else { return item };
        let &[key, value] = &self.graph.parts[parts.clone()] else { return item };
        let Node::Atom(atom) = *self.graph.node(key) else { return item };
        // `{Module, name}` is a function, and not an option.
        if self.type_of_atom(atom).starts_with(':') && self.atom(value).is_some() {
            return item;
        }
        let fields = vec![(COMMON.position(1), key), (COMMON.position(2), value)];
        self.graph.add(Node::Object(self.beam.pair_type(self.unit.module.atom(atom)), fields))
    }

    pub(super) fn get_all(&mut self, operands: &[Operand]) -> SmallVec<[Value; 8]> {
        operands.iter().map(|&operand| self.get(operand)).collect()
    }

    pub(super) fn update_tuple(&mut self, tuple: Value, mut fields: Vec<(Field, Value)>) -> Value {
        fields.push((Field::Base, self.graph.uncast(tuple)));
        self.graph.add(Node::Object(COMMON.tuple, fields))
    }

    pub(super) fn update_map(&mut self, map: Value, pairs: &[[Value; 2]]) -> Value {
        let mut ty = self.map_type(map);
        let mut fields = vec![(Field::Base, self.graph.uncast(map))];
        for &[key, value] in pairs {
            let field = self.key(key);
            fields.extend([(field, value), (COMMON.key, key)]);
            if field == COMMON.struct_key {
                ty = self.atom(value).map_or(COMMON.any_map, struct_type);
                fields.push((COMMON.tag, value));
            } else if field == Field::Any {
                ty = COMMON.any_map;
            }
        }
        let map = self.graph.add(Node::Object(ty, fields));
        if let Some(model) = self.beam.knowledge.on_making(ty) {
            self.call(model, &[map]);
        }
        map
    }

    fn map_type(&self, map: Value) -> Name {
        let ty = match *self.graph.node(map) {
            Node::Cast(_, ty) | Node::Object(ty, _) => ty,
            Node::Literal(index) if let Contents::Object(ty, _) = self.literal(index).contents => ty,
            _ => COMMON.any_map,
        };
        if ty == COMMON.map || ty.starts_with('%') { ty } else { COMMON.any_map }
    }

    /// The field that a value names as a map's key.
    pub(super) fn key(&self, key: Value) -> Field {
        match *self.graph.node(key) {
            Node::Atom(index) => Field::Named(self.unit.atom_name(index)),
            Node::Literal(index) => self.literal(index).key,
            _ => Field::Any,
        }
    }

    pub(super) fn load(&mut self, term: Value, field: Field) -> Value {
        self.graph.add(Node::Load(self.graph.uncast(term), field))
    }

    /// A list stands for its tails too, but a tail must not pass for the very parameter or list that it is cut from.
    pub(super) fn tail(&mut self, list: Value) -> Value {
        let mut list = self.graph.uncast(list);
        if matches!(self.graph.node(list), Node::Param(_) | Node::Cons(..) | Node::Literal(_)) {
            list = self.graph.add(Node::Join(SmallVec::from_slice(&[list])));
        }
        self.graph.add(Node::Cast(list, COMMON.tail))
    }

    /// Counted from 1.
    pub(super) fn element(&mut self, tuple: Value, position: usize) -> Value {
        match self.graph.node(tuple) {
            Node::Tuple(parts) if position <= parts.len() => self.graph.parts[parts.start + position - 1],
            _ => self.load(tuple, COMMON.position(position)),
        }
    }

    /// The items of a list that the function builds to a fixed length.
    pub(super) fn items(&mut self, mut list: Value) -> Option<SmallVec<[Value; 8]>> {
        let mut items = SmallVec::new();
        while let Node::Cons(head, tail) = *self.graph.node(list)
            && items.len() < 255
        {
            items.push(head);
            list = tail;
        }
        if let Node::Literal(index) = *self.graph.node(list) {
            let length = self.literal(index).length.filter(|length| items.len() + length < 256)?;
            let item = self.load(list, Field::Element);
            items.extend(std::iter::repeat_n(item, length));
        } else if list != Value::NIL {
            return None;
        }
        Some(items)
    }
}
