// What the job service sent, and to whom.

function notificationsTable(place, notifications) {
  const runNumbers = new Map(place.exhibit.runs.map((run) => [run.id, run.number]));
  const about = ({ run, job, task }) =>
    h(
      "a",
      { href: link(place, task ? "task" : "run", { run: runNumbers.get(run), task }) },
      `Run ${runNumbers.get(run)} of ${job}`,
      task && `, ${task}`,
    );
  return table(notifications, [
    ["When", (each) => dateText(place.exhibit, each.at), "figure"],
    ["Event", (each) => h("code", each.event), "figure"],
    ["About", about, "figure"],
    ["To", (each) => each.destination, "figure"],
    ["Payload", (each) => folded("Show", output(each.payload)), "wide"],
  ]);
}

const notificationsView = (place) => [
  heading("Notifications"),
  card("", notificationsTable(place, place.exhibit.notifications)),
];
