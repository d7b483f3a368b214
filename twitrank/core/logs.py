import logging
import re

_SECRET = re.compile(
    r"(?i)(/join/|/welcome/|\bbearer\s+|(?:token|key|secret|password|jwt)[\"']?\s*[=:]\s*[\"']?)[^\s\"'&,]+"
    r"|(://[^\s/:@]*:)[^\s/@]+(?=@)"
)


def without_secrets(text: str) -> str:
    """Blank out one-time links, tokens, and passwords inside addresses."""
    return _SECRET.sub(lambda found: f"{found[1] or found[2]}[hidden]", text)


class SecretlessFormatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        if getattr(record, "status_code", 500) < 500:
            record.exc_info = None  # a refused request is no fault, and needs no traceback
        return without_secrets(super().format(record))
