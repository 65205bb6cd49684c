"""Cards as members see them. This package draws, and handles no press."""
