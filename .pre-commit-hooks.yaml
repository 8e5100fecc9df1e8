- id: purity
  name: purity
  description: Fails when a claim of purity is not kept. Needs `purity` on PATH.
  entry: purity check
  language: system
  # An edit to any file can break a claim in another, so the whole project is checked.
  pass_filenames: false
  files: '\.([cm]?[jt]sx?|exs?|[eh]rl|gleam|java|kt)$|(^|/)purity(\.toml|-baseline\.json)$'
