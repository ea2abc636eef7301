"use strict";
const filter = document.getElementById("filter");
const all = (selector, root = document) => [...root.querySelectorAll(selector)];
const HITS_SHOWN = 5;

const findings = all("#findings .finding").map((element) => {
  const bare = element.cloneNode(true);
  const places = bare.querySelector(".places")?.textContent.trimEnd().split("\n") ?? [];
  all(".places, .copy, .permalink, .more > summary, figure", bare).forEach((each) => each.remove());
  const hits = element.firstElementChild.appendChild(document.createElement("span"));
  hits.className = "hits";
  return {
    element,
    hits,
    places,
    profiles: all(".tag", element).map((tag) => tag.textContent),
    heading: bare.firstElementChild.textContent.toLowerCase(),
    text: bare.textContent.toLowerCase(),
  };
});

function showHits(finding, words) {
  const sought = words.filter((word) => !finding.heading.includes(word));
  const matches = (place) => sought.every((word) => place.toLowerCase().includes(word));
  const hits = sought.length ? finding.places.filter(matches) : [];
  const more = hits.length > HITS_SHOWN ? [`and ${hits.length - HITS_SHOWN} more`] : [];
  finding.hits.textContent = [...hits.slice(0, HITS_SHOWN), ...more].join("\n");
  return hits.length > 0;
}

function applyFilter() {
  const form = new FormData(filter);
  const words = form.get("search").toLowerCase().split(/\s+/);
  const profile = form.get("profile");
  let shown = 0;
  let unsearched = false;
  for (const finding of findings) {
    const { element, profiles, text } = finding;
    const chosen = form.has(element.dataset.severity) && (!profile || profiles.includes(profile));
    const found = showHits(finding, words) || words.every((word) => text.includes(word));
    element.hidden = !(chosen && found);
    shown += !element.hidden;
    unsearched ||= chosen && !found && element.querySelector(".unlisted") !== null;
  }
  filter.querySelector("output").value = `${shown} of ${findings.length} shown`;
  document.getElementById("no-match").hidden = shown > 0;
  document.getElementById("unsearched").hidden = !unsearched;
  all(".profile").forEach((each) => (each.hidden = each.id !== `profile/${profile}`));
}

// The filter is kept in the history entry, since browsers restore a form at no fixed time, and tell no one.
function remember() {
  history.replaceState(Object.fromEntries(new FormData(filter)), "");
}

function restore(state) {
  for (const field of all("[name]", filter)) {
    if (field.type === "checkbox") field.checked = field.name in state;
    else field.value = state[field.name] ?? "";
  }
  applyFilter();
}

function linked() {
  try {
    return document.getElementById(decodeURIComponent(location.hash.slice(1)));
  } catch {
    return null;
  }
}

function unfold(target) {
  for (let fold = target?.closest("details"); fold; fold = fold.parentElement.closest("details")) fold.open = true;
}

function follow() {
  const target = linked();
  if (filter) {
    if (target?.matches(".profile") || target?.closest(".finding")?.hidden) filter.reset();
    if (target?.matches(".profile")) filter.elements.profile.value = target.dataset.name;
    applyFilter();
    remember();
  }
  if (!target) return;
  unfold(target);
  const landing = target.matches(".anchor") ? target.parentElement.firstElementChild : target;
  if (landing.localName !== "summary") landing.tabIndex = -1;
  landing.focus({ preventScroll: true });
  (target.matches(".profile") ? target.closest("section") : landing).scrollIntoView();
}

function arrive() {
  if (!filter || !history.state) return follow();
  restore(history.state);
  unfold(linked());
}

async function copy(button) {
  const command = button.previousElementSibling;
  getSelection().selectAllChildren(command);
  try {
    await navigator.clipboard.writeText(command.textContent);
    button.textContent = "Copied";
  } catch {
    // A page served over plain HTTP has no clipboard.
    button.textContent = "Selected";
  }
  button.addEventListener("blur", () => (button.textContent = "Copy"), { once: true });
}

document.body.classList.add("scripted");
filter?.addEventListener("submit", (event) => event.preventDefault());
filter?.addEventListener("input", () => {
  applyFilter();
  remember();
});
addEventListener("click", (event) => {
  if (event.target.matches(".copy")) copy(event.target);
  // A link to where we already are fires no other event.
  if (event.target.closest("a")?.href === location.href) {
    event.preventDefault();
    follow();
  }
});
addEventListener("hashchange", arrive);
addEventListener("pageshow", arrive);
if (filter) applyFilter();
