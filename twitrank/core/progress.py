from typing import Any


class Progress:
    """How long work tells its caller where it is. This one is silent; commands and jobs have their own."""

    def __init__(self) -> None:
        # What the work needs in order to resume. A job gets back whatever it last saved.
        self.checkpoint: dict[str, Any] = {}

    def report(self, done: int, total: int | None = None, message: str = "") -> None:
        """Cheap enough to call often. In a job that was cancelled, it raises."""

    def log(self, line: str) -> None:
        """Keep a line that the user should read."""

    def save_checkpoint(self) -> None:
        """Make `checkpoint` outlive this process."""

    def forbid_cancel(self) -> None:
        """Call before a step that cannot be taken back, in its transaction if it has one.

        In a job that was cancelled, it raises. Otherwise the job cannot be cancelled for the rest of this run.
        """
