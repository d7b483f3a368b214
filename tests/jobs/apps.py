from django.apps import AppConfig


class TasksConfig(AppConfig):
    name = "tests.jobs"
    label = "test_tasks"
