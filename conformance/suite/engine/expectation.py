"""What a case demands of a target. Values are held in their JSON form."""

from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True, slots=True)
class Value:
    value: Any


@dataclass(frozen=True, slots=True)
class OneOf:
    """The text leaves a choice, which is named."""

    choice: str
    values: tuple[Any, ...]
    or_refusal: bool = False
    """The reply `rejected` is lawful too: the target need not answer, but must not answer wrongly."""


@dataclass(frozen=True, slots=True)
class Refusal:
    """Only the reply `rejected` will do."""


@dataclass(frozen=True, slots=True)
class Survival:
    """The text fixes no result. What the target does is a note, and a crash or hang a warning."""

    required: bool = False
    """The text demands survival: a crash, hang or error breaks the requirement, and nothing is noted."""


Expectation = Value | OneOf | Refusal | Survival


def permitted_by(expectation: Expectation) -> tuple[Any, ...]:
    if isinstance(expectation, Value):
        return (expectation.value,)
    return expectation.values if isinstance(expectation, OneOf) else ()


def permits_refusal(expectation: Expectation) -> bool:
    return expectation.or_refusal if isinstance(expectation, OneOf) else isinstance(expectation, Refusal)


def to_json(expectation: Expectation) -> dict[str, Any]:
    match expectation:
        case Value(value):
            return {"kind": "value", "value": value}
        case OneOf(choice, values, or_refusal):
            form = {"kind": "one-of", "choice": choice, "values": list(values)}
            return {**form, "or_refusal": True} if or_refusal else form
        case Refusal():
            return {"kind": "refusal"}
        case Survival(required):
            return {"kind": "survival", "required": required}


def from_json(form: dict[str, Any]) -> Expectation:
    match form["kind"]:
        case "value":
            return Value(form["value"])
        case "one-of":
            return OneOf(form["choice"], tuple(form["values"]), form.get("or_refusal", False))
        case "refusal":
            return Refusal()
        case "survival":
            return Survival(form["required"])
    raise ValueError(f"{form['kind']!r} is not a kind of expectation")
