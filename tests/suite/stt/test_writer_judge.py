"""The writer's judge allows what the text leaves to a writer, and nothing more."""

import math

import pytest

from conformance.runner.claims import Claims
from conformance.runner.verdicts import missing_from
from conformance.suite.engine.operation import Trial
from conformance.suite.engine.profiles import STT_WRITER
from conformance.suite.stt.shapes import tile_form, tile_from
from conformance.suite.stt.specimens.scenes import at, having, lifted, lines, tile
from conformance.suite.stt.writer import arrangements, refusals, sizes
from conformance.suite.stt.writer.drafts import table, writing
from conformance.suite.stt.writer.fidelity import Ranges
from conformance.suite.stt.writer.operations import WRITE
from reference.files import read_folder
from reference.storage import MemoryStore
from reference.stt.reader import Dataset
from reference.stt.writer import WriteOptions, write_dataset


def blame(given, written=None, *, permitted, used=None):
    """Give one layer and some options, and write another with options of the reference writer."""
    arguments = writing("", [tile(given)], **permitted).arguments
    output = write_dataset([tile(written or given)], WriteOptions(**(permitted if used is None else used)))
    miss = WRITE.judge(Trial(arguments, [None], None, output))
    return miss and miss.requirement.id


@pytest.mark.parametrize(
    ("step", "blamed"),
    [
        (1, None),
        (0.5, None),
        (2_000_005 / 65_535, "stt/payload/attribute-affine"),
        (1000, "stt/5/writes-given-features"),
    ],
)
def test_integers_must_come_back_as_they_were(step, blamed):
    layer, used = table({"count": [-5, 77, 2_000_000]}), {"attribute_precision": {"count": step}}
    assert blame(layer, permitted={"quantize_attributes": True}, used=used) == blamed


@pytest.mark.parametrize(("given", "written"), [(1e-300, 0.0), (-0.0, 0.0), (2.0**53, 2.0**53 + 64)])
def test_an_unquantized_number_must_be_exact(given, written):
    assert (
        blame(table({"n": [given]}), table({"n": [written]}), permitted={}) == "stt/5/writes-given-features"
    )


def test_a_parser_may_be_a_last_bit_off():
    assert blame(table({"n": [0.1]}), table({"n": [math.nextafter(0.1, 1)]}), permitted={}) is None


@pytest.mark.parametrize("quantized", [True, False])
def test_only_quantization_may_lose_what_is_not_finite(quantized):
    blamed = None if quantized else "stt/5/writes-given-features"
    numbers = table({"n": [1, math.inf, math.nan]}), table({"n": [1, None, None]})
    assert blame(*numbers, permitted={"quantize_attributes": quantized}) == blamed
    values = [having(lines(), vertex_value=[None, (1.0, last), None]) for last in (math.inf, math.nan)]
    assert blame(*values, permitted={"quantize_vertex_values": quantized}) == blamed


@pytest.mark.parametrize(("metres", "blamed"), [(0.5, None), (1.0001, "stt/payload/coordinate-grid")])
def test_a_grid_may_be_finer_but_not_coarser(metres, blamed):
    corner = having(table({"n": [1]}), geometry=[(-180.0, -90.0)])
    used = {"coordinate_precision_m": metres}
    assert blame(corner, permitted={"coordinate_metres": 1.0}, used=used) == blamed


def test_the_colliding_tiles_do_collide():
    plan = next(plan for plan in sizes.many_tiles.plans() if plan.name == "equal-checksums")
    output = write_dataset(map(tile_from, plan.make().arguments["tiles"]))
    first, second = Dataset(MemoryStore(output)).entries()
    assert first.offset != second.offset
    assert (first.length, first.crc32c) == (second.length, second.crc32c)


def test_the_profile_is_whole_without_the_optional_operations():
    assert missing_from(STT_WRITER, Claims({"stt_write": ["stt_write"]}, frozenset()), []) == []
    assert missing_from(STT_WRITER, Claims({}, frozenset()), []) == ["stt_write"]


def test_what_the_validator_finds_in_the_output_keeps_its_unit():
    arguments = writing("", [tile(lines())]).arguments
    output = {
        key: data + b"\0" * key.endswith(".sttp") for key, data in write_dataset([tile(lines())]).items()
    }
    miss = WRITE.judge(Trial(arguments, [None], None, output))
    assert miss.unit.written(miss.actual) == f"{int(miss.actual):,} bytes"


def test_a_range_may_be_taken_over_one_variant():
    raw = [tile(table({"count": [1.5 + hour, 9.25]}, hour)) for hour in (0, 1)]
    cells = [tile(table({"count": [4.5 + hour, 7.25]}, hour), variant_id=1) for hour in (0, 1)]
    forms = [tile_form(each) for each in (*raw, *cells)]
    ranges = Ranges(forms).of(forms[-1]["layers"][0], 1)["count"]
    assert {each.least for each in ranges} == {5.5, 4.5, 1.5}


@pytest.mark.parametrize(
    ("start", "blamed"), [(at(-24), None), (at(-1), None), (at(0), "stt/time/range-contains-tiles")]
)
def test_a_range_may_start_anywhere_before_a_level_that_is_out_of_step(start, blamed):
    (plan,) = arrangements.levels_out_of_step.plans()
    arguments = plan.make().arguments
    metadata = {"time_range": {"start": start, "end": at(0, 1)}}
    options = WriteOptions(temporal_lod=arguments["temporal_lod"], metadata=metadata)
    output = write_dataset(map(tile_from, arguments["tiles"]), options)
    miss = WRITE.judge(Trial(arguments, [None], None, output))
    assert (miss and miss.requirement.id) == blamed


@pytest.mark.parametrize(("top", "blamed"), [(30, None), (26, "stt/metadata/extent-of-decoded-positions")])
def test_the_extent_holds_positions_as_they_decode(top, blamed):
    layer = lifted(table({"n": [1, 2]}), 14.0, 26.0)
    used = {"coordinate_precision_m": 10.0, "metadata": {"z_range": [10, top]}}
    assert blame(layer, permitted={"coordinate_metres": 10.0}, used=used) == blamed


@pytest.mark.parametrize("family", [refusals.unfit_tiles, refusals.unfit_windows, refusals.unfit_summaries])
def test_the_tiles_around_an_unfit_one_are_sound(family, tmp_path):
    plan = next(plan for plan in family.plans() if plan.name == "address-twice")
    arguments = dict(plan.make().arguments)
    arguments["tiles"] = [each for index, each in enumerate(arguments["tiles"]) if index != 1]
    family.operation.oracle(**arguments, output=str(tmp_path))
    assert family.operation.judge(Trial(arguments, [None], None, read_folder(tmp_path))) is None
