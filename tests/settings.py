"""The product's settings on a scratch folder, with nothing that could reach another host."""

import atexit
import os
import shutil
import tempfile
from pathlib import Path

from twitrank.platforms.registry import APIS

_home = tempfile.mkdtemp(prefix="twitrank-test-")
atexit.register(shutil.rmtree, _home, ignore_errors=True)
for _name in [name for name in os.environ if name.startswith("TWITRANK_")]:
    del os.environ[_name]
os.environ["TWITRANK_HOME"] = _home

from twitrank.settings import *  # noqa: E402, F403
from twitrank.settings import DATABASES  # noqa: E402

# On disk, so that threads and live servers meet the same locking as in production.
_name = f"twitrank_test_{os.getpid()}"
DATABASES["default"]["TEST"] = {
    "NAME": _name if os.environ.get("DATABASE_URL", "").startswith("postg") else str(Path(_home) / _name)
}
DATABASES["default"]["CONN_MAX_AGE"] = 0
PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
WHITENOISE_AUTOREFRESH = True

globals().update({endpoint.setting: "" for api in APIS.values() for endpoint in api.endpoints})
PLATFORM_KEYS = {}
FETCH_PICTURES = False
