"""The `conformance` command, also as `python -m mortie_stt_conformance`."""

import atexit
import gc
import sys

from mortie_stt_conformance.names import claim


class _NoPandas:
    """pyarrow imports it where it can, which costs as much as 500 fuzzed datasets. Targets run elsewhere."""

    def find_spec(self, name: str, path: object, target: object = None) -> None:
        if name == "pandas":
            raise ModuleNotFoundError(name, name=name)


def main() -> None:
    claim()
    # Imports make no garbage, and what is left at the end needs no collecting. `cli.main` sets a threshold.
    gc.set_threshold(0)
    atexit.register(gc.freeze)
    if sys.argv[1:2] == ["validate"]:
        from conformance.validate.engine import head_start

        head_start.begin(sys.argv[2:])
    if sys.argv[1:2] == ["fuzz"]:
        sys.meta_path.insert(0, _NoPandas())
    from conformance import cli

    cli.main()


if __name__ == "__main__":
    main()
