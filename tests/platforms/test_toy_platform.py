import subprocess
import sys
from pathlib import Path

from tests.site import ROOT

FOLDER = Path(__file__).with_name("toy_platform")

# The registry is read as a process starts, so the checks need one of their own.
WITH_THE_FOLDER = """
import sys, pytest, twitrank.platforms
twitrank.platforms.__path__.append(sys.argv[1])
sys.exit(pytest.main([f"{sys.argv[1]}/checks.py", "--tb=short", "-p", "no:cacheprovider"]))
"""


def test_one_folder_adds_a_platform():
    run = subprocess.run([sys.executable, "-c", WITH_THE_FOLDER, FOLDER], cwd=ROOT, capture_output=True, text=True)
    assert run.returncode == 0 and "4 passed" in run.stdout, run.stdout + run.stderr
