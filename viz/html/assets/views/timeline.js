// The event timeline, with a scrubber that says what someone watching would have seen at that moment.

// Sorted times, so that any moment's counts take a binary search.
function stageClock(stage) {
  const [launch, duration, outcome, index] = ["launch", "duration_ms", "outcome", "index"].map((name) =>
    column(stage, name),
  );
  const ends = Float64Array.from(launch, (at, row) => at + duration[row]);
  // A task that succeeds twice is done once.
  const doneAt = new Map();
  ends.forEach((end, row) => {
    if (outcome[row] === 0) doneAt.set(index[row], Math.min(end, doneAt.get(index[row]) ?? end));
  });
  const [starts, done] = [Float64Array.from(launch).sort(), Float64Array.from(doneAt.values()).sort()];
  ends.sort();
  const upTo = (times, ms) => countUpTo(times.length, (at) => times[at], ms);
  const length = Math.max(stage.duration, ends.at(-1), 1);
  const waits = Array.from(done, (at, count) => ({ at, length: (done[count + 1] ?? length) - at }));
  const stall = waits.length > 0 ? greatest(waits, (wait) => wait.length) : null;
  return {
    length,
    done: (ms) => upTo(done, ms),
    running: (ms) => upTo(starts, ms) - upTo(ends, ms),
    // The scrubber starts in the middle of a long stall, if there is one.
    telling: stall?.length > length / 2 ? Math.round(stall.at + stall.length / 2) : length,
  };
}

function taskTip(stage, row) {
  const value = (name) => column(stage, name)[row];
  const { word } = statusOf(stage.outcomes[value("outcome")].result);
  const shown = METRICS.filter(({ name }) => value(name) > 0 && !name.endsWith("_records"));
  return [
    h("strong", `Task ${value("index")}${value("attempt") ? `, attempt ${value("attempt")}` : ""}: ${word}`),
    shown.map((metric) => h("div", `${metric.label}: ${metric.text(value(metric.name))}`)),
  ].flat();
}

class Timeline {
  constructor({ stage, attempt, parameters }) {
    this.stage = stage;
    this.executors = attempt.executors;
    this.layout = stage.layout ??= layOutLanes(stage, attempt.executors);
    this.clock = stage.clock ??= stageClock(stage);
    this.window = { from: 0, to: this.clock.length };
    this.canvas = drawing(
      this.layout.height + AXIS_HEIGHT,
      `The tasks of stage ${stage.label} over time, by executor`,
      (context, width, _, colour) => paintLanes(context, width, colour, stage, this.layout, this.window),
    );
    this.future = h("div.future");
    this.tip = h("div.tip", { hidden: true });
    this.readout = h("output.readout");
    this.plot = h(
      "div.plot",
      { style: { left: `${LANE_LEFT}px`, height: `${this.layout.height}px` } },
      this.future,
      this.tip,
    );
    this.plot.onpointerdown = this.plot.onpointermove = (event) => this.point(event);
    this.plot.onpointerup = () => this.keep();
    this.plot.onpointerleave = () => (this.tip.hidden = true);
    this.slider = h("input", {
      type: "range",
      min: 0,
      max: 1000,
      "aria-label": "Time in the stage",
      oninput: () => this.seek(this.msAt(this.slider.value / 1000)),
      onchange: () => this.keep(),
    });
    this.playButton = h("button", { onclick: () => this.play() }, "▶ Play");
    this.seek(Number.isFinite(Number(parameters.t)) ? Number(parameters.t) : this.clock.telling);
  }

  msAt(share) {
    return this.window.from + share * (this.window.to - this.window.from);
  }

  keep() {
    remember({ t: Math.round(this.now) });
  }

  seek(ms) {
    const { stage, clock, window } = this;
    this.now = clamp(ms, 0, clock.length);
    const share = (this.now - window.from) / (window.to - window.from);
    const at = stage.start + this.now;
    const cores = sum(this.executors, (each) =>
      each.added <= at && at <= (each.removed ?? Infinity) ? each.cores : 0,
    );
    const running = clock.running(this.now);
    const idle =
      running > 0 && cores > running
        ? `, ${countText(cores - running)} of ${counted(cores, "core")} not on this stage`
        : "";
    this.readout.replaceChildren(
      h("strong", `${countText(clock.done(this.now))} of ${countText(stage.taskCount)}`),
      ` tasks done at ${timeText(this.now)}; ${countText(running)} running${idle}`,
    );
    this.future.style.left = percent(clamp(share, 0, 1), 1);
    this.slider.value = share * 1000;
    this.slider.setAttribute("aria-valuetext", this.readout.textContent);
  }

  point(event) {
    const box = this.plot.getBoundingClientRect();
    const [x, y] = [event.clientX - box.left, event.clientY - box.top];
    const ms = this.msAt(x / box.width);
    if (event.buttons === 1) this.seek(ms);
    const row = taskAt(this.stage, this.layout, ms, y, (this.window.to - this.window.from) / box.width);
    this.tip.hidden = row === undefined;
    if (row === undefined) return;
    this.tip.replaceChildren(...taskTip(this.stage, row));
    Object.assign(this.tip.style, { left: `${Math.min(x + 14, box.width - 220)}px`, top: `${y + 14}px` });
  }

  // Around the scrubber.
  zoom(factor) {
    const { length } = this.clock;
    const span = clamp((this.window.to - this.window.from) * factor, Math.min(10, length), length);
    const from = clamp(this.now - span / 2, 0, length - span);
    this.window = { from, to: from + span };
    this.canvas.repaint();
    this.seek(this.now);
  }

  play() {
    const kPlayMs = 8000;
    const setPlaying = (playing) => {
      this.playing = playing;
      this.playButton.textContent = playing ? "■ Stop" : "▶ Play";
    };
    if (this.playing) return setPlaying(null);
    const playing = { began: performance.now() };
    const step = () => {
      if (this.playing !== playing || !this.canvas.isConnected) return;
      const share = Math.min((performance.now() - playing.began) / kPlayMs, 1);
      this.seek(this.msAt(share));
      if (share < 1) requestAnimationFrame(step);
      else setPlaying(null);
    };
    setPlaying(playing);
    step();
  }
}

function stageTimeline(place) {
  const { stage } = place;
  const timeline = new Timeline(place);
  const has = (result) => stage.outcomes.some((outcome) => outcome.result === result);
  return h(
    "div.timeline",
    h(
      "div.heading",
      timeline.readout,
      h(
        "span.controls",
        timeline.playButton,
        h("button", { onclick: () => timeline.zoom(1 / 4) }, "Zoom in"),
        h("button", { onclick: () => timeline.zoom(4) }, "Zoom out"),
      ),
    ),
    h("div.picture", timeline.canvas, timeline.plot),
    h("div.scrubber", { style: { marginLeft: `${LANE_LEFT - 8}px` } }, timeline.slider),
    legend(
      [swatch("task"), "A task, on one core"],
      stage.columns.spill_disk_bytes && [swatch("spilled"), "Spilled to disk"],
      has("FAILED") && [swatch("bad"), "✕ Failed"],
      has("KILLED") && [swatch("idle"), "Killed"],
      ["", "Drag the slider to move through time."],
    ),
  );
}
