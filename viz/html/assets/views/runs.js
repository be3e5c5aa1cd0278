// A job's history: durations against the baseline, over a matrix with a column for each run.

const MATRIX_RUNS = 60;

const runsOf = (exhibit, job) => exhibit.runs.filter((run) => run.job === job);
const baselineOf = (exhibit, job) => exhibit.jobs.find((each) => each.key === job).baseline;

function baselineText(exhibit, run) {
  const baseline = baselineOf(exhibit, run.job);
  return baseline?.median ? `${ratioText(run.working / baseline.median)} the baseline` : "";
}

function durationCells(place, runs, baseline, top) {
  return runs.map((run) => {
    const { tone, sign, word } = statusOf(run.result);
    const label = `Run ${run.number}: ${word}, ${timeText(run.working)}${run.slow ? ", slow" : ""}`;
    return h(
      "td.duration",
      h(
        "a",
        { href: link(place, "run", { run: run.number }), title: label, "aria-label": label },
        baseline &&
          h("span.band", {
            style: { bottom: percent(baseline.low, top), height: percent(baseline.high - baseline.low, top) },
          }),
        h(
          `span.bar.${run.slow && tone === "good" ? "warn" : tone}`,
          { style: { height: percent(run.working, top) } },
          h("span", run.slow && tone === "good" ? "▲" : sign),
        ),
      ),
    );
  });
}

function matrixCell(place, run, key) {
  const task = run.tasks.find((each) => each.key === key);
  if (!task) return h("td");
  const { tone, sign, word } = statusOf(taskResult(task));
  const label = `Run ${run.number}, ${key}: ${word}`;
  const href = link(place, "task", { run: run.number, task: key });
  return h("td", h(`a.cell.${tone}`, { href, title: label, "aria-label": label }, sign));
}

function moveInMatrix(event) {
  const step = { ArrowLeft: [0, -1], ArrowRight: [0, 1], ArrowUp: [-1, 0], ArrowDown: [1, 0] }[event.key];
  const cell = event.target.closest("td");
  if (!step || !cell) return;
  event.preventDefault();
  const row = event.currentTarget.rows[cell.parentElement.rowIndex + step[0]];
  row?.cells[cell.cellIndex + step[1]]?.querySelector("a")?.focus();
}

function matrixCard(place, job) {
  const all = runsOf(place.exhibit, job);
  const end = clamp(Number(place.parameters.upto) || all.length, 1, all.length);
  const runs = all.slice(Math.max(0, end - MATRIX_RUNS), end);
  const baseline = baselineOf(place.exhibit, job);
  const top =
    1.18 *
    Math.max(
      most(runs, (run) => run.working),
      baseline?.high ?? 0,
    );
  const keys = [...new Set(runs.flatMap((run) => run.tasks.map((task) => task.key)))];
  const results = new Set(runs.flatMap((run) => run.tasks.map(taskResult)));
  const scale = timeTicks(1, top, 5).map((at) =>
    h("span", { style: { bottom: percent(at, top) } }, timeText(at)),
  );
  const page = (text, upto) => h("a.button", { href: link(place, "runs", { upto }) }, text);
  return card(
    `Runs of ${job}`,
    h(
      "div.scrolls",
      h(
        "table.matrix",
        { onkeydown: moveInMatrix },
        h(
          "tr",
          h("th.scale", { "aria-label": "Duration" }, scale),
          durationCells(place, runs, baseline, top),
        ),
        h(
          "tr.numbers",
          h("th", "Run"),
          runs.map((run) => h("td", h("a", { href: link(place, "run", { run: run.number }) }, run.number))),
        ),
        keys.map((key) =>
          h(
            "tr",
            h("th", { scope: "row", title: key }, shortened(key, 32)),
            runs.map((run) => matrixCell(place, run, key)),
          ),
        ),
      ),
    ),
    legend(
      baseline && [
        swatch("band"),
        `Baseline ${timeText(baseline.median)}, usually ${timeText(baseline.low)} to ${timeText(baseline.high)}`,
      ],
      runs.some((run) => run.slow) && [h("span.cell.warn", "▲"), "Far slower than that"],
      ...[...results].map(statusOf).map(({ tone, sign, word }) => [h(`span.cell.${tone}`, sign), word]),
    ),
    end > MATRIX_RUNS && page("← Earlier runs", end - MATRIX_RUNS),
    end < all.length && page("Later runs →", end + MATRIX_RUNS),
  );
}

// A first run often looks slow only because it had to start the cluster.
const longestWait = (run) =>
  most(run.tasks, (task) => most(task.attempts, (each) => (each.repair ? 0 : each.setup)));

function runsView(place) {
  const { exhibit } = place;
  return [
    heading("Runs"),
    hint(
      "A row that keeps failing points to that task. A column that fails all at once points to the platform.",
    ),
    exhibit.jobs.map((job) => matrixCard(place, job.key)),
    card(
      "All runs, latest first",
      table(exhibit.runs.toReversed(), [
        [
          "Run",
          (run) => h("a", { href: link(place, "run", { run: run.number }) }, `Run ${run.number}`),
          "figure",
        ],
        ["Job", (run) => run.job],
        ["Started", (run) => dateText(exhibit, run.start), "figure"],
        ["Trigger", (run) => run.trigger && wordsOf(run.trigger)],
        ["Result", (run) => status(run.result)],
        ["Queued", (run) => run.queued > 0 && timeText(run.queued), "number"],
        ["Duration", (run) => timeText(run.working), "number"],
        ["", (run) => run.slow && tag(`▲ ${baselineText(exhibit, run)}`, "warn")],
        ["Of it, waiting for compute", (run) => longestWait(run) > 0 && timeText(longestWait(run)), "number"],
        ["Repairs", (run) => run.repairs.length || "", "number"],
        ["Blocker", (run) => run.blockers.join(", ")],
      ]),
    ),
  ];
}
