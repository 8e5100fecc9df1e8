//! TypeScript's types, as far as they say what a method call reaches.

use oxc::ast::ast::{
    BindingIdentifier, FormalParameters, TSImportTypeQualifier, TSInterfaceDeclaration, TSLiteral,
    TSMethodSignatureKind, TSSignature, TSTupleElement, TSType, TSTypeAliasDeclaration, TSTypeAnnotation, TSTypeName,
    TSTypeOperatorOperator, TSTypeParameterDeclaration, TSTypeParameterInstantiation,
};
use purity_ir::Name;

use super::Reader;
use crate::Style;
use crate::tree::{Annotation, BindingId, Node, NodeId, ShapeId, ShapeKind};

/// What lies deeper in a type is of no use, and is left unknown.
const MAX_TYPE_DEPTH: u32 = 12;

impl Reader<'_> {
    pub(super) fn annotation(&mut self, ty: &TSType<'_>) -> Annotation {
        self.annotation_at(ty, 0)
    }

    pub(super) fn optional_annotation(&mut self, annotation: Option<&TSTypeAnnotation<'_>>) -> Annotation {
        self.optional_at(annotation, 0)
    }

    fn optional_at(&mut self, annotation: Option<&TSTypeAnnotation<'_>>, depth: u32) -> Annotation {
        annotation.map_or(Annotation::Unknown, |found| self.annotation_at(&found.type_annotation, depth))
    }

    fn annotation_at(&mut self, ty: &TSType<'_>, depth: u32) -> Annotation {
        let depth = depth + 1;
        match ty {
            _ if depth > MAX_TYPE_DEPTH => Annotation::Unknown,
            TSType::TSNumberKeyword(_)
            | TSType::TSBigIntKeyword(_)
            | TSType::TSBooleanKeyword(_)
            | TSType::TSTypePredicate(_) => Annotation::Number,
            TSType::TSStringKeyword(_) | TSType::TSTemplateLiteralType(_) => Annotation::Text,
            TSType::TSNullKeyword(_)
            | TSType::TSUndefinedKeyword(_)
            | TSType::TSVoidKeyword(_)
            | TSType::TSNeverKeyword(_) => Annotation::Nullish,
            TSType::TSLiteralType(literal) => match literal.literal {
                // Nothing checks that a comment lists every word.
                TSLiteral::StringLiteral(ref word) if !self.is_in_comment => Annotation::Word(Name::new(&word.value)),
                TSLiteral::StringLiteral(_) | TSLiteral::TemplateLiteral(_) => Annotation::Text,
                _ => Annotation::Number,
            },
            TSType::TSArrayType(array) => Annotation::Array(Box::new(self.annotation_at(&array.element_type, depth))),
            TSType::TSTupleType(tuple) => {
                let elements = tuple.element_types.iter().map(|element| self.tuple_element(element, depth)).collect();
                Annotation::Array(Box::new(Annotation::Union(elements)))
            }
            TSType::TSUnionType(union) => {
                Annotation::Union(union.types.iter().map(|option| self.annotation_at(option, depth)).collect())
            }
            TSType::TSIntersectionType(intersection) => {
                let mut parts: Vec<_> = intersection.types.iter().map(|part| self.annotation_at(part, depth)).collect();
                // A branded string or number.
                if let Some(at) = parts
                    .iter()
                    .position(|part| matches!(part, Annotation::Text | Annotation::Word(_) | Annotation::Number))
                {
                    return parts.swap_remove(at);
                }
                let shape = self.tree.add_shape(ShapeKind::Interface, self.function());
                self.tree[shape].implements = parts;
                Annotation::Shape(shape)
            }
            TSType::TSParenthesizedType(inner) => self.annotation_at(&inner.type_annotation, depth),
            TSType::TSTypeOperatorType(operator) => match operator.operator {
                TSTypeOperatorOperator::Keyof => Annotation::Text,
                _ => self.annotation_at(&operator.type_annotation, depth),
            },
            TSType::TSFunctionType(function) => {
                self.function_type(&function.params, Some(&function.return_type), depth)
            }
            TSType::TSTypeLiteral(literal) => {
                let shape = self.tree.add_shape(ShapeKind::Interface, self.function());
                self.signatures(shape, &literal.members, depth);
                Annotation::Shape(shape)
            }
            TSType::TSTypeQuery(query) => query
                .expr_name
                .as_ts_type_name()
                .map_or(Annotation::Unknown, |name| Annotation::Of(self.type_name(name, Node::TypeName))),
            TSType::TSIndexedAccessType(access) => {
                let name = match &access.index_type {
                    TSType::TSLiteralType(literal) if let TSLiteral::StringLiteral(name) = &literal.literal => {
                        Some(Name::new(&name.value))
                    }
                    TSType::TSLiteralType(literal) if let TSLiteral::NumericLiteral(index) = &literal.literal => {
                        Some(index.value.to_string().into())
                    }
                    TSType::TSNumberKeyword(_) => None,
                    _ => return Annotation::Unknown,
                };
                Annotation::Part(Box::new(self.annotation_at(&access.object_type, depth)), name)
            }
            TSType::TSImportType(import) => {
                let module = self.import_node(&import.source.value, Style::Import, true);
                let name = import.qualifier.as_ref().map_or(module, |qualifier| self.qualified(module, qualifier));
                Annotation::Named(name, self.type_arguments(import.type_arguments.as_deref(), depth))
            }
            TSType::TSTypeReference(reference) => {
                self.reference_at(&reference.type_name, reference.type_arguments.as_deref(), depth)
            }
            _ => Annotation::Unknown,
        }
    }

    pub(super) fn function_type(
        &mut self,
        parameters: &FormalParameters<'_>,
        result: Option<&TSTypeAnnotation<'_>>,
        depth: u32,
    ) -> Annotation {
        let parts = std::iter::once(result).chain(parameters.items.iter().map(|it| it.type_annotation.as_deref()));
        Annotation::Function(parts.map(|part| self.optional_at(part, depth)).collect())
    }

    fn tuple_element(&mut self, element: &TSTupleElement<'_>, depth: u32) -> Annotation {
        match element {
            TSTupleElement::TSOptionalType(optional) => self.annotation_at(&optional.type_annotation, depth),
            TSTupleElement::TSNamedTupleMember(member) => self.tuple_element(&member.element_type, depth),
            other => other.as_ts_type().map_or(Annotation::Unknown, |ty| self.annotation_at(ty, depth)),
        }
    }

    pub(super) fn type_reference(
        &mut self,
        name: &TSTypeName<'_>,
        arguments: Option<&TSTypeParameterInstantiation<'_>>,
    ) -> Annotation {
        self.reference_at(name, arguments, 0)
    }

    fn reference_at(
        &mut self,
        name: &TSTypeName<'_>,
        arguments: Option<&TSTypeParameterInstantiation<'_>>,
        depth: u32,
    ) -> Annotation {
        if let (true, TSTypeName::IdentifierReference(identifier)) = (self.is_in_comment, name)
            && let Some(annotation) = super::jsdoc::loose_name(&identifier.name, arguments.is_some())
        {
            return annotation;
        }
        let arguments = self.type_arguments(arguments, depth);
        Annotation::Named(self.type_name(name, Node::TypeName), arguments)
    }

    pub(super) fn type_arguments(
        &mut self,
        arguments: Option<&TSTypeParameterInstantiation<'_>>,
        depth: u32,
    ) -> Box<[Annotation]> {
        arguments.into_iter().flat_map(|it| &it.params).map(|argument| self.annotation_at(argument, depth)).collect()
    }

    fn qualified(&mut self, module: NodeId, qualifier: &TSImportTypeQualifier<'_>) -> NodeId {
        self.nested(self.offset, |reader| match qualifier {
            TSImportTypeQualifier::Identifier(name) => reader.member(module, &name.name),
            TSImportTypeQualifier::QualifiedName(name) => {
                let outer = reader.qualified(module, &name.left);
                reader.member(outer, &name.right.name)
            }
        })
    }

    pub(super) fn type_name(&mut self, name: &TSTypeName<'_>, local: fn(BindingId) -> Node) -> NodeId {
        self.nested(self.offset, |reader| match name {
            TSTypeName::IdentifierReference(identifier) if reader.is_in_comment => {
                reader.top_level_name(&identifier.name, local)
            }
            TSTypeName::IdentifierReference(identifier) => match reader.symbol(identifier) {
                Some(symbol) => reader.reference(symbol, local),
                None => reader.add(Node::Global(Name::new(&identifier.name))),
            },
            TSTypeName::QualifiedName(name) => {
                let object = reader.type_name(&name.left, local);
                reader.member(object, &name.right.name)
            }
            TSTypeName::ThisExpression(_) => reader.add(Node::Nullish),
        })
    }

    fn signatures(&mut self, shape: ShapeId, signatures: &[TSSignature<'_>], depth: u32) {
        for signature in signatures {
            let (key, declared) = match signature {
                TSSignature::TSPropertySignature(property) => {
                    let declared = self.optional_at(property.type_annotation.as_deref(), depth);
                    (&property.key, declared.or_undefined_if(property.optional))
                }
                TSSignature::TSMethodSignature(getter) if getter.kind == TSMethodSignatureKind::Get => {
                    (&getter.key, self.optional_at(getter.return_type.as_deref(), depth))
                }
                TSSignature::TSMethodSignature(method) if method.kind == TSMethodSignatureKind::Method => {
                    (&method.key, self.function_type(&method.params, method.return_type.as_deref(), depth))
                }
                TSSignature::TSIndexSignature(index) => {
                    self.tree[shape].indexed = Some(self.optional_at(Some(&index.type_annotation), depth));
                    continue;
                }
                _ => continue,
            };
            if let Some(name) = key.static_name() {
                let member = self.tree[shape].members.entry(Name::new(&name)).or_default();
                member.declared = Some(declared);
                member.is_method = matches!(signature, TSSignature::TSMethodSignature(method) if method.kind == TSMethodSignatureKind::Method);
            }
        }
    }

    /// A type parameter stands for its bound.
    pub(super) fn generics(&mut self, generics: Option<&TSTypeParameterDeclaration<'_>>) -> Box<[BindingId]> {
        let declare = |parameter: &oxc::ast::ast::TSTypeParameter<'_>| {
            let binding = BindingId::new(parameter.name.symbol_id().index());
            // A default in a package says what most users get.
            let stand_in =
                parameter.default.as_ref().filter(|_| self.tree.is_declaration).or(parameter.constraint.as_ref());
            self.tree[binding].definition = Some(stand_in.map_or(Annotation::Unknown, |ty| self.annotation(ty)));
            binding
        };
        generics.into_iter().flat_map(|generics| &generics.params).map(declare).collect()
    }

    pub(super) fn type_alias(&mut self, alias: &TSTypeAliasDeclaration<'_>) {
        let binding = self.declare(&alias.id);
        self.tree[binding].type_parameters = self.generics(alias.type_parameters.as_deref());
        self.tree[binding].definition = Some(self.annotation(&alias.type_annotation));
    }

    /// Declarations of one name add to one shape.
    pub(super) fn named_interface(
        &mut self,
        name: &BindingIdentifier<'_>,
        generics: Option<&TSTypeParameterDeclaration<'_>>,
    ) -> ShapeId {
        let binding = self.declare(name);
        self.tree[binding].type_parameters = self.generics(generics);
        let shape = match self.tree[binding].definition {
            Some(Annotation::Shape(earlier)) => earlier,
            _ => self.tree.add_shape(ShapeKind::Interface, self.function()),
        };
        self.tree[binding].definition = Some(Annotation::Shape(shape));
        shape
    }

    pub(super) fn interface(&mut self, interface: &TSInterfaceDeclaration<'_>) {
        let shape = self.named_interface(&interface.id, interface.type_parameters.as_deref());
        for parent in &interface.extends {
            let parent = self.type_reference(&parent.type_name, parent.type_arguments.as_deref());
            self.tree[shape].implements.push(parent);
        }
        self.signatures(shape, &interface.body.body, 0);
    }
}
