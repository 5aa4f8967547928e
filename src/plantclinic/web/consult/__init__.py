"""The front page: a case, its result, and the prescription to take home."""
