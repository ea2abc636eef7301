"""Where the vectors are."""

from pathlib import Path

from reference.catalogue import SPECIFICATIONS

# The wheel installs this folder beside the package, as it lies in a checkout.
SHIPPED = Path(__file__).resolve().parents[3] / "vectors"
LARGE = "large"
"""The folder of an export that holds the large cases."""


def files_in(folder: Path = SHIPPED) -> list[Path]:
    return [path for spec in SPECIFICATIONS for path in sorted((folder / spec).glob("*.json"))]
