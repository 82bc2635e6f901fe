"""`cached_property` without a lock.

Python 3.11's takes one lock for all instances. A thread that holds it and waits for the working precision would
deadlock with one that holds the working precision and reads the same property.
"""

# ruff: noqa: TID251
import functools
import sys
from typing import TYPE_CHECKING

__all__ = ["cached_property"]

if TYPE_CHECKING or sys.version_info >= (3, 12):
    from functools import cached_property
else:

    class cached_property(functools.cached_property):
        def __get__(self, instance, owner=None):
            return self if instance is None else instance.__dict__.setdefault(self.attrname, self.func(instance))
