"""Review: approving and holding letters, with a record of who did what."""
