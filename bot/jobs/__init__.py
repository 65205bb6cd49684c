"""Long work that survives a restart: reading feeds, and turning episodes into proposals."""
