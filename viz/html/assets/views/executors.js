// Each executor's work, and its memory over time.

function executorWork(attempt) {
  const work = new Map(
    attempt.executors.map((each) => [
      each.id,
      { ...each, tasks: 0, failed: 0, busy: 0, gc: 0, spill: 0, peak: 0, changes: [] },
    ]),
  );
  for (const stage of attempt.stages) {
    const [executor, launch, duration, outcome, gc, spill, peak] = [
      "executor",
      "launch",
      "duration_ms",
      "outcome",
      "gc_ms",
      "spill_disk_bytes",
      "peak_memory_bytes",
    ].map((name) => column(stage, name));
    for (let row = 0; row < stage.rows; row++) {
      const each = work.get(executor[row]);
      if (!each) continue;
      each.tasks += 1;
      each.failed += stage.outcomes[outcome[row]].result === "FAILED";
      each.busy += duration[row];
      each.gc += gc[row];
      each.spill += spill[row];
      each.peak = Math.max(each.peak, peak[row]);
      const start = stage.start + launch[row];
      if (peak[row] > 0) each.changes.push([start, peak[row]], [start + duration[row], -peak[row]]);
    }
  }
  for (const each of work.values()) each.changes.sort((a, b) => a[0] - b[0] || a[1] - b[1]);
  return [...work.values()];
}

// The record has each task's peak, not its course, so this is the most that the running tasks can have held.
function memoryChart(executor, whole) {
  return drawing(44, `Memory of executor ${executor.id} over time`, (context, width, height, colour) => {
    const levels = new Float64Array(Math.ceil(width) + 1);
    const xOf = (ms) =>
      clamp(Math.floor(((ms - whole.start) / (whole.duration || 1)) * width), 0, Math.floor(width) - 1);
    let [held, x] = [0, 0];
    for (const [at, change] of executor.changes) {
      for (const end = xOf(at); x < end; ) levels[++x] = held;
      held += change;
      levels[x] = Math.max(levels[x], held);
    }
    const top = executor.unified || most(levels) || 1;
    context.fillStyle = colour("sunken");
    context.fillRect(0, 0, width, height);
    context.fillStyle = colour("task");
    levels.forEach((level, at) => {
      if (level > 0) context.fillRect(at, height, 1, -clamp((height * level) / top, 1, height));
    });
    context.fillStyle = colour("text");
    if (executor.removed !== null) context.fillText("✕", xOf(executor.removed) - 9, height / 2);
  });
}

function executorsView(place) {
  const { attempt } = place;
  const whole = sparkSpan(attempt);
  attempt.work ??= executorWork(attempt);
  const executors = attempt.work;
  const removed = executors.filter((each) => each.removed !== null);
  const name = (each) => [
    `Executor ${each.id}`,
    h("small", `${counted(each.cores, "core")}, ${sizeText(each.heap)} heap`),
  ];
  return [
    heading("Executors"),
    attemptTabs(place, "executors"),
    removed.length > 0 &&
      card(
        "Removed",
        table(removed, [
          ["Executor", (each) => each.id, "number"],
          ["When", (each) => dateText(place.exhibit, each.removed), "figure"],
          ["Reason", (each) => each.reason, "wide"],
        ]),
      ),
    card(
      "Work and memory",
      table(executors, [
        ["Executor", name, "figure"],
        ["Tasks", (each) => countText(each.tasks), "number"],
        ["Failed", (each) => each.failed > 0 && tag(`✕ ${each.failed}`, "bad"), "number"],
        ["Task time", (each) => timeText(each.busy), "number"],
        ["GC time", (each) => each.gc > 0 && timeText(each.gc), "number"],
        ["Spill (disk)", (each) => each.spill > 0 && sizeText(each.spill), "number"],
        ["Largest task", (each) => sizeText(each.peak), "number"],
        ["Pool", (each) => each.unified > 0 && sizeText(each.unified), "number"],
        [`Execution memory over ${timeText(whole.duration)}`, (each) => memoryChart(each, whole), "wide"],
      ]),
      hint(
        "The pool is the part of the heap that sorts, joins, aggregations and the cache share, and it is the height of each chart. ",
        "A chart adds up the peaks of the tasks that were running, so it is an upper bound. A task spills when its share of the pool is full.",
      ),
    ),
  ];
}
