"""News feeds and files of headlines: what outlets report, for suggested queries and for choosing experts."""
