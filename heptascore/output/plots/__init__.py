"""Charts, drawn without a display. Only this package and `results.charts` import matplotlib."""

import os
from importlib import import_module
from importlib.util import find_spec

# The values that Jupyter gives to MPLBACKEND, and the package that provides each backend.
_JUPYTER_BACKEND_PACKAGES = {
    "inline": "matplotlib_inline",
    "module://matplotlib_inline.backend_inline": "matplotlib_inline",
    "ipympl": "ipympl",
    "widget": "ipympl",
    "module://ipympl.backend_nbagg": "ipympl",
}


def _import_matplotlib_if_backend_is_missing() -> None:
    """Import matplotlib with MPLBACKEND unset, then restore it, if it names a Jupyter backend that is not installed.

    Jupyter's child processes inherit the variable, and matplotlib raises on import if that backend is missing.
    The charts need no backend.
    """
    backend = os.environ.get("MPLBACKEND", "")
    package = _JUPYTER_BACKEND_PACKAGES.get(backend.lower())
    if package is None or find_spec(package) is not None:
        return
    del os.environ["MPLBACKEND"]
    try:
        import_module("matplotlib")
    finally:
        os.environ["MPLBACKEND"] = backend


_import_matplotlib_if_backend_is_missing()
