from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("posts", "0005_tombstones")]

    operations = [migrations.RemoveField("batch", "changes"), migrations.RemoveField("batch", "seen")]
