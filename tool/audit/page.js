"use strict";

const byId = (id) => document.getElementById(id);
const audit = JSON.parse(byId("audit").textContent);

const STATUSES = {
  typed: "Through a typed member or boundary",
  verified: "By name, and proved right",
  unverified: "By name, and not proved right",
  computed: "By a name known only at run time",
};

// Building blocks

/** Makes "tag.class". Strings become text nodes, so the user's code is never markup. */
function make(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes);
  element.append(...children.flat().filter(Boolean));
  return element;
}

function link(target, text, onclick = null) {
  return Object.assign(make("a", text), { href: target, onclick });
}

function badge(kind) {
  const element = make("span.badge", kind.replaceAll("-", " "));
  element.dataset.kind = kind;
  return element;
}

const number = (count) => count.toLocaleString("en");
const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : noun.endsWith("s") ? "es" : "s"}`;
const place = (at) => make("span.place", `${at.file}:${at.line}`);
const folderOf = (file) => (file.includes("/") ? file.slice(0, file.lastIndexOf("/")) : ".");
const className = (group) => group.name || "(no class)";
const total = (counts) => Object.values(counts).reduce((sum, count) => sum + count);
// Rounded down, so that 100% means all.
const share = (part, whole) => `${Math.floor((100 * part) / whole)}%`;
const safeShare = (counts) => share(counts.typed + counts.verified, total(counts));

function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

/** Draws the first items, and more on request, so that no length of list slows the page. */
function paged(items, first, draw, ifEmpty = "") {
  if (items.length === 0) return make("p.muted", ifEmpty);
  const list = make("");
  const more = make("button.more");
  let shown = 0;
  const show = (count) => {
    list.append(...items.slice(shown, shown + count).map(draw));
    shown += count;
    more.hidden = shown >= items.length;
    more.textContent = `Show more (${number(items.length - shown)} left)`;
  };
  more.onclick = () => show(100);
  show(first);
  return make("", list, more);
}

// Overview

function bar(counts) {
  const element = make(".bar");
  element.role = "img";
  element.title = Object.keys(STATUSES).map((status) => `${counts[status]} ${status}`).join(", ");
  for (const status of Object.keys(STATUSES).filter((status) => counts[status])) {
    const part = element.appendChild(make(""));
    Object.assign(part.style, { flex: counts[status], background: `var(--${status})` });
  }
  return element;
}

function legend(counts) {
  return make(".legend", Object.entries(STATUSES).map(([status, meaning]) => {
    const item = make("", make("b", share(counts[status], total(counts))),
      ` ${status} (${number(counts[status])})`, make("p.muted", meaning));
    item.style.borderColor = `var(--${status})`;
    return item;
  }));
}

function chart(title, groups, label) {
  const draw = (group) => make(".chart-row", label(group), bar(group.accesses),
    make("span", make("b", safeShare(group.accesses)), ` of ${number(total(group.accesses))}`));
  return make(".card", make("header", make("h3", title), make("span.muted", "most unverified first")),
    paged(groups, 8, draw));
}

function folderLabel(group) {
  const name = group.name === "." ? "(top folder)" : group.name;
  if (!audit.findings.some((finding) => folderOf(finding.file) === group.name)) return make("span", name);
  return link("#findings", name, () => choose("folder", group.name));
}

function drawOverview() {
  const counts = audit.accesses;
  const errors = audit.findings.filter((finding) => finding.severity === "error").length;
  const fixable = audit.findings.filter((finding) => finding.fix).length;
  document.title = `Type-safety audit of ${audit.project}`;
  byId("overview").append(make("",
    make("h1", total(counts) ? `${safeShare(counts)} of module accesses are typed or verified`
      : "No module access was found"),
    make("p.muted", `${audit.project}: ${counted(audit.files, "file")}, ${counted(total(counts), "access")}, `,
      link("#findings", counted(audit.findings.length, "finding"), () => choose("severity", "")),
      errors && [" (", link("#findings", counted(errors, "error"), () => choose("severity", "error")), ")"],
      fixable && `, ${number(fixable)} with a fix`),
    audit.problems.length && make("p.card.alert", make("b", "This audit is incomplete. "),
      link("#gaps", "See what could not be analysed.")),
    total(counts) && [
      make(".card", bar(counts), legend(counts)),
      make(".columns",
        chart("By folder", audit.folders, folderLabel),
        chart("By class", audit.classes, (group) => make("span", className(group)))),
    ]));
}

// Findings

const FILTERS = {
  check: (finding) => finding.check,
  severity: (finding) => finding.severity,
  folder: (finding) => folderOf(finding.file),
};

// Errors are where to start.
const findings = ["error", "warning"]
  .flatMap((severity) => audit.findings.filter((finding) => finding.severity === severity))
  .map((finding) => ({
    ...finding,
    searched: [`${finding.file}:${finding.line}`, finding.check, finding.scope, finding.message,
      Object.values(finding.source ?? {}).join(""), ...finding.notes.map((note) => note.message),
    ].join("\n").toLowerCase(),
  }));

function drawFinding(finding) {
  const { source, fix } = finding;
  const isHere = (note) => note.file === finding.file && note.line === finding.line;
  return make("article.card",
    make("header", badge(finding.severity), place(finding), make("span.muted", finding.scope),
      make("span.muted", finding.check)),
    make("p", finding.message),
    source && make("pre", source.before.trimStart(), make("mark", source.marked), source.after),
    make("ul",
      finding.notes.map((note) => make("li", !isHere(note) && [place(note), " "], note.message)),
      fix && make("li", make("b", fix.safe ? "Fix: " : "Unsafe fix: "), fix.description)));
}

function drawFindings() {
  const words = byId("search").value.toLowerCase().split(/\s+/);
  let matches = findings.filter((finding) => words.every((word) => finding.searched.includes(word)));
  for (const [id, keyOf] of Object.entries(FILTERS)) {
    const wanted = byId(id).value;
    if (wanted) matches = matches.filter((finding) => keyOf(finding) === wanted);
  }
  if (byId("fixable").checked) matches = matches.filter((finding) => finding.fix);
  byId("matches").textContent = `${number(matches.length)} of ${counted(findings.length, "finding")}`;
  byId("finding-list").replaceChildren(paged(matches, 10, drawFinding));
}

/** Leaves this as the only filter. */
function choose(id, value) {
  for (const other of [...Object.keys(FILTERS), "search"]) byId(other).value = "";
  byId("fixable").checked = false;
  byId(id).value = value;
  drawFindings();
}

function setUpFindings() {
  for (const [id, keyOf] of Object.entries(FILTERS)) {
    const groups = groupBy(findings, keyOf);
    for (const key of [...groups.keys()].sort())
      byId(id).add(new Option(`${key} (${number(groups.get(key).length)})`, key));
    byId(id).onchange = drawFindings;
  }
  byId("search").oninput = byId("fixable").onchange = drawFindings;
  drawFindings();
}

// Classes, models and GPU paths

function copyButton(code) {
  const button = make("button", "Copy");
  // The clipboard API is missing from a page that is served without TLS.
  button.onclick = () => {
    getSelection().selectAllChildren(code);
    button.textContent = document.execCommand("copy") ? "Copied" : "Selected";
  };
  return button;
}

function drawClass(group) {
  const declarations = group.declarations ?? [];
  const code = declarations.length && make("pre", declarations.map((item) => item.text).join("\n"));
  return make("article.card",
    make("header", make("h3", className(group)), make("span.muted", bar(group.accesses).title),
      code ? copyButton(code) : make("span.muted", "nothing to declare")),
    code);
}

function drawModel(model) {
  const used = model.members.filter((member) => member.uses.length);
  const unused = model.members.filter((member) => !member.uses.length);
  const draw = (member) => make(".table-row", make("code", member.path), make("code", member.declaration),
    paged(member.uses, 3, (use) => make("", place(use))));
  return make("article.card",
    make("header", make("h3", model.file),
      make("span.muted", `the code uses ${number(used.length)} of ${counted(model.members.length, "member")}`)),
    paged(used, 20, draw),
    unused.length && make("details", make("summary", `${number(unused.length)} unused`), paged(unused, 20, draw)));
}

function drawGpuPath(path) {
  return make("article.card",
    make("header", badge(path.verdict), make("h3", path.function), make("span.muted", path.explanation)),
    make("p", place(path), " ", path.evidence),
    paged(path.hooks, 10, (hook) => make(".table-row", place(hook), make("code", hook.name), make("", badge(hook.form)))));
}

function drawCommHook(hook) {
  return make("article.card",
    make("header", badge(hook.contract), make("h3", hook.name), place(hook)),
    make("p", hook.explanation, ...(hook.at ? [" ", place(hook.at)] : [])));
}

function drawGaps() {
  const unproved = groupBy(audit.inventory.filter((access) => access.reason), (access) => access.reason);
  const drawAccess = (access) => make(".table-row", make("code", access.name || "(computed)"),
    make("span", access.class),
    make("span", place(access), ...(access.lostAt ? [", lost at ", place(access.lostAt)] : [])));
  const drawReason = ([reason, accesses]) => make("article.card",
    make("header", make("h3", reason), make("span.muted", counted(accesses.length, "access"))),
    paged(accesses, 5, drawAccess));
  byId("gaps").append(
    paged([...audit.problems, ...audit.skipped], 10, (gap) => make("pre.card.alert", gap), "Every file was analysed."),
    paged([...unproved].sort((a, b) => b[1].length - a[1].length), 10, drawReason));
}

const VERDICTS = ["untyped", "no-typed-form", "typed", "no-hooks"];
const gpuPaths = VERDICTS.flatMap((verdict) => audit.gpuPaths.filter((path) => path.verdict === verdict));
const CONTRACTS = ["broken", "unknown", "proved"];
const commHooks = CONTRACTS.flatMap((contract) => audit.commHooks.filter((hook) => hook.contract === contract));

drawOverview();
setUpFindings();
byId("classes").append(paged(audit.classes, 10, drawClass, "No class is accessed as a module."));
byId("models").append(paged(audit.models, 10, drawModel,
  "No model is bound. Bind one under “models” in .torch-tidy.yaml, and its accesses are verified."));
byId("gpu").append(paged(gpuPaths, 10, drawGpuPath, "The code shows no GPU."));
byId("hooks").append(paged(commHooks, 10, drawCommHook, "There are none."));
drawGaps();
