// A program, with each line marked lazy or action.

function lineNotes(place, mark) {
  const kMostLinks = 4;
  const jobLink = (job) => h("a", { href: link(place, "jobs", { job }) }, `job ${job}`);
  return [
    mark.failed && tag("✕ fails here", "bad"),
    mark.culprit && tag("! recorded the failing step", "warn"),
    mark.jobs.slice(0, kMostLinks).map(jobLink),
    mark.jobs.length > kMostLinks && `and ${mark.jobs.length - kMostLinks} more`,
    mark.kind === "lazy" && mark.jobs.length > 0 && "for metadata",
  ];
}

function programCard(place) {
  const { file, source, marks } = place.attempt.program;
  const byLine = new Map(marks.map((mark) => [mark.line, mark]));
  const line = (text, index) => {
    const mark = byLine.get(index + 1);
    return h(
      `tr.${mark?.failed ? "bad" : mark?.culprit ? "warn" : ""}`,
      h("td.number.muted", index + 1),
      h(
        "td",
        mark && mark.kind !== "driver" && (mark.kind === "action" ? tag("▶ action", "info") : tag("lazy")),
      ),
      h("td.wide", h("code", text)),
      h("td.notes", mark && lineNotes(place, mark)),
    );
  };
  return card(
    `Program ${file}`,
    h("div.scrolls", h("table.program", source.trimEnd().split("\n").map(line))),
    marks.some((mark) => mark.kind !== "driver") &&
      hint(
        "A lazy line only records a step. An action runs all the steps that lead to it, so their errors surface there.",
      ),
  );
}
