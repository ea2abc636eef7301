"""The root page of a paged directory."""

from conformance.fuzzing.harness import Harness, Refused, outcome, require_equal
from conformance.fuzzing.seeds import arguments_of
from conformance.fuzzing.stt.index import mutate_root
from reference.requirement import Rejected
from reference.stt.exact.root import decode_root, encode_root


def check(data: bytes) -> None:
    faults: list[Rejected] = []
    root = outcome(decode_root, data, faults.append)
    if not isinstance(root, Refused):
        again = encode_root(root)
        require_equal(decode_root(again), root, "a root re-encodes to the same meaning")
        require_equal(
            again == data, not faults, "a root is spelled as we would, or else has a reported fault"
        )


HARNESS = Harness(
    check=check,
    seeds=lambda: arguments_of("stt/stt_decode_root", "data"),
    mutate=mutate_root,
    covers=("reference.stt.exact.root",),
)
