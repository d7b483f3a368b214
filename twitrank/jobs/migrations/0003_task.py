from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("jobs", "0002_stopping")]

    operations = [migrations.RenameField("job", "function", "task")]
