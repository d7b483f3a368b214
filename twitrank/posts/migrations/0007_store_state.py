from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("posts", "0006_lean_batches")]

    operations = [migrations.RenameModel("Tally", "StoreState")]
