// The data, and the place in it that the address names. viz/html/page_data.cpp writes the data.

const DATA = JSON.parse(document.getElementById("data").textContent);
const METRICS = DATA.metrics.map(({ name, unit }) => ({
  name,
  label: metricLabel(name),
  text: UNIT_TEXT[unit],
}));
const [MIN, P25, MEDIAN, P75, MAX, TOTAL] = [0, 1, 2, 3, 4, 5];

const isFailure = (result) => result === "FAILED" || result === "TIMEDOUT";
const summaryOf = (stage, metric, which) => stage.summary[metric]?.[which] ?? 0;
const slowest = (items) => greatest(items, (item) => item.duration);
const variantName = (exhibit) => exhibit.variant || "as written";

// A column of zeros is not stored.
function column(stage, name) {
  if (stage.columns[name]) return stage.columns[name];
  stage.zeros ??= new Uint8Array(stage.rows);
  return stage.zeros;
}

const addressParameters = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

// Whatever the address leaves out, or names wrongly, falls back on what is most worth a look.
function currentPlace() {
  const parameters = addressParameters();
  const exhibit =
    DATA.exhibits.find((each) => each.variant === (parameters.variant ?? "")) ?? DATA.exhibits[0];
  const run = exhibit.runs[parameters.run - 1] ?? exhibit.runs[exhibit.focus.run - 1];
  const taskCalled = (key) => run?.tasks.find((each) => each.key === key);
  const task = taskCalled(parameters.task) ?? taskCalled(run?.focus.task);
  const usual = task && task.key === run.focus.task ? task.attempts[run.focus.attempt - 1] : undefined;
  const attempt = task?.attempts[parameters.attempt - 1] ?? usual ?? task?.attempts.at(-1);
  const stageCalled = (label) => attempt?.stages.find((each) => each.label === label);
  const stage =
    stageCalled(parameters.stage) ??
    (attempt === usual ? stageCalled(run?.focus.stage) : undefined) ??
    (attempt && (attempt.stages.findLast((each) => each.failure) ?? slowest(attempt.stages)));
  return { parameters, exhibit, run, task, attempt, stage };
}

function address(parameters) {
  const given = Object.entries(parameters).filter(([, value]) => value !== undefined && value !== "");
  return `#${new URLSearchParams(given)}`;
}

// A link that keeps `place` down to the depth that `view` shows, with `changes` on top.
function link(place, view, changes = {}) {
  const { exhibit, run, task, attempt, stage } = place;
  const levels = [
    ["run", run?.number],
    ["task", task?.key],
    ["attempt", attempt && task.attempts.indexOf(attempt) + 1],
    ["stage", stage?.label],
  ];
  const changed = levels.findIndex(([name]) => name in changes);
  const kept = levels.slice(0, changed < 0 ? VIEWS[view].depth : changed);
  return address({ view, variant: exhibit.variant, ...Object.fromEntries(kept), ...changes });
}

// Keeps a control's state in the address, without a new entry in the history.
function remember(changes) {
  history.replaceState(null, "", address({ ...addressParameters(), ...changes }));
}
