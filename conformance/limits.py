"""Ceilings on what a target may send or write."""

from reference.limits import MIB, Limit

REPLY_BYTES = Limit("reply-bytes", 64 * MIB, "bytes in one line from a target")
OUTPUT_BYTES = Limit("output-bytes", 256 * MIB, "bytes that a target wrote for one case")
CHILDREN = Limit("children", 4**8, "children of a cell in one case")
DATASET_BYTES = Limit("dataset-bytes", 64 * MIB, "bytes of a --dataset that is sent whole")
DATASET_ITEMS = Limit("dataset-items", 50_000, "tiles or features of a --dataset in one reply")
SEARCHED_FOLDERS = Limit("searched-folders", 20_000, "folders to search for datasets")
