"""Datasets from other lawful writers, with awkward text, and with neighbours that invite confusion."""

from conformance.suite.stt.reader.drafts import sound
from conformance.suite.stt.specimens import freedoms, neighbours, words
from reference.stt.requirements import frame, objects, payload

OTHER_WRITERS = [
    sound(requirement, name, hunts, [freedom.specimen for freedom in listed])
    for name, (requirement, hunts, listed) in freedoms.FREEDOMS.items()
]
VARIETY = [
    sound(payload.CORE_TYPES, "usual-writer", "A fault that no other writer is needed for.", freedoms.SCENES),
    sound(
        payload.PROPERTY_TYPES,
        "awkward-text",
        "Names or values used as an object's keys, folded, normalised, trimmed, cut at NUL or parsed.",
        words.EVERYWHERE,
    ),
    sound(
        payload.ATTR_QUANT,
        "awkward-names",
        "A column sought in `qa` by a folded name, or found among an object's inherited keys.",
        words.QUANTIZED,
    ),
    sound(
        frame.META_PER_TILE,
        "forms-in-turn",
        "A schema, dictionary, buffer, affine or optional column kept from the tile or layer before.",
        neighbours.IN_TURN,
    ),
    sound(
        objects.BLOB_RANGE,
        "lookalike-blobs",
        "Blobs cached by checksum, length or offset, without their whole place.",
        [neighbours.SAME_CHECKSUM],
    ),
]
