import string

_BASE62 = string.digits + string.ascii_lowercase + string.ascii_uppercase


def canonical_id(post_id: str) -> str:
    """The id in digits. Weibo also writes each group of seven digits as four in base 62."""
    if len(post_id) > 11 or post_id.isdigit() or not (post_id.isascii() and post_id.isalnum()):
        return post_id
    number = 0
    padded = post_id.rjust(12, "0")
    for start in (0, 4, 8):
        group = 0
        for character in padded[start : start + 4]:
            group = group * 62 + _BASE62.index(character)
        if group >= 10**7:
            return post_id
        number = number * 10**7 + group
    return str(number)
