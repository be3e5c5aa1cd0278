// The verdict, and then what explains it.

function verdict(place) {
  const { exhibit, run, task, attempt } = place;
  if (!run) return h("section.verdict.idle", h("h1", "Nothing ran"));
  const result = attempt?.stages.some((stage) => stage.result === "RUNNING") ? "RUNNING" : run.result;
  const { tone, sign, word } = statusOf(result);
  const failures = exhibit.runs.filter((each) => isFailure(each.result)).length;
  const but =
    tone === "good" && exhibit.findings.length > 0
      ? `, with ${counted(exhibit.findings.length, "finding")}`
      : "";
  const repairs = run.repairs.length ? ` and ${counted(run.repairs.length, "repair")}` : "";
  return h(
    `section.verdict.${(run.slow || exhibit.findings.length > 0) && tone === "good" ? "warn" : tone}`,
    h(
      "h1",
      h("span.sign", { "aria-hidden": "true" }, sign),
      `${word} after ${timeText(run.duration)}${repairs}${but}`,
    ),
    exhibit.runs.length > 1 &&
      h(
        "p",
        h("a", { href: link(place, "run") }, `Run ${run.number} of ${run.job}`),
        run.slow && `, ${baselineText(exhibit, run)}`,
        `. ${failures} of ${counted(exhibit.runs.length, "run")} failed.`,
        run !== exhibit.runs.at(-1) && [" The last run: ", status(exhibit.runs.at(-1).result)],
      ),
    attempt?.error &&
      h(
        "p",
        task.result === "SUCCESS" && "An earlier attempt failed: ",
        h(
          "a",
          { href: link(place, "task") },
          run.tasks.length > 1 && `${task.key}: `,
          errorText(attempt.error),
        ),
      ),
  );
}

function expectationsCard({ expectations }) {
  const held = expectations.filter((each) => each.holds).length;
  const list = table(expectations, [
    ["", (each) => (each.holds ? tag("✓ holds", "good") : tag("✕ fails", "bad"))],
    ["Expectation", (each) => [h("code", each.text), each.compared.map((value) => hint(value))], "wide"],
  ]);
  const title = `Expectations: ${held} of ${expectations.length} held`;
  return held === expectations.length ? card("", folded(title, list)) : card(title, list);
}

function overviewView(place) {
  const { exhibit, run, attempt, stage } = place;
  const about = [exhibit.about, exhibit.variantAbout].filter(Boolean);
  return [
    verdict(place),
    about.map((text) => h("p.about", text)),
    exhibit.findings.map((finding, index) => findingCard(place, finding, index)),
    run && runsOf(exhibit, run.job).length > 1 && matrixCard(place, run.job),
    run?.tasks.length > 1 && card(`Tasks of run ${run.number}`, taskGraph(place)),
    attempt?.error && attempt.program && programCard(place),
    !attempt?.error &&
      stage?.rows > 1 &&
      card(
        h("a", { href: link(place, "stage") }, `Stage ${stage.label}: ${stage.name}`),
        stageTimeline(place),
      ),
    exhibit.actions.length > 0 &&
      card(
        "What the scenario did",
        table(exhibit.actions, [
          ["When", (action) => dateText(exhibit, action.at), "figure"],
          ["Event", (action) => action.text, "wide"],
        ]),
      ),
    exhibit.notices.length > 0 &&
      card(
        "Notices",
        h(
          "ul",
          exhibit.notices.map((notice) => h("li", notice)),
        ),
      ),
    exhibit.expectations.length > 0 && expectationsCard(exhibit),
  ];
}
