"""The `conformance` command, also as `python -m mortie_stt_conformance`."""

import sys

from mortie_stt_conformance.names import claim


def main() -> None:
    claim()
    if sys.argv[1:2] == ["validate"]:
        from conformance.validate.engine import head_start

        head_start.begin(sys.argv[2:])
    from conformance import cli

    cli.main()


if __name__ == "__main__":
    main()
