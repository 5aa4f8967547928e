"""The web app and the REST API. Each folder is one part of both: its `pages`, and its `api`."""
