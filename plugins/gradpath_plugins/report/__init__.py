"""The office's report, for a dean."""
