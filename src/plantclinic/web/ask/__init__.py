"""Questions and conversations."""
