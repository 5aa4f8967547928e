"""A whole home as one ZIP file, which either engine can write and read."""
