from pathlib import Path


def lines_of(file_name: str) -> list[str]:
    """The lines of a file in every language's folder that has it, without comments."""
    paths = sorted(Path(__file__).with_name("languages").glob(f"*/{file_name}"))
    return [line for path in paths for line in path.read_text("utf-8").splitlines() if not line.startswith("#")]
