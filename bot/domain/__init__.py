"""The rules. No Discord, no SQL."""
