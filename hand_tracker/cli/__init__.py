"""The `hand-tracker` command: one module per subcommand."""
