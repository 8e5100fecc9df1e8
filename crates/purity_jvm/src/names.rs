//! The few classes that the language itself knows about.

use std::sync::LazyLock;

use purity_ir::Name;

macro_rules! names {
    ($($constant:ident $text:literal,)*) => {
        $(pub(crate) static $constant: LazyLock<Name> = LazyLock::new(|| Name::new($text));)*
    };
}

names! {
    OBJECT "java.lang.Object",
    CLASS "java.lang.Class",
    ENUM "java.lang.Enum",
    MAP "java.util.Map",
    NOTHING "nothing",
    STRING "java.lang.String",
    THROWABLE "java.lang.Throwable",
}

/// The class that boxes a primitive.
pub(crate) fn boxed(primitive: &str) -> Option<Name> {
    Some(Name::new(match primitive {
        "boolean" => "java.lang.Boolean",
        "byte" => "java.lang.Byte",
        "char" => "java.lang.Character",
        "double" => "java.lang.Double",
        "float" => "java.lang.Float",
        "int" => "java.lang.Integer",
        "long" => "java.lang.Long",
        "short" => "java.lang.Short",
        _ => return None,
    }))
}
