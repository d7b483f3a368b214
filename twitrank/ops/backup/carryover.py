"""What a restore takes over from the site that it replaces."""

from contextlib import suppress
from dataclasses import dataclass, field

from django.db import DatabaseError
from django.db.models import Model

from twitrank.core.progress import Progress
from twitrank.ops.backup.contents import kept_models, own_models
from twitrank.ops.backup.sequences import raise_sequences, used_ids
from twitrank.ops.schema import is_behind


@dataclass
class Carryover:
    rows: dict[type[Model], list[Model]] = field(default_factory=dict)
    used_ids: dict[str, int] = field(default_factory=dict)

    @classmethod
    def read(cls) -> "Carryover":
        return cls({model: list(model._base_manager.all()) for model in kept_models()}, used_ids(own_models()))

    @classmethod
    def salvage(cls, progress: Progress) -> "Carryover":
        """As much as a damaged file gives up. One that awaits a migration has its rows in another form."""
        saved = cls()
        with suppress(DatabaseError):
            if not is_behind():
                for model in kept_models():
                    with suppress(DatabaseError):
                        saved.rows[model] = list(model._base_manager.all())
                saved.used_ids = used_ids(own_models())
        if lost := [str(model._meta.verbose_name_plural) for model in kept_models() if model not in saved.rows]:
            progress.log(f"These could not be taken over from the damaged file: {', '.join(lost)}.")
        return saved

    def write(self) -> None:
        for model, rows in self.rows.items():
            model._base_manager.bulk_create(rows, batch_size=500, ignore_conflicts=True)
        raise_sequences(own_models(), self.used_ids)
