"""Reading letters, and their forms as files."""
