// The Spark jobs of an attempt, and their stages.

// From the first job's start to the last one's end, which leaves out the wait for the cluster.
function sparkSpan({ jobs, stages }) {
  const all = [...jobs, ...stages];
  const start = greatest(all, (each) => -each.start).start;
  return { start, duration: most(all, (each) => each.start + each.duration) - start };
}

const spanTrack = (whole, item) =>
  track(whole, [{ ...item, tone: statusOf(item.result).tone, title: timeText(item.duration) }]);

function stagesTable(place) {
  const { stages } = place.attempt;
  const [whole, longest] = [sparkSpan(place.attempt), slowest(stages)];
  const total = (title, metric) => [
    title,
    (stage) => stage.summary[metric] && sizeText(summaryOf(stage, metric, TOTAL)),
    "number",
  ];
  const name = (stage) => [
    h("a", { href: link(place, "stage", { stage: stage.label }) }, `Stage ${stage.label}`),
    stage === longest && stages.length > 1 && tag("slowest", "warn"),
    h("small", stage.name),
  ];
  return table(stages, [
    ["Stage", name, "figure"],
    ["Result", (stage) => status(stage.result)],
    ["Tasks", (stage) => countText(stage.taskCount), "number"],
    total("Input", "input_bytes"),
    total("Shuffle read", "shuffle_read_bytes"),
    total("Shuffle write", "shuffle_write_bytes"),
    total("Spill (disk)", "spill_disk_bytes"),
    ["Duration", (stage) => timeText(stage.duration), "number"],
    ["When", (stage) => spanTrack(whole, stage), "wide"],
  ]);
}

function jobsView(place) {
  const { attempt, parameters } = place;
  const whole = sparkSpan(attempt);
  const ranFor = new Map(attempt.stages.map((stage) => [`${stage.job} ${stage.id}`, stage]));
  const stageLink = (job, id) => {
    const stage = ranFor.get(`${job.id} ${id}`);
    return stage
      ? h("a", { href: link(place, "stage", { stage: stage.label }) }, id)
      : h("span.muted", `${id} (not run)`);
  };
  const stagesOf = (job) =>
    job.planned.length
      ? job.planned
      : attempt.stages.filter((stage) => stage.job === job.id).map((stage) => stage.id);
  return [
    heading("Spark jobs and stages"),
    attemptTabs(place, "jobs"),
    hint(
      "An action starts jobs. A job is cut into stages at each shuffle, and a stage has a task for each partition.",
    ),
    attempt.stages.length > 0 && card("Stages", stagesTable(place)),
    card(
      "Jobs",
      table(attempt.jobs, [
        [
          "Job",
          (job) => [
            h(String(job.id) === parameters.job ? "mark.target" : "span", `Job ${job.id}`),
            h("small", job.name),
          ],
          "figure",
        ],
        ["Description", (job) => shortened(job.description, 60)],
        ["Result", (job) => status(job.result)],
        ["Stages", (job) => stagesOf(job).map((id) => stageLink(job, id)), "notes"],
        [
          "Plan",
          (job) =>
            job.query !== null &&
            h("a", { href: link(place, "plan", { query: job.query }) }, `Query ${job.query}`),
          "figure",
        ],
        ["Duration", (job) => timeText(job.duration), "number"],
        ["When", (job) => spanTrack(whole, job), "wide"],
      ]),
      hint(
        "A stage is not run when an earlier job has left its shuffle output, or when its own job fails first.",
      ),
    ),
  ];
}
