"""Wisdom Ledger: what was said, by whom, and whether it held up."""
