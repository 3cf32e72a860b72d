// Builds the table and the charts. Text from documents is only ever added as text, never as HTML.

/**
 * @typedef {object} Found
 * @property {string} type
 * @property {number} score
 * @property {"actual" | "generic" | "other" | null} modality
 * @property {string} trigger
 * @property {string | null} date
 * @property {number | null} incident
 * @property {number | null} page
 * @property {string} sentence
 * @property {[role: string, text: string][]} arguments
 * @typedef {Found & {article: HTMLElement, name: string, index: number, key: string}} Entry
 */

const ROWS_AT_ONCE = 50;
const MOST_BARS = 62;
const CAUTIONS = { actual: "", generic: "in general", other: "denied, planned or possible" };

const byId = (/** @type {string} */ id) => /** @type {HTMLElement} */ (document.getElementById(id));
const field = (/** @type {string} */ id) => /** @type {HTMLInputElement} */ (byId(id));

/** @type {Map<HTMLElement, Entry[]>} */
const byArticle = new Map();
for (const article of document.querySelectorAll("article")) {
  /** @type {Found[]} */
  const found = JSON.parse(article.lastElementChild?.textContent ?? "[]");
  const name = article.firstElementChild?.textContent ?? "";
  /** @type {(event: Found, index: number) => string} */
  const keyOf = (event, index) => `${byArticle.size} ${event.incident ?? `#${index}`}`;
  byArticle.set(article, found.map((event, index) => ({ ...event, article, name, index, key: keyOf(event, index) })));
}
const entries = [...byArticle.values()].flat();

/** The start of the dates that the timeline has chosen, such as "2024-03". */
let period = "";
/** @type {Entry[]} */
let shown = [];
/** @type {Entry | undefined} */
let selected;
/** Where the reader was in the table. @type {HTMLElement | undefined} */
let origin;

/** @type {(tag: string, className: string, ...children: (Node | string)[]) => HTMLElement} */
function make(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

/** @type {(className: string, act: (button: HTMLElement) => void, ...children: (Node | string)[]) => HTMLElement} */
function button(className, act, ...children) {
  const element = make("button", className, ...children);
  element.addEventListener("click", () => act(element));
  return element;
}

/** @type {(count: number, noun: string) => string} */
const counted = (count, noun) => `${count.toLocaleString("en")} ${noun}${count === 1 ? "" : "s"}`;

/** One mention of each incident. @type {(mentions: Entry[]) => Entry[]} */
const distinct = (mentions) => [...new Map(mentions.map((it) => [it.key, it])).values()];

/** @type {(mentions: Entry[]) => string} */
function countedEvents(mentions) {
  const events = distinct(mentions).length;
  return counted(events, "event") + (events < mentions.length ? ` (${counted(mentions.length, "mention")})` : "");
}

/** So that "peru" finds "Perú". @type {(text: string) => string} */
const folded = (text) => text.normalize("NFKD").replace(/\p{Mn}/gu, "").replace(/’/g, "'").toLowerCase();

/** @type {(keys: string[]) => Map<string, number>} */
function tally(keys) {
  return keys.reduce((counts, key) => counts.set(key, (counts.get(key) ?? 0) + 1), new Map());
}

// Filters and charts

/** Each chart leaves out its own filter, so that it still offers the other choices. @type {() => void} */
function update() {
  const [type, role, least] = [field("type").value, field("role").value, Number(field("score").value)];
  const participant = folded(field("participant").value.trim());
  /** @type {(argument: [string, string]) => boolean} */
  const fits = ([name, text]) => (!role || name === role) && folded(text).includes(participant);
  const rest = entries.filter((it) => it.score >= least && (!(role || participant) || it.arguments.some(fits)));
  const isOfType = (/** @type {Entry} */ it) => !type || it.type === type;
  const inPeriod = rest.filter((it) => (it.date ?? "").startsWith(period));
  shown = inPeriod.filter(isOfType);
  drawCounts(distinct(inPeriod));
  drawTimeline(distinct(rest.filter(isOfType)));
  byId("rows").replaceChildren();
  addRows();
  byId("shown").textContent = countedEvents(shown) + (period && `, dated ${period}`);
}

/** @type {(key: string, count: number, most: number, chosen: string, choose: (key: string) => void) => HTMLElement} */
function bar(key, count, most, chosen, choose) {
  const element = button("bar", () => {
    const chart = element.parentElement;
    choose(key === chosen ? "" : key);
    update();
    [...(chart?.querySelectorAll("button") ?? [])].find((it) => it.title === element.title)?.focus();
  });
  element.title = element.ariaLabel = `${key}: ${counted(count, "event")}`;
  element.ariaPressed = String(key === chosen);
  element.style.setProperty("--share", `${(100 * count) / most}%`);
  return element;
}

/** @type {(events: Entry[]) => void} */
function drawCounts(events) {
  const counts = [...tally(events.map((it) => it.type))].sort((a, b) => b[1] - a[1] || a[0].localeCompare(b[0]));
  const bars = counts.map(([type, count]) => {
    const element = bar(type, count, counts[0][1], field("type").value, (key) => (field("type").value = key));
    element.append(make("span", "", type), make("span", "", String(count)));
    return element;
  });
  byId("counts").replaceChildren(...bars);
}

/** The days, months, years or decades that span all dates: the finest of these that fit. @type {() => string[]} */
function allPeriods() {
  const dates = entries.flatMap((it) => it.date ?? []).sort();
  const [first, last] = [Date.parse(dates[0]), Date.parse(dates[dates.length - 1])];
  const days = [];
  for (let time = first; time <= last; time += 86_400_000) days.push(new Date(time).toISOString());
  for (const length of [10, 7, 4]) {
    const keys = new Set(days.map((day) => day.slice(0, length)));
    if (keys.size <= MOST_BARS) return [...keys];
  }
  return [...new Set(days.map((day) => day.slice(0, 3)))];
}
const periods = allPeriods();

/** @type {(events: Entry[]) => void} */
function drawTimeline(events) {
  if (periods.length === 0) return;
  const counts = tally(events.flatMap((it) => it.date?.slice(0, periods[0].length) ?? []));
  const most = Math.max(0, ...counts.values());
  const labelEvery = Math.ceil(periods.length / 4);
  const bars = periods.map((key, index) => {
    const count = counts.get(key);
    const element = count ? bar(key, count, most, period, (chosen) => (period = chosen)) : make("span", "");
    if (count && periods.length <= 20) element.append(String(count));
    const hasRoom = index === 0 || periods.length - index >= labelEvery * 0.7;
    if (index % labelEvery === 0 && hasRoom) element.dataset.label = key.length === 3 ? `${key}0s` : key;
    return element;
  });
  byId("dated").hidden = false;
  byId("timeline").replaceChildren(...bars);
  const undated = events.filter((it) => !it.date).length;
  byId("timeline-note").textContent =
    `The tallest bar is ${counted(most, "event")}. An event has the day that its time names, or else its document's date.` +
    (undated ? ` Left out: ${counted(undated, "event")} with no date.` : "");
}

// The table

/** @type {() => void} */
function addRows() {
  const start = byId("rows").children.length;
  const rows = shown.slice(start, start + Math.max(start, ROWS_AT_ONCE)).map(row);
  rows.forEach((it) => byId("rows").append(it));
  byId("more").hidden = start + rows.length >= shown.length;
  if (start > 0) rows[0]?.querySelector("button")?.focus();
}

/** @type {(entry: Entry) => HTMLElement} */
function row(entry) {
  /** @type {(from: HTMLElement) => void} */
  const open = (from) => {
    origin = from;
    select(entry);
    reveal(entry, 0);
  };
  const cells = [
    [entry.type, make("div", "quiet", CAUTIONS[entry.modality ?? "actual"])],
    [button("link", open, entry.trigger)],
    entry.arguments.map(([role, text]) => make("div", "", make("span", "role", role), " ", text)),
    [entry.sentence, make("div", "quiet", entry.name + (entry.page ? `, page ${entry.page}` : ""))],
    [entry.date ?? ""],
    [entry.score.toFixed(2)],
  ];
  return make("tr", "", ...cells.map((children) => make("td", "", ...children)));
}

// The texts

/** Part 0 is the trigger, and the arguments follow. @type {(entry: Entry, part: number) => HTMLElement[]} */
function marksOf(entry, part) {
  return Array.from(entry.article.querySelectorAll(`mark[data-parts~="${entry.index}.${part}"]`), (it) => /** @type {HTMLElement} */ (it));
}

/** @type {(entry: Entry, part: number) => void} */
function reveal(entry, part) {
  const [mark] = marksOf(entry, part);
  if (!mark.hasAttribute("tabindex")) mark.tabIndex = -1;
  mark.focus({ preventScroll: true });
  mark.scrollIntoView({ block: "center" });
}

/** @type {(entry: Entry | undefined) => void} */
function select(entry) {
  for (const mark of selected?.article.querySelectorAll(".chosen, .chosen-trigger") ?? []) {
    mark.classList.remove("chosen", "chosen-trigger");
    mark.removeAttribute("data-role");
  }
  selected = entry;
  byId("card").hidden = !entry;
  if (!entry) return;
  marksOf(entry, 0).forEach((mark) => mark.classList.add("chosen-trigger"));
  const lines = entry.arguments.map(([role, text], index) => {
    const marks = marksOf(entry, index + 1);
    marks.forEach((mark) => mark.classList.add("chosen"));
    const { dataset } = marks[marks.length - 1];
    dataset.role = dataset.role ? `${dataset.role}, ${role}` : role;
    return make("div", "", make("span", "role", role), " ", button("link", () => reveal(entry, index + 1), text));
  });
  const facts = ` “${entry.trigger}” ${entry.score.toFixed(2)} ${CAUTIONS[entry.modality ?? "actual"]}`;
  const actions = make("footer", "", button("link", () => close(true), "Back to the table"), button("link", () => close(false), "Close"));
  byId("card").replaceChildren(make("p", "", make("b", "", entry.type), facts), ...lines, actions);
  // So that Tab reaches the card after this text, and not after all of them.
  entry.article.after(byId("card"));
}

/** @type {(toTable: boolean) => void} */
function close(toTable) {
  if (toTable) (origin?.isConnected ? origin : field("type")).focus();
  else if (selected) marksOf(selected, 0)[0].focus({ preventScroll: true });
  origin = undefined;
  select(undefined);
}

/** A mark that several events share goes through them in turn. @type {(target: EventTarget | null) => void} */
function choose(target) {
  if (!(target instanceof HTMLElement) || !target.dataset.parts) return;
  const parts = target.dataset.parts.split(" ");
  const triggers = parts.filter((part) => part.endsWith(".0"));
  const events = byArticle.get(/** @type {HTMLElement} */ (target.closest("article"))) ?? [];
  const choices = [...new Set((triggers.length ? triggers : parts).map((part) => events[parseInt(part)]))];
  origin = undefined;
  select(choices[(choices.findIndex((it) => it === selected) + 1) % choices.length]);
}

for (const [id, names] of Object.entries({
  type: entries.map((it) => it.type),
  role: entries.flatMap((it) => it.arguments.map(([role]) => role)),
})) {
  byId(id).append(...[...new Set(names)].sort().map((name) => new Option(name, name)));
}
document.querySelector("main")?.prepend(...document.querySelectorAll("#incidents"));
byId("summary").textContent = `${countedEvents(entries)} in ${counted(byArticle.size, "document")}`;
byId("filters").addEventListener("input", update);
byId("filters").addEventListener("submit", (event) => event.preventDefault());
byId("filters").addEventListener("reset", (event) => {
  event.preventDefault();
  for (const id of ["type", "role", "participant", "score"]) field(id).value = "";
  period = "";
  update();
});
byId("more").addEventListener("click", addRows);
byId("documents").addEventListener("click", (event) => choose(event.target));
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && selected) close(origin !== undefined);
  if ((event.key === "Enter" || event.key === " ") && event.target instanceof HTMLElement && event.target.dataset.parts) {
    event.preventDefault();
    choose(event.target);
  }
});
update();
