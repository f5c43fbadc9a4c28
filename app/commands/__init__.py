"""The commands. Each imports heavy code only when it runs, and its docstring is its help."""
