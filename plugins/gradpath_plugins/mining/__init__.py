"""Rules for people: mined from any tree, simplified, and tried on held-out graduates."""
