"""The `conformance` command. Each public module here is one subcommand and has `command` or `app`.

They import the machinery inside their functions, so that `--help` and `explain` answer at once.
"""

import gc
import io
import signal
import sys
from contextlib import suppress
from typing import Annotated

import typer

from conformance import __version__
from conformance.errors import CannotRun
from conformance.text import printable
from reference.discovery import modules_of


class _Output(io.TextIOWrapper):
    """A reader that leaves early, as `head` does, must not change the exit status."""

    def write(self, text: str) -> int:
        with suppress(BrokenPipeError):
            super().write(text)
        return len(text)

    def flush(self) -> None:
        with suppress(BrokenPipeError):
            super().flush()


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"mortie-stt-conformance {__version__}")
        raise typer.Exit


def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version.")
    ] = False,
) -> None:
    """Test implementations and validate datasets of mortie 1.x and STT packed format 3.

    Exit status: 0 conforms, 1 does not, 2 the tool could not do its job.
    """


def build_app() -> typer.Typer:
    app = typer.Typer(
        no_args_is_help=True, add_completion=False, rich_markup_mode=None, pretty_exceptions_enable=False
    )
    app.callback()(_root)
    for module in modules_of(__name__, private=False):
        name = module.__name__.removeprefix(f"{__name__}.")
        if hasattr(module, "command"):
            app.command(name)(module.command)
        elif hasattr(module, "app"):
            app.add_typer(module.app, name=name)
    return app


def main() -> None:
    # A CI job that is cancelled gets the same clean-up as Ctrl-C.
    for name in ("SIGTERM", "SIGHUP"):
        if hasattr(signal, name) and signal.getsignal(getattr(signal, name)) == signal.SIG_DFL:
            signal.signal(getattr(signal, name), signal.default_int_handler)
    for name in ("stdout", "stderr"):
        if isinstance(stream := getattr(sys, name), io.TextIOWrapper):
            setattr(
                sys, name, _Output(stream.buffer, stream.encoding, "backslashreplace", line_buffering=True)
            )
    # By default the collector walks the loaded cases again and again, and finds nothing.
    gc.set_threshold(50_000)
    try:
        build_app()(prog_name="conformance")
    except (CannotRun, OSError) as error:
        print(f"conformance: {printable(str(error))}", file=sys.stderr)
        sys.exit(2)
    except Exception:
        # Python's own status for this would be 1, which means "does not conform".
        sys.excepthook(*sys.exc_info())
        print("conformance: this is a fault in the tool, and no verdict. Please report it.", file=sys.stderr)
        sys.exit(2)
