"""Long work, kept in the store and done in a process of its own."""
