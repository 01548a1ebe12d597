// Draws the page, and keeps it in step with its address: "#section?filter=value".

import { audit, byId, setPrinting } from "./elements.js";
import { offerChoices, readControls, showFindings } from "./findings.js";
import { drawChanges, drawOverview } from "./overview.js";
import { drawSections } from "./sections.js";

function parseAddress(hash) {
  const [section, ...query] = hash.slice(1).split("?");
  return { section, query: new URLSearchParams(query.join("?")) };
}

const spellAddress = (section, query) => `#${section}${query.toString() && "?"}${query}`;

if (audit.comparison) drawChanges();
else for (const part of document.querySelectorAll('#changes, nav [href="#changes"]')) part.remove();
drawOverview();
offerChoices();
drawSections();

// A link without a query keeps the filters.
const sectionLinks = document.querySelectorAll('a[href^="#"]:not([href*="?"])');
let shownQuery = null;
let isTyping = false;

function show() {
  const { section, query } = parseAddress(location.hash);
  if (query.toString() !== shownQuery) showFindings(query);
  shownQuery = query.toString();
  for (const anchor of sectionLinks) {
    const target = parseAddress(anchor.hash).section;
    anchor.href = spellAddress(target, query);
    anchor.ariaCurrent = target === (section || "overview") ? "location" : null;
  }
  return section;
}

function go() {
  isTyping = false;
  document.documentElement.style.scrollPaddingTop = `${document.querySelector("nav").offsetHeight + 8}px`;
  (byId(show()) ?? document.body).scrollIntoView();
}

/** A word that is typed is one step of the history, and not one for each letter. */
function applyControls({ target }) {
  const isSearch = target.id === "search";
  const address = spellAddress("findings", readControls());
  if (address !== location.hash) history[isTyping && isSearch ? "replaceState" : "pushState"](null, "", address);
  isTyping = isSearch;
  show();
}

const form = document.querySelector(".filters");
form.oninput = form.onchange = applyControls;
form.onsubmit = (event) => event.preventDefault();
history.scrollRestoration = "manual";
addEventListener("hashchange", go);
// A link to the present address changes nothing, and so has no event of its own.
addEventListener("click", ({ target }) => {
  if (target.closest("a")?.href === location.href) go();
});
addEventListener("beforeprint", () => setPrinting(true));
addEventListener("afterprint", () => setPrinting(false));
matchMedia("print").onchange = ({ matches }) => setPrinting(matches);
go();
