"""Arrays in, coefficients out. A learner that is our own says why at its top.

Libraries that train are imported where they are called, since most processes only score.
"""
