"""The `umpi` command, one module for each subcommand."""
