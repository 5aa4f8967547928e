"""Search, entities and documents."""
