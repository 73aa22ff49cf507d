"""The settings: one typed table, and reading and writing `cabinet.toml`."""
