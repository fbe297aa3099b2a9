"use strict";
// The header, the theme and the tabs. A view starts when it is first shown.

const views = { graph: graphView, timeline: timelineView, map: mapView, tasks: tasksView, files: filesView, datasets: datasetsView };

function showView(name) {
  for (const [other, view] of Object.entries(views)) {
    byId(other).hidden = other !== name;
    view.tab.setAttribute("aria-selected", other === name);
    view.tab.tabIndex = other === name ? 0 : -1;
  }
  if (!views[name].started) views[name].start();
  views[name].started = true;
}

function startTabs() {
  const names = Object.keys(views);
  names.forEach((name, place) => {
    const tab = button({ id: `tab-${name}`, role: "tab", "aria-controls": name, onclick: () => showView(name) }, views[name].title);
    const move = (step) => {
      const next = names.at((place + step) % names.length);
      showView(next);
      views[next].tab.focus();
    };
    onKeys(tab, { ArrowLeft: () => move(-1), ArrowRight: () => move(1) });
    byId(name).setAttribute("aria-labelledby", tab.id);
    byId("tabs").append(tab);
    views[name].tab = tab;
  });
}

function startTheme() {
  const setDark = (dark) => {
    document.documentElement.dataset.theme = dark ? "dark" : "light";
    byId("theme").setAttribute("aria-pressed", dark);
    document.dispatchEvent(new Event("theme"));
  };
  const preference = matchMedia("(prefers-color-scheme: dark)");
  preference.addEventListener("change", () => setDark(preference.matches));
  byId("theme").addEventListener("click", () => setDark(document.documentElement.dataset.theme !== "dark"));
  setDark(preference.matches);
}

function showSummary() {
  const { tasks, files, datasets, duration, io, read, written } = report.summary;
  const figures = {
    Tasks: say.number(tasks),
    Files: say.number(files),
    Datasets: say.number(datasets),
    Written: say.bytes(written),
    Read: say.bytes(read),
    "Wall time": say.time(duration),
    "In I/O, all tasks": say.time(io),
  };
  fill(byId("summary"), facts(Object.entries(figures)));
}

startTheme();
showSummary();
startTabs();
findingsView.start();
showView("graph");
