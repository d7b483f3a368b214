from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("posts", "0007_store_state")]

    operations = [migrations.RemoveField("import", "queries")]
