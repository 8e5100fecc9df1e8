defmodule Purity.MixProject do
  use Mix.Project

  def project do
    [
      app: :purity,
      version: "0.1.0",
      elixir: "~> 1.14",
      description: "Purity claims for Elixir, `mix purity`, and a Credo check",
      test_paths: ["tests"],
      deps: deps()
    ]
  end

  def application, do: []

  # Naming Credo makes a host project that has it compile it first. Only Hex can resolve the name,
  # and this project's own tests do without it.
  defp deps do
    if Mix.env() == :prod and Code.ensure_loaded?(Hex),
      do: [{:credo, "~> 1.7", optional: true, runtime: false}],
      else: []
  end
end
