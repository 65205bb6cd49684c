"""What is owed, and sending it once."""
