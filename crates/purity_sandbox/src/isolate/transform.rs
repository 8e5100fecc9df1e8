//! TypeScript and JSX to the JavaScript that `QuickJS` reads.

use std::path::Path;

use oxc::allocator::Allocator;
use oxc::codegen::{Codegen, CodegenOptions};
use oxc::semantic::SemanticBuilder;
use oxc::span::SourceType;
use oxc::transformer::{JsxRuntime, TransformOptions, Transformer};
use purity_js::with_stack_for;

use crate::syntax::parse;

/// For each token of the output, in order, its line and column and the line that it came from. All count from 0.
pub struct Lines(Vec<((u32, u32), u32)>);

impl Lines {
    /// All count from 1.
    pub fn original(&self, line: u32, column: u32) -> u32 {
        let line = line.saturating_sub(1);
        let on_line = &self.0[self.0.partition_point(|&((at, _), _)| at < line)..];
        let before = on_line.partition_point(|&(at, _)| at < (line, column));
        on_line.get(before.saturating_sub(1)).map_or(0, |&(_, original)| original) + 1
    }
}

pub fn to_plain_javascript(path: &Path, source: &str, source_type: SourceType) -> Result<(String, Lines), String> {
    with_stack_for(source, || {
        let allocator = Allocator::default();
        let mut program = parse(&allocator, source, source_type)?;

        let mut options = TransformOptions::default();
        options.decorator.legacy = true;
        // The transformer heeds a `@jsx` comment only in this mode.
        if program.comments.iter().any(|comment| comment.span.source_text(source).contains("@jsx ")) {
            options.jsx.runtime = JsxRuntime::Classic;
        }
        let scoping = SemanticBuilder::new().with_enum_eval(true).build(&program).semantic.into_scoping();
        let transformed = Transformer::new(&allocator, path, &options).build_with_scoping(scoping, &mut program);
        if let Some(error) = transformed.diagnostics.errors().next() {
            return Err(error.message.to_string());
        }

        let options = CodegenOptions { source_map_path: Some(path.to_owned()), ..CodegenOptions::default() };
        let output = Codegen::new().with_options(options).build(&program);
        let tokens = output.map.iter().flat_map(|map| map.get_tokens().collect::<Vec<_>>());
        let lines = tokens.map(|token| ((token.get_dst_line(), token.get_dst_col()), token.get_src_line())).collect();
        Ok((output.code, Lines(lines)))
    })?
}
