// Polls the state and fills in the page. Whatever comes from a post or a bundle is only ever set as text.

import { Charts, lengthOf } from "./charts.js";
import { clock, figures, percent, topicsOf } from "./topics.js";

const POLL_MS = 2500;
const QUIET_MS = 120_000;

const $ = (id) => document.getElementById(id);
const charts = new Charts($("shares"), $("volume"), pick);
let state = { windows: [], posts: {} };
let pickedStart = null;

function element(tag, className, ...children) {
  const node = Object.assign(document.createElement(tag), { className });
  node.append(...children);
  return node;
}

function styled(node, properties) {
  for (const [name, value] of Object.entries(properties)) node.style.setProperty(`--${name}`, value);
  return node;
}

function pick(window) {
  pickedStart = window?.window_start;
  render();
}

/** The newest window has only just begun, so its few posts would make the headline figures jump. */
function currentWindow() {
  const [before, last] = [state.windows.at(-2), state.windows.at(-1)];
  return before && !last.final && last.posts < before.posts / 2 ? before : last;
}

function render() {
  $("model").textContent = state.model ?? currentWindow()?.model ?? "";
  if (!state.windows.length) return;
  const picked = state.windows.find((window) => window.window_start === pickedStart);
  const all = topicsOf(currentWindow());
  const hasOther = all.some(({ name }) => name === "other");
  const withoutOther = hasOther && $("without-other").checked;
  const shown = (topics) => topics.filter(({ name }) => !withoutOther || name !== "other");
  const window = picked ?? currentWindow();
  $("other-switch").hidden = !hasOther;
  $("unpin").hidden = !picked;
  $("volume-title").textContent = `Posts per ${spoken(lengthOf(window) / 1000)}`;
  renderStanding(window, shown(topicsOf(window)), withoutOther);
  $("latest").replaceChildren(...shown(all).map(column));
  // A stray post with a much later date must not push the rest off the chart.
  const horizon = Date.parse(currentWindow().window_end) + lengthOf(window);
  const near = state.windows.filter(({ window_start }) => Date.parse(window_start) <= horizon);
  charts.draw(near, shown(all), withoutOther, picked);
}

function spoken(seconds) {
  const units = { day: 86400, hour: 3600, minute: 60, second: 1 };
  const [unit, size] = Object.entries(units).find(([, size]) => seconds % size === 0);
  return seconds === size ? unit : `${seconds / size} ${unit}s`;
}

function renderStanding(window, topics, withoutOther) {
  const [from, to] = [window.window_start, window.window_end].map((time) => clock(time, lengthOf(window) % 6e4));
  $("standing-title").textContent = `${from} to ${to}`;
  $("standing-note").textContent = [
    new Date(window.window_start).toLocaleDateString([], { dateStyle: "medium" }),
    `${window.posts.toLocaleString()} post${window.posts === 1 ? "" : "s"}`,
    window.final ? "final" : "provisional",
    ...(window.uncorrected ? ["uncorrected: the model’s bundle is not at hand"] : []),
  ].join(" · ");
  const rows = topics.map((topic) => ({ ...topic, ...figures(window, topic.name, withoutOther) }));
  $("ranking").replaceChildren(...rows.filter((row) => "share" in row).sort((a, b) => b.share - a.share).map(rank));
  $("download").href = `windows.csv?${new URLSearchParams({ start: window.window_start })}`;
  $("download").parentElement.hidden = false;
}

function rank({ name, colour, share, low, high }) {
  const row = element(
    "li",
    "",
    element("span", "name", name),
    element("span", "note", `${Math.round(100 * low)}–${percent(high)}`),
    element("span", "share", percent(share)),
    element("span", "track"),
  );
  return styled(row, { colour: `var(${colour})`, share: `${100 * share}%`, low: `${100 * low}%`, high: `${100 * high}%` });
}

function column({ name, colour }) {
  const posts = Object.hasOwn(state.posts, name) ? state.posts[name] : [];
  const items = posts.map(({ text, words, at }) => {
    const body = Object.assign(element("p", "text", ...marked(text, words)), { dir: "auto", title: text });
    return element("li", "", body, element("p", "note", element("time", "", clock(at, true)), ...words.map((word) => ` · ${word}`)));
  });
  return styled(element("article", "", element("h3", "", name), element("ol", "", ...items)), { colour: `var(${colour})` });
}

/** The text in pieces, with the deciding words marked. The model gives them in lower case and without accents. */
function marked(text, words) {
  const plain = (word) => word.normalize("NFKD").replace(/\p{M}/gu, "").toLowerCase();
  const deciding = new Set(words.map(plain));
  return text.split(/([\p{L}\p{M}\p{N}]+)/u, 2000).map((piece) => (deciding.has(plain(piece)) ? element("mark", "", piece) : piece));
}

async function fetched(address) {
  const answer = await fetch(address, { signal: AbortSignal.timeout(10_000) });
  if (!answer.ok) throw new Error(await answer.text());
  return answer.json();
}

async function poll() {
  let status = "No connection; trying again";
  try {
    state = await fetched("state.json");
    const end = Date.parse(state.windows.at(-1)?.window_end);
    if (!state.ready) status = "Catching up";
    else if (!end) status = "No posts yet";
    else status = Date.now() - end < QUIET_MS ? "Live" : `No posts dated after ${new Date(end).toLocaleString()}`;
  } catch {
    state.posts = {}; // One of them may be deleted meanwhile.
  }
  setTimeout(poll, POLL_MS);
  if ($("status").textContent !== status) Object.assign($("status"), { textContent: status, className: status === "Live" ? "live" : "" });
  render();
}

function verdict({ labels, scores, words }) {
  if (!labels.length) return ["No words to go by."];
  const marks = topicsOf({ counts: scores })
    .filter(({ name }) => labels.includes(name))
    .map(({ name, colour }) => styled(element("mark", "", `${name} ${percent(scores[name])}`), { colour: `var(${colour})` }));
  return [...marks, element("span", "note", words.join(" · "))];
}

async function trySentence() {
  const text = $("sentence").value;
  const answer = text.trim() ? await fetched(`try.json?${new URLSearchParams({ text })}`).then(verdict, (error) => [error.message]) : [];
  if (text === $("sentence").value) $("verdict").replaceChildren(...answer);
}

$("without-other").checked = location.hash === "#without-other";
$("without-other").addEventListener("change", ({ target }) => {
  history.replaceState(null, "", target.checked ? "#without-other" : location.pathname);
  render();
});
$("sentence").addEventListener("input", trySentence);
$("unpin").addEventListener("click", () => pick(null));
addEventListener("resize", render);
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", render);
poll();
