"""The built-in analyses, and the command that shows them."""
