"""What a job can be. Each has a message job_kind_KIND, and a template jobs/KIND.html for its `result`."""

KINDS: dict[str, str] = {}
"""The module whose `run(clinic, files, options)` does it. It must be safe to kill, and to run again."""
