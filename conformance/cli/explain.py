from typing import Annotated

import typer


def command(
    name: Annotated[
        str | None,
        typer.Argument(
            metavar="[ID]",
            help="A requirement or case id, a pattern such as 'stt/4/*', an operation or a profile. "
            "Without one, list the profiles and sections.",
        ),
    ] = None,
) -> None:
    """Say what a requirement demands and why, or what an operation must do."""
    from conformance.explanation import explain

    print(explain(name))
