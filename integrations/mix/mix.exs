defmodule Purity.MixProject do
  use Mix.Project

  def project do
    [
      app: :purity,
      version: "0.1.0",
      elixir: "~> 1.14",
      description: "Purity claims for Elixir, `mix purity`, and a Credo check",
      test_paths: ["tests"]
    ]
  end

  def application, do: []
end
