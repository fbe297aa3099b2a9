"use strict";
// Turns the data of viz/page_*.c into linked objects. Each has a `kind`, and a `key` for addresses.
// An item is a stage, step, file or dataset. A topic is an action, a finding or a hotspot.

const report = JSON.parse(byId("data").textContent, (key, value) => (typeof value === "string" ? say.printable(value) : value));

function unpack({ columns, rows }) {
  const fields = columns.map((name) => [name.replace("$", ""), name.startsWith("$")]);
  return rows.map((row) => {
    const object = {};
    fields.forEach(([name, isText], place) => (object[name] = isText ? report.strings[row[place]] : row[place]));
    return object;
  });
}

// A path may have held several files in turn. All but the first that moved data get a number.
function itemsOf(kind, rows, nameOf) {
  const seen = new Map();
  for (const row of rows.toSorted((a, b) => a.incidental - b.incidental || a.index - b.index)) {
    const name = nameOf(row);
    seen.set(name, (seen.get(name) ?? 0) + 1);
    const unique = seen.get(name) > 1 ? `${name} (${seen.get(name)})` : name;
    Object.assign(row, { kind, stage: row.name, name: unique, key: row.id ?? unique, topics: [], spans: [] });
  }
  shortenNames(rows);
  return rows;
}

const steps = itemsOf("step", unpack(report.steps), (step) => step.label).sort((a, b) => a.index - b.index);
const files = itemsOf("file", unpack(report.files), (file) => file.path);
const datasets = itemsOf("dataset", unpack(report.datasets), ({ path, dataset }) => (dataset ? `${path}:${dataset}` : path));
const stages = itemsOf(
  "stage",
  grouped(steps.filter((step) => !step.incidental), (step) => step.stage)
    .filter(([, members]) => members.length > 1)
    .map(([name, members], index) => ({ index, name, steps: members })),
  (stage) => stage.name,
);

const indexed = (items) => new Map(items.map((item) => [item.index, item]));
const [stepAt, fileAt, datasetAt] = [steps, files, datasets].map(indexed);

function linkItems() {
  for (const step of steps) Object.assign(step, { inputs: [], outputs: [] });
  for (const file of files) file.datasets = [];
  for (const [index, place] of report.maps) fileAt.get(index).map = report.strings[place];
  // A step for which the page had no room is there, but undefined.
  const stepOf = (index) => (index === null ? null : stepAt.get(index));
  for (const dataset of datasets) {
    dataset.file = fileAt.get(dataset.file);
    dataset.file?.datasets.push(dataset);
    dataset.versions &&= dataset.versions.map(([writer, bytes, overwriter, readBack, uses]) => {
      stepOf(writer)?.outputs.push([dataset, bytes]);
      for (const [reader, read] of uses) stepOf(reader)?.inputs.push([dataset, read]);
      const readers = uses.map(([reader, read]) => [stepOf(reader), read]);
      return { writer: stepOf(writer), bytes, overwriter: stepOf(overwriter), readBack, readers };
    });
  }
  for (const { step, dataset, write, began, lasted, bytes } of unpack(report.spans)) {
    const span = { step: stepAt.get(step), dataset: datasetAt.get(dataset), write, bytes };
    Object.assign(span, { start: began / 1e6, end: (began + lasted) / 1e6 });
    span.step.spans.push(span);
    span.dataset?.spans.push(span);
  }
}

// The items that a topic or a shape names by index.
const membersOf = (holder) => [
  holder.datasets.map((index) => datasetAt.get(index)),
  holder.files.map((index) => fileAt.get(index)),
  holder.steps.map((index) => stepAt.get(index)),
].flat();

// With the files that hold its datasets, and the datasets in its files.
const spread = (items) => distinct([items, items.map((item) => [item.file, item.kind === "file" && item.datasets])]);

function topicsOf(kind, objects, keyOf) {
  objects.forEach((topic, place) => {
    Object.assign(topic, { kind, key: String(keyOf(topic, place)), members: membersOf(topic) });
    for (const item of distinct([topic.members, topic.members.map((member) => member.file)])) item.topics.push(topic);
  });
  return objects;
}

linkItems();
const actions = topicsOf("action", report.actions, (action) => action.id);
const hotspots = topicsOf("hotspot", report.hotspots, (hotspot, place) => place + 1);
const findings = topicsOf(
  "finding",
  report.groups.flatMap((group) => group.findings.map((finding) => Object.assign(finding, { group }))),
  (finding) => finding.number,
);

// What an item exchanges data with.
function partnersOf(item) {
  if (item.kind === "stage") return item.steps;
  if (item.kind === "step") return distinct([...item.outputs, ...item.inputs].map(([dataset]) => dataset));
  if (item.kind === "file") return distinct(item.datasets.map(partnersOf));
  return distinct((item.versions ?? []).map(({ writer, readers }) => [writer, readers.map(([step]) => step)]));
}
