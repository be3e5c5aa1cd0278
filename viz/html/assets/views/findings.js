// A diagnosis, with a link to its evidence.

function evidenceLink(place, finding) {
  const { run, task, stage, cluster } = finding.place;
  const open = (view, text) =>
    h("a.button", { href: link(place, view, { run, ...finding.place }) }, `${text} →`);
  if (finding.cause.endsWith("_slowdown") || finding.cause === "unstable")
    return open("runs", "See the runs");
  if (stage !== undefined) return open("stage", `Open stage ${stage}`);
  if (cluster) return open("clusters", "Open the cluster");
  if (task) return open("task", `Open task ${task}`);
  return run && open("run", `Open run ${run}`);
}

function findingCard(place, finding, index) {
  const listed = (title, kind, items) =>
    items.length > 0 &&
    h(
      "div",
      h("h3", title),
      h(
        kind,
        items.map((item) => h("li", item)),
      ),
    );
  const advice = h(
    "div.columns",
    listed("Fixes, from least to most effort", "ol", finding.fixes),
    listed("Tempting, but will not help", "ul", finding.falseFixes),
  );
  return h(
    "section.card.finding",
    h("div.heading", h("h2", finding.title), tag(finding.cause, "warn"), evidenceLink(place, finding)),
    h("p", finding.evidence),
    index === 0 ? advice : folded("What to do", advice),
  );
}
