"""Privacy: a student's data, its erasure and retention, opting out, and copies without names."""
