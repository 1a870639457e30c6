"""The `mvad-names` command: one module a subcommand, each importing the library only when it runs."""
