from django.db import models

from twitrank.posts.models import Post


class PostVector(models.Model):
    """A post's sentence vector, a signed byte a dimension. Only the boosted ranker reads these."""

    post = models.OneToOneField(Post, models.CASCADE, primary_key=True, related_name="vector")
    encoder = models.IntegerField()  # a checksum of the encoder's name: vectors of two encoders cannot be compared
    values = models.BinaryField()

    def __str__(self) -> str:
        return f"Vector of post {self.pk}"
