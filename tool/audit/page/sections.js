// The sections below the findings.

import { audit, badge, breakable, byId, className, counted, groupBy, make, named, number, paged, place, snippet } from "./elements.js";
import { spellCounts } from "./overview.js";

function drawClass(group) {
  const { declarations = [], omitted = [], commands = [] } = group;
  return make("article.card",
    make("header", named("h3", className(group)), make("span.muted", spellCounts(group.accesses))),
    commands.length && [make("p.muted", "Type what can be typed, in every file:"), snippet(commands.join("\n"))],
    declarations.length && [make("p.muted", "To declare in the class:"),
      snippet(declarations.map((item) => item.text).join("\n"))],
    omitted.length && paged(omitted, 5, (why) => named("p.muted", `No declaration for ${why}.`)));
}

function drawModel(model) {
  const inState = (state) => model.members.filter((member) => member.state === state);
  const draw = (member) => make(".table-row", named("code", member.path), named("code", member.declaration),
    member.reason ? make("span", breakable(member.reason), member.at && [" ", place(member.at)])
      : paged(member.uses, 3, (use) => make("", place(use))));
  const folded = (members, words) =>
    members.length && make("details", make("summary", `${number(members.length)} ${words}`), paged(members, 20, draw));
  return make("article.card",
    make("header", named("h3", model.file), make("span.muted", model.summary)),
    paged(inState("used"), 20, draw),
    folded(inState("unknown"), "that the code may reach"),
    folded(inState("unused"), "unused"));
}

function drawModels() {
  const { unreadModels, models, checkpoints } = audit;
  return make("",
    unreadModels.map(({ file, cause }) =>
      make("article.card.alert", named("h3", file), named("p", `It could not be used: ${cause}`))),
    paged(models, 10, drawModel, unreadModels.length + checkpoints.length ? "" : audit.none.models),
    checkpoints.map((file) => make("article.card", make("header", named("h3", file), make("span.muted", "a checkpoint")))));
}

function drawGpuPath(path) {
  return make("article.card",
    make("header", badge(path.verdict), named("h3", path.function), make("span.muted", path.explanation)),
    make("p", place(path), " ", breakable(path.evidence)),
    paged(path.hooks, 10, (hook) => make(".table-row", place(hook), named("code", hook.name), make("", badge(hook.form)))));
}

function drawCommHook(hook) {
  return make("article.card",
    make("header", badge(hook.contract), named("h3", hook.name), place(hook)),
    make("p", breakable(hook.explanation), hook.at && [" ", place(hook.at)]));
}

function drawGaps() {
  const gaps = [...audit.coverage.sources, ...audit.coverage.others];
  const unproved = [...audit.inventory, ...audit.uncountedDoubts].filter(({ reason, status }) => reason && status !== "failed");
  const drawAccess = (access) => make(".table-row", named("code", access.name || "(no name)"), named("span", access.class),
    make("span", place(access), access.lostAt && [", lost at ", place(access.lostAt)]));
  const drawReason = ([reason, accesses]) => make("article.card",
    make("header", named("h3", reason), make("span.muted", counted(accesses.length, "access"))),
    paged(accesses, 5, drawAccess));
  return make("",
    paged([...audit.problems, ...audit.skipped], 10, (problem) => named("pre.card.alert", problem)),
    paged(gaps, 10, ({ text, items }) => make(".card", named("h3", text), paged(items, 5, (item) => named(".place", item))),
      "Every file was analysed."),
    paged([...groupBy(unproved, (access) => access.reason)].sort((a, b) => b[1].length - a[1].length), 10, drawReason));
}

function drawOrigin() {
  const { commit, modified, date, version, options, configurations, models } = audit.provenance;
  return make("dl.card", Object.entries({
    Commit: commit + (modified ? ", with uncommitted changes" : ""),
    Date: date,
    Version: `torch-tidy ${version}`,
    Options: options.join(" "),
    Configuration: configurations.join(", "),
    Models: models.join(", "),
  }).map(([name, value]) => [make("dt", name), named("dd", value || "none")]));
}

const inOrder = (items, field, order) => order.flatMap((value) => items.filter((item) => item[field] === value));

export function drawSections() {
  const gpuPaths = inOrder(audit.gpuPaths, "verdict", ["untyped", "no-typed-form", "typed", "no-hooks"]);
  const commHooks = inOrder(audit.commHooks, "contract", ["broken", "unknown", "proved"]);
  byId("classes").append(paged(audit.classes, 10, drawClass, audit.none.classes));
  byId("models").append(drawModels());
  byId("gpu").append(paged(gpuPaths, 10, drawGpuPath, audit.none.gpuPaths));
  byId("hooks").append(paged(commHooks, 10, drawCommHook, audit.none.commHooks));
  byId("gaps").append(drawGaps());
  byId("origin").append(drawOrigin());
}
