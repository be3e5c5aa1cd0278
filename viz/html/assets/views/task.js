// One task of a run: its attempts, error, program and output.

const attemptName = (attempt) =>
  (attempt.iteration === null
    ? `Attempt ${attempt.number + 1}`
    : `Iteration ${attempt.iteration}, attempt ${attempt.number + 1}`) +
  (attempt.repair ? ` (repair ${attempt.repair})` : "");

function attemptTabs(place, view) {
  const { task, attempt } = place;
  const tab = (each, index) => [
    `${statusOf(each.result).sign} ${attemptName(each)}`,
    link(place, view, { attempt: index + 1 }),
    each === attempt,
  ];
  return task.attempts.length > 1 && tabs("Attempts", task.attempts.map(tab));
}

function neverStarted(place) {
  const { run, task } = place;
  const open = (key) =>
    h("a.button", { href: link(place, "task", { task: key }) }, `Open the blocker, ${key} →`);
  return card(
    "This task never started",
    task.dependsOn.length > 0 &&
      h(
        "p",
        `It waits for ${task.dependsOn.join(", ")}, and runs if: ${wordsOf(task.runIf || "ALL_SUCCESS").toLowerCase()}.`,
      ),
    task.result === "UPSTREAM_FAILED" && run.blockers.map(open),
  );
}

function errorCard(place) {
  const { error } = place.attempt;
  const failed = place.attempt.stages.findLast((stage) => stage.failure);
  return h(
    "section.card.error",
    h(
      "div.heading",
      h("h2", errorText(error)),
      failed &&
        h(
          "a.button",
          { href: link(place, "stage", { stage: failed.label }) },
          `Open the failed stage ${failed.label} →`,
        ),
    ),
    output(error.message),
    error.traceback && folded("Traceback", output(error.traceback)),
  );
}

function taskView(place) {
  const { exhibit, task, attempt } = place;
  const title = heading(
    `Task ${task.key}`,
    status(taskResult(task)),
    place.run.blockers.includes(task.key) && tag("Blocker", "bad"),
  );
  if (!attempt) return [title, neverStarted(place)];
  const cluster = exhibit.clusters[attempt.cluster];
  const child = exhibit.runs.find((run) => run.id === attempt.childRun);
  const scaled = `Each row that exists stands for up to ${countText(exhibit.weight)}. Counts and sums here are those of the rows that exist; task metrics are full size.`;
  return [
    title,
    attemptTabs(place, "task"),
    tiles(
      [
        "Duration",
        timeText(attempt.duration),
        attempt.setup > 0 && `${timeText(attempt.setup)} of it waiting for compute`,
      ],
      ["Started", dateText(exhibit, attempt.start)],
      attempt.result !== "SUCCESS" && ["Result", status(attempt.result), attempt.code],
      cluster && [
        "Cluster",
        h("a", { href: link(place, "clusters", { cluster: attempt.cluster + 1 }) }, cluster.key),
        clusterSize(cluster),
      ],
      child && [
        "It started",
        h("a", { href: link(place, "run", { run: child.number }) }, `Run ${child.number} of ${child.job}`),
      ],
    ),
    attempt.error && errorCard(place),
    attempt.program && programCard(place),
    attempt.stdout && card("Output", output(attempt.stdout), exhibit.weight > 1 && hint(scaled)),
    attempt.stderr && card("Standard error", output(attempt.stderr)),
    attempt.values.length > 0 && card("Task values", pairsTable(attempt.values, "Key")),
    attempt.stages.length > 0 && card("Stages", stagesTable(place)),
    attempt.settings.length > 0 && card("SQL settings", pairsTable(attempt.settings, "Setting")),
  ];
}
