"""Each server's public, read-only site. No Discord here."""
