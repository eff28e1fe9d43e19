"""The names of the core's own tables, which a plugin may not reach by SQL."""

BEHIND_VIEWS = {
    "stored_forecasts", "stored_letters", "stored_notes", "stored_artifacts", "stored_receipts",
    "shared_texts", "shared_letters", "shared_findings", "sweep_due",
}  # fmt: skip
CORE_TABLES = {
    "runs", "students", "notes", "forecasts", "findings", "letters", "artifacts", "statuses",
    "reviews", "deliveries", "events", "exports", "erased", "people", "holds_shown", "opt_outs",
    "sendings", "erasure_key", "edits", "superseded", "receipts", "provisional_people",
    *BEHIND_VIEWS,
}  # fmt: skip
"""Any other table is a plugin's. The built-in plugins have some, as others may."""
