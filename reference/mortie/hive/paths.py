"""The digit tree (§6.1)."""

import re

from reference import units
from reference.mortie.hive.documents import is_integer
from reference.mortie.hive.ids import is_id, require_id, split_id
from reference.mortie.layout import BASE_COMPONENTS
from reference.mortie.requirements.hive import DIGIT_PATH, GROUPING_REMAINDER, GROUPING_VALUE
from reference.requirement import Rejected

_DIGITS = re.compile(r"[1-4]+")


def check_grouping(grouping: object) -> int:
    if not is_integer(grouping) or grouping < 1:
        raise Rejected(
            GROUPING_VALUE, "path_grouping is not a whole number from 1 up", actual=grouping, unit=units.FIELD
        )
    return grouping


def is_digit_component(name: str) -> bool:
    return _DIGITS.fullmatch(name) is not None


def node_path(shard: str, grouping: int = 1) -> str:
    """Return the folder of a shard, such as "4/331/422/41"."""
    require_id(shard)
    check_grouping(grouping)
    base, digits = split_id(shard)
    groups = [digits[start : start + grouping] for start in range(0, len(digits), grouping)]
    return "/".join([base, *groups])


def node_id(path: str, grouping: int = 1) -> str:
    """Return the shard whose folder is `path`."""
    check_grouping(grouping)
    base, *groups = path.split("/")
    shard = base + "".join(groups)
    if base not in BASE_COMPONENTS or not all(map(is_digit_component, groups)) or not is_id(shard):
        raise Rejected(DIGIT_PATH, f"{path!a:.120} is not a base component and up to 29 digits from 1 to 4")
    if any(len(group) > grouping for group in groups):
        message = f"a folder's name has more digits than path_grouping, which is {grouping}"
        raise Rejected(DIGIT_PATH, message, node_path(shard, grouping), path)
    if any(len(group) < grouping for group in groups[:-1]):
        message = f"a folder before the last has fewer digits than path_grouping, which is {grouping}"
        raise Rejected(GROUPING_REMAINDER, message, node_path(shard, grouping), path)
    return shard
