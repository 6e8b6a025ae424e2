from pathlib import Path

import click

from ...errors import InputError
from .. import options
from ..output import UNEXPECTED, keeping_status, print_json


@click.command("verify")
@click.argument("certificates", nargs=-1, metavar="CERTIFICATE...")
@click.option("--source", is_flag=True, help="Print the verifier: one file that runs on its own.")
@options.as_json
def command(certificates: tuple[str, ...], source: bool, as_json: bool) -> int:
    """Check certificates, with code that shares nothing with the rest of dagproof."""
    from ...analysis import verifier
    from ...analysis.verification import verify

    if source:
        print(Path(verifier.__file__).read_text(encoding="utf-8"), end="")
        return 0
    if not certificates:
        raise InputError("name a certificate to verify")
    results = {path: verify(path) for path in certificates}
    valid = all(results.values())
    with keeping_status():
        if as_json:
            each = [{"file": path, **result.to_json()} for path, result in results.items()]
            print_json({"valid": valid, "certificates": each})
        else:
            for path, result in results.items():
                print(f"{path}: {result}")
    return 0 if valid else UNEXPECTED
