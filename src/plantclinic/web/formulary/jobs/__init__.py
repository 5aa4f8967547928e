"""The formulary's long work. Each module is one kind of job."""
