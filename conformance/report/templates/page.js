"use strict";
const filter = document.getElementById("filter");

function applyFilter() {
  const words = filter.querySelector("[type=search]").value.toLowerCase().split(/\s+/);
  const severities = [...filter.querySelectorAll(":checked")].map((box) => box.value);
  const findings = [...document.querySelectorAll(".finding")];
  for (const finding of findings) {
    const text = finding.textContent.toLowerCase();
    finding.hidden = !severities.includes(finding.dataset.severity) || !words.every((word) => text.includes(word));
  }
  const shown = findings.filter((finding) => !finding.hidden).length;
  filter.querySelector("output").value = `${shown} of ${findings.length} shown`;
}

function reveal(hash) {
  const linked = document.getElementById(hash.slice(1));
  if (linked instanceof HTMLDetailsElement) {
    linked.hidden = false;
    linked.open = true;
  }
}

if (filter) {
  filter.hidden = false;
  filter.addEventListener("input", applyFilter);
  applyFilter();
}
addEventListener("click", (event) => reveal(event.target.closest("a")?.hash ?? ""));
reveal(location.hash);
