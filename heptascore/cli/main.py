"""The entry point: set up the process, and run the Typer application."""

import gc
import os
import signal
import sys

from heptascore.cli import exit_codes
lazy from heptascore.cli.app import app


def main() -> None:
    _configure_environment()
    # Imports create most of a short run's objects, and none of them is garbage.
    gc.set_threshold(200_000)
    _install_signal_handlers()
    _replace_closed_streams()
    try:
        app(prog_name="heptascore", windows_expand_args=False)
    except KeyboardInterrupt:
        sys.exit(exit_codes.INTERRUPTED)
    except OSError as error:  # from printing the help
        print(f"Error: Cannot write the output: {error.strerror}.", file=sys.stderr)
        os._exit(exit_codes.ERROR)
    finally:
        # The process is ending, so a last garbage collection would only delay it.
        gc.freeze()


def _configure_environment() -> None:
    # The matrices are small: a pool of BLAS threads would cost more to start than it could save.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Jupyter passes its backend to child processes, and matplotlib fails to import if that is not installed.
    # A command only saves charts to files, so it needs no backend.
    os.environ.pop("MPLBACKEND", None)


def _install_signal_handlers() -> None:
    """Make SIGTERM and SIGHUP raise `KeyboardInterrupt`, so that a temporary output file is removed."""
    for name in ("SIGTERM", "SIGHUP"):
        signal_number = getattr(signal, name, None)
        if signal_number is not None and signal.getsignal(signal_number) != signal.SIG_IGN:
            signal.signal(signal_number, signal.default_int_handler)


def _replace_closed_streams() -> None:
    """Open the null device for each closed standard stream, so that input is empty and notices are discarded.

    Standard output is opened read-only: a write must fail, so that no result is lost without an error.
    """
    streams = (("stdin", "r", os.O_RDONLY), ("stdout", "w", os.O_RDONLY), ("stderr", "w", os.O_WRONLY))
    for name, mode, open_flags in streams:
        if getattr(sys, name) is None:
            setattr(sys, name, os.fdopen(os.open(os.devnull, open_flags), mode))
