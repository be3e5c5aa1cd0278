// How one metric is spread over a stage's successful tasks.

const BINS = 40;

function histogram(stage, metric) {
  const [values, outcomes] = [column(stage, metric.name), column(stage, "outcome")];
  const top = Math.max(summaryOf(stage, metric.name, MAX), 1);
  const counts = new Array(BINS).fill(0);
  for (let row = 0; row < stage.rows; row++) {
    if (outcomes[row] === 0) counts[Math.min(Math.floor((values[row] / top) * BINS), BINS - 1)] += 1;
  }
  const tallest = most(counts);
  const edge = (bin) => metric.text((top * bin) / BINS);
  const short = new Intl.NumberFormat("en-US", { notation: "compact" });
  // Every bar has its count on it, since the one task that matters would be too low to see.
  const bar = (count, bin) =>
    h(
      "div",
      { title: `${edge(bin)} to ${edge(bin + 1)}: ${counted(count, "task")}` },
      count > 0 && [
        h("small", short.format(count)),
        h("span", { style: { height: `${(110 * count) / tallest}px` } }),
      ],
    );
  return h(
    "div",
    h("div.histogram", counts.map(bar)),
    h(
      "div.axis",
      [0, 1, 2, 3, 4].map((quarter) => h("span", edge((quarter * BINS) / 4))),
    ),
  );
}

function histogramCard({ stage, parameters }) {
  const metrics = METRICS.filter((metric) => stage.summary[metric.name]);
  if (metrics.length === 0) return null;
  const called = (name) => metrics.find((metric) => metric.name === name) ?? metrics[0];
  const holder = h("div", histogram(stage, called(parameters.metric)));
  const show = (name) => {
    holder.replaceChildren(histogram(stage, called(name)));
    remember({ metric: name });
  };
  const choices = metrics.map((metric) => [metric.name, metric.label]);
  return card(
    "",
    h("div.heading", h("h2", "Histogram"), chooser("Tasks by", choices, parameters.metric, show)),
    holder,
  );
}
