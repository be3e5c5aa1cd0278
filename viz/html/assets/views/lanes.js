// A stage's tasks in a lane for each executor and a row for each core, and their picture.

const LANE_LEFT = 88;
const AXIS_HEIGHT = 24;

// Gives each task the first row of its executor that is free. Tasks come in order of launch.
function layOutLanes(stage, executors) {
  const [launch, duration, executor] = ["launch", "duration_ms", "executor"].map((name) =>
    column(stage, name),
  );
  const lanes = new Map();
  const laneOf = (id) => lanes.get(id) ?? lanes.set(id, { id, cores: 0, slots: [], free: [] }).get(id);
  for (const each of executors) {
    const wasThere = each.added <= stage.start + stage.duration && (each.removed ?? Infinity) >= stage.start;
    if (wasThere) Object.assign(laneOf(each.id), { cores: each.cores, removed: each.removed });
  }
  const order = Uint32Array.from({ length: stage.rows }, (_, row) => row);
  if (launch.some((at, row) => at < launch[row - 1])) order.sort((a, b) => launch[a] - launch[b]);
  for (const row of order) {
    const lane = laneOf(executor[row]);
    let slot = lane.free.findIndex((at) => at <= launch[row]);
    // A real log's times overlap a little, so a full executor reuses the core that is free first.
    if (slot < 0 && lane.cores > 0 && lane.free.length >= lane.cores)
      slot = lane.free.indexOf(Math.min(...lane.free));
    if (slot < 0) slot = lane.slots.push([]) - 1;
    lane.slots[slot].push(row);
    lane.free[slot] = launch[row] + duration[row];
  }

  const sorted = [...lanes.values()].sort((a, b) => a.id - b.id);
  const rowsOf = (lane) => Math.max(lane.cores, lane.slots.length);
  const gap = Math.min(6, 80 / sorted.length);
  const slotHeight = Math.min(16, 300 / sum(sorted, rowsOf));
  let top = 2;
  for (const lane of sorted) {
    Object.assign(lane, { top, height: rowsOf(lane) * slotHeight });
    top += lane.height + gap;
  }
  return { lanes: sorted, slotHeight, height: Math.ceil(top) };
}

function stripes(context, colour) {
  const tile = Object.assign(document.createElement("canvas"), { width: 8, height: 8 });
  const pen = tile.getContext("2d");
  pen.fillStyle = colour("spill");
  pen.fillRect(0, 0, 8, 8);
  pen.fillStyle = colour("spill-stripe");
  for (let at = 0; at < 8; at++) pen.fillRect(at, 7 - at, 2, 1);
  return context.createPattern(tile, "repeat");
}

function paintLaneLabels(context, colour, { lanes }, right) {
  context.textAlign = "right";
  let free = 0;
  for (const { id, top, height } of lanes) {
    context.fillStyle = colour("sunken");
    context.fillRect(LANE_LEFT, top, right - LANE_LEFT, height);
    const middle = Math.max(top + height / 2, 7);
    if (middle < free) continue;
    context.fillStyle = colour("muted");
    context.fillText(`executor ${id}`, LANE_LEFT - 8, middle);
    free = middle + 14;
  }
}

function paintLanes(context, width, colour, stage, layout, { from, to }) {
  const [launch, duration, outcome, spill] = ["launch", "duration_ms", "outcome", "spill_disk_bytes"].map(
    (name) => column(stage, name),
  );
  const xOf = (ms) => LANE_LEFT + ((clamp(ms, from, to) - from) / (to - from)) * (width - LANE_LEFT);
  const fills = {
    SUCCESS: colour("task"),
    SPILLED: stripes(context, colour),
    FAILED: colour("bad"),
    KILLED: colour("idle"),
  };
  const barHeight = layout.slotHeight > 3 ? layout.slotHeight - 1 : layout.slotHeight;
  const crosses = [];
  let longest = { ms: 0 };
  paintLaneLabels(context, colour, layout, width);
  paintTimeAxis(context, colour, { from, to, left: LANE_LEFT, right: width, bottom: layout.height });
  for (const lane of layout.lanes) {
    lane.slots.forEach((rows, slot) => {
      const y = lane.top + slot * layout.slotHeight;
      let [paintedTo, painted] = [0, null];
      for (const row of rows) {
        if (launch[row] > to || launch[row] + duration[row] < from) continue;
        const [left, right] = [xOf(launch[row]), xOf(launch[row] + duration[row])];
        const kind = outcome[row] ? stage.outcomes[outcome[row]].result : spill[row] ? "SPILLED" : "SUCCESS";
        // Many tasks can share a pixel, and it is painted once.
        if (kind === painted && right <= paintedTo) continue;
        if (duration[row] > longest.ms) longest = { ms: duration[row], row, left, right, y };
        if (kind === "FAILED") crosses.push([right, y + barHeight / 2]);
        context.fillStyle = fills[kind] ?? colour("info");
        const isThin = right - left < 4;
        [paintedTo, painted] = [isThin ? Math.floor(right) + 1 : right - 1, kind];
        const start = isThin ? Math.floor(left) : left;
        context.fillRect(start, y, paintedTo - start, barHeight);
      }
    });
    const lost = (lane.removed ?? Infinity) - stage.start;
    context.fillStyle = colour("text");
    context.textAlign = xOf(lost) > width - 80 ? "right" : "left";
    if (lost >= from && lost <= to) context.fillText("  removed  ", xOf(lost), lane.top + lane.height / 2);
  }
  context.textAlign = "center";
  context.fillStyle = colour("text");
  for (const [x, y] of crosses) context.fillText("✕", Math.min(x, width - 5), y);
  // A straggler is named, since it is what the picture is about.
  if (
    longest.right - longest.left > 200 &&
    longest.ms > 3 * summaryOf(stage, "duration_ms", MEDIAN) &&
    stage.summary.duration_ms
  ) {
    context.textAlign = "left";
    const y = longest.y > 14 ? longest.y - 8 : longest.y + barHeight + 9;
    context.fillText(
      `task ${column(stage, "index")[longest.row]}: ${timeText(longest.ms)}`,
      longest.left + (longest.right - longest.left) / 5,
      y,
    );
  }
}

// The task under a point of the picture, if any.
function taskAt(stage, layout, ms, y, slack) {
  const [launch, duration] = [column(stage, "launch"), column(stage, "duration_ms")];
  const lane = layout.lanes.findLast((each) => each.top <= y);
  const rows = lane?.slots[Math.floor((y - lane.top) / layout.slotHeight)] ?? [];
  const row = rows[countUpTo(rows.length, (at) => launch[rows[at]], ms) - 1];
  return row !== undefined && ms <= launch[row] + duration[row] + slack ? row : undefined;
}
