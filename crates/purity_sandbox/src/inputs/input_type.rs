//! TypeScript's types, cut down to what it takes to make a value of one.

use std::collections::BTreeMap;

use oxc::ast::AstKind;
use oxc::ast::ast::{
    TSEnumDeclaration, TSInterfaceDeclaration, TSLiteral, TSSignature, TSTupleElement, TSType, TSTypeAnnotation,
    TSTypeName, TSTypeOperatorOperator, TSTypeParameterInstantiation,
};
use oxc::span::GetSpan;
use serde::Serialize;
use serde_json::Value;

use super::usage::literal;
use crate::syntax::Syntax;

const DEEPEST: u8 = 8;

#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub enum InputType {
    #[default]
    Any,
    Literal {
        value: Value,
    },
    /// A primitive, a built-in class, or a type or class of the project.
    Named {
        name: String,
        arguments: Vec<InputType>,
    },
    Tuple {
        of: Vec<InputType>,
    },
    Union {
        of: Vec<InputType>,
    },
    Intersection {
        of: Vec<InputType>,
    },
    Object {
        fields: BTreeMap<String, InputType>,
    },
    Function {
        result: Box<InputType>,
    },
}

impl InputType {
    fn named(name: &str, arguments: Vec<Self>) -> Self {
        Self::Named { name: name.to_owned(), arguments }
    }

    pub fn or_undefined(self) -> Self {
        Self::Union { of: vec![self.clone(), self, Self::named("undefined", Vec::new())] }
    }

    pub fn element(self) -> Self {
        match self {
            Self::Named { name, arguments } if name.ends_with("Array") => {
                arguments.into_iter().next().unwrap_or_default()
            }
            _ => Self::Any,
        }
    }
}

pub fn of_annotation<'a>(syntax: Option<&Syntax<'a>>, annotation: Option<&TSTypeAnnotation<'a>>) -> InputType {
    Reader { syntax, depth: 0 }.annotation(annotation)
}

/// For a type that is in no file, as those in comments are not.
pub fn of_lone_type(ty: &TSType<'_>) -> InputType {
    Reader { syntax: None, depth: 0 }.shape(ty)
}

pub fn declared_types(syntax: &Syntax<'_>) -> BTreeMap<String, InputType> {
    let reader = Reader { syntax: Some(syntax), depth: 0 };
    let declared = syntax.nodes().filter_map(|node| match node.kind() {
        AstKind::TSTypeAliasDeclaration(alias) => Some((alias.id.name, reader.shape(&alias.type_annotation))),
        AstKind::TSInterfaceDeclaration(interface) => Some((interface.id.name, reader.interface(interface))),
        AstKind::TSEnumDeclaration(enumeration) => Some((enumeration.id.name, members_of(enumeration))),
        _ => None,
    });
    let mut types: BTreeMap<_, _> = declared.map(|(name, shape)| (name.to_string(), shape)).collect();
    // A value of an interface may well be an instance of a class that implements it.
    for class in syntax.nodes().filter_map(|node| node.kind().as_class()) {
        for interface in &class.implements {
            if let (Some(shape), Some(name)) = (types.get_mut(syntax.text(interface.expression.span())), class.name()) {
                *shape = InputType::Union { of: vec![std::mem::take(shape), InputType::named(&name, Vec::new())] };
            }
        }
    }
    types
}

fn members_of(enumeration: &TSEnumDeclaration<'_>) -> InputType {
    let mut next = 0.0;
    let values = enumeration.body.members.iter().filter_map(|member| {
        let value = member.initializer.as_ref().map_or_else(|| literal::number(next), literal::of)?;
        next = value.as_f64().map_or(next, |number| number + 1.0);
        Some(InputType::Literal { value })
    });
    InputType::Union { of: values.collect() }
}

#[derive(Clone, Copy)]
struct Reader<'r, 'a> {
    syntax: Option<&'r Syntax<'a>>,
    depth: u8,
}

impl<'a> Reader<'_, 'a> {
    fn annotation(self, annotation: Option<&TSTypeAnnotation<'a>>) -> InputType {
        annotation.map_or(InputType::Any, |annotation| self.shape(&annotation.type_annotation))
    }

    fn shape(self, ty: &TSType<'a>) -> InputType {
        if self.depth == DEEPEST {
            return InputType::Any;
        }
        let inner = Self { depth: self.depth + 1, ..self };
        let all = |types: &[TSType<'a>]| types.iter().map(|ty| inner.shape(ty)).collect();
        let plain = |name| InputType::named(name, Vec::new());
        match ty {
            TSType::TSNumberKeyword(_) => plain("number"),
            TSType::TSStringKeyword(_) | TSType::TSTemplateLiteralType(_) => plain("string"),
            TSType::TSBooleanKeyword(_) | TSType::TSTypePredicate(_) => plain("boolean"),
            TSType::TSBigIntKeyword(_) => plain("bigint"),
            TSType::TSObjectKeyword(_) | TSType::TSMappedType(_) => plain("object"),
            TSType::TSUndefinedKeyword(_) | TSType::TSVoidKeyword(_) => plain("undefined"),
            TSType::TSNullKeyword(_) => InputType::Literal { value: Value::Null },
            TSType::TSLiteralType(ty) => of_literal(&ty.literal),
            TSType::TSArrayType(array) => InputType::named("Array", vec![inner.shape(&array.element_type)]),
            TSType::TSTupleType(tuple) => {
                InputType::Tuple { of: tuple.element_types.iter().map(|item| inner.item(item)).collect() }
            }
            TSType::TSNamedTupleMember(member) => inner.item(&member.element_type),
            TSType::TSUnionType(union) => InputType::Union { of: all(&union.types) },
            // `string & { brand: 'id' }` is a string.
            TSType::TSIntersectionType(both) if both.types.first().is_some_and(TSType::is_keyword) => {
                inner.shape(&both.types[0])
            }
            TSType::TSIntersectionType(both) => InputType::Intersection { of: all(&both.types) },
            TSType::TSTypeLiteral(object) => inner.members(&object.members),
            TSType::TSFunctionType(function) => inner.function(Some(&function.return_type)),
            TSType::TSParenthesizedType(ty) => inner.shape(&ty.type_annotation),
            TSType::TSTypeOperatorType(ty) if ty.operator == TSTypeOperatorOperator::Keyof => plain("string"),
            TSType::TSTypeOperatorType(ty) => inner.shape(&ty.type_annotation),
            TSType::TSTypeReference(ty) => inner.reference(&ty.type_name, ty.type_arguments.as_deref()),
            _ => InputType::Any,
        }
    }

    fn item(self, item: &TSTupleElement<'a>) -> InputType {
        item.as_ts_type().map_or(InputType::Any, |ty| self.shape(ty))
    }

    fn function(self, result: Option<&TSTypeAnnotation<'a>>) -> InputType {
        InputType::Function { result: Box::new(self.annotation(result)) }
    }

    fn reference(self, name: &TSTypeName<'a>, arguments: Option<&TSTypeParameterInstantiation<'a>>) -> InputType {
        let name = match name {
            TSTypeName::IdentifierReference(name) => {
                let declaration = self.syntax.and_then(|syntax| syntax.declaration(name));
                if let Some(parameter) = declaration.and_then(|node| node.kind().as_ts_type_parameter()) {
                    return parameter.constraint.as_ref().map_or(InputType::Any, |bound| self.shape(bound));
                }
                name.name
            }
            TSTypeName::QualifiedName(name) => name.right.name,
            TSTypeName::ThisExpression(_) => return InputType::Any,
        };
        InputType::named(&name, arguments.iter().flat_map(|list| &list.params).map(|ty| self.shape(ty)).collect())
    }

    fn interface(self, interface: &TSInterfaceDeclaration<'a>) -> InputType {
        let own = self.members(&interface.body.body);
        if interface.extends.is_empty() {
            return own;
        }
        let bases = interface.extends.iter().map(|base| self.reference(&base.type_name, None));
        InputType::Intersection { of: bases.chain([own]).collect() }
    }

    fn members(self, members: &[TSSignature<'a>]) -> InputType {
        let mut fields = BTreeMap::new();
        for member in members {
            let (key, shape, optional) = match member {
                TSSignature::TSPropertySignature(it) => {
                    (&it.key, self.annotation(it.type_annotation.as_deref()), it.optional)
                }
                TSSignature::TSMethodSignature(it) => (&it.key, self.function(it.return_type.as_deref()), it.optional),
                TSSignature::TSCallSignatureDeclaration(call) => return self.function(call.return_type.as_deref()),
                TSSignature::TSIndexSignature(index) if members.len() == 1 => {
                    let key = InputType::named("string", Vec::new());
                    return InputType::named("Record", vec![key, self.annotation(Some(&index.type_annotation))]);
                }
                _ => continue,
            };
            fields.extend(
                key.static_name().map(|name| (name.into_owned(), if optional { shape.or_undefined() } else { shape })),
            );
        }
        InputType::Object { fields }
    }
}

fn of_literal(ty: &TSLiteral<'_>) -> InputType {
    let value = match ty {
        TSLiteral::BooleanLiteral(it) => it.value.into(),
        TSLiteral::NumericLiteral(it) => it.value.into(),
        TSLiteral::StringLiteral(it) => it.value.as_str().into(),
        _ => return InputType::Any,
    };
    InputType::Literal { value }
}
