"""Finds what a location holds, and hands it to the code for that kind of data."""

from collections.abc import Iterator
from contextlib import contextmanager

from conformance.errors import CannotRun
from conformance.inspection.model import Inspection, Repair
from conformance.progress import Progress
from conformance.validate.engine.detection import detect
from reference.address import Access, public
from reference.limits import OverLimit
from reference.requirement import Unsupported
from reference.storage import Missing, Unreachable


def inspect(
    location: str, access: Access, progress: Progress, tile: str | None = None, leaf: str | None = None
) -> Inspection:
    with _explained(location):
        dataset = detect(location, access)
        found = Inspection(kind=dataset.kind.name, location=public(location))
        is_stt = dataset.kind.spec == "stt"
        if (leaf if is_stt else tile) is not None:
            right = "tiles: use --tile Z/X/Y@TIME" if is_stt else "leaves: use --leaf ID"
            raise CannotRun(f"The {found.kind} at {found.location} has {right}.")
        if is_stt:
            from conformance.inspection.stt.summary import summarise
            from conformance.inspection.stt.tile import show_tile

            summarise(found, dataset) if tile is None else show_tile(found, dataset, tile)
        elif leaf is None:
            from conformance.inspection.hive.summary import summarise_store

            summarise_store(found, dataset.store, progress)
        else:
            from conformance.inspection.hive.leaf import show_leaves

            show_leaves(found, dataset.store, leaf)
        return found


def repair(location: str, access: Access, progress: Progress) -> Repair:
    with _explained(location):
        dataset, made = detect(location, access), Repair()
        if dataset.kind.spec == "stt":
            from conformance.inspection.stt.repair import derive_item

            derive_item(made, dataset)
        else:
            from conformance.inspection.hive.repair import derive_root_mocs

            derive_root_mocs(made, dataset.store, progress)
        return made


@contextmanager
def _explained(location: str) -> Iterator[None]:
    try:
        yield
    except (OverLimit, Unreachable) as error:
        raise CannotRun(str(error)) from None
    except Missing as error:
        raise CannotRun(f"Cannot read {public(location)}: {error}. Has it changed meanwhile?") from None
    except Unsupported as error:
        raise CannotRun(f"Cannot read {public(location)}: {error}") from None
