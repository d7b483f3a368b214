"""Training the news models from what is stored."""
