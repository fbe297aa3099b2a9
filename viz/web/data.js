"use strict";
// Turns the compact rows of viz/page_*.c into objects. Times are microseconds.

const report = JSON.parse(byId("data").textContent);

// A column that starts with "$" holds a place in report.strings.
function decodeRows(rows, columns) {
  const fields = columns.split(" ").map((name) => [name.replace("$", ""), name.startsWith("$")]);
  return rows.map((row) => {
    const item = {};
    fields.forEach(([name, isText], place) => {
      item[name] = isText ? (report.strings[row[place]] ?? "") : row[place];
    });
    return item;
  });
}

function decodeEntities(kind, columns, nameOf) {
  const items = decodeRows(report[kind], `index read written calls ${columns}`);
  const byIndex = new Map(items.map((item) => [item.index, item]));
  for (const item of items) Object.assign(item, { kind, name: nameOf(item), groups: [] });
  report.groups.forEach((group, place) => {
    for (const index of group[kind]) byIndex.get(index).groups.push(place);
  });
  return byIndex;
}

const entities = {
  tasks: decodeEntities("tasks", "$id $stage $host began ended io critical complete", (task) => task.id),
  files: decodeEntities("files", "$path $format $fate size openings raw metadata", (file) => file.path),
  datasets: decodeEntities(
    "datasets",
    "$path $file $type $shape $layout readers io created lastUse ended",
    (dataset) => (dataset.path ? `${dataset.file}:${dataset.path}` : dataset.file),
  ),
};

// What the views share. A change of `group` is announced by the event "finding" on the document.
const state = { group: null };

const isLit = (item) => item.groups.includes(state.group);
