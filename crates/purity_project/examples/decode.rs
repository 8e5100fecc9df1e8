//! Reads a project and lowers its functions, without analysing them: the floor for benchmarks.

use std::io::Write;

use purity_project::{Options, Part};
use rayon::prelude::*;

fn main() -> anyhow::Result<()> {
    rayon::ThreadPoolBuilder::new().stack_size(256 << 20).build_global()?;
    let paths = std::env::args_os().skip(1).map(Into::into).collect();
    let project = rayon::scope(|_| purity_project::load(&Options { paths, ..Options::default() }))?;
    for Part { frontend, .. } in project.parts.leak() {
        let instructions: usize =
            frontend.entries().par_iter().map(|entry| frontend.body(entry.function).instructions.len()).sum();
        writeln!(std::io::stdout(), "{instructions} instructions")?;
    }
    Ok(())
}
