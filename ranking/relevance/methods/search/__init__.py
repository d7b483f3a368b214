"""From a search's words to its results. Readers get this, and reports and the retraining gate measure it.

`matches` gathers the posts and works out the `event`; `order` ranks them, with a `first_pass` where they are many; and
`folding` puts posts that say the same under the best of them.
"""
