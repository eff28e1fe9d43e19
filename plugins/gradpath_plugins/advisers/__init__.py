"""The built-in advisers, each of which finds one kind of thing to tell a student."""
