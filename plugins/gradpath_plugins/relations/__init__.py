"""The relation builders, and the command that shows what they built."""
