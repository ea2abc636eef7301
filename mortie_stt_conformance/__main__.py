"""The `conformance` command, also as `python -m mortie_stt_conformance`."""

import atexit
import gc
import sys

from mortie_stt_conformance.names import claim


def main() -> None:
    claim()
    # Imports make no garbage, and what is left at the end needs no collecting. `cli.main` sets a threshold.
    gc.set_threshold(0)
    atexit.register(gc.freeze)
    if sys.argv[1:2] == ["validate"]:
        from conformance.validate.engine import head_start

        head_start.begin(sys.argv[2:])
    from conformance import cli

    cli.main()


if __name__ == "__main__":
    main()
