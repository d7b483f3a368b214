class UserError(Exception):
    """A failure that the user can put right. Its message names the cause in one line, and is shown as it is."""
