//! JSX. An element describes a component without calling it, so it is plain data, unless a
//! `@jsx` comment names a function that makes it.

use oxc::ast::ast::{
    JSXAttributeItem, JSXAttributeValue, JSXChild, JSXElement, JSXElementName, JSXFragment, JSXMemberExpression,
    JSXMemberExpressionObject,
};

use super::Reader;
use super::expressions::named;
use crate::tree::{Node, NodeId, Operator, Property};

impl<'a> Reader<'a> {
    pub(super) fn jsx_element(&mut self, element: &'a JSXElement<'a>) -> NodeId {
        self.nested(element.span.start, |reader| {
            let opening = &element.opening_element;
            let tag = match &opening.name {
                JSXElementName::IdentifierReference(component) if reader.jsx_factory.is_some() => {
                    reader.identifier(component)
                }
                JSXElementName::IdentifierReference(component) => {
                    let component = reader.identifier(component);
                    reader.operation(Operator::TypeOf, [component])
                }
                JSXElementName::MemberExpression(member) if let Some(component) = reader.jsx_member(member) => {
                    reader.operation(Operator::TypeOf, [component])
                }
                _ => reader.add(Node::Text(None)),
            };
            let attributes = opening.attributes.iter().map(|attribute| reader.jsx_attribute(attribute)).collect();
            reader.jsx(tag, attributes, &element.children)
        })
    }

    pub(super) fn jsx_fragment(&mut self, fragment: &'a JSXFragment<'a>) -> NodeId {
        self.nested(fragment.span.start, |reader| {
            let tag = reader.add(Node::Text(None));
            reader.jsx(tag, Vec::new(), &fragment.children)
        })
    }

    /// `Tabs.Item`, unless `Tabs` is imported: following every component into its package would cost too much.
    fn jsx_member(&mut self, member: &JSXMemberExpression<'_>) -> Option<NodeId> {
        let JSXMemberExpressionObject::IdentifierReference(root) = &member.object else { return None };
        self.symbol(root).filter(|symbol| !self.imported.contains_key(symbol))?;
        let object = self.identifier(root);
        Some(self.member(object, &member.property.name))
    }

    fn jsx_attribute(&mut self, attribute: &'a JSXAttributeItem<'a>) -> Property {
        let attribute = match attribute {
            JSXAttributeItem::Attribute(attribute) => attribute,
            JSXAttributeItem::SpreadAttribute(spread) => return Property::Spread(self.expression(&spread.argument)),
        };
        let value = match &attribute.value {
            Some(JSXAttributeValue::ExpressionContainer(container)) => {
                self.optional(container.expression.as_expression())
            }
            Some(JSXAttributeValue::Element(element)) => self.jsx_element(element),
            Some(JSXAttributeValue::Fragment(fragment)) => self.jsx_fragment(fragment),
            Some(JSXAttributeValue::StringLiteral(_)) | None => self.add(Node::Text(None)),
        };
        Property::Keyed(named(&attribute.name.get_identifier().name), value)
    }

    fn jsx(&mut self, tag: NodeId, mut attributes: Vec<Property>, children: &'a [JSXChild<'a>]) -> NodeId {
        let function = self.function();
        self.tree[function].has_markup = true;
        let read = |child: &'a JSXChild<'a>| match child {
            JSXChild::Text(_) => self.add(Node::Text(None)),
            JSXChild::Element(element) => self.jsx_element(element),
            JSXChild::Fragment(fragment) => self.jsx_fragment(fragment),
            JSXChild::ExpressionContainer(container) => self.optional(container.expression.as_expression()),
            JSXChild::Spread(spread) => self.expression(&spread.expression),
        };
        let children: Vec<_> = children.iter().map(read).collect();
        let Some(factory) = self.jsx_factory else {
            let children = self.add(Node::Array(children.into()));
            attributes.push(Property::Keyed(named("children"), children));
            let may_be_ref = |it: &Property| !matches!(*it, Property::Keyed(key, _) if key != named("ref"));
            let (has_ref, props) = (attributes.iter().any(may_be_ref), self.object(attributes));
            self.tree.props_with_ref.extend(has_ref.then_some(props));
            return self.object(vec![Property::Keyed(named("type"), tag), Property::Keyed(named("props"), props)]);
        };
        let callee = self.top_level_name(factory, Node::Var);
        let arguments = [tag, self.object(attributes)].into_iter().chain(children).collect();
        self.add(Node::Call { callee, this: None, arguments })
    }
}
