"""The two forms of root (§6.5), and the facts about the whole store."""

from collections import Counter
from dataclasses import dataclass

from conformance.validate.engine.plan import Job
from conformance.validate.engine.rules import PASSED, Check, Skip, Verdicts, rule, starting_with
from conformance.validate.hive.pictures import MAX_BOXES, boxes_of, coverage_words
from conformance.validate.hive.product import Outcome, validate_product
from conformance.validate.hive.site import Part, Site, Summary
from conformance.validate.hive.strays import hidden_data, holds_objects
from reference.mortie.fast import to_decimal
from reference.mortie.hive.manifest import SPECS
from reference.mortie.hive.names import check_product_name
from reference.mortie.hive.roots import has_digit_tree, has_manifest
from reference.mortie.layout import BASE_COMPONENTS
from reference.mortie.requirements import hive as rules
from reference.mortie.requirements.dggs import PRODUCT_CONVENTIONS
from reference.storage import Child


def validate(job: Job) -> None:
    site = Site(job.store, job.findings, Summary())
    job.facts["format"] = "morton-hive"
    roots = _product_roots(site)
    outcomes = {root: outcome for root in roots if (outcome := validate_product(job, site.at(root)))}
    if roots != [""]:
        job.facts["products"] = len(roots)
        _Products(site, outcomes).apply()
    job.unjudged += sorted(site.summary.unjudged.values())
    if job.options.shallow:
        job.findings.skip("Array data (chunks, words, occupancy, content hashes), because of --shallow")
    _add_facts(job, list(outcomes.values()))


def _product_roots(site: Site) -> list[str]:
    """Return [""] for a bare store, even one that has lost its manifest."""
    store = site.store
    if not store.can_list or has_manifest(store, ""):
        return [""]
    children = store.children("")
    folders = [child.name for child in children if child.is_folder]
    declared = {folder for folder in folders if has_manifest(store, folder)}
    if declared.isdisjoint(BASE_COMPONENTS) and has_digit_tree(store, ""):
        return [""]
    products = [folder for folder in folders if folder in declared or has_digit_tree(store, folder)]
    if not products:
        return [""]
    _BesideProducts(site, [child for child in children if child.name not in products]).apply()
    for product in products:
        _ProductName(site.at(product)).apply()
    return products


@dataclass
class _BesideProducts(Part):
    children: list[Child]

    @rule(rules.NOT_A_PRODUCT, rules.STRAY_DATA)
    def is_nothing(self) -> Verdicts:
        for name, is_folder in self.children:
            here = self.site.at(name)
            if not holds_objects(here.store, name, is_folder):
                continue
            if is_folder and (hidden := hidden_data(here)):
                message = "it holds hive data, but is not a product's root"
                yield Check(True, message, actual=hidden, of=rules.STRAY_DATA, at=here, things=0)
            else:
                message = (
                    f"it {'has no manifest' if is_folder else 'is a file or a link'}, so it is not a product"
                )
                yield Check(True, message, of=rules.NOT_A_PRODUCT, at=here, things=0)
            yield Skip("What lies beside the products and is not one")
        yield PASSED


class _ProductName(Part):
    @rule(rules.PRODUCT_NAME, rules.PRODUCT_NOT_BASE)
    def is_allowed(self) -> Verdicts:
        yield from starting_with(rules.PRODUCT_NAME, lambda: check_product_name(self.site.folder))
        yield PASSED


@dataclass
class _Products(Part):
    outcomes: dict[str, Outcome]

    @rule(PRODUCT_CONVENTIONS)
    def share_a_convention(self) -> Verdicts:
        used = {root: min(each.latitudes) for root, each in self.outcomes.items() if len(each.latitudes) == 1}
        yield Check(len(set(used.values())) > 1, "the products use both latitude conventions", actual=used)


def _add_facts(job: Job, outcomes: list[Outcome]) -> None:
    if len(outcomes) == 1:
        manifest = outcomes[0].manifest
        job.facts["format"] = SPECS[manifest.version]
        job.facts["shard_order"], job.facts["cell_order"] = manifest.shard_order, manifest.cell_order
        job.facts["schedule"] = manifest.schedule
    counts = sum((outcome.counts for outcome in outcomes), Counter[str]())
    job.facts["leaves"] = counts.pop("leaves", 0)
    job.facts.update(sorted(counts.items()))
    if latitudes := sorted({latitude for outcome in outcomes for latitude in outcome.latitudes}):
        job.facts["latitude"] = ", ".join(latitudes)
    share = MAX_BOXES // max(len(outcomes), 1)
    words = [coverage_words(outcome.shards, outcome.manifest.shard_order, share) for outcome in outcomes]
    job.facts["coverage"] = [box for each in words for box in boxes_of(each)][:MAX_BOXES]
    job.facts["coverage_cells"] = [cell for each in words for cell in to_decimal(each).tolist()][:MAX_BOXES]
