//! What to tell the user about gaps in the analysis, and how to close them.

use purity_frontend::Missing;
use purity_ir::{Class, Name};

use crate::names::{module_label, module_of};
use crate::{Beam, claims};

pub(crate) fn stale(beam: &Beam) -> Vec<String> {
    claims::out_of_date(beam).into_iter().map(|it| format!("{} {}", it.id, it.reason)).collect()
}

pub(crate) fn missing(beam: &Beam) -> Missing {
    let needs_elixir = beam.library.project().iter().any(|unit| unit.is_elixir);
    let cure = if !beam.library.contains("lists") {
        "Erlang/OTP was not found: put `erl` on PATH, or name its `lib` folder with --deps"
    } else if needs_elixir && !beam.library.contains("Elixir.Kernel") {
        "Elixir was not found: put `elixir` on PATH, or name its `lib` folder with --deps"
    } else {
        "name the folder that holds their modules with --deps"
    };
    let namespace = |id: Name| (id, id.split(['.', ':']).next().unwrap_or_default().to_owned());
    Missing { packages: beam.missing.sorted().into_iter().map(namespace).collect(), are_imported: false, cure }
}

/// See [`purity_frontend::Frontend::advice`].
pub(crate) fn advice(beam: &Beam, class: Class, origin: &str) -> Option<String> {
    match class {
        Class::DynamicCall => origin.strip_prefix("<module>:").map(|callback| {
            format!("declare `{callback}` as a callback of a behaviour that each such module implements")
        }),
        Class::Unknown if !origin.contains(' ') => {
            let unit = beam.library.unit(&module_of(origin)?)?;
            Some(if unit.has_undeclared_nifs || unit.module.functions.iter().all(|function| function.native) {
                format!("list the native functions of `{}` in its `nifs` attribute", module_label(&unit.name))
            } else {
                format!("`{origin}` is native or undefined: describe it under `[known]` in purity.toml")
            })
        }
        _ => None,
    }
}
