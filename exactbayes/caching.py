"""`cached_property` without a lock.

In Python 3.11, `functools.cached_property` takes one lock for all instances. The working precision of the numerical
routines has a lock too. A thread that holds the property's lock and waits for that of the precision would deadlock with
one that holds the lock of the precision and reads the same property.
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
