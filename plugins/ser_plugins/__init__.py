"""The built-in plugins. The engine finds them only through entry points."""
