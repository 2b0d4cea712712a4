"""A course's whole `dodo.py` is `from packcore.dodo import *`."""

from packcore.build.config import DOIT_CONFIG
from packcore.build.loading import task_packcore

__all__ = ["DOIT_CONFIG", "task_packcore"]
