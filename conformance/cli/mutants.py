from fnmatch import fnmatchcase
from typing import Annotated

import typer

from conformance.errors import CannotRun
from conformance.text import printable, suggestion


def command(
    patterns: Annotated[
        list[str] | None,
        typer.Argument(metavar="[GLOB]...", help="Only these names, or mutants of these requirement ids."),
    ] = None,
    large: Annotated[
        bool, typer.Option("--large", help="Put the large cases to the lawful variants too. It is slow.")
    ] = False,
    verbose: Annotated[bool, typer.Option("--verbose", "-v", help="Show what caught each mutant.")] = False,
) -> None:
    """Measure the suite: it must catch every faulty implementation, and pass every lawful one."""
    from conformance.mutants.engine.catalogue import catalogue, variants
    from conformance.mutants.engine.stage import Stage
    from conformance.mutants.engine.trial import try_variant
    from conformance.mutants.engine.variant import Mutant, Variant
    from conformance.progress import progress_bar
    from conformance.suite.engine import vectors
    from conformance.suite.engine.registry import large_groups

    chosen: dict[str, Variant] = {}
    for pattern in patterns or ["*"]:
        matched = {
            name: variant
            for name, variant in variants().items()
            if fnmatchcase(name, pattern)
            or (isinstance(variant, Mutant) and fnmatchcase(variant.breaks.id, pattern))
        }
        if not matched:
            hint = suggestion(pattern, variants()) or " `conformance mutants -v` lists them."
            raise CannotRun(f"{pattern} matches no mutant.{hint}")
        chosen |= matched

    stored, results = vectors.load(), []
    whole = stored + large_groups()
    with Stage() as stage, progress_bar() as progress:
        progress.begin("mutants", len(chosen))
        for variant in chosen.values():
            suite = whole if large or isinstance(variant, Mutant) else stored
            results.append(try_variant(stage, variant, suite))
            progress.advance(1)

    mutants = [result for result in results if isinstance(result.variant, Mutant)]
    lawful = [result for result in results if result not in mutants]
    for result in results:
        if verbose or not result.right:
            label = "ok" if result.right else "SURVIVED" if result in mutants else "FALSE ALARM"
            print(printable(f"{label}  {result.variant.name}: {result.variant.difference}"))
            print(printable(f"    {result.detail}"))
    for fault in catalogue().stale:
        print(printable(f"STALE  {fault}"))
    print(
        f"Caught {sum(each.right for each in mutants)} of {len(mutants)} mutants; "
        f"passed {sum(each.right for each in lawful)} of {len(lawful)} lawful variants"
        f"{'' if large or not lawful else ' on the stored cases (--large adds the others)'}."
    )
    raise typer.Exit(0 if all(result.right for result in results) and not catalogue().stale else 1)
