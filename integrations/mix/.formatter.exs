[inputs: ["{mix,.formatter}.exs", "{lib,tests}/**/*.{ex,exs}"], line_length: 120]
