//! Destructuring, spelt out as one assignment for each name.

use oxc::ast::ast::{
    AssignmentTarget, AssignmentTargetMaybeDefault, AssignmentTargetProperty, BindingPattern, Expression,
    SimpleAssignmentTarget,
};

use super::Reader;
use super::expressions::named;
use crate::tree::{BindingId, Key, Node, NodeId, Property};

impl<'a> Reader<'a> {
    /// Declares the names of a pattern, and assigns them their parts of `value`.
    pub(super) fn bind(&mut self, pattern: &'a BindingPattern<'a>, value: NodeId) -> NodeId {
        self.nested(self.offset, |reader| reader.bind_here(pattern, value))
    }

    fn bind_here(&mut self, pattern: &'a BindingPattern<'a>, value: NodeId) -> NodeId {
        let mut parts = Vec::new();
        match pattern {
            BindingPattern::BindingIdentifier(identifier) => {
                let binding = self.declare(identifier);
                return self.assign_var(binding, value);
            }
            BindingPattern::AssignmentPattern(pattern) => {
                let value = self.or_default(value, Some(&pattern.right));
                return self.bind(&pattern.left, value);
            }
            BindingPattern::ObjectPattern(pattern) => {
                let whole = self.keep(value, &mut parts);
                for property in &pattern.properties {
                    let key = self.property_key(&property.key);
                    let part = self.part_of(whole, key);
                    parts.push(self.bind(&property.value, part));
                }
                if let Some(rest) = &pattern.rest {
                    let copy = self.remaining_properties(whole);
                    parts.push(self.bind(&rest.argument, copy));
                }
            }
            BindingPattern::ArrayPattern(pattern) => {
                let (whole, apart) = self.keep_apart(value, &mut parts);
                for (index, element) in (0..=u16::MAX).zip(&pattern.elements) {
                    let Some(element) = element else { continue };
                    let part = self.element_of(whole, &apart, index);
                    parts.push(self.bind(element, part));
                }
                if let Some(rest) = &pattern.rest {
                    let copy = self.remaining_elements(whole);
                    parts.push(self.bind(&rest.argument, copy));
                }
            }
        }
        self.block(parts)
    }

    pub(super) fn assign_to(&mut self, target: &'a AssignmentTarget<'a>, value: NodeId) -> NodeId {
        self.nested(self.offset, |reader| reader.assign_here(target, value))
    }

    fn assign_here(&mut self, target: &'a AssignmentTarget<'a>, value: NodeId) -> NodeId {
        if let Some(target) = target.as_simple_assignment_target() {
            let target = self.simple_target(target);
            return self.assign(target, value);
        }
        let mut parts = Vec::new();
        let (whole, apart) = self.keep_apart(value, &mut parts);
        match target {
            AssignmentTarget::ArrayAssignmentTarget(pattern) => {
                for (index, element) in (0..=u16::MAX).zip(&pattern.elements) {
                    let Some(element) = element else { continue };
                    let part = self.element_of(whole, &apart, index);
                    parts.push(self.assign_or_default(element, part));
                }
                if let Some(rest) = &pattern.rest {
                    let copy = self.remaining_elements(whole);
                    parts.push(self.assign_to(&rest.target, copy));
                }
            }
            AssignmentTarget::ObjectAssignmentTarget(pattern) => {
                for property in &pattern.properties {
                    parts.push(self.assign_property(property, whole));
                }
                if let Some(rest) = &pattern.rest {
                    let copy = self.remaining_properties(whole);
                    parts.push(self.assign_to(&rest.target, copy));
                }
            }
            _ => {}
        }
        parts.push(self.var(whole));
        self.block(parts)
    }

    fn assign_property(&mut self, property: &'a AssignmentTargetProperty<'a>, whole: BindingId) -> NodeId {
        match property {
            AssignmentTargetProperty::AssignmentTargetPropertyIdentifier(property) => {
                let part = self.part_of(whole, named(&property.binding.name));
                let value = self.or_default(part, property.init.as_ref());
                let target = self.identifier(&property.binding);
                self.assign(target, value)
            }
            AssignmentTargetProperty::AssignmentTargetPropertyProperty(property) => {
                let key = self.property_key(&property.name);
                let part = self.part_of(whole, key);
                self.assign_or_default(&property.binding, part)
            }
        }
    }

    fn assign_or_default(&mut self, target: &'a AssignmentTargetMaybeDefault<'a>, value: NodeId) -> NodeId {
        let AssignmentTargetMaybeDefault::AssignmentTargetWithDefault(target) = target else {
            return self.assign_to(target.to_assignment_target(), value);
        };
        let value = self.or_default(value, Some(&target.init));
        self.assign_to(&target.binding, value)
    }

    pub(super) fn simple_target(&mut self, target: &'a SimpleAssignmentTarget<'a>) -> NodeId {
        match (target, target.as_member_expression()) {
            (SimpleAssignmentTarget::AssignmentTargetIdentifier(identifier), _) => self.identifier(identifier),
            (_, Some(member)) if member.object().is_super() => {
                let (this, key) = (self.this(), self.member_key(member));
                self.add(Node::Member(this, key))
            }
            (_, Some(member)) => self.member_expression(member),
            _ => self.optional(target.get_expression()),
        }
    }

    pub(super) fn or_default(&mut self, value: NodeId, default: Option<&'a Expression<'a>>) -> NodeId {
        let Some(default) = default else { return value };
        let default = self.expression(default);
        let node = self.add(Node::Or(value, default));
        self.tree.defaults.insert(node);
        node
    }

    /// Keeps a value and, if it is written as a list, each of its elements, which an array would mix.
    fn keep_apart(&mut self, value: NodeId, parts: &mut Vec<NodeId>) -> (BindingId, Vec<BindingId>) {
        let elements = match &self.tree[value] {
            Node::Array(elements) if elements.iter().all(|&it| !matches!(self.tree[it], Node::Spread(_))) => {
                elements.clone()
            }
            _ => return (self.keep(value, parts), Vec::new()),
        };
        let apart: Vec<_> = elements.iter().map(|&element| self.keep(element, parts)).collect();
        let again = apart.iter().map(|&element| self.var(element)).collect();
        let whole = self.add(Node::Array(again));
        (self.keep(whole, parts), apart)
    }

    fn element_of(&mut self, whole: BindingId, apart: &[BindingId], index: u16) -> NodeId {
        match apart.get(usize::from(index)) {
            Some(&element) => self.var(element),
            None => self.part_of(whole, Key::Index(index)),
        }
    }

    fn part_of(&mut self, whole: BindingId, key: Key) -> NodeId {
        let whole = self.var(whole);
        self.add(Node::Member(whole, key))
    }

    fn remaining_properties(&mut self, whole: BindingId) -> NodeId {
        let whole = self.var(whole);
        self.object(vec![Property::Spread(whole)])
    }

    fn remaining_elements(&mut self, whole: BindingId) -> NodeId {
        let whole = self.var(whole);
        let elements = self.add(Node::Spread(whole));
        self.add(Node::Array([elements].into()))
    }
}
