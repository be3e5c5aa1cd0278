// Figures as the terminal report writes them.

const twoDigits = (number) => String(number).padStart(2, "0");

function timeText(exact) {
  const ms = Math.round(exact);
  const seconds = Math.floor(ms / 1000);
  const minutes = Math.floor(seconds / 60);
  if (ms < 1000) return `${ms} ms`;
  if (seconds < 60) return `${seconds}.${Math.floor(ms / 100) % 10} s`;
  if (minutes < 60) return `${minutes}m ${twoDigits(seconds % 60)}s`;
  return `${Math.floor(minutes / 60)}h ${twoDigits(minutes % 60)}m`;
}

function sizeText(bytes) {
  if (bytes < 1024) return `${Math.round(bytes)} B`;
  const power = Math.floor(Math.log2(bytes) / 10);
  return `${(bytes / 1024 ** power).toFixed(1)} ${"KMGTPE"[power - 1]}iB`;
}

const GROUPED = new Intl.NumberFormat("en-US");
const countText = (count) => GROUPED.format(Math.round(count));
const counted = (count, noun) => `${countText(count)} ${noun}${count === 1 ? "" : "s"}`;
const ratioText = (ratio) => `${ratio < 10 ? ratio.toFixed(1) : countText(ratio)}×`;
const dateText = (exhibit, ms) => new Date(exhibit.epoch + ms).toISOString().slice(0, 19).replace("T", " ");
const capitalised = (text) => text[0].toUpperCase() + text.slice(1);
const wordsOf = (name) => capitalised(name.toLowerCase().replaceAll("_", " "));
const shortened = (text, length) => (text.length > length ? `${text.slice(0, length - 1)}…` : text);

const UNIT_TEXT = { time: timeText, size: sizeText, count: countText };
const METRIC_LABELS = {
  gc_ms: "GC time",
  spill_memory_bytes: "Spill (memory)",
  spill_disk_bytes: "Spill (disk)",
};
const metricLabel = (name) => METRIC_LABELS[name] ?? wordsOf(name.replace(/_(ms|bytes)$/, ""));

const errorText = (error) =>
  error.type +
  (error.condition ? ` [${error.condition}]` : "") +
  (error.line ? ` at ${error.file}:${error.line}` : "");

// Round times between `from` and `to`, no more than `count` of them.
function timeTicks(from, to, count) {
  const minute = 60_000;
  const steps = [1, 2, 5, 10, 20, 50, 100, 200, 500, 1000, 2000, 5000, 10_000, 15_000, 30_000];
  steps.push(...[1, 2, 5, 10, 15, 30, 60, 120, 360, 720].map((minutes) => minutes * minute));
  const day = 1440 * minute;
  const step = steps.find((each) => (to - from) / each < count) ?? Math.ceil((to - from) / count / day) * day;
  const ticks = [];
  for (let at = Math.ceil(from / step) * step; at <= to; at += step) ticks.push(at);
  return ticks;
}
