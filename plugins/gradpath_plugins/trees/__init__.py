"""What the tree plugins share."""
