// The list of findings. Its filters are the query of the address.

import { audit, badge, breakable, byId, counted, folderName, groupBy, make, named, number, paged, place } from "./elements.js";

const CHOICES = {
  check: (finding) => finding.check,
  severity: (finding) => finding.severity,
  folder: ({ file }) => (file.includes("/") ? file.slice(0, file.lastIndexOf("/")) || "/" : "."),
};
const SWITCHES = {
  fixable: { label: "has a fix", holds: (finding) => finding.fix },
  new: { label: "new", holds: (finding) => finding.new },
};

function searchedText({ fix, source, ...finding }) {
  const placeOf = (at) => `${at.file}:${at.line}`;
  return [
    placeOf(finding), finding.check, finding.scope, finding.message, Object.values(source ?? {}).join(""),
    ...finding.notes.flatMap((note) => [placeOf(note), note.message]),
    ...(fix ? [fix.safe ? "fix:" : "unsafe fix:", fix.description] : []),
    ...(fix?.edits ?? []).flatMap((edit) => [placeOf(edit), edit.text]),
  ].join("\n").toLowerCase();
}

// Errors are where to start.
const findings = ["error", "warning"].flatMap((level) => audit.findings.filter((finding) => finding.severity === level));

function drawFinding(finding) {
  const { source, fix } = finding;
  const isHere = (note) => note.file === finding.file && note.line === finding.line;
  return make("article.card",
    make("header", badge(finding.severity), finding.new && badge("new"), place(finding),
      named("span.muted", finding.scope), make("span.muted", finding.check)),
    named("p", finding.message),
    source && make("pre", breakable(source.before.trimStart()), make("mark", source.marked), breakable(source.after)),
    make("ul",
      finding.notes.map((note) => make("li", !isHere(note) && [place(note), " "], breakable(note.message))),
      fix && make("li", make("b", fix.safe ? "Fix: " : "Unsafe fix: "), fix.description)));
}

const choiceName = (id, value) => (id === "folder" ? folderName(value) : value);

function setControls(query) {
  const search = query.get("search") ?? "";
  if (byId("search").value !== search) byId("search").value = search;
  for (const id of Object.keys(CHOICES)) {
    const value = query.get(id) ?? "";
    // A link may come from an audit that had other findings.
    if (![...byId(id).options].some((option) => option.value === value)) byId(id).add(new Option(`${value} (0)`, value));
    byId(id).value = value;
  }
  for (const id of Object.keys(SWITCHES)) byId(id).checked = query.has(id);
}

export function readControls() {
  const query = new URLSearchParams();
  for (const id of ["search", ...Object.keys(CHOICES)]) if (byId(id).value) query.set(id, byId(id).value);
  for (const id of Object.keys(SWITCHES)) if (byId(id).checked) query.set(id, "1");
  return query;
}

export function showFindings(query) {
  setControls(query);
  let matches = findings;
  const filters = [];
  const keep = (label, holds) => {
    matches = matches.filter(holds);
    filters.push(label);
  };
  for (const [id, keyOf] of Object.entries(CHOICES)) {
    const wanted = query.get(id);
    if (wanted) keep(`${id} ${choiceName(id, wanted)}`, (finding) => keyOf(finding) === wanted);
  }
  for (const [id, { label, holds }] of Object.entries(SWITCHES)) if (query.has(id)) keep(label, holds);
  const search = query.get("search")?.trim();
  if (search) {
    const words = search.toLowerCase().split(/\s+/);
    keep(`search “${search}”`, (finding) => {
      finding.searched ??= searchedText(finding);
      return words.every((word) => finding.searched.includes(word));
    });
  }
  byId("matches").textContent = `${number(matches.length)} of ${counted(findings.length, "finding")}`;
  byId("filter").textContent = `. Filter: ${filters.join("; ") || "none"}.`;
  byId("finding-list").replaceChildren(paged(matches, 10, drawFinding, findings.length ? "" : audit.none.findings));
}

export function offerChoices() {
  for (const [id, keyOf] of Object.entries(CHOICES)) {
    const groups = groupBy(findings, keyOf);
    for (const key of [...groups.keys()].sort())
      byId(id).add(new Option(`${choiceName(id, key)} (${number(groups.get(key).length)})`, key));
  }
  byId("new").parentElement.hidden = !audit.comparison;
}
