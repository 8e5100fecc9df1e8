Code.require_file("host.exs", __DIR__)
ExUnit.start(timeout: 120_000)
