from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("queries", "0004_link_headlines")]

    operations = [
        migrations.RemoveField("headline", "suggestion"),
        migrations.AlterModelTable("feed", "feeds_feed"),
        migrations.AlterModelTable("headline", "feeds_headline"),
    ]
