"""The `conformance` command, also as `python -m mortie_stt_conformance`."""

from mortie_stt_conformance.names import claim


def main() -> None:
    claim()
    from conformance import cli

    cli.main()


if __name__ == "__main__":
    main()
