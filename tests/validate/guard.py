"""Shows that each of a validator's rules fires, also where several rules share a requirement."""

from conformance.validate.engine.rules import switched_off


def never_fired(rules, faults):
    """Return each rule's name and requirement id that could be switched off without losing a finding.

    `faults` has pairs: a requirement's id, and a function that validates something that breaks it and returns
    the ids in the findings.
    """

    def is_needed(rule, requirement, findings_of):
        with switched_off(rule, requirement):
            without = findings_of()
        return requirement.id not in without and requirement.id in findings_of()

    return {
        (rule.name, requirement.id)
        for rule in rules
        for requirement in rule.requirements
        if not any(is_needed(rule, requirement, run) for name, run in faults if name == requirement.id)
    }
