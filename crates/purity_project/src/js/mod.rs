//! JavaScript and TypeScript projects.

mod disk;
mod packages;
mod resolve;
mod unbuilt;
mod workspace;

use std::path::{Path, PathBuf};

use purity_js::JavaScript;
use rayon::prelude::*;

pub(crate) use self::workspace::root_of;
use crate::{Knowledge, Options, Survey, has_extension, left_out, read_text, walk};

/// Those that are not read are sources all the same, and may write what they import.
pub(crate) const EXTENSIONS: &[&str] =
    &["js", "mjs", "cjs", "jsx", "ts", "mts", "cts", "tsx", "vue", "svelte", "astro", "mdx", "coffee"];

pub(crate) fn load(options: &Options, survey: &Survey, knowledge: &Knowledge) -> Option<JavaScript> {
    let named: Vec<_> = survey.tracked.files.iter().filter(|file| is_source(file)).cloned().collect();
    named.first()?;
    let roots = workspace::roots_around(&survey.paths);
    let around = walk::tracked(&roots).files;
    let is_kept = |file: &&PathBuf, root: Option<&Path>| root.is_none_or(|root| left_out::reason(file, root).is_none());
    let mut starts: Vec<_> = named.par_iter().filter(|file| is_kept(file, survey.root_of(file))).cloned().collect();
    if starts.is_empty() {
        // A package that ships only built code is that code.
        named.iter().all(|file| packages::folder_of(file).is_some()).then(|| starts.clone_from(&named))?;
    }
    let copies = built_copies(&survey.paths);
    let is_copy = |file: &Path| copies.iter().any(|folder| file.starts_with(folder));
    let others =
        around.par_iter().filter(|file| is_source(file) && !is_copy(file) && named.binary_search(file).is_err());
    starts.par_extend(
        others
            .filter(|file| is_kept(file, roots.iter().find(|root| file.starts_with(root)).map(PathBuf::as_path)))
            .cloned(),
    );
    let manifests = survey.tracked.files.iter().chain(&around).filter(|file| file.ends_with("package.json"));
    let resolvers =
        resolve::Resolvers::new(options, unbuilt::OwnPackages::new(manifests, [&survey.tracked.files, &around]));
    let disk = disk::Disk::new(options, resolvers, disk::Extent { named, paths: survey.paths.clone(), roots, copies });
    Some(JavaScript::new(Box::new(disk), &starts, knowledge.known.clone()))
}

/// Where a package keeps its build, if the paths lie in its `src`. That is a copy of them, with globals of its own.
fn built_copies(paths: &[PathBuf]) -> Vec<PathBuf> {
    let sources = paths.iter().flat_map(|path| path.ancestors()).filter(|folder| folder.ends_with("src"));
    let outputs = |source: &Path| {
        let manifest = read_text(&source.with_file_name("package.json")).unwrap_or_default();
        let main = serde_json::from_str::<serde_json::Value>(&manifest).unwrap_or_default()["main"].take();
        let folder = main.as_str()?.trim_start_matches("./").split('/').next()?;
        ["build", "dist"].contains(&folder).then(|| source.with_file_name(folder))
    };
    sources.filter_map(outputs).collect()
}

/// Whether a file is read as it is, with no build.
pub fn is_script(path: &Path) -> bool {
    has_extension(path, EXTENSIONS)
}

/// A page is one if it has a module written in it.
fn is_source(path: &Path) -> bool {
    let imports =
        |page: String| page.contains("import") && ["\"module\">", "'module'>"].iter().any(|it| page.contains(it));
    is_script(path) && !is_declarations(path) || has_extension(path, &["html"]) && read_text(path).is_ok_and(imports)
}

pub(crate) fn is_declarations(path: &Path) -> bool {
    purity_js::source_type(path).is_typescript_definition()
}
