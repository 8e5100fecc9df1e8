//! The models of libraries.

use super::{report, tool, verdicts};
use crate::workspace;

#[test]
fn presets() {
    workspace().markdown(include_str!("../../suites/beam/libraries.md")).compiled().assert_verdicts();
}

/// A library that keeps a context as Decimal does.
const DECIMAL: &str = "
    defmodule Decimal.Context do
      def get, do: Process.get(:context)
      def set(context), do: Process.put(:context, context)
    end
    defmodule Decimal do
      def add(a, b), do: {a + b, Decimal.Context.set(Decimal.Context.get())}
    end";

#[test]
fn a_dependency_switches_its_models_on_and_its_setting_is_constant_until_it_is_set() {
    let project = workspace()
        .file("decimal.ex", DECIMAL)
        .file("sums.ex", "defmodule Sums do\n  def double(n), do: Decimal.add(n, n)\nend\n")
        .file("setup.ex", "defmodule Setup do\n  def start, do: Decimal.Context.set(:exact)\nend\n");
    tool(&project, "elixirc -o library decimal.ex");
    tool(&project, "elixirc -pa library -o sums sums.ex");
    tool(&project, "elixirc -pa library -o setup setup.ex");
    assert_eq!(verdicts(&report(&project, &["sums", "--deps", "library"])), ["Sums.double/1 pure"]);
    let with_setter = report(&project, &["sums", "--deps", "library", "--deps", "setup"]);
    assert_eq!(verdicts(&with_setter), ["Sums.double/1 impure"]);
    assert!(verdicts(&report(&project, &["library"])).contains(&"Decimal.add/2 impure".to_owned()));
}
