"""Finds what a location holds, and hands it to the code for that kind of data."""

from collections.abc import Iterator
from contextlib import contextmanager

from conformance.errors import CannotRun
from conformance.inspection.model import Findings, Inspection, Repair
from conformance.progress import Progress
from conformance.validate.engine.accidents import accident_of
from conformance.validate.engine.detection import detect
from conformance.validate.engine.kind import Dataset
from reference.address import Access, is_url, public
from reference.limits import OverLimit
from reference.mortie.hive.names import ZARR_SUFFIX
from reference.mortie.hive.stamps import METADATA_NAME
from reference.requirement import Unsupported
from reference.storage import Missing, Store, Unreachable

_SNIFFED_FAULTS = 5


def inspect(
    location: str, access: Access, progress: Progress, tile: str | None = None, leaf: str | None = None
) -> Inspection:
    with _explained(location):
        dataset = _detect(location, access)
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
        _name_accidents(found, dataset.store)
        return found


def repair(location: str, access: Access, progress: Progress) -> Repair:
    with _explained(location):
        dataset, made = _detect(location, access), Repair()
        if dataset.kind.spec == "stt":
            from conformance.inspection.stt.repair import derive_item

            derive_item(made, dataset)
        else:
            from conformance.inspection.hive.repair import derive_root_mocs

            derive_root_mocs(made, dataset.store, progress)
        _name_accidents(made, dataset.store)
        return made


def _detect(location: str, access: Access) -> Dataset:
    if access.endpoint and (not is_url(location) or location.startswith("http")):
        raise CannotRun("--endpoint goes with an s3://, gs:// or az:// URL.")
    return detect(location, access)


def _name_accidents(found: Findings, store: Store) -> None:
    """A pack is left alone, since its start is another tile."""
    keys = dict.fromkeys(fault["place"].partition(", ")[0] for fault in found.faults[:_SNIFFED_FAULTS])
    for key in (f"{key}/{METADATA_NAME}" if key.endswith(ZARR_SUFFIX) else key for key in keys):
        if not key.endswith(".sttp") and (accident := accident_of(store, key)):
            found.notes.append(f"{key} is {accident}.")


@contextmanager
def _explained(location: str) -> Iterator[None]:
    try:
        yield
    except (OverLimit, Unreachable) as error:
        raise CannotRun(str(error)) from None
    except MemoryError:
        raise CannotRun(f"Out of memory while reading {public(location)}. Give the run more.") from None
    except Missing as error:
        raise CannotRun(f"Cannot read {public(location)}: {error}. Has it changed meanwhile?") from None
    except Unsupported as error:
        raise CannotRun(f"Cannot read {public(location)}: {error}") from None
