"""Writing and reading the dggs block and its convention entry (§5, §9)."""

from collections.abc import Iterator, Sequence
from typing import Any

from conformance import wire
from conformance.suite.engine.expectation import Survival
from conformance.suite.engine.family import Draft, accepts, family, rejects, survives
from conformance.suite.engine.operation import Arguments, Domain, Miss, Operation, Trial
from conformance.suite.engine.profiles import HIVE_NAMES
from conformance.suite.hive.judging import Demand, miss_of, right_or_refused
from conformance.suite.mortie.words.draws import any_order
from reference.mortie.hive.dggs import (
    AUTHALIC,
    LATITUDES,
    SPHERICAL,
    dggs_attributes,
    dggs_faults,
    latitude_of,
    parse_dggs,
)
from reference.mortie.hive.documents import Document
from reference.mortie.layout import MAX_ORDER
from reference.mortie.requirements import dggs as must
from reference.requirement import Level


def _judge_written(trial: Trial) -> Miss | None:
    if not isinstance(trial.actual, dict):
        return Miss("The attributes are not a JSON object.", requirement=must.BLOCK)
    faults = list(dggs_faults(trial.actual, trial.arguments["order"]))
    if errors := [fault for fault in faults if fault.requirement.level is Level.MUST]:
        return miss_of(errors[0], "declaration")
    if latitude_of(trial.actual) != trial.arguments["latitude"]:
        return Miss("The block does not record the convention given.", requirement=must.LATITUDE_WRITTEN)
    return miss_of(faults[0], "declaration") if faults else None


def _classify_read(arguments: Arguments) -> Demand:
    broken = {fault.requirement for fault in dggs_faults(arguments["attributes"])}
    if broken == {must.LATITUDE_MARKER}:
        choice = "nothing tells whether the store is older than the text"
        return must.LATITUDE_MARKER, right_or_refused(choice, None, SPHERICAL)
    if broken == {must.LATITUDE_TOKEN}:
        return must.LATITUDE_TOKEN, right_or_refused("an unknown token is refused, or is no marker", None)
    # A reader may key on the name or on the UUID, so only a block with neither has to be refused.
    if broken and not broken >= {must.GRID_NAME, must.CONVENTION_ENTRY}:
        return min(broken, key=lambda requirement: requirement.id), Survival()
    return None


WRITE_DGGS = Operation(
    "hive_write_dggs",
    "Return the attributes, with zarr_conventions and dggs, of a group whose cells have this order. "
    "`latitude` is authalic-wgs84 or geodetic-spherical.",
    profile=HIVE_NAMES,
    requirement=must.BLOCK,
    parameters={"order": wire.INT, "latitude": wire.TEXT},
    result=wire.JSON,
    oracle=dggs_attributes,
    domain=Domain(lambda order, latitude: 0 <= order <= MAX_ORDER and latitude in LATITUDES, must.BLOCK),
    judge=_judge_written,
    comparison="Some entry of zarr_conventions must have the expected uuid. dggs must have the expected "
    "name, coordinate and latitude, the expected refinement_level if any, and no kind or resolution.",
    generate=lambda rng: {"order": any_order(rng), "latitude": rng.choice(LATITUDES)},
)
READ_DGGS = Operation(
    "hive_read_dggs",
    "Return the latitude convention that a group's attributes record, or null if they record none. Refuse "
    "attributes that declare some other grid than morton.",
    profile=HIVE_NAMES,
    requirement=must.LATITUDE_TOKEN,
    parameters={"attributes": wire.JSON},
    result=wire.optional(wire.TEXT),
    oracle=parse_dggs,
    domain=Domain(lambda attributes: isinstance(attributes, dict), must.BLOCK),
    classify=_classify_read,
)

_GENERIC = {"name": "dggs", "uuid": "7b255807-140c-42ca-97f6-7a1cfecdbc38"}


def _attributes(before: Sequence[Document] = (), after: Sequence[Document] = (), **block: Any) -> Document:
    """Sound attributes, with other entries around morton's. None drops a key of the block."""
    sound = dggs_attributes(6)
    changed = {key: value for key, value in (sound["dggs"] | block).items() if value is not None}
    return {"zarr_conventions": [*before, *sound["zarr_conventions"], *after], "dggs": changed}


@family(must.BLOCK, WRITE_DGGS, hunts="The grid named healpix, a missing entry, or a default left unsaid.")
def written() -> Iterator[Draft]:
    for latitude in LATITUDES:
        yield from (
            accepts(f"{latitude}-order{order}", order=order, latitude=latitude) for order in (0, 6, 29)
        )


@family(must.LATITUDE_TOKEN, READ_DGGS, hunts="One convention assumed, or another token taken for one.")
def tokens() -> Iterator[Draft]:
    for token in (*LATITUDES, "authalic", "geodetic", "Authalic-WGS84", "authalic-grs80"):
        yield accepts(token, attributes=_attributes(latitude=token))


@family(must.LATITUDE_MARKER, READ_DGGS, hunts="The default convention assumed of an unmarked store.")
def unmarked() -> Iterator[Draft]:
    yield accepts("absent", attributes=_attributes(latitude=None))
    yield accepts("outside-the-block", attributes=_attributes(latitude=None) | {"latitude": AUTHALIC})


@family(must.CONVENTION_ENTRY, READ_DGGS, hunts="A reader that looks only at the first entry, or the last.")
def among_other_entries() -> Iterator[Draft]:
    yield accepts("first", attributes=_attributes(after=[_GENERIC]))
    yield accepts("last", attributes=_attributes(before=[_GENERIC]))
    yield accepts("after-one-without-uuid", attributes=_attributes(before=[{"schema_url": "urn:other"}]))
    yield accepts("between", attributes=_attributes([_GENERIC], [{"name": "proj"}], latitude=SPHERICAL))


@family(must.BLOCK, READ_DGGS, hunts="A reader that refuses grid parameters which it does not know.")
def other_parameters() -> Iterator[Draft]:
    ellipsoid = {"name": "WGS84", "semi_major_axis": 6378137, "inverse_flattening": 298.257223563}
    yield accepts("ellipsoid", attributes=_attributes(ellipsoid=ellipsoid, compression="none"))
    yield accepts("beside-the-block", attributes=_attributes() | {"title": "heights"})
    for latitude, other in (LATITUDES, LATITUDES[::-1]):
        decoy = {"latitude": other, "name": "healpix"}
        attributes = _attributes(latitude=latitude, ellipsoid=ellipsoid | decoy, source_latitude=other)
        yield accepts(f"{latitude}-among-decoys", attributes=decoy | attributes)
    yield accepts("order0", attributes=_attributes(refinement_level=0))
    yield accepts("least", attributes=_attributes(refinement_level=None, spatial_dimension=None))


@family(must.GRID_NAME, READ_DGGS, hunts="The ids of another grid read as morton words.")
def other_grids() -> Iterator[Draft]:
    generic = {"zarr_conventions": [_GENERIC]}
    yield accepts("morton", attributes=_attributes())
    yield rejects("healpix", attributes=_attributes(name="healpix", indexing_scheme="nested") | generic)
    yield rejects("h3", attributes=_attributes(name="h3") | generic)
    for name in ("morton2", "not-morton"):
        yield rejects(name, attributes=_attributes(name=name) | generic)
    yield rejects("unmarked", attributes=_attributes(name="healpix", latitude=None) | generic)
    yield rejects("spherical", attributes=_attributes(name="healpix", latitude=SPHERICAL) | generic)
    yield rejects("no-conventions", attributes={"dggs": _attributes(name="healpix")["dggs"]})
    yield rejects("scheme-only", attributes=_attributes(name="healpix", indexing_scheme="morton") | generic)
    yield survives("morton-as-a-scheme", attributes=_attributes(name="healpix", indexing_scheme="morton"))
