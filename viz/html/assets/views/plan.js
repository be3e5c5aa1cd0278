// A query's plan before and after adaptive execution, with the rows that each step put out.

// These mark how Spark runs a plan and do nothing to the rows, so they are left out of the trees.
const WRAPPERS = /^(AdaptiveSparkPlan|\w+QueryStage|WholeStageCodegen|InputAdapter|ColumnarToRow)/;

function withoutWrappers(node) {
  const children = node.children.flatMap(withoutWrappers);
  if (!WRAPPERS.test(node.name) || children.length === 0) return [{ ...node, children }];
  children[0].rows ??= node.rows;
  return children;
}

const planNodes = (nodes) => nodes.flatMap((node) => [node, ...planNodes(node.children)]);
const stepName = (node) =>
  node.name.trim() + (/skew=true/.test(node.text) && !/skew=true/.test(node.name) ? "(skew=true)" : "");

// `others` are the names in the plan that this one is compared with.
function planTree(nodes, others, changeWord, mostRows) {
  const step = (node) => {
    const isChanged = others && !others.has(stepName(node));
    const detail = node.text.startsWith(node.name) ? node.text.slice(node.name.length) : node.text;
    return h(
      `details.step.${isChanged ? "changed" : ""}`,
      h(
        "summary",
        h("strong", node.name),
        isChanged && tag(changeWord, "info"),
        h("code.muted", detail),
        node.rows !== null &&
          h(
            "span.rows",
            h("span", { style: { width: percent(node.rows, mostRows) } }),
            counted(node.rows, "row"),
          ),
      ),
      h("code", node.text),
    );
  };
  // A chain stays in line, and only the inputs of a join or a union are set in.
  const chain = (node) => [
    step(node),
    node.children.length === 1
      ? chain(node.children[0])
      : node.children.map((child) => h("div.branch", chain(child))),
  ];
  return h("div.plan", nodes.map(chain));
}

function planView(place) {
  const { attempt, stage, parameters } = place;
  const queries = attempt.queries.filter((each) => each.last);
  const ofStage = attempt.jobs.find((job) => job.id === stage?.job)?.query;
  const query =
    queries.find((each) => String(each.id) === (parameters.query ?? String(ofStage))) ?? slowest(queries);
  const [before, after] = [withoutWrappers(query.first ?? query.last), withoutWrappers(query.last)];
  const namesIn = (nodes) => new Set(planNodes(nodes).map(stepName));
  const isAdaptive = query.first && query.last.name.startsWith("AdaptiveSparkPlan");
  const mostRows = most(planNodes(after), (node) => node.rows ?? 0);
  const choices = queries.map((each) => [
    String(each.id),
    `${each.id}: ${shortened(each.description, 50)}, ${timeText(each.duration)}`,
  ]);
  const open = (id) => (location.hash = link(place, "plan", { query: id }));
  return [
    heading(
      `Plan of query ${query.id}`,
      query.failure && status("FAILED"),
      chooser("Go to query", choices, String(query.id), open),
    ),
    attemptTabs(place, "plan"),
    hint(
      "Rows flow from the bottom up, and each Exchange is a shuffle or a broadcast. Click a step to see all of it.",
    ),
    isAdaptive
      ? h(
          "div.columns",
          card("Before adaptive execution", planTree(before, namesIn(after), "− gone", mostRows)),
          card("After adaptive execution", planTree(after, namesIn(before), "+ new", mostRows)),
        )
      : card("As planned: adaptive execution did not change it", planTree(after, null, "", mostRows)),
    query.text && card("", folded("As explain() prints it", output(query.text))),
  ];
}
