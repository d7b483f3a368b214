from judging.imports.dispatch import Choices, import_path


def import_headlines(path, progress):
    return import_path(path, progress, Choices(headlines=True)).summary
