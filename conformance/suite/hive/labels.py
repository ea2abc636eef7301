"""Which labels a new store may declare (§6.3, §6.4), and which names a product may have (§6.5)."""

from collections.abc import Iterator
from random import Random
from string import ascii_lowercase, ascii_uppercase, digits

from conformance import wire
from conformance.suite.engine.family import Draft, accepts, family
from conformance.suite.engine.operation import Arguments, Operation
from conformance.suite.engine.profiles import HIVE_NAMES
from conformance.suite.hive import draws
from conformance.suite.hive.judging import denial, predicate
from reference.mortie.hive.names import check_product_name
from reference.mortie.hive.windows import ALL, check_explicit_label
from reference.mortie.layout import BASE_COMPONENTS
from reference.mortie.requirements import hive as must
from reference.requirement import Rejected

_LETTERS_AND_DIGITS = ascii_lowercase + ascii_uppercase + digits
_PRODUCT_ALPHABET = ascii_lowercase + digits + "-_"


def _with_strays(text: str) -> dict[str, str]:
    spoiled: dict[str, str] = {}
    for name, stray in draws.STRAYS.items():
        spoiled |= {f"leading-{name}": stray + text, f"final-{name}": text + stray}
    return spoiled | {"second-line": f"{text}\n{text}", "inner-space": f"{text} {text}", "empty": ""}


LABELS = {
    "year": "2025",
    "month": "202511",
    "day": "20251103",
    "quarter": "2025Q3",
    "example": "melt-2019",
    "like-an-id": "2112",
    "leading-zeros": "007",
    "lone-hyphen": "-",
    "letters-of-the-suffix": "zarr",
    "ends-in-p": "camp",
    "capital-all": "All",
    "32-long": "a" * 32,
    "starts-with-all": "all-2019",
    "ends-with-all": "fall",
    "the-schedule-none": "none",
    "null": "null",
    "zero": "0",
    "stats": "stats",
}
BAD_LABELS = {**_with_strays("2025"), "underscore": "melt_2019", "33-long": "a" * 33}


def _check_new_label(label: str) -> None:
    if check_explicit_label(label) == ALL:
        raise Rejected(must.RESERVED_ALL, "all is reserved")


def _generate_label(rng: Random) -> Arguments:
    label = ALL if rng.randrange(10) == 9 else draws.any_label(rng)
    return {"label": draws.one_edit(rng, label, "_aZ-") if rng.randrange(2) else label}


def _generate_product(rng: Random) -> Arguments:
    name = draws.any_name(rng, _PRODUCT_ALPHABET, 192) if rng.randrange(3) else rng.choice(BASE_COMPONENTS)
    return {"name": draws.one_edit(rng, name, "_-a7A") if rng.randrange(2) else name}


IS_LABEL = Operation(
    "hive_is_label",
    "Return whether a new store may declare an explicit window with this label.",
    profile=HIVE_NAMES,
    requirement=must.LABEL_GRAMMAR,
    parameters={"label": wire.TEXT},
    result=wire.BOOL,
    oracle=predicate(_check_new_label),
    generate=_generate_label,
    classify=denial(_check_new_label),
)
IS_PRODUCT_NAME = Operation(
    "hive_is_product_name",
    "Return whether a product of a multi-product store may have this name.",
    profile=HIVE_NAMES,
    requirement=must.PRODUCT_NAME,
    parameters={"name": wire.TEXT},
    result=wire.BOOL,
    oracle=predicate(check_product_name),
    generate=_generate_product,
    classify=denial(check_product_name),
)


@family(must.LABEL_GRAMMAR, IS_LABEL, hunts="A grammar narrower than the text's.")
def sound_labels() -> Iterator[Draft]:
    alphabet = {"lower-case": ascii_lowercase, "capitals": ascii_uppercase, "digits": digits}
    return (accepts(name, label=label) for name, label in (LABELS | alphabet).items())


@family(
    must.LABEL_GRAMMAR, IS_LABEL, hunts="A $ that matches before a newline, or a Unicode character class."
)
def unsound_labels() -> Iterator[Draft]:
    yield from (accepts(name, label=label) for name, label in BAD_LABELS.items())
    yield accepts("all-and-newline", label="all\n")
    yield accepts("32-and-newline", label="a" * 32 + "\n")


def _with_each_character(text: str) -> Iterator[tuple[str, str]]:
    """The last two are letters if only their low 7 or 8 bits are looked at."""
    for code in (*range(128), 0xE1, 0x161):
        yield f"u{code:04x}", text + chr(code) + text


@family(must.LABEL_GRAMMAR, IS_LABEL, hunts="A range that takes in its neighbours, or only the ends checked.")
def inside_a_label() -> Iterator[Draft]:
    return (
        accepts(name, label=label)
        for name, label in _with_each_character("m")
        if label[1] not in _LETTERS_AND_DIGITS
    )


@family(
    must.PRODUCT_NAME,
    IS_PRODUCT_NAME,
    hunts="A range that takes in its neighbours, or only the ends checked.",
)
def inside_a_name() -> Iterator[Draft]:
    yield from (
        accepts(case, name=name)
        for case, name in _with_each_character("m")
        if name[1] not in _PRODUCT_ALPHABET
    )
    yield accepts("capital-at-192", name="a" * 191 + "A")


@family(must.RESERVED_ALL, IS_LABEL, hunts="A token that is not reserved, or reserved with all its kin.")
def reserved() -> Iterator[Draft]:
    return (accepts(label, label=label) for label in ("all", "ALL", "fall", "all-2019", "al", "none"))


@family(must.PRODUCT_NAME, IS_PRODUCT_NAME, hunts="A grammar narrower than the text's, or reserved words.")
def sound_names() -> Iterator[Draft]:
    plain = ("a", "atl06", "atl06_v2-rc", "-", "_", "-a", "a-", "2025", "all", "multiscales", "icechunk")
    yield from (accepts(f"name-{name}", name=name) for name in plain)
    yield accepts("every-character", name=_PRODUCT_ALPHABET)
    yield from (accepts(f"{length}-long", name="a" * length) for length in (65, 129, 192))


@family(
    must.PRODUCT_NAME, IS_PRODUCT_NAME, hunts="A $ that matches before a newline, or a cap of 242 or 255."
)
def unsound_names() -> Iterator[Draft]:
    spoiled = {
        **_with_strays("abc"),
        **{f"{length}-long": "a" * length for length in (193, 242, 255, 257)},
        "192-and-newline": "a" * 192 + "\n",
        "base-and-newline": "4\n",
        "capital": "Atl06",
        "dot": ".",
        "two-dots": "..",
        "zarr-suffix": "abc.zarr",
        "decorated": "abc+0123456789ab",
    }
    return (accepts(case, name=name) for case, name in spoiled.items())


@family(must.PRODUCT_NOT_BASE, IS_PRODUCT_NAME, hunts="An exclusion that is missing, unsigned or too wide.")
def near_base_components() -> Iterator[Draft]:
    near = (
        "0",
        "7",
        "-0",
        "-7",
        "11",
        "-11",
        "411",
        "01",
        "1a",
        "a1",
        "--1",
        "1-",
        "_1",
        "-01",
        "-1a",
        "a-1",
        "1e0",
        "0x1",
        "8",
        "9",
    )
    return (accepts(f"name{name}", name=name) for name in (*BASE_COMPONENTS, *near))
