"""The charts of the results."""

# That package handles an invalid MPLBACKEND, so it must be imported before any module here imports matplotlib.
import heptascore.output.plots  # noqa: F401
