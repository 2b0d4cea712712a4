"""Programs that some tests need. Without one they skip, except where CI is set: there they fail."""

import os
import shutil

import pytest

from tests.servers import postgres_programs

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")

needs_postgres = pytest.mark.skipif(not postgres_programs() and not os.environ.get("CI"), reason="No PostgreSQL")
needs_chromium = pytest.mark.skipif(not CHROMIUM and not os.environ.get("CI"), reason="No Chromium on the PATH")
