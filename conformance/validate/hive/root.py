"""The two forms of root (§6.5), and the facts about the whole store."""

from collections import Counter

from conformance.validate.engine.plan import Job
from conformance.validate.hive.pictures import MAX_BOXES, boxes_of, coverage_words
from conformance.validate.hive.product import Outcome, validate_product
from conformance.validate.hive.site import Site, Summary
from conformance.validate.hive.strays import hidden_data, holds_objects
from reference.mortie.hive.manifest import SPECS
from reference.mortie.hive.names import check_product_name
from reference.mortie.hive.roots import has_digit_tree, has_manifest
from reference.mortie.layout import BASE_COMPONENTS
from reference.mortie.requirements import hive as rules
from reference.mortie.requirements.dggs import PRODUCT_CONVENTIONS
from reference.requirement import Rejected


def validate(job: Job) -> None:
    site = Site(job.store, job.findings, Summary())
    job.facts["format"] = "morton-hive"
    site.check(rules.ROOT_FORMS)
    roots = _product_roots(site)
    outcomes = {root: outcome for root in roots if (outcome := validate_product(job, site.at(root)))}
    if roots != [""]:
        job.facts["products"] = len(roots)
        _check_conventions(site, outcomes)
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
    site.check(rules.NOT_A_PRODUCT, rules.STRAY_DATA)
    for child in children:
        if child.name in products:
            _check_name(site.at(child.name))
        elif holds_objects(store, child.name, child.is_folder):
            _check_other(site.at(child.name), child.is_folder)
            site.findings.skip("What lies beside the products and is not one")
    return products


def _check_other(site: Site, is_folder: bool) -> None:
    if not is_folder:
        site.fault(rules.NOT_A_PRODUCT, "it is a file or a link, so it is not a product")
    elif hidden := hidden_data(site):
        site.fault(rules.STRAY_DATA, "it holds hive data, but is not a product's root", actual=hidden)
    else:
        site.fault(rules.NOT_A_PRODUCT, "it has no manifest, so it is not a product")


def _check_name(site: Site) -> None:
    site.check(rules.PRODUCT_NAME, rules.PRODUCT_NOT_BASE)
    try:
        check_product_name(site.folder)
    except Rejected as refusal:
        site.refuse(refusal)


def _check_conventions(site: Site, outcomes: dict[str, Outcome]) -> None:
    site.check(PRODUCT_CONVENTIONS)
    used = {root: next(iter(found)) for root, each in outcomes.items() if len(found := each.latitudes) == 1}
    if len(set(used.values())) > 1:
        site.fault(PRODUCT_CONVENTIONS, "the products use both latitude conventions", actual=used)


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
