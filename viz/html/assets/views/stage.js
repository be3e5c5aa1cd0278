// One stage: the five-number summary, then the pictures of its tasks.

// The whiskers are the least and the most, and the box is the middle half.
function boxPlot(values) {
  const span = (kind, from, to) =>
    h(`span.${kind}`, {
      style: {
        left: percent(values[from], values[MAX]),
        width: percent(values[to] - values[from], values[MAX]),
      },
    });
  return h(
    "div.box-plot",
    { "aria-hidden": "true" },
    span("whisker", MIN, MAX),
    span("box", P25, P75),
    span("median", MEDIAN, MEDIAN),
  );
}

function spreadTag(values) {
  const kFarApart = 5;
  if (values[MEDIAN] === 0) return values[P75] === 0 && tag("▲ few tasks", "warn");
  const ratio = values[MAX] / values[MEDIAN];
  return ratio >= kFarApart ? tag(`▲ ${ratioText(ratio)}`, "warn") : ratioText(ratio);
}

function summaryCard(stage) {
  const metrics = METRICS.filter((metric) => stage.summary[metric.name]);
  if (metrics.length === 0)
    return card("Summary", hint("The summary is of tasks that succeeded, and none did."));
  const figure = (title, which) => [
    title,
    (metric) => metric.text(stage.summary[metric.name][which]),
    "number",
  ];
  return card(
    "Summary of the tasks that succeeded",
    table(metrics, [
      ["Metric", (metric) => metric.label, "figure"],
      ...["Min", "25th", "Median", "75th", "Max", "Total"].map(figure),
      ["Max ÷ median", (metric) => spreadTag(stage.summary[metric.name]), "number"],
      ["Spread", (metric) => boxPlot(stage.summary[metric.name]), "wide"],
    ]),
  );
}

function failuresCard(stage) {
  const counts = stage.outcomes.map(() => 0);
  for (const outcome of column(stage, "outcome")) counts[outcome] += 1;
  const reasons = stage.outcomes.map((outcome, at) => ({ ...outcome, count: counts[at] })).slice(1);
  return h(
    "section.card.error",
    h("h2", "Why tasks did not succeed"),
    reasons.length > 0 &&
      table(reasons, [
        ["Result", (each) => status(each.result)],
        ["Attempts", (each) => countText(each.count), "number"],
        ["Reason", (each) => shortened(each.reason.split("\n")[0], 400), "wide"],
      ]),
    stage.failure && folded("The stage's own error", output(stage.failure)),
  );
}

function stageView(place) {
  const { attempt, stage } = place;
  const { hotKey } = stage;
  const job = attempt.jobs.find((each) => each.id === stage.job);
  // A task whose output was lost succeeds twice.
  const outcome = column(stage, "outcome");
  const succeeded = new Set(column(stage, "index").filter((_, row) => outcome[row] === 0)).size;
  const choices = attempt.stages.map((each) => [
    each.label,
    `${each.label}: ${timeText(each.duration)}, ${counted(each.taskCount, "task")}`,
  ]);
  const open = (label) => (location.hash = link(place, "stage", { stage: label }));
  return [
    heading(
      `Stage ${stage.label}`,
      status(stage.result),
      h("span.muted", stage.name),
      chooser("Go to stage", choices, stage.label, open),
    ),
    stage.operators.length > 0 &&
      h(
        "ol.operators",
        stage.operators.map((name) => h("li", name)),
      ),
    tiles(
      ["Duration", timeText(stage.duration)],
      [
        "Tasks",
        `${countText(succeeded)} of ${countText(stage.taskCount)}`,
        stage.rows > succeeded ? `succeeded, in ${counted(stage.rows, "attempt")}` : "succeeded",
      ],
      succeeded > 1 && [
        "Slowest task",
        timeText(summaryOf(stage, "duration_ms", MAX)),
        `the median is ${timeText(summaryOf(stage, "duration_ms", MEDIAN))}`,
      ],
      hotKey && [
        "Hottest key",
        `${hotKey.columns} = ${hotKey.value}`,
        `${countText((100 * hotKey.rows) / hotKey.of)}% of the shuffle's rows`,
      ],
      job && [
        "Part of",
        h("a", { href: link(place, "jobs", { job: job.id }) }, `Job ${job.id}`),
        job.query !== null && h("a", { href: link(place, "plan", { query: job.query }) }, "See its plan"),
      ],
    ),
    (stage.failure || stage.outcomes.length > 1) && failuresCard(stage),
    stage.rows > 0 && card("Event timeline", stageTimeline(place)),
    summaryCard(stage),
    succeeded > 1 && histogramCard(place),
    stage.rows > 0 && card("Tasks", taskTable(place)),
  ];
}
