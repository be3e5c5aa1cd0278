// Every task of a stage, sortable. Only the rows in sight are in the document.

const ROW_HEIGHT = 30;
const ROWS_IN_SIGHT = 14;
const TALLEST_SCROLL = 8_000_000; // Browsers limit an element's height.

function taskColumns(stage) {
  const outcomeCell = (at) =>
    h("span", { title: stage.outcomes[at].reason }, status(stage.outcomes[at].result));
  const isMinor = ({ name }) => name !== "duration_ms" && !name.endsWith("_bytes");
  return [
    { name: "index", label: "Task", text: String },
    stage.columns.attempt && { name: "attempt", label: "Attempt", text: String },
    stage.columns.speculative && {
      name: "speculative",
      label: "Speculative",
      text: (is) => (is ? "yes" : ""),
    },
    { name: "outcome", label: "Result", text: outcomeCell },
    { name: "executor", label: "Executor", text: String },
    { name: "launch", label: "Started at", text: timeText },
    // What shows skew and spill comes first, since a narrow window hides the last columns.
    ...METRICS.filter((metric) => stage.columns[metric.name]).sort((a, b) => isMinor(a) - isMinor(b)),
  ].filter(Boolean);
}

function taskTable({ stage, parameters }) {
  const columns = taskColumns(stage);
  const order = new Uint32Array(stage.rows);
  const inSight = Math.min(ROWS_IN_SIGHT, stage.rows);
  const spare = Math.min((stage.rows - inSight) * ROW_HEIGHT, TALLEST_SCROLL);
  const body = h("tbody");
  const headers = columns.map(({ name, label }) =>
    h(
      "th.number",
      h("button", { onclick: () => sortBy(name, name !== sorted.name || !sorted.descending, true) }, label),
    ),
  );
  // The table stays put, and the scroll position chooses which rows it shows.
  const sheet = h("table.tasks", { "aria-rowcount": stage.rows + 1 }, h("thead", h("tr", headers)), body);
  const scroller = h(
    "div.virtual",
    {
      tabindex: 0,
      role: "region",
      "aria-label": "Tasks",
      onscroll: () => draw(),
      style: { maxHeight: `${(inSight + 1) * ROW_HEIGHT + 18}px` },
    },
    sheet,
    h("div", { style: { height: `${spare}px` } }),
  );
  const note = hint();
  let sorted;

  function draw() {
    const first = Math.round(
      Math.min(scroller.scrollTop / (scroller.scrollHeight - scroller.clientHeight || 1), 1) *
        (stage.rows - inSight),
    );
    const line = (row, at) =>
      h(
        "tr",
        { "aria-rowindex": first + at + 2 },
        columns.map(({ name, text }) => h("td.number", text(column(stage, name)[row]))),
      );
    body.replaceChildren(...Array.from(order.subarray(first, first + inSight), line));
    note.textContent = `Rows ${countText(first + 1)} to ${countText(first + inSight)} of ${countText(stage.rows)}. Click a heading to sort.`;
  }

  function sortBy(name, descending, isChosen) {
    const [values, direction] = [column(stage, name), descending ? -1 : 1];
    sorted = { name, descending };
    for (let row = 0; row < stage.rows; row++) order[row] = row;
    order.sort((a, b) => direction * (values[a] - values[b]) || a - b);
    headers.forEach((header, at) => {
      header.setAttribute(
        "aria-sort",
        columns[at].name !== name ? "none" : descending ? "descending" : "ascending",
      );
    });
    scroller.scrollTop = 0;
    draw();
    if (isChosen) remember({ sort: name, order: descending ? "" : "ascending" });
  }

  const usual = stage.failure ? "outcome" : "duration_ms";
  sortBy(
    columns.some(({ name }) => name === parameters.sort) ? parameters.sort : usual,
    parameters.order !== "ascending",
  );
  return [scroller, note];
}
