"""Actor and Venue extraction against names that people marked in posts."""

from collections import Counter

from twitrank.text.bav import TermRole, find_terms

ROLES = {"PER": TermRole.ACTOR, "ORG": TermRole.ACTOR, "LOC": TermRole.VENUE, "GPE": TermRole.VENUE}


def _bare(name):
    return "".join(filter(str.isalnum, name))


def read_posts(path, language):
    """Each post's text, and its names as (role, name). Chinese nominals such as "the driver" are no names."""
    for block in path.read_text("utf-8").split("\n\n"):
        tokens, names = [], []
        for line in filter(None, block.split("\n")):
            token, _, label = line.rpartition("\t")
            token = token[:1] if language == "zh" else token
            tokens.append(token)
            if label != "O" and not label.endswith(".NOM"):
                if label.startswith("B") or not names:
                    names.append((ROLES[label[2:5]], []))
                names[-1][1].append(token)
        if tokens:
            text = "".join(tokens) if language == "zh" else " ".join(tokens).replace("@ ", "@")
            yield text, [(role, _bare("".join(parts))) for role, parts in names if parts != ["@"]]


def measure(posts, language, published=False):
    """F1 of exact names with the right role, for Actor and for Venue."""
    found, marked, right = Counter(), Counter(), Counter()
    for text, names in posts:
        got = {(term.role, _bare(term.written)) for term in find_terms(text, language, published=published)}
        found.update(role for role, _ in got)
        marked.update(role for role, _ in set(names))
        right.update(role for role, _ in got.intersection(names))
    return {role.value: 2 * right[role] / (found[role] + marked[role]) for role in (TermRole.ACTOR, TermRole.VENUE)}
