"use strict";
// Draws the page from its address. A view starts when it is first shown.

const views = { overview, graph: graphView, timeline: timelineView, map: mapView, steps: stepsView, files: filesView, datasets: datasetsView };
const started = new Set();
let current;

function showView(view, entered) {
  if (!started.has(view)) view.start?.();
  started.add(view);
  view.show(entered);
}

// Drawing replaces the control that was used. Its successor takes the focus or, failing that, the view.
function keepingFocus(draw) {
  const used = document.activeElement;
  const mark = (element) => element.dataset.key ?? (element.id || element.textContent);
  const isShown = (element) => element.getClientRects().length > 0;
  const region = used.closest("#tabs, #side, .view");
  draw();
  if (!region || isShown(used)) return;
  const successor = [...region.querySelectorAll("a, input")].find((element) => mark(element) === mark(used) && isShown(element));
  const fallback = region.id === "side" && isShown(region) ? region.querySelector("a") : null;
  (successor ?? fallback ?? byId(document.body.dataset.view)).focus({ preventScroll: true });
}

function draw() {
  chosen.find();
  const asked = address.now.view ?? (chosen.item || address.now.q ? "graph" : "overview");
  const name = Object.hasOwn(views, asked) ? asked : "overview";
  const entered = views[name] !== current;
  current = views[name];
  if (name !== "overview") address.now.view = name;
  const unknown = name === asked ? chosen.unknown : [`view “${asked}”`, ...chosen.unknown];
  fill(byId("notice"), unknown.map((words) => `This report has no ${words}. `));

  document.title = dotted(current.title, byId("root").textContent, "DaYu report");
  document.body.dataset.view = name;
  // Paper gets the advice, whatever the view.
  for (const other of Object.keys(views)) byId(other).hidden = other !== name && !(paper.printing && other === "overview");
  fill(byId("tabs"), Object.entries(views).map(([other, { title }]) =>
    link(opening(other), { id: `tab-${other}`, "aria-current": other === name && "page" }, title)));
  theme.show();
  search.show();
  if (paper.printing && current !== overview) showView(overview, false);
  showView(current, entered);
  if (current !== overview && !paper.printing) side.show(entered, current.part);
}

// The system's, unless the address names one.
const theme = {
  preference: matchMedia("(prefers-color-scheme: dark)"),

  start() {
    this.preference.addEventListener("change", () => this.show());
    byId("theme").addEventListener("click", () => address.go({ theme: this.isDark ? "light" : "dark" }));
  },

  show() {
    this.isDark = address.now.theme ? address.now.theme === "dark" : this.preference.matches;
    document.documentElement.dataset.theme = this.isDark ? "dark" : "light";
    byId("theme").setAttribute("aria-pressed", this.isDark);
  },
};

function startPrinting() {
  for (const [event, printing] of [["beforeprint", true], ["afterprint", false]]) {
    addEventListener(event, () => {
      paper.printing = printing;
      draw();
    });
  }
}

byId("root").textContent = report.root.split("/").at(-2) ?? "";
byId("root").title = report.root;
theme.start();
startPrinting();
search.start();
document.addEventListener("address", () => keepingFocus(draw));
addEventListener("popstate", () => address.read());
address.read();
