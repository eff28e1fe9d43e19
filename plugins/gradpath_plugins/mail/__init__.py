"""Letters as mail: .eml files, and delivery over SMTP."""
