"""Files to statements and back."""
