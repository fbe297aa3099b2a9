"use strict";
// The ranked list. Like findings are one entry, which opens to show each of them.

const findingsView = {
  start() {
    const counts = `${say.count(report.summary.warnings, "warning")}, ${say.count(report.summary.notes, "note")}`;
    byId("findings-title").append(make("span", { class: "hint" }, counts));
    const alerts = [...report.remarks.warnings];
    if (!report.summary.complete) alerts.unshift("The trace is incomplete: some I/O may be missing.");
    fill(byId("alerts"), alerts.map((text) => make("p", {}, text)));
    fill(byId("groups"), report.groups.map((group, place) => this.entry(group, place)));
    fill(byId("remarks"), this.remarks());
  },

  remarks() {
    const { results, declared, unseen } = report.remarks;
    const { warnings, notes } = report.summary;
    const rest = warnings + notes - report.groups.reduce((sum, group) => sum + group.count, 0);
    const verdict = declared ? "as --keep declares" : "presumably: --keep declares them";
    return [
      report.groups.length === 0 && make("p", {}, "Nothing to change was found."),
      rest > 0 && make("p", {}, `The JSON report has ${say.count(rest, "further finding")}.`),
      results && [make("h4", {}, "Results"), make("p", {}, `${results}, ${verdict}.`)],
      make("h4", {}, "Not seen"),
      unseen.map((line) => make("p", {}, line)),
    ];
  },

  entry(group, place) {
    const saving = [group.bytes && say.bytes(group.bytes), group.seconds && say.time(group.seconds * 1e6)];
    const others = group.count > 1 ? ` and ${say.number(group.count - 1)} like it` : "";
    const headline = button(
      { class: "headline", "aria-expanded": false, onclick: () => this.choose(state.group === place ? null : place) },
      make("strong", {}, `${say.sign(group.severity)} ${group.rule}`),
      make("span", { class: "saving", title: "What following the advice would save" }, saving.filter(Boolean).join(" · ")),
      make("span", { class: "wide" }, group.findings[0].about + others),
      make("span", { class: "wide hint" }, [`${group.severity}, ${group.confidence}`, group.who].filter(Boolean).join(" · ")),
    );
    return make("li", { class: group.severity }, headline);
  },

  account(finding) {
    const list = (title, lines) =>
      lines.length > 0 && [make("h4", {}, title), make("ul", {}, lines.map((line) => make("li", {}, line)))];
    return [
      make("p", {}, finding.message),
      make("h4", {}, "Advice"),
      make("p", { class: "advice" }, finding.advice),
      list("Evidence", finding.evidence),
      list("Not seen", finding.unseen),
    ];
  },

  body(group) {
    const text = make("div", {}, ...this.account(group.findings[0]));
    const onchange = (event) => fill(text, this.account(group.findings[event.target.selectedIndex]));
    const options = group.findings.map((finding) => make("option", {}, finding.about));
    const rest = group.count - options.length;
    return make(
      "div",
      { class: "account" },
      options.length > 1 && make("select", { "aria-label": "Which of the like findings", onchange }, options),
      text,
      rest > 0 && make("p", { class: "hint" }, `The JSON report has the other ${say.number(rest)}.`),
    );
  },

  // `place` is null to choose none.
  choose(place) {
    state.group = place;
    [...byId("groups").children].forEach((item, other) => {
      item.classList.toggle("chosen", other === place);
      item.firstChild.setAttribute("aria-expanded", other === place);
      item.querySelector(".account")?.remove();
      if (other !== place) return;
      item.append(this.body(report.groups[place]));
      item.firstChild.scrollIntoView({ block: "nearest" });
    });
    document.dispatchEvent(new Event("finding"));
  },
};
