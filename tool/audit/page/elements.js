// The audit's data, and the building blocks of the page.

export const byId = (id) => document.getElementById(id);
export const audit = JSON.parse(byId("audit").textContent);

const NUMBERS = new Intl.NumberFormat("en");
export const number = (count) => NUMBERS.format(count);
export const counted = (count, noun) => `${number(count)} ${noun}${count === 1 ? "" : noun.endsWith("s") ? "es" : "s"}`;
export const className = (group) => group.name || "(no class)";
export const folderName = (folder) => (folder === "." ? "(top folder)" : folder);

export function groupBy(items, keyOf) {
  const groups = new Map();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key).push(item);
  }
  return groups;
}

/** Makes "tag.class". Strings become text nodes, so the user's code is never markup. */
export function make(selector, ...children) {
  const [tag, ...classes] = selector.split(".");
  const element = document.createElement(tag || "div");
  element.classList.add(...classes);
  for (const child of children.flat(2)) if (child) element.append(child);
  return element;
}

/** Lets a line break between the parts of a path or a name, and so not within one. */
export function breakable(text) {
  const parts = text.split(/(?<=\/|::|\.(?=\w))/).flatMap((part) => (/\S{28}/.test(part) ? part.split(/(?<=_)/) : part));
  return parts.flatMap((part, index) => (index ? [make("wbr"), part] : part));
}

export const named = (selector, text) => make(selector, breakable(text));

export function link(target, ...children) {
  return Object.assign(make("a", ...children), { href: target });
}

export function badge(kind) {
  const element = make("span.badge", kind.replaceAll("-", " "));
  element.dataset.kind = kind;
  return element;
}

export function place(at) {
  const label = breakable(`${at.file}:${at.line}`);
  if (!/^https?:\/\//i.test(audit.sourceUrl ?? "") || at.file.startsWith("/")) return make("span.place", label);
  const values = { ...at, path: at.file.split("/").map(encodeURIComponent).join("/") };
  return make("span.place", link(audit.sourceUrl.replace(/\{(path|line|column)\}/g, (_, key) => values[key]), label));
}

/** Code to run or paste, with a button that copies it. */
export function snippet(text) {
  const code = named("pre", text);
  const button = make("button", "Copy");
  let reset;
  // The clipboard API is missing from a page that is served without TLS.
  button.onclick = () => {
    getSelection().selectAllChildren(code);
    button.textContent = document.execCommand("copy") ? "Copied" : "Selected";
    clearTimeout(reset);
    reset = setTimeout(() => button.replaceChildren("Copy"), 1500);
  };
  return make(".snippet", code, button);
}

let isPrinting = false;

/** Draws the first items, and more on request, so that no length of list slows the page. */
export function paged(items, first, draw, ifEmpty = "") {
  if (items.length === 0) return make("p.muted", ifEmpty);
  const drawEach = (from, to) => items.slice(from, to).map((item) => draw(item));
  if (isPrinting || items.length <= first) return make("", drawEach(0));
  const list = make("");
  const more = make("button.more");
  const show = (count) => {
    const added = drawEach(list.childElementCount, list.childElementCount + count);
    list.append(...added);
    const left = items.length - list.childElementCount;
    more.hidden = left === 0;
    more.textContent = `Show more (${number(left)} left)`;
    return added[0];
  };
  more.onclick = () => Object.assign(show(100), { tabIndex: -1 }).focus();
  more.drawRest = () => drawEach(list.childElementCount);
  show(first);
  return make("", list, more);
}

/** Paper has no buttons, so each list is drawn whole for as long as the printing lasts. */
export function setPrinting(wanted) {
  if (wanted === isPrinting) return;
  isPrinting = wanted;
  for (const rest of document.querySelectorAll(".rest")) rest.remove();
  if (wanted) for (const more of document.querySelectorAll(".more")) more.before(make(".rest", more.drawRest()));
  for (const details of document.querySelectorAll("details")) {
    if (wanted) details.wasOpen = details.open;
    details.open = wanted || details.wasOpen;
  }
}
