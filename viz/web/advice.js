"use strict";
// Actions, findings and hotspots, as the overview and the side panel both show them.

const advice = {
  FINDINGS_SHOWN: 8,
  SIGNS: { warning: "▲", note: "○" },

  // Sentences mark commands with backquotes.
  prose: (text) => text.split(/`([^`]+)`/).map((part, place) => (place % 2 ? make("code", {}, part) : part)),

  part: (title, ...children) => make("div", { class: "part" }, make("h4", {}, title), make("div", {}, children)),

  lines(title, lines) {
    return lines.length > 0 && this.part(title, folded(lines.map((line) => make("p", {}, this.prose(line))), 3, "line"));
  },

  place({ file, line, cell, function: name }) {
    const position = cell ? `, cell ${cell}, line ${line}` : line ? `:${line}` : "";
    const within = name && name !== "<module>" ? ` in ${name}` : "";
    return [make("b", {}, file.split("/").at(-1) + position), within];
  },

  site(site) {
    const folder = site.file.slice(site.file.startsWith(report.root) && report.root.length > 1 ? report.root.length : 0);
    const callers = site.callers.map((caller, place) =>
      make("span", { title: [caller.file, caller.source].filter(Boolean).join("\n") }, place ? ", from " : "called from ", this.place(caller)));
    return make(
      "div",
      { class: "site" },
      make("p", {}, make("span", { class: "folder" }, breakable(folder.replace(/[^/]*$/, ""))), make("wbr"), this.place(site)),
      !site.line && make("p", { class: "hint" }, "Compile with -g for lines."),
      site.source && make("pre", {}, site.source),
      callers.length > 0 && make("p", { class: "hint callers" }, callers),
    );
  },

  // A tool has no line of source: its command is what the user wrote.
  where(topic) {
    const sites = topic.sites.filter((site) => site.line || site.function);
    const rest = topic.site_count - topic.sites.length;
    const commands = distinct(topic.members.map((member) => member.command));
    if (sites.length) {
      const more = rest > 0 && make("p", { class: "hint" }, `The JSON report has ${say.count(rest, "more line")}.`);
      return this.part("Where", folded(sites.map((site) => this.site(site)), 2, "line"), more);
    }
    return commands.length > 0 && this.part("Where", folded(commands.map((command) => make("pre", {}, command)), 2, "command"));
  },

  code(text) {
    const copy = async ({ target }) => {
      getSelection().selectAllChildren(target.previousSibling);
      target.textContent = await navigator.clipboard?.writeText(text).then(() => "Copied", () => null) ?? "Selected";
    };
    return make("div", { class: "code" }, make("pre", {}, text), button({ onclick: copy }, "Copy"));
  },

  // Links to the views that have some of the topic's members.
  ways(topic) {
    const members = spread(topic.members);
    const has = (kind) => members.some((member) => member.kind === kind);
    const fits = { graph: true, timeline: true, map: members.some((member) => member.map), steps: has("step"), datasets: has("dataset") };
    return make("p", { class: "ways" }, hint("Show in"), Object.keys(fits).filter((name) => fits[name]).map((name) =>
      link({ ...opening(name), ...choosing(topic) }, {}, views[name].title)));
  },

  gains(action) {
    const time = `${action.up_to ? "up to " : ""}${say.seconds(action.seconds)}`;
    return [
      action.share >= 0.01 && [time, `${say.share(action.share)} of the run`],
      action.stored_bytes > 0 && [say.bytes(action.stored_bytes), "on disk"],
    ].filter(Boolean);
  },

  action(action) {
    const tune = "Or edit nothing, and run it with `dayu-run --tune`.";
    const lead = findings.find(({ number }) => number === action.lead);
    const account = action.finding_count > 1 ? `The first of its ${say.count(action.finding_count, "finding")}` : "Its finding";
    return [
      this.where(action),
      this.part(
        "Change",
        make("p", { class: "advice" }, this.prose(action.sentence)),
        action.code && this.code(action.code),
        action.tunable && make("p", { class: "tunable" }, this.prose(tune)),
      ),
      this.part("Why", make("p", {}, this.prose([action.why, action.evidence].join(" ")), " ", lead && link(choosing(lead), { class: "lead" }, account))),
      this.lines("Not seen", action.unseen),
    ];
  },

  saving: ({ bytes, seconds }) => dotted(seconds > 0 && say.seconds(seconds), bytes > 0 && say.bytes(bytes)),

  finding(finding) {
    const action = actions.find(({ id }) => id === finding.action);
    const { count, findings: alike } = finding.group;
    const others = alike.filter((other) => other !== finding).map((other) =>
      make("p", {}, link(choosing(other), {}, breakable(other.about)), " ", hint(this.prose(dotted(other.who, this.saving(other))))));
    const rest = count > alike.length && make("p", { class: "hint" }, `The JSON report has ${say.number(count - alike.length)} more.`);
    return [
      make("p", { class: "message" }, this.prose(finding.message)),
      this.part("Change", make("p", { class: "advice" }, this.prose(finding.advice))),
      this.where(finding),
      this.lines("Evidence", finding.evidence),
      this.lines("Not seen", finding.unseen),
      action && this.part("Action", link(choosing(action), {}, action.title)),
      count > 1 && this.part("Like it", folded(others, 3, "finding"), rest, hint(`All ${say.number(count)} save ${this.saving(finding.group) || "nothing measurable"}.`)),
    ];
  },

  hotspot(hotspot) {
    return [make("p", {}, `${hotspot.details}.`), this.where(hotspot)];
  },

  // [tone, title, figure, further lines]
  headline(topic) {
    if (topic.kind === "hotspot") return ["plain", say.capital(topic.title), say.seconds(topic.seconds), []];
    if (topic.kind === "action") return ["action", `${actions.indexOf(topic) + 1}. ${topic.title}`, this.gains(topic)[0]?.[0], []];
    const others = topic.group.count > 1 ? ` and ${say.number(topic.group.count - 1)} like it` : "";
    const verdict = dotted(`${topic.severity}, ${topic.confidence}`, topic.who);
    return [topic.severity, `${this.SIGNS[topic.severity]} ${topic.rule}`, this.saving(topic), [breakable(topic.about + others), hint(this.prose(verdict))]];
  },

  // A headline that opens while its topic is chosen. `after` makes what follows the account.
  entry(topic, after = () => null) {
    const isChosen = topic === chosen.topic;
    const [tone, title, figure, lines] = this.headline(topic);
    const headline = link(
      isChosen ? NO_TOPIC : choosing(topic),
      { class: "headline", "aria-expanded": String(isChosen), "data-key": `${topic.kind} ${topic.key}` },
      make("strong", {}, breakable(title)),
      make("span", { class: "figure" }, figure),
      lines.map((line) => make("span", { class: "wide" }, line)),
    );
    const account = (isChosen || paper.printing) && make("div", { class: "account" }, this[topic.kind](topic), after(topic));
    return make("div", { class: `entry ${tone} ${isChosen ? "chosen" : ""}` }, headline, account);
  },

  // Like findings are one entry: that of the chosen one among them, or else of the first.
  findings(after) {
    const { warnings, notes } = report.summary;
    const rest = warnings + notes - sum(report.groups, (group) => group.count);
    const leaders = report.groups.map((group) => (group === chosen.topic?.group ? chosen.topic : group.findings[0]));
    return [
      make("h2", {}, "Findings ", hint(`${say.count(warnings, "warning")}, ${say.count(notes, "note")}`)),
      make("div", { class: "entries findings" }, folded(leaders.map((finding) => this.entry(finding, after)), this.FINDINGS_SHOWN, "kind")),
      rest > 0 && make("p", { class: "hint" }, `The JSON report has ${say.count(rest, "further finding")}.`),
    ];
  },
};
