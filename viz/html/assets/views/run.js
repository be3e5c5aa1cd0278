// One run: its graph, when each task ran, and its repairs.

function attemptSpans(attempt) {
  const { tone, word } = statusOf(attempt.result);
  const [start, duration] = [attempt.start + attempt.setup, attempt.duration - attempt.setup];
  return [
    attempt.setup > 0 && {
      start: attempt.start,
      duration: attempt.setup,
      tone: "waiting",
      title: `Waited ${timeText(attempt.setup)} for compute`,
    },
    { start, duration, tone, title: `${attemptName(attempt)}: ${word}, ${timeText(attempt.duration)}` },
  ].filter(Boolean);
}

function repairsCard({ exhibit, run }) {
  return card(
    "Repairs",
    hint("A repair runs the failed tasks and those after them again, and keeps what succeeded."),
    table(
      [run.original, ...run.repairs],
      [
        ["Pass", (_, index) => (index ? `Repair ${index}` : "Original"), "figure"],
        ["Started", (pass) => dateText(exhibit, pass.start), "figure"],
        ["Result", (pass) => status(pass.result)],
        ["Duration", (pass) => timeText(pass.duration), "number"],
        ["Ran again", (pass, index) => index > 0 && pass.tasks.join(", "), "wide"],
      ],
    ),
  );
}

function runView(place) {
  const { exhibit, run } = place;
  const sent = exhibit.notifications.filter((each) => each.run === run.id);
  return [
    heading(`Run ${run.number} of ${run.job}`, status(run.result)),
    tiles(
      [
        run.repairs.length ? "Duration before repairs" : "Duration",
        timeText(run.working),
        baselineText(exhibit, run),
      ],
      run.repairs.length > 0 && ["Until the last repair ended", timeText(run.duration)],
      ["Started", dateText(exhibit, run.start), run.trigger && wordsOf(run.trigger)],
      run.queued > 0 && ["Queued", timeText(run.queued)],
      run.runAs && ["Run as", run.runAs],
    ),
    run.tasks.length === 0 && hint("This run started no task."),
    run.tasks.length > 0 && [
      card("Task graph", taskGraph(place)),
      card(
        "When each task ran",
        table(run.tasks, [
          ["Task", (task) => h("a", { href: link(place, "task", { task: task.key }) }, task.key)],
          ["Result", (task) => status(taskResult(task))],
          ["Attempts", (task) => task.attempts.length, "number"],
          [
            "Time",
            (task) => task.attempts.length > 0 && timeText(sum(task.attempts, (each) => each.duration)),
            "number",
          ],
          ["", (task) => track(run, task.attempts.flatMap(attemptSpans)), "wide"],
        ]),
        legend(
          [swatch("waiting"), "Waiting for compute"],
          [swatch("good"), "Succeeded"],
          [swatch("bad"), "Failed"],
        ),
      ),
    ],
    run.repairs.length > 0 && repairsCard(place),
    run.parameters.length > 0 && card("Parameters", pairsTable(run.parameters, "Parameter")),
    sent.length > 0 && card("Notifications", notificationsTable(place, sent)),
  ];
}
