"""Transcript in, proposals out. Their words are cut from it, and never written."""
