"""The directory codec, in `exact` and in `fast`."""

from dataclasses import fields

from conformance.fuzzing.harness import Harness, Refused, outcome, require_agreement, require_equal
from conformance.fuzzing.seeds import arguments_of
from conformance.fuzzing.stt.index import mutate_codec, version_of
from reference.requirement import Rejected
from reference.stt.exact import directory as exact
from reference.stt.fast import decoding, encoding

_FIELDS = [field.name for field in fields(exact.Entry)]


def check(data: bytes) -> None:
    version = version_of(data)
    faults: list[Rejected] = []
    fast_faults: list[Rejected] = []
    entries = outcome(exact.decode_directory, data, version, faults.append)
    columns = outcome(decoding.decode_directory, data, version, fast_faults.append)
    if isinstance(entries, Refused) or isinstance(columns, Refused):
        require_agreement(entries, columns)
        return
    require_agreement(
        [{name: getattr(entry, name) for name in _FIELDS} for entry in entries], columns.records()
    )
    require_agreement(
        {fault.requirement.id for fault in faults}, {each.requirement.id for each in fast_faults}
    )
    require_agreement(exact.encode_directory(entries), encoding.encode_directory(columns))
    again = exact.encode_directory(entries, version)
    require_equal(
        exact.decode_directory(again, version), entries, "a directory re-encodes to the same meaning"
    )
    if entries:
        require_equal(again == data, not faults, "it is spelled as we would, or else has a reported fault")


HARNESS = Harness(
    check=check,
    seeds=lambda: arguments_of("stt/stt_decode_directory", "data"),
    mutate=mutate_codec,
    covers=tuple(
        f"reference.stt.{name}"
        for name in ("exact.directory", "exact.varint", "fast.decoding", "fast.encoding", "fast.varint")
    ),
    max_length=1024,
)
