def counted(count: int, noun: str) -> str:
    """Such as "1 day" and "1,200 days"."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"
