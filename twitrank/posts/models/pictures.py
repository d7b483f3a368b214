from django.db import models


class CachedPicture(models.Model):
    """A picture as readers get it. It is in the database so that erasing a post reaches every web server's copy."""

    in_backups = False

    id = models.BigIntegerField(primary_key=True)  # a digest of its address
    fetched_at = models.DateTimeField()
    retry_at = models.DateTimeField(null=True)  # set if it could not be had
    size = models.IntegerField()
    small = models.BinaryField()
    large = models.BinaryField()

    class Meta:
        indexes = [models.Index(fields=["fetched_at", "size"], name="pictures_by_age")]
