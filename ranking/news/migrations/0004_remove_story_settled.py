from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("news", "0003_record_earlier_decisions")]

    operations = [migrations.RemoveField(model_name="story", name="settled")]
