"""The catalog's schema, and the queries that read it."""
