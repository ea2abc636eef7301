"""The datasets that readers are given."""

from conformance.suite.stt.specimen import Specimen
from conformance.suite.stt.specimens.bundles import Bundle
from reference.discovery import declared_in


def everything() -> list[Specimen]:
    return declared_in(__name__, Specimen)


def every_bundle() -> list[Bundle]:
    return declared_in(__name__, Bundle)
