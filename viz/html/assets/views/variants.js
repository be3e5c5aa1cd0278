// The variants of a scenario side by side, each by its last run.

function variantFacts(exhibit) {
  const run = exhibit.runs.at(-1);
  const attempts = run?.tasks.flatMap((task) => task.attempts.map((attempt) => ({ task, attempt }))) ?? [];
  const places = attempts.flatMap((each) => each.attempt.stages.map((stage) => ({ ...each, stage })));
  const blamed = exhibit.findings[0]?.place ?? {};
  const isBlamed = ({ task, stage }) =>
    blamed.run === run.number && blamed.task === task.key && blamed.stage === stage.label;
  const chosen = places.findLast(isBlamed) ?? greatest(places, (each) => each.stage.duration);
  return {
    place: { parameters: {}, exhibit, run, ...chosen },
    run,
    error: attempts.find((each) => each.attempt.error)?.attempt.error,
    tasks: sum(places, (each) => each.stage.rows),
    total: (metric) => sum(places, (each) => summaryOf(each.stage, metric, TOTAL)),
  };
}

function variantRows(all) {
  const measured = (title, text, of) => {
    const top = most(all, of);
    const cell = (each) => [
      text(of(each)),
      track({ start: 0, duration: top }, of(each) ? [{ start: 0, duration: of(each), tone: "task" }] : []),
    ];
    return [title, (each) => top > 0 && cell(each)];
  };
  const ofStage = (which) => (each) =>
    each.place.stage ? summaryOf(each.place.stage, "duration_ms", which) : 0;
  return [
    ["What differs", ({ place }) => place.exhibit.variantAbout],
    ["Result", ({ run, error }) => run && [status(run.result), error && h("small", errorText(error))]],
    [
      "Findings",
      ({ place }) =>
        place.exhibit.findings.length ? place.exhibit.findings.map((each) => tag(each.cause, "warn")) : "–",
    ],
    measured("Duration", timeText, (each) => each.run?.duration ?? 0),
    measured("Stage shown below", timeText, (each) => each.place.stage?.duration ?? 0),
    measured("Its median task", timeText, ofStage(MEDIAN)),
    measured("Its slowest task", timeText, ofStage(MAX)),
    measured("Spark tasks", countText, (each) => each.tasks),
    measured("Shuffle write", sizeText, (each) => each.total("shuffle_write_bytes")),
    measured("Spill (disk)", sizeText, (each) => each.total("spill_disk_bytes")),
  ].filter(([, cell]) => all.some(cell));
}

// All on one time scale, so that they compare by eye.
function variantTimeline({ place }, length) {
  const { exhibit, stage, attempt } = place;
  stage.layout ??= layOutLanes(stage, attempt.executors);
  const { layout } = stage;
  const title = `${variantName(exhibit)}: stage ${stage.label}, ${timeText(stage.duration)}`;
  return card(
    h("a", { href: link(place, "stage") }, title),
    drawing(layout.height + AXIS_HEIGHT, title, (context, width, _, colour) =>
      paintLanes(context, width, colour, stage, layout, { from: 0, to: length }),
    ),
  );
}

function variantsView() {
  const all = DATA.exhibits.map(variantFacts);
  const staged = all.filter((each) => each.place.stage?.rows > 0);
  const length = most(staged, (each) => each.place.stage.duration) || 1;
  const header = ({ place }) =>
    h("th", h("a", { href: link(place, "overview") }, variantName(place.exhibit)));
  return [
    heading("Variants side by side"),
    card(
      "",
      h(
        "div.scrolls",
        h(
          "table.variants",
          h("thead", h("tr", h("td"), all.map(header))),
          h(
            "tbody",
            variantRows(all).map(([title, cell]) =>
              h(
                "tr",
                h("th", { scope: "row" }, title),
                all.map((each) => h("td", cell(each))),
              ),
            ),
          ),
        ),
      ),
    ),
    staged.length > 0 && [
      hint(
        "The stage of each one's first finding, or else its slowest, on one time scale. Striped tasks spilled to disk.",
      ),
      h(
        "div.columns",
        staged.map((each) => variantTimeline(each, length)),
      ),
    ],
  ];
}
