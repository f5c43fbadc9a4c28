"""What the commands that list results have in common."""

import argparse

USER_HELP = "a handle, a user_id or a link to a profile"
NOT_TAGGED = "Not tagged yet. Run `fieldmarks tag`."


def positive(text: str) -> int:
    if not (text.isdecimal() and 0 < int(text) < 2**31):
        raise argparse.ArgumentTypeError(f"give a whole number from 1 up, not {text!r}")
    return int(text)


def add_limit(parser: argparse.ArgumentParser, what: str, default: int) -> None:
    parser.add_argument(
        "--limit",
        type=positive,
        default=default,
        metavar="N",
        help=f"{what} to list (default: {default})",
    )


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'s' * (number != 1)}"
