"""One action from an empty site to a live news page, with no key."""
