"""The `dagproof` command: finding the subcommand, and turning errors into exit statuses."""

import io
import os
import signal
import sys
from importlib import import_module
from pathlib import Path
from typing import Any

import click

from ..errors import DagproofError
from .options import keep_inputs

BAD_INPUT, INTERRUPTED = 2, 130


class _Context(click.Context):
    def invoke(self, callback: Any, /, *args: Any, **kwargs: Any) -> Any:
        keep_inputs(self.params)
        return super().invoke(callback, *args, **kwargs)


class _Commands(click.Group):
    """Imports only the command that runs, so that a small question starts quickly."""

    def list_commands(self, ctx: click.Context) -> list[str]:
        return sorted(path.stem for path in Path(__file__).with_name("commands").glob("[a-z]*.py"))

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = import_module(f".commands.{cmd_name}", __package__).command
        command.context_class = _Context
        return command

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        # click would cut each summary at the end of its first line.
        found = ((name, self.get_command(ctx, name)) for name in self.list_commands(ctx))
        with formatter.section("Commands"):
            formatter.write_dl([(name, c.get_short_help_str(200)) for name, c in found if c])

    def invoke(self, ctx: click.Context) -> Any:
        # Caught here, before click would turn a closed pipe into status 1.
        status = 0
        try:
            status = super().invoke(ctx)
            sys.stdout.flush()
        except BrokenPipeError:
            os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return status


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="dagproof", prog_name="dagproof")
def _dagproof() -> None:
    """Exact answers about causal Bayesian networks."""


def main(arguments: list[str] | None = None) -> int:
    """Run a command line and return its exit status."""
    interrupted = False

    def interrupt(*_: object) -> None:
        nonlocal interrupted
        interrupted = True
        raise KeyboardInterrupt

    if is_ours := signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, interrupt)
    try:
        status = _dispatch(arguments)
    except (click.Abort, KeyboardInterrupt):
        return INTERRUPTED
    except Exception:
        if not interrupted:  # during an import, Ctrl-C can arrive as any other exception
            raise
    finally:
        if is_ours:
            signal.signal(signal.SIGINT, signal.default_int_handler)
    return INTERRUPTED if interrupted else status


def _dispatch(arguments: list[str] | None) -> int:
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # its threads only slow the start
    sys.set_int_max_str_digits(0)  # exact answers can be long
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        return _dagproof.main(arguments, "dagproof", standalone_mode=False) or 0
    except click.exceptions.NoArgsIsHelpError as error:
        print(error.format_message())
        return 0
    except click.ClickException as error:
        return _refuse(" ".join(error.format_message().split()))
    except DagproofError as error:
        return _refuse(str(error))
    except MemoryError:
        return _refuse("out of memory")
    except OSError as error:
        return _refuse(str(error))


def _refuse(reason: str) -> int:
    print(f"dagproof: {reason}", file=sys.stderr)
    return BAD_INPUT
