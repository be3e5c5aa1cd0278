// A run's tasks from left to right, with the blockers marked.

const NODE = { width: 176, height: 58, gapX: 40, gapY: 30, margin: 16 };

const parentsOf = (task) => (task.loop ? [task.loop] : task.dependsOn);

// Each task goes one layer after its deepest parent, as near to its parents' rows as is free.
function layOutGraph(tasks) {
  const byKey = new Map(tasks.map((task) => [task.key, task]));
  const spots = new Map();
  const taken = new Set();
  const spotOf = (task) => {
    if (spots.has(task.key)) return spots.get(task.key);
    const parents = parentsOf(task)
      .filter((key) => byKey.has(key))
      .map((key) => spotOf(byKey.get(key)));
    const layer = most(parents, (parent) => parent.layer + 1);
    let row = parents.length ? Math.floor(sum(parents, (parent) => parent.row) / parents.length) : 0;
    while (taken.has(`${layer} ${row}`)) row += 1;
    taken.add(`${layer} ${row}`);
    const x = NODE.margin + layer * (NODE.width + NODE.gapX);
    const y = NODE.margin + row * (NODE.height + NODE.gapY);
    spots.set(task.key, { task, parents, layer, row, x, y });
    return spots.get(task.key);
  };
  return tasks.map(spotOf);
}

// An edge that skips a layer runs in the gap between two rows, so that no task hides it.
function graphEdge(from, to) {
  const [x1, y1, x2, y2] = [from.x + NODE.width, from.y + NODE.height / 2, to.x - 7, to.y + NODE.height / 2];
  const curve = (xa, ya, xb, yb) => `C${(xa + xb) / 2},${ya} ${(xa + xb) / 2},${yb} ${xb},${yb}`;
  const lane = to.y + (from.row < to.row ? -NODE.gapY / 2 : NODE.height + NODE.gapY / 2);
  const route =
    to.layer - from.layer === 1
      ? curve(x1, y1, x2, y2)
      : `${curve(x1, y1, x1 + NODE.gapX, lane)} H${to.x - NODE.gapX} ${curve(to.x - NODE.gapX, lane, x2, y2)}`;
  return svg(
    "g.edge",
    svg("path", { d: `M${x1},${y1} ${route}`, "stroke-dasharray": to.task.attempts.length ? null : "4 4" }),
    svg("polygon", { points: `${x2},${y2 - 4} ${x2 + 7},${y2} ${x2},${y2 + 4}` }),
  );
}

function graphNode(place, { task, x, y }) {
  const { tone, sign, word } = statusOf(taskResult(task));
  const isBlocker = place.run.blockers.includes(task.key);
  const detail =
    task.outcome !== null
      ? `Was ${task.outcome}`
      : taskResult(task) === "RECOVERED"
        ? `Attempt ${task.attempts.length}`
        : word;
  return h(
    `a.node.${tone}.${isBlocker ? "blocker" : ""}`,
    {
      href: link(place, "task", { task: task.key }),
      title: `${task.key}: ${word}`,
      style: { left: `${x}px`, top: `${y}px`, width: `${NODE.width}px`, height: `${NODE.height}px` },
    },
    isBlocker && h("span.flag", "Blocker"),
    h("strong", task.key),
    h(
      "small",
      `${sign} ${detail}`,
      task.attempts.length > 0 && ` · ${timeText(task.attempts.at(-1).duration)}`,
    ),
  );
}

function taskGraph(place) {
  const spots = layOutGraph(place.run.tasks);
  const width = most(spots, (spot) => spot.x) + NODE.width + NODE.margin;
  const height = most(spots, (spot) => spot.y) + NODE.height + NODE.margin + 2;
  const edges = spots.flatMap((spot) => spot.parents.map((parent) => graphEdge(parent, spot)));
  return [
    h(
      "div.scrolls",
      h(
        "div.graph",
        { style: { width: `${width}px`, height: `${height}px` } },
        svg("svg", { width, height, "aria-hidden": "true" }, edges),
        spots.map((spot) => graphNode(place, spot)),
      ),
    ),
    place.run.blockers.length > 0 &&
      hint(
        "A blocker is a failed task with no failed task before it. Open it first: the grey tasks are only its consequences.",
      ),
  ];
}
