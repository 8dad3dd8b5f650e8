// What the charts and the panels share: a topic's look, and its figures in a window.

const COLOURS = 7;

export const css = (name) => getComputedStyle(document.documentElement).getPropertyValue(name).trim();
export const percent = (fraction) => `${Math.round(100 * fraction)}%`;
export const clock = (time, seconds) =>
  new Date(time).toLocaleTimeString([], { timeStyle: seconds ? "medium" : "short", hourCycle: "h23" });

/** The labels of a window, with `other` last. Past the palette's end, colours come again with a dashed line. */
export function topicsOf(window) {
  const names = Object.keys(window?.counts ?? {});
  const topics = names
    .filter((name) => name !== "other")
    .map((name, index) => ({ name, colour: `--topic-${index % COLOURS}`, dashed: index >= COLOURS }));
  return names.includes("other") ? [...topics, { name: "other", colour: "--other", dashed: true }] : topics;
}

/** {share, low, high}, or null where the window has no posts to go by. */
export function figures(window, name, withoutOther) {
  const suffix = withoutOther ? "_without_other" : "";
  const share = window?.[`shares${suffix}`][name];
  return typeof share === "number" ? { share, ...window[`intervals${suffix}`][name] } : null;
}
