"""Indexes on a Milvus server. pymilvus is imported only when the server is first called."""
