"""Each small dataset that is made during a run is sound, or faulty in exactly one way."""

import pytest

from conformance.suite.stt.sizes import (
    affines,
    bundle_strays,
    coincidences,
    containers,
    crossings,
    directories,
    levels,
    mixtures,
    near_twins,
    rarities,
    strangers,
    strays,
    sums,
    sweeps,
)
from conformance.suite.stt.specimen import Specimen
from conformance.suite.stt.specimens.boundaries import places_and_polar_rows
from conformance.validate.stt import validate, validate_bundle
from reference.storage import MemoryStore
from reference.stt.constants import U32_MAX, WHOLE_LOAD_BYTES
from reference.stt.exact.directory import encode_directory
from reference.stt.reader import Dataset
from tests.suite.stt.test_specimens import each, errors_of

SPECIMENS = [
    *(it for it in vars(strays).values() if isinstance(it, Specimen) and not it.breaks),
    *strays.FOR_OPENING,
    *strays.FOR_LISTING,
    *strays.FOR_READING,
    strays.SHORT_DIRECTORY,
    strays.MANY_STRANGERS,
    bundle_strays.UNUSED_PACK,
    *bundle_strays.ALTERED,
    coincidences.twin_addresses(),
    coincidences.zero_anchors(),
    coincidences.decoys(),
    coincidences.named_as_keys(),
    coincidences.past_the_edge(),
    crossings.mingled(),
    crossings.partly_filled(),
    directories.EARLY_AMID_LATE,
    directories.widest(300),
    directories.raw_by_range(),
    directories.regular(paged=False),
    directories.regular(paged=True),
    affines.properties(),
    affines.vertex_values(),
    affines.unit_grid(),
    levels.widely_levelled(),
    mixtures.mixed(2),
    mixtures.mixed(3),
    mixtures.nominal(1),
    mixtures.nominal(U32_MAX),
    near_twins.dictionaries(in_template=False),
    near_twins.dictionaries(in_template=True),
    near_twins.one_number_apart(),
    near_twins.uneven_lists(),
    *(make() for make in rarities.DIRECTORIES.values()),
    rarities.as_long_as_its_content(),
    rarities.below_the_origin(),
    rarities.every_level(),
    rarities.spaced_out(),
    rarities.without_lone_offsets(),
    *map(sums.across, (31, 32, 53)),
    *rarities.in_format_2(),
    rarities.large_format_2(),
    places_and_polar_rows(),
    strangers.later_columns(),
]


@each(SPECIMENS)
def test_the_validator_finds_a_datasets_own_fault_and_no_other(item):
    assert errors_of(validate, item.files) == ({item.breaks.id} if item.breaks else set())


@pytest.mark.parametrize("name", strays.BY_RANGE)
def test_a_directory_that_comes_by_range_has_one_fault(name):
    breaks, edit = strays.BY_RANGE[name]
    assert errors_of(validate, edit(containers.far_times_by_range().files)) == {breaks.id}


@each(bundle_strays.FAULTY)
def test_the_validator_finds_a_bundles_own_fault_and_no_other(item):
    assert errors_of(lambda job: validate_bundle(job, "bundle"), {"bundle": item.data}) == {item.breaks.id}


@each(list(levels.every_reach.plans()))
def test_levels_may_reach_their_zooms_in_any_order(item):
    assert errors_of(validate, item.make().arguments["dataset"].content) == set()


def test_the_widest_entries_are_wide():
    entries = Dataset(MemoryStore(directories.widest(300).files)).entries()
    assert len(encode_directory(entries)) > 60 * len(entries)


def test_the_raw_directory_comes_by_range_and_is_below_any_cap():
    dataset = Dataset(MemoryStore(directories.raw_by_range().files))
    assert dataset.manifest.directory.length > WHOLE_LOAD_BYTES
    assert len(dataset.entries()) <= 4096
    assert len(dataset.pages) <= 256


@pytest.mark.parametrize("paged", [False, True])
def test_a_regular_directory_shrinks_over_200_times(paged):
    dataset = Dataset(MemoryStore(directories.regular(paged).files))
    stored = dataset.pages[0].length if paged else dataset.manifest.directory.length
    assert len(encode_directory(dataset.entries())) > 200 * stored


def test_the_indivisible_blob_has_a_prime_length():
    (entry,) = Dataset(MemoryStore(sweeps.indivisible().files)).entries()
    assert entry.length > 2**22 and all(entry.length % each for each in range(2, 4096))


def test_the_blob_is_as_long_as_its_content():
    (entry,) = Dataset(MemoryStore(rarities.as_long_as_its_content().files)).entries()
    assert entry.length == entry.uncompressed_size


def test_the_directory_of_format_2_is_too_long_to_load_whole():
    assert Dataset(MemoryStore(rarities.large_format_2().files)).manifest.directory.length > WHOLE_LOAD_BYTES
