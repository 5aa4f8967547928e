"""Registers, entries from documents and their review, bans and blocks."""
