"""Pages for advisers and students."""
