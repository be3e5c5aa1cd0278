// Pieces that several views are made of.

// A status always has a sign and a word as well as a colour.
const STATUSES = {
  SUCCESS: ["good", "✓", "Succeeded"],
  RECOVERED: ["warn", "↻", "Succeeded after failing"],
  FAILED: ["bad", "✕", "Failed"],
  TIMEDOUT: ["bad", "T", "Timed out"],
  CANCELED: ["warn", "■", "Canceled"],
  KILLED: ["idle", "■", "Killed"],
  UPSTREAM_FAILED: ["idle", "↑", "Upstream failed"],
  RUNNING: ["info", "…", "Running"],
};
const SAME_STATUS = {
  SUCCEEDED: "SUCCESS",
  INSTALLED: "SUCCESS",
  FAILED_EXECUTION: "FAILED",
  FAILED_FETCH: "FAILED",
  SUCCESS_WITH_FAILURES: "RECOVERED",
};

function statusOf(result) {
  const [tone, sign, word] = STATUSES[SAME_STATUS[result] ?? result] ?? ["idle", "–"];
  return { tone, sign, word: result in STATUSES ? word : wordsOf(result) };
}

const taskResult = (task) =>
  task.result === "SUCCESS" && task.attempts.some((each) => isFailure(each.result))
    ? "RECOVERED"
    : task.result;

function status(result) {
  const { tone, sign, word } = statusOf(result);
  return h(`span.status.${tone}`, h("span.sign", { "aria-hidden": "true" }, sign), word);
}

const tag = (text, tone = "idle") => h(`span.tag.${tone}`, text);
const hint = (...text) => h("p.hint", text);
const card = (title, ...body) => h("section.card", title && h("h2", title), body);
const heading = (title, ...rest) => h("div.heading", h("h1", title), rest);
const output = (text) => h("pre", { tabindex: 0 }, text);
const folded = (title, ...body) => h("details", h("summary", title), body);

// Each is [label, value, note], or false.
const tiles = (...items) =>
  h(
    "dl.tiles",
    items
      .filter(Boolean)
      .map(([label, value, note]) => h("div", h("dt", label), h("dd", value, note && h("small", note)))),
  );

// Each column is [title, cell(item), class]. One whose cells are all empty is left out.
function table(items, columns) {
  const kFirstRows = 300;
  const cellsOf = (some) => some.map((item, index) => columns.map(([, cell]) => cell(item, index) ?? ""));
  const draw = (count) => {
    const rows = cellsOf(items.slice(0, count));
    const used = columns
      .map((_, at) => at)
      .filter((at) => rows.some((row) => row[at] !== "" && row[at] !== false));
    const cell = (name, at, content) => h(`${name}.${columns[at][2] ?? ""}`, content);
    const box = h(
      "div.scrolls",
      h(
        "table",
        h(
          "thead",
          h(
            "tr",
            used.map((at) => cell("th", at, columns[at][0])),
          ),
        ),
        h(
          "tbody",
          rows.map((row) =>
            h(
              "tr",
              used.map((at) => cell("td", at, row[at])),
            ),
          ),
        ),
      ),
      count < items.length &&
        h(
          "button",
          { onclick: () => box.replaceWith(draw(count * 5)) },
          `Show more of ${countText(items.length)}`,
        ),
    );
    return box;
  };
  return draw(kFirstRows);
}

const pairsTable = (pairs, title) =>
  table(pairs, [
    [title, (pair) => h("code", pair.key)],
    ["Value", (pair) => h("code", pair.value), "wide"],
  ]);

// Each span is {start, duration, tone, title}, drawn within the span `whole`.
const track = (whole, spans) =>
  h(
    "div.track",
    spans.map(({ start, duration, tone, title }) =>
      h(`span.${tone}`, {
        title,
        style: {
          left: percent(start - whole.start, whole.duration),
          width: percent(duration, whole.duration),
        },
      }),
    ),
  );

const legend = (...items) =>
  h(
    "p.legend",
    items.filter(Boolean).map(([key, text]) => h("span", key, text)),
  );
const swatch = (kind) => h(`span.swatch.${kind}`);

// Each is [text, href, is current].
const tabs = (label, items) =>
  h(
    "nav.tabs",
    { "aria-label": label },
    items.map(([text, href, current]) => h("a", { href, "aria-current": current && "true" }, text)),
  );

function chooser(label, options, chosen, onchoose) {
  const choices = options.map(([value, text]) => h("option", { value, selected: value === chosen }, text));
  return h(
    "label.chooser",
    label,
    h("select", { onchange: (event) => onchoose(event.target.value) }, choices),
  );
}

// A canvas that `paint(context, width, height, colour)` fills again whenever its size changes.
function drawing(height, label, paint) {
  const canvas = h("canvas", { role: "img", "aria-label": label, style: { height: `${height}px` } });
  canvas.repaint = () => {
    const width = canvas.clientWidth;
    if (!width) return;
    [canvas.width, canvas.height] = [width * devicePixelRatio, height * devicePixelRatio];
    const context = canvas.getContext("2d");
    const style = getComputedStyle(canvas);
    context.scale(devicePixelRatio, devicePixelRatio);
    context.font = `12px ${style.fontFamily}`;
    context.textBaseline = "middle";
    paint(context, width, height, (name) => style.getPropertyValue(`--${name}`));
  };
  new ResizeObserver(canvas.repaint).observe(canvas);
  return canvas;
}

function paintTimeAxis(context, colour, { from, to, left, right, bottom }) {
  context.textAlign = "center";
  for (const at of timeTicks(from, to, (right - left) / 90)) {
    const x = Math.round(left + ((at - from) / (to - from)) * (right - left));
    context.fillStyle = colour("line");
    context.fillRect(x, 0, 1, bottom + 4);
    context.fillStyle = colour("muted");
    context.fillText(at === 0 ? "0" : timeText(at), Math.min(x, right - 24), bottom + 14);
  }
}
