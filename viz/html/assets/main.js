// The frame around the views: navigation, keys and theme.

const hasSpark = ({ attempt }) => attempt?.jobs.length > 0;

// `depth` is how many of run, task, attempt and stage a link to the view keeps.
const VIEWS = {
  overview: { key: "o", depth: 0, draw: overviewView, label: () => "Overview" },
  variants: { key: "v", depth: 0, draw: variantsView, label: () => DATA.exhibits.length > 1 && "Variants" },
  runs: { key: "m", depth: 0, draw: runsView, group: "Job", label: ({ run }) => run && "Runs and matrix" },
  run: { key: "r", depth: 1, draw: runView, group: "Job", label: ({ run }) => run && `Run ${run.number}` },
  task: { key: "t", depth: 3, draw: taskView, group: "Job", label: ({ task }) => task && `Task ${task.key}` },
  jobs: {
    key: "j",
    depth: 3,
    draw: jobsView,
    group: "Spark",
    label: (place) => hasSpark(place) && "Jobs and stages",
  },
  stage: {
    key: "s",
    depth: 4,
    draw: stageView,
    group: "Spark",
    label: ({ stage }) => stage && `Stage ${stage.label}`,
  },
  plan: {
    key: "p",
    depth: 4,
    draw: planView,
    group: "Spark",
    label: ({ attempt }) => attempt?.queries.some((query) => query.last) && "Plan",
  },
  executors: {
    key: "e",
    depth: 3,
    draw: executorsView,
    group: "Spark",
    label: (place) => hasSpark(place) && place.attempt.executors.length > 0 && "Executors",
  },
  clusters: {
    key: "c",
    depth: 3,
    draw: clustersView,
    group: "Platform",
    label: ({ exhibit }) => exhibit.clusters.length > 0 && "Cluster",
  },
  notifications: {
    key: "n",
    depth: 0,
    draw: notificationsView,
    group: "Platform",
    label: ({ exhibit }) => exhibit.notifications.length > 0 && "Notifications",
  },
};

function currentView(place) {
  const asked = place.parameters.view ?? (DATA.exhibits.length > 1 ? "variants" : "overview");
  return Object.hasOwn(VIEWS, asked) && VIEWS[asked].label(place) ? asked : "overview";
}

function navigation(place, current) {
  const items = [];
  let lastGroup;
  for (const [name, { key, group, label }] of Object.entries(VIEWS)) {
    if (!label(place)) continue;
    if (group !== lastGroup) items.push(h("h2", group));
    lastGroup = group;
    const attributes = {
      href: link(place, name),
      "aria-current": name === current && "page",
      "aria-keyshortcuts": key,
    };
    items.push(h("a", attributes, h("span", label(place)), h("kbd", { "aria-hidden": "true" }, key)));
  }
  const steps = {
    stage: "stage",
    run: place.exhibit.runs.length > 1 && "run",
    task: place.run?.tasks.length > 1 && "task",
  }[current];
  return h(
    "nav.views",
    { "aria-label": "Views" },
    items,
    steps && hint(h("kbd", "["), " ", h("kbd", "]"), ` previous, next ${steps}`),
  );
}

function switchTheme() {
  const root = document.documentElement;
  root.dataset.theme = root.dataset.theme === "dark" ? "light" : "dark";
  for (const canvas of document.querySelectorAll("canvas")) canvas.repaint();
}

function banner(place, view) {
  const { exhibit } = place;
  const choices = DATA.exhibits.map((each) => [each.variant, variantName(each)]);
  const open = (variant) =>
    (location.hash = address({ view: view === "variants" ? "overview" : view, variant }));
  return h(
    "header",
    h("span.brand", "firedrill"),
    h("span.title", exhibit.title),
    choices.length > 1
      ? chooser("Variant", choices, exhibit.variant, open)
      : exhibit.variant && tag(`variant ${exhibit.variant}`, "info"),
    h("button", { onclick: switchTheme, "aria-keyshortcuts": "d" }, "Light / dark"),
  );
}

function render() {
  const place = currentPlace();
  const view = currentView(place);
  const main = h("main", { tabindex: -1, "data-view": view }, VIEWS[view].draw(place));
  document.title = [VIEWS[view].label(place), place.exhibit.title, "firedrill"].filter(Boolean).join(" · ");
  document.body.replaceChildren(banner(place, view), navigation(place, view), main);
  main.focus({ preventScroll: true });
  main.querySelector(".blocker")?.scrollIntoView({ inline: "center" }); // Sideways, in a wide graph.
  scrollTo(0, 0);
  main.querySelector(".target")?.scrollIntoView({ block: "center" });
}

// The link to the run, task or stage that is `step` away from the one shown.
function neighbour(place, view, step) {
  const beside = (items, item) => items[items.indexOf(item) + step];
  const value = {
    run: () => beside(place.exhibit.runs, place.run)?.number,
    task: () => beside(place.run.tasks, place.task)?.key,
    stage: () => beside(place.attempt.stages, place.stage)?.label,
  }[view]?.();
  return value !== undefined && link(place, view, { [view]: value });
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.tagName === "SELECT") return;
  if (event.key === "d") return switchTheme();
  const place = currentPlace();
  const step = { "[": -1, "]": 1 }[event.key];
  const view = Object.keys(VIEWS).find((name) => VIEWS[name].key === event.key && VIEWS[name].label(place));
  const target = step ? neighbour(place, currentView(place), step) : view && link(place, view);
  if (target) location.hash = target;
}

document.documentElement.dataset.theme = matchMedia("(prefers-color-scheme: dark)").matches
  ? "dark"
  : "light";
addEventListener("hashchange", render);
addEventListener("keydown", onKey);
render();
