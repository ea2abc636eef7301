"""Mistakes and lawful choices in paths, names, windows and the dggs block (§5, §6)."""

from functools import partial
from typing import Any

from conformance.mutants.engine.edit import Edit
from conformance.mutants.engine.variant import Lawful, Mutant, Wrap
from conformance.suite.engine.profiles import HIVE_NAMES
from conformance.suite.hive.dggs import READ_DGGS, WRITE_DGGS
from conformance.suite.hive.labels import IS_LABEL
from conformance.suite.hive.paths import LEAF_PATH, PARSE_LEAF_PATH
from conformance.suite.hive.windows import WINDOW_AT
from reference.mortie.requirements import dggs, hive

_PATHS, _NAMES, _WINDOWS, _MANIFEST, _DGGS = (
    f"reference.mortie.hive.{name}" for name in ("paths", "names", "windows", "manifest", "dggs")
)
_in_calendar_window = partial(Edit, _WINDOWS, "calendar_window")
_in_check_product_name = partial(Edit, _NAMES, "check_product_name")
_in_dggs_attributes = partial(Edit, _DGGS, "dggs_attributes")
_in_leaf_name = partial(Edit, _NAMES, "leaf_name")
_in_node_path = partial(Edit, _PATHS, "node_path")
_in_parse_dggs = partial(Edit, _DGGS, "parse_dggs")
_in_window = partial(Edit, _MANIFEST, "Manifest.window(label)")


def _pattern(module: str, constant: str, regex: str) -> Edit:
    return Edit(module, constant, "re.compile(...)", f"re.compile({regex!r})")


def _marked_at_order_29(oracle: Any, *arguments: Any) -> Any:
    shard, window = oracle(*arguments)
    return shard + "p" * (len(shard.lstrip("-")) == 30), window


PATHS = [
    Mutant(
        "hive-remainder-first",
        hive.GROUPING_REMAINDER,
        "The digits are grouped from the right, so the short folder comes first.",
        _in_node_path(
            "[digits[start:start + grouping] for start in range(0, len(digits), grouping)]",
            "[digits[max(end - grouping, 0):end] for end in range(len(digits), 0, -grouping)][::-1]",
        ),
    ),
    Mutant(
        "hive-remainder-dropped",
        hive.GROUPING_REMAINDER,
        "Digits that do not fill a group get no folder.",
        Edit(_PATHS, "node_path(shard, grouping)", "len(digits)", "OLD - grouping + 1"),
    ),
    Mutant(
        "hive-short-folder-anywhere",
        hive.GROUPING_REMAINDER,
        "A folder with too few digits is allowed before the last.",
        Edit(_PATHS, "node_id", "len(group) < grouping", "False"),
    ),
    Mutant(
        "hive-grouping-ignored",
        hive.DIGIT_PATH,
        "Paths have one digit to a folder whatever path_grouping says.",
        _in_node_path("[... for start in range(0, len(digits), grouping)]", "list(digits)"),
    ),
    Mutant(
        "hive-base-digit-grouped",
        hive.DIGIT_PATH,
        "The base digit is grouped with the order digits.",
        Edit(
            _PATHS, "node_path(shard, grouping)", "base, digits = ...", "OLD\nbase += digits[:grouping - 1]"
        ),
        Edit(_PATHS, "node_path(shard, grouping)", "0", "grouping - 1"),
    ),
    Mutant(
        "hive-sign-is-a-folder",
        hive.DIGIT_PATH,
        "The id is split at every character, so its sign gets a folder of its own.",
        _in_node_path("[base, *groups]", "[*base, *groups]"),
    ),
    Mutant(
        "hive-name-not-compared-with-path",
        hive.LEAF_PATH,
        "The id in a leaf's name is not compared with its folders.",
        Edit(_NAMES, "parse_leaf_path", "named is not None and named != shard", "False"),
    ),
    Mutant(
        "hive-name-compared-in-part",
        hive.LEAF_PATH,
        "Only the first 16 characters of a leaf's id are compared with its folders.",
        Edit(_NAMES, "parse_leaf_path", "named != shard", "named[:16] != shard[:16]"),
    ),
    Mutant(
        "hive-name-without-sign",
        hive.BARE_LEAF_NAME,
        "A leaf's name lacks the sign of its id.",
        _in_leaf_name("shard if window is None else ...", "shard.lstrip('-') if window is None else ..."),
    ),
    Mutant(
        "hive-window-after-hyphen",
        hive.WINDOWED_LEAF_NAME,
        "The id and the window are joined by a hyphen.",
        _in_leaf_name('f"{shard}_{window}"', 'f"{shard}-{window}"'),
    ),
    Mutant(
        "hive-suffix-stripped-as-characters",
        hive.WINDOWED_LEAF_NAME,
        "The letters of .zarr are stripped one by one, which eats the end of a label.",
        Edit(_NAMES, "parse_leaf_name", "name.removesuffix(ZARR_SUFFIX)", "name.rstrip(ZARR_SUFFIX)"),
    ),
    Mutant(
        "hive-id-kept-in-version3",
        hive.WINDOW_ONLY_LEAF_NAME,
        "A morton-hive/3 leaf is named as in /2.",
        _in_leaf_name("if manifest.version == 3: ...", ""),
    ),
    Mutant(
        "hive-all-read-as-a-label",
        hive.WINDOW_ONLY_LEAF_NAME,
        "all.zarr is taken for a window labelled all.",
        Wrap(
            PARSE_LEAF_PATH,
            lambda oracle, version, *rest: (
                oracle(version, *rest)[0],
                oracle(version, *rest)[1] or ("all" if version == 3 else None),
            ),
        ),
    ),
    Mutant(
        "hive-one-stats-name",
        hive.SIDECAR_NAME,
        "Every window's sidecar is named stats.json.",
        Edit(_NAMES, "sidecar_name", 'f"{kind}_{window}.json"', 'f"{kind}.json"'),
    ),
    Mutant(
        "hive-old-stats-name-in-version3",
        hive.WINDOW_ONLY_SIDECAR_NAME,
        "A morton-hive/3 sidecar is named as in /2.",
        Edit(_NAMES, "sidecar_name", "if manifest.version == 3: ...", ""),
    ),
    Mutant(
        "hive-mark-in-path",
        hive.NO_POINTS_IN_PATHS,
        "A point's id goes into the path with its mark p.",
        Edit("reference.mortie.hive.ids", "_AREA_ID", "re.compile(...)", "re.compile(... + 'p?')"),
    ),
    Mutant(
        "hive-path-read-as-point",
        hive.NO_POINTS_IN_PATHS,
        "An id of order 29 in a path is read as a point.",
        Wrap(PARSE_LEAF_PATH, _marked_at_order_29),
    ),
    Lawful(
        "hive-point-stands-for-its-area",
        [HIVE_NAMES],
        "A point gets the path of its area.",
        Wrap(LEAF_PATH, lambda oracle, v, g, shard, window: oracle(v, g, shard.removesuffix("p"), window)),
    ),
]

GRAMMARS = [
    Mutant(
        "hive-product-name-newline",
        hive.PRODUCT_NAME,
        "The pattern for product names ends in $, which also matches before a final newline.",
        Edit(_NAMES, "_PRODUCT_NAME", "'[a-z0-9_-]{1,192}'", "'[a-z0-9_-]{1,192}$'"),
        _in_check_product_name("_PRODUCT_NAME.fullmatch", "_PRODUCT_NAME.match"),
        _in_check_product_name("name in BASE_COMPONENTS", 'name.removesuffix("\\n") in BASE_COMPONENTS'),
    ),
    *(
        Mutant(
            f"hive-product-name-{name}",
            hive.PRODUCT_NAME,
            mistake,
            _pattern(_NAMES, "_PRODUCT_NAME", pattern),
        )
        for name, pattern, mistake in (
            ("capitals", "[A-Za-z0-9_-]{1,192}", "Product names may have capitals."),
            ("unicode-digits", r"[a-z\d_-]{1,192}", r"Product names are matched with a Unicode \d."),
            ("242-long", "[a-z0-9_-]{1,242}", "Product names are capped at 242 characters, and not at 192."),
            ("191-long", "[a-z0-9_-]{1,191}", "The cap of 192 characters is taken to be exclusive."),
            ("starts-with-letter", "[a-z][a-z0-9_-]{0,191}", "A product name has to start with a letter."),
        )
    ),
    *(
        Mutant(
            f"hive-{name}",
            hive.PRODUCT_NOT_BASE,
            mistake,
            _in_check_product_name("name in BASE_COMPONENTS", test),
        )
        for name, test, mistake in (
            ("southern-product-name", "name in BASE_COMPONENTS[:6]", "A product may be named -1 to -6."),
            ("no-numeric-product-name", 'name.lstrip("-").isdigit()', "No product may be named by a number."),
        )
    ),
    Mutant(
        "hive-label-newline",
        hive.LABEL_GRAMMAR,
        "The pattern for labels ends in $, which also matches before a final newline.",
        Edit(_WINDOWS, "_EXPLICIT_LABEL", "'[0-9A-Za-z-]{1,32}'", "'[0-9A-Za-z-]{1,32}$'"),
        Edit(_WINDOWS, "check_explicit_label", "_EXPLICIT_LABEL.fullmatch", "_EXPLICIT_LABEL.match"),
    ),
    *(
        Mutant(
            f"hive-label-{name}", hive.LABEL_GRAMMAR, mistake, _pattern(_WINDOWS, "_EXPLICIT_LABEL", pattern)
        )
        for name, pattern, mistake in (
            ("underscore", "[0-9A-Za-z_-]{1,32}", "A label may hold an underscore, which is the separator."),
            ("range-a-to-z", "[0-9A-z-]{1,32}", "Labels are matched with A-z, which takes in punctuation."),
            ("any-length", "[0-9A-Za-z-]+", "The length of a label is not capped."),
        )
    ),
    Mutant(
        "hive-all-not-reserved",
        hive.RESERVED_ALL,
        "A new store may declare a window labelled all.",
        Wrap(IS_LABEL, lambda oracle, label: label == "all" or oracle(label)),
    ),
    Mutant(
        "hive-all-reserved-in-any-case",
        hive.RESERVED_ALL,
        "The token all is reserved whatever its case.",
        Wrap(IS_LABEL, lambda oracle, label: label.lower() != "all" and oracle(label)),
    ),
]

WINDOWS = [
    Mutant(
        "hive-day-ends-inclusively",
        hive.WINDOW_BOUNDS,
        "A day ends at 23:59:59, and not at the next midnight.",
        _in_calendar_window("start + DAY", "OLD - 1"),
    ),
    Mutant(
        "hive-year-of-365-days",
        hive.WINDOW_BOUNDS,
        "Every yearly window has 365 days.",
        _in_calendar_window(
            "if schedule == 'daily': return Window(start, ...)",
            "if schedule == 'yearly': return Window(start, start + 365 * DAY)\nOLD",
        ),
    ),
    Mutant(
        "hive-boundary-in-earlier-window",
        hive.WINDOW_BOUNDS,
        "A time on a boundary goes to the window that ends there.",
        Wrap(WINDOW_AT, lambda oracle, schedule, time: oracle(schedule, time - 1)),
    ),
    Mutant(
        "hive-days-rounded-towards-1970",
        hive.WINDOW_BOUNDS,
        "A time before 1970 is divided towards zero, and lands in the next day.",
        Edit(_WINDOWS, "_date_of", "time // DAY", "int(time / DAY)"),
    ),
    Mutant(
        "hive-month-not-padded",
        hive.WINDOW_BOUNDS,
        "A monthly label has no leading zero, so labels do not sort by time.",
        Edit(_WINDOWS, "label_at", "'monthly': f'{month:02}'", "'monthly': f'{month}'"),
    ),
    Mutant(
        "hive-date-rolls-over",
        hive.LABEL_GRAMMAR,
        "A day that its month does not have rolls over into the next.",
        _in_calendar_window(
            "_midnight(year, month, fields.get('day', 1))",
            "_midnight(year, month, 1) + (fields.get('day', 1) - 1) * DAY",
        ),
    ),
    Mutant(
        "hive-june-of-31-days",
        hive.LABEL_GRAMMAR,
        "The 31st of June is taken for a date.",
        Edit(
            _WINDOWS,
            "calendar_window(schedule, label)",
            "fields.get('day', 1)",
            "OLD - (label[4:] == '0631')",
        ),
    ),
    Mutant(
        "hive-explicit-label-read-as-year",
        hive.EXPLICIT_WINDOWS,
        "An explicit label that looks like a year is given that year's bounds.",
        _in_window("self.windows[label]", "calendar_window('yearly', label) if label.isdigit() else OLD"),
    ),
    Mutant(
        "hive-undeclared-year-accepted",
        hive.DECLARED_LABEL,
        "A label that the manifest does not declare is read as a year.",
        _in_window("raise Rejected(rules.DECLARED_LABEL, ...)", "return calendar_window('yearly', label)"),
    ),
]

DECLARATIONS = [
    Mutant(
        "dggs-named-healpix",
        dggs.GRID_NAME,
        "The grid is declared as healpix, with morton as its indexing scheme.",
        _in_dggs_attributes('"name": MORTON', '"name": "healpix", "indexing_scheme": MORTON'),
    ),
    Mutant(
        "dggs-name-not-read",
        dggs.GRID_NAME,
        "The block of any grid is taken for morton's.",
        _in_parse_dggs("fault.requirement.level is ...", "fault.requirement is rules.LATITUDE_TOKEN"),
    ),
    Mutant(
        "dggs-coordinate-cell-ids",
        dggs.COORDINATE,
        "The coordinate is declared as cell_ids.",
        _in_dggs_attributes('"coordinate": MORTON', '"coordinate": "cell_ids"'),
    ),
    Mutant(
        "dggs-entry-not-in-a-list",
        dggs.CONVENTION_ENTRY,
        "zarr_conventions is the entry itself, and not a list.",
        _in_dggs_attributes('"zarr_conventions": [entry]', '"zarr_conventions": entry'),
    ),
    Mutant(
        "dggs-only-first-entry-read",
        dggs.CONVENTION_ENTRY,
        "Only the first entry of zarr_conventions is looked at.",
        Edit(_DGGS, "_has_entry", "any(... for entry in entries)", "any(... for entry in entries[:1])"),
    ),
    Mutant(
        "dggs-block-at-top-level",
        dggs.BLOCK,
        "The grid's parameters are attributes of their own, and not in a dggs object.",
        _in_dggs_attributes('"dggs": block', "**block"),
    ),
    Mutant(
        "dggs-default-latitude-unsaid",
        dggs.LATITUDE_WRITTEN,
        "The latitude convention is recorded only when it is not the default.",
        _in_dggs_attributes(
            '"latitude": latitude', '**({} if latitude == AUTHALIC else {"latitude": latitude})'
        ),
    ),
    Mutant(
        "dggs-argument-as-token",
        dggs.LATITUDE_TOKEN,
        "The marker is the argument authalic, and not the token authalic-wgs84.",
        _in_dggs_attributes('"latitude": latitude', '"latitude": latitude.removesuffix("-wgs84")'),
    ),
    Mutant(
        "dggs-level-is-nside",
        dggs.REFINEMENT_LEVEL,
        "refinement_level holds nside, and not the order.",
        _in_dggs_attributes('"refinement_level": order', '"refinement_level": 2**order'),
    ),
    Mutant(
        "dggs-kind-declared",
        dggs.NO_KIND_FIELD,
        "The block declares whether its words are areas or points.",
        _in_dggs_attributes('"spatial_dimension": "cells"', '"kind": "area"'),
    ),
    Mutant(
        "dggs-unmarked-is-authalic",
        dggs.LATITUDE_MARKER,
        "A store without a marker is taken to have the default convention.",
        Wrap(READ_DGGS, lambda oracle, attributes: oracle(attributes) or "authalic-wgs84"),
    ),
    Lawful(
        "dggs-unmarked-is-refused",
        [HIVE_NAMES],
        "A store without a marker is refused.",
        _in_parse_dggs("fault.requirement.level is Level.MUST", "True"),
    ),
    Lawful(
        "dggs-keyed-on-uuid",
        [HIVE_NAMES],
        "A reader knows the convention by its UUID alone, and takes an unmarked store for a legacy one.",
        Edit(_DGGS, "dggs_faults", "block.get('name') != MORTON", "False"),
        Wrap(READ_DGGS, lambda oracle, attributes: oracle(attributes) or "geodetic-spherical"),
    ),
    Lawful(
        "dggs-with-more",
        [HIVE_NAMES],
        "A writer puts another convention first, and adds attributes.",
        _in_dggs_attributes("[entry]", "[{'name': 'dggs'}, entry]"),
        Wrap(WRITE_DGGS, lambda oracle, *arguments: oracle(*arguments) | {"title": "heights"}),
    ),
]
