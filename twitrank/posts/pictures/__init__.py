"""Pictures reach a reader only through this server, which fetches them, draws them anew, and keeps a bounded cache."""
