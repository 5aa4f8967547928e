"""The long work on records. Each module is one kind of job."""
