// A cluster's event log, init scripts and libraries.

const clusterSize = (cluster) =>
  cluster.workers ? `${cluster.workers} × ${cluster.nodeType}` : cluster.nodeType || cluster.driverType;

function scriptsCard(scripts) {
  const script = (each) => [
    h(
      "div.heading",
      h("h3", h("code", each.path)),
      status(each.status),
      each.exitCode !== null &&
        h("span.muted", `exit code ${each.exitCode} after ${timeText(each.duration)}`),
    ),
    each.stdout && [hint("Standard output"), output(each.stdout)],
    each.stderr && [hint("Standard error"), output(each.stderr)],
  ];
  return card("Init scripts", scripts.map(script));
}

function librariesCard(exhibit, libraries) {
  return card(
    "Libraries",
    table(libraries, [
      ["When", (each) => dateText(exhibit, each.at), "figure"],
      ["Library", (each) => h("code", `${each.name} ${each.version}`), "figure"],
      ["Asked for as", (each) => (each.requested ? h("code", each.requested) : "a dependency"), "figure"],
      ["Scope", (each) => each.scope],
      ["Status", (each) => status(each.status)],
      ["Note", (each) => [each.hides && tag(`▲ hides ${each.hides}`, "warn"), each.message], "wide"],
    ]),
  );
}

function clustersView(place) {
  const { exhibit, attempt, parameters } = place;
  const cluster =
    exhibit.clusters[parameters.cluster - 1] ?? exhibit.clusters[attempt?.cluster] ?? exhibit.clusters.at(-1);
  const runNumbers = new Map(exhibit.runs.map((run) => [run.id, run.number]));
  const label = (each) =>
    each.key +
    (each.run === null ? "" : `, run ${runNumbers.get(each.run)}`) +
    (each.code ? `: ✕ ${each.code}` : "");
  const choices = exhibit.clusters.map((each, index) => [String(index + 1), label(each)]);
  const open = (number) => (location.hash = link(place, "clusters", { cluster: number }));
  return [
    heading(
      `Cluster ${cluster.key}`,
      choices.length > 1 &&
        chooser("Go to cluster", choices, String(exhibit.clusters.indexOf(cluster) + 1), open),
    ),
    cluster.code &&
      h("section.card.error", h("h2", `✕ Terminated: ${cluster.code}`), h("p", cluster.message)),
    tiles(
      cluster.nodeType && ["Workers", cluster.workers ? clusterSize(cluster) : "none"],
      cluster.driverType && ["Driver", cluster.driverType],
      cluster.version && ["Runtime", cluster.version],
    ),
    cluster.scripts.length > 0 && scriptsCard(cluster.scripts),
    cluster.libraries.length > 0 && librariesCard(exhibit, cluster.libraries),
    card(
      "Event log",
      table(cluster.events, [
        ["When", (event) => dateText(exhibit, event.at), "figure"],
        ["Event", (event) => h("code", event.type), "figure"],
        ["Message", (event) => event.message, "wide"],
      ]),
    ),
  ];
}
