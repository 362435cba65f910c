"""Standing in for modules that exist only on a Pi."""

import sys
from contextlib import contextmanager


@contextmanager
def standing_in(modules, forgetting=()):
    """Put `modules` in place, and have the packages in `forgetting` imported afresh.

    Unlike `mock.patch.dict`, this leaves alone whatever else gets imported meanwhile.
    """

    def take_out():
        names = [
            name
            for name in list(sys.modules)
            if name in modules or any(f"{name}.".startswith(f"{top}.") for top in forgetting)
        ]
        return {name: sys.modules.pop(name) for name in names}

    before = take_out()
    sys.modules.update(modules)
    try:
        yield
    finally:
        take_out()
        sys.modules.update(before)
