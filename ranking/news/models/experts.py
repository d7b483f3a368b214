"""Experts, and what an admin decides about them."""
