// The first screen, and the changes since an earlier audit.

import { audit, badge, breakable, byId, className, counted, folderName, link, make, named, number, paged, place, snippet } from "./elements.js";

const STATUSES = {
  failed: "Proved to fail",
  typed: "Through a typed member or boundary",
  verified: "By name, and proved right",
  unverified: "By name, and not proved either way",
  computed: "By a name known only at run time",
};
const ACTION_TARGETS = {
  failures: "#failures",
  errors: "#findings?severity=error",
  hooks: "#gpu",
  model: "#models",
  bind: "#gaps",
  migrate: "#classes",
};

const total = (counts) => Object.values(counts).reduce((sum, count) => sum + count);
// Rounded down, so that 100% means all.
const share = (part, counts) => (total(counts) ? `${Math.floor((100 * part) / total(counts))}%` : "–");
const safeShare = (counts) => share(counts.typed + counts.verified, counts);
const present = (counts) => Object.keys(STATUSES).filter((status) => counts[status]);
export const spellCounts = (counts) => present(counts).map((status) => `${number(counts[status])} ${status}`).join(", ");

function bar(counts) {
  const element = make(".bar");
  if (total(counts)) Object.assign(element, { role: "img", title: spellCounts(counts) });
  for (const status of present(counts))
    Object.assign(element.appendChild(make("")).style, { flex: counts[status], background: `var(--${status})` });
  return element;
}

function legend(counts) {
  return make(".legend", Object.entries(STATUSES).map(([status, meaning]) => {
    const item = make("", make("b", share(counts[status], counts)), ` ${status} (${number(counts[status])})`,
      make("p.muted", meaning));
    item.style.borderColor = `var(--${status})`;
    return item;
  }));
}

function chart(title, groups, label) {
  const figure = ({ accesses }) => {
    if (accesses.failed) return make("b.failed", `${number(accesses.failed)} of ${number(total(accesses))} failed`);
    if (!total(accesses)) return make("span.muted", "no access");
    return make("span", make("b", safeShare(accesses)), ` of ${number(total(accesses))}`);
  };
  return groups.length && make(".card", make("header", make("h3", title), make("span.muted", "worst first")),
    paged(groups, 8, (group) => make(".chart-row", label(group), bar(group.accesses), figure(group))));
}

function folderLabel({ name, findings }) {
  if (!findings) return named("span", folderName(name));
  return make("span", link(`#findings?${new URLSearchParams({ folder: name })}`, breakable(folderName(name))),
    make("span.muted", ` (${counted(findings, "finding")})`));
}

function drawCoverage() {
  const { summary, sources, others } = audit.coverage;
  const hasGaps = sources.length + others.length > 0;
  return make(hasGaps ? ".card.alert.coverage" : ".coverage",
    make("b", `${summary}.`),
    audit.problems.length && " This audit is incomplete.",
    hasGaps && [" ", link("#gaps", "See what was left out.")],
    others.length && make("ul", others.map((gap) => named("li", `${gap.text}.`))));
}

function drawFailures() {
  const card = make(".card.alert", make("h3", "Proved failures"),
    paged(audit.failures, 3, (failure) => make("p", place(failure), " ", breakable(failure.message))));
  return Object.assign(card, { id: "failures" });
}

function drawActions() {
  const draw = ({ kind, title, gain, code }) =>
    make("li", link(ACTION_TARGETS[kind], named("b", title)), ". ", breakable(gain), code && snippet(code));
  return Object.assign(make(".card", make("h3", "What to do first"), make("ol", audit.actions.map(draw))), { id: "actions" });
}

export function drawOverview() {
  const { accesses, provenance, comparison } = audit;
  const errors = audit.findings.filter((finding) => finding.severity === "error").length;
  const commit = provenance.commit && ` at ${provenance.commit.slice(0, 12)}${provenance.modified ? " (modified)" : ""}`;
  document.title = `Type-safety audit of ${audit.project}`;
  byId("overview").append(make("",
    make("h1", audit.headline),
    make("p.muted", link("#origin", `${audit.project}${commit}, ${provenance.date}`),
      `: ${counted(total(accesses), "access")}, `, link("#findings?", counted(audit.findings.length, "finding")),
      errors && [" (", link("#findings?severity=error", counted(errors, "error")), ")"]),
    drawCoverage(),
    comparison && make("p", link("#changes", comparison.summary)),
    audit.failures.length && drawFailures(),
    audit.actions.length && drawActions(),
    total(accesses) && make(".card", bar(accesses), legend(accesses)),
    make(".columns",
      chart("By folder", audit.folders, folderLabel),
      chart("By class", audit.classes, (group) => named("span", className(group))))));
}

export function drawChanges() {
  const { summary, before, moves, fixed, unchecked } = audit.comparison;
  const row = (name, from, to) => make(".move", name, make("span", `${from} → ${to}`));
  const drawMove = (move) => row(
    named("span", move.kind === "folder" ? `Folder ${folderName(move.name)}` : `Class ${className(move)}`),
    safeShare(move.before), safeShare(move.after));
  const drawItem = (label) => (finding) => make("p", badge(finding.severity), " ", label(finding), " ",
    breakable(finding.message), finding.reason && make("span.muted", ` (${finding.reason})`));
  // The line of an old finding is not one of this commit, so it has no link.
  const drawOld = drawItem((finding) => named("span.place", `${finding.file}:${finding.line}`));
  const card = (title, items, draw) => items.length && make(".card", make("h3", title), paged(items, 5, draw));
  const fresh = audit.findings.filter((finding) => finding.new);
  byId("changes").append(make("",
    make("p", summary),
    make(".columns",
      make(".card", make("h3", "Accesses"), Object.keys(STATUSES).map((status) =>
        row(make("span", status), number(before[status]), number(audit.accesses[status])))),
      card("Typed or verified", moves, drawMove)),
    card(link("#findings?new=1", `New (${number(fresh.length)})`), fresh, drawItem(place)),
    card(`Fixed (${number(fixed.length)})`, fixed, drawOld),
    card(`No longer checked (${number(unchecked.length)})`, unchecked, drawOld)));
}
