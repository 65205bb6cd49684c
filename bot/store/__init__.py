"""Tables, queries and transactions, by subject."""
