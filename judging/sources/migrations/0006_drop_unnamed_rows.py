from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("sources", "0005_name_the_platforms")]
    operations = [migrations.DeleteModel("Spending"), migrations.DeleteModel("StreamState")]
