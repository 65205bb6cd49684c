"""The `wisdom-ledger` program. Each command imports only what it needs, to start quickly."""

import argparse
import asyncio
import gc
import os
import socket
import sys
from collections.abc import Callable
from pathlib import Path

from bot.domain.errors import Refusal
from bot.domain.statements import Kind
from bot.domain.text import LARGEST_ID
from bot.settings import BadSetting, Settings

# `check` exits with 1 for a quote that does not pass, so errors have their own codes.
EXIT_REFUSED = 2
EXIT_BAD_SETTING = 78
EXIT_INTERRUPTED = 130


def main() -> None:
    arguments = _parser().parse_args()
    # A quote must not crash a terminal that cannot show it.
    for stream in (sys.stdout, sys.stderr):
        stream.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        sys.exit(_dispatch(arguments))
    except Refusal as refusal:
        print(refusal, file=sys.stderr)
        sys.exit(EXIT_BAD_SETTING if isinstance(refusal, BadSetting) else EXIT_REFUSED)
    except KeyboardInterrupt:
        sys.exit(EXIT_INTERRUPTED)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        sys.exit(EXIT_REFUSED)
    finally:
        gc.freeze()  # Spares the exit a last, slow look for garbage.


def _dispatch(arguments: argparse.Namespace) -> int:
    match arguments.command:
        case "check":
            from bot.terminal.check import check_command

            return check_command(
                arguments.transcript,
                arguments.quote,
                arguments.quotes,
                arguments.speaker,
                arguments.json,
                arguments.strict,
            )
        case "propose":
            from bot.terminal.propose import propose_command

            propose_command(
                arguments.file,
                arguments.said,
                arguments.kind,
                arguments.count,
                arguments.json,
                Settings.load().language_model,
            )
        case "run":
            from bot import logs, run

            settings = Settings.load()
            model = settings.language_model
            logs.configure(settings.token, key=model.key if model else "")
            asyncio.run(run.until_stopped(run.run(settings)))
        case "web":
            from bot import logs, run
            from bot.web.server import serve_alone

            logs.configure()
            asyncio.run(run.until_stopped(serve_alone(Settings.load())))
        case "doctor":
            from bot.doctor import doctor

            return asyncio.run(doctor(arguments.channel))
        case "adopt":
            from bot.terminal.adopt import adopt

            asyncio.run(adopt(Settings.load(), everything=arguments.all))
        case "source":
            from bot.terminal.sources import add_sources

            return 0 if asyncio.run(add_sources(Settings.load(), arguments)) else EXIT_REFUSED
        case "transcribe":
            from bot.terminal.transcribe import transcribe_command

            model_name = Settings.load().speech_model
            asyncio.run(transcribe_command(arguments.audio, model_name, arguments.name))
        case "demo":
            _demo(arguments.port, not arguments.no_browser)
        case _:
            from bot.terminal import data

            asyncio.run(data.COMMANDS[arguments.command](Settings.load(), arguments))
    return 0


def _demo(port: int | None, open_browser: bool) -> None:
    if port:
        try:
            socket.create_server(("127.0.0.1", port)).close()
        except (OSError, OverflowError):
            raise Refusal(f"The demo cannot use port {port}; choose another with --port.") from None
    try:
        from bot.demo import demo
    except ModuleNotFoundError:
        raise Refusal(
            "The demo needs an extra: in the project's folder, run pip install '.[demo]'."
        ) from None
    from bot.run import until_stopped

    try:
        asyncio.run(until_stopped(demo(port, open_browser=open_browser)))
    except OSError:
        raise Refusal("The demo could not open its port; choose another with --port.") from None


def _discord_id(what: str) -> Callable[[str], int]:
    def number(text: str) -> int:
        if not (text.isdecimal() and 0 < int(text) <= LARGEST_ID):
            raise argparse.ArgumentTypeError(f"give the number from Copy {what} ID in Discord")
        return int(text)

    return number


_server_id, _channel_id = _discord_id("Server"), _discord_id("Channel")


def _parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="wisdom-ledger",
        description=(
            "A Discord bot that keeps what was said, and comes back to ask whether it held up."
        ),
        epilog="Settings come from the environment or a .env file: DISCORD_TOKEN and DATABASE_URL.",
    )
    commands = parser.add_subparsers(dest="command", required=True)
    commands.add_parser("run", help="run the bot")
    commands.add_parser("web", help="serve the web site alone, on WEB_PORT; needs no token")

    doctor = commands.add_parser("doctor", help="check the installation; exits 0 only on a pass")
    doctor.add_argument(
        "--channel", type=_channel_id, metavar="ID", help="also post there, and clear up after"
    )

    adopt = commands.add_parser(
        "adopt", help="move the servers that this token's bot is in to its application"
    )
    adopt.add_argument(
        "--all", action="store_true", help="the others too, which are then deleted after 30 days"
    )

    demo = commands.add_parser("demo", help="try the bot in a browser, with no token or network")
    demo.add_argument("--port", type=int, help="a fixed port on 127.0.0.1")
    demo.add_argument(
        "--no-browser", action="store_true", help="print the address without opening it"
    )

    check = commands.add_parser(
        "check", help="check quotes against a transcript; exits 0 only on a pass"
    )
    check.add_argument("transcript", type=Path)
    what = check.add_mutually_exclusive_group(required=True)
    what.add_argument("--quote", metavar="TEXT")
    what.add_argument(
        "--quotes", type=Path, metavar="FILE", help="JSON Lines of quote and, optionally, speaker"
    )
    check.add_argument("--speaker", metavar="NAME")
    check.add_argument("--json", action="store_true", help="print one JSON line for each quote")
    check.add_argument("--strict", action="store_true", help="fail a quote that has a caveat")

    propose = commands.add_parser("propose", help="find predictions and claims in a transcript")
    propose.add_argument("file", type=Path, metavar="FILE")
    propose.add_argument("--said", metavar="DATE", help="the day from which horizons are counted")
    propose.add_argument("--kind", choices=[kind.value for kind in Kind], help="only this kind")
    propose.add_argument("--count", type=int, metavar="N", help="at most this many; 10 by default")
    propose.add_argument("--json", action="store_true", help="print a JSON line each, best first")

    bring = commands.add_parser("import", help="import a file of quotes into a server")
    bring.add_argument("file", type=Path)
    bring.add_argument("--server", type=_server_id, required=True, metavar="ID")
    bring.add_argument("--dry-run", action="store_true", help="print the report and write nothing")
    bring.add_argument("--review", action="store_true", help="send to review instead of listing")
    bring.add_argument(
        "--include-private",
        action="store_true",
        help="take private questions too (Fatebook, PredictionBook)",
    )
    bring.add_argument(
        "--column",
        action="append",
        default=[],
        metavar="FIELD=NAME",
        help="the column that holds a field, such as quote=Zitat; repeat it for other fields",
    )

    source = commands.add_parser("source", help="add transcripts to a server")
    add = source.add_subparsers(dest="action", required=True).add_parser(
        "add", help="each is titled by its file's name, and dated by a YYYY-MM-DD in it"
    )
    add.add_argument("paths", type=Path, nargs="+", metavar="PATH", help="a file or a folder")
    add.add_argument("--server", type=_server_id, required=True, metavar="ID")
    add.add_argument("--suggest", action="store_true", help="send proposals from each to review")
    for option in ("title", "date", "link"):
        add.add_argument(f"--{option}", help=f"the {option}, for a single file")

    transcribe = commands.add_parser(
        "transcribe", help="write a recording's words to standard output, as WebVTT"
    )
    transcribe.add_argument("audio", type=Path, metavar="AUDIO")
    transcribe.add_argument(
        "--name", action="append", default=[], help="a name to listen for; repeat it for others"
    )

    export = commands.add_parser("export", help="write a server's data to standard output")
    export.add_argument("--server", type=_server_id, required=True, metavar="ID")
    export.add_argument("--format", choices=["json", "csv"], default="json")

    backup = commands.add_parser("backup", help="copy the SQLite database, even while the bot runs")
    backup.add_argument("file", type=Path)

    move = commands.add_parser(
        "move", help="copy the whole SQLite installation into an empty PostgreSQL database"
    )
    move.add_argument("url", metavar="POSTGRESQL_URL")
    return parser
