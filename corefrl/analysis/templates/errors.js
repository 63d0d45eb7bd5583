"use strict";
// The URL's fragment holds the whole view. Text reaches the page only as text nodes, through `make`.

const $ = (id) => document.getElementById(id);
const { task, distances, documents, systems, cases } = JSON.parse($("data").textContent);
const ERRORS = { FN: "false new", FA: "false anaphor", WL: "wrong link" };
const KINDS = task === "coref" ? { ...ERRORS, missed: "never detected" } : ERRORS;
const CHANGES = { fixed: "by A", broken: "by A", both: "are wrong" };
const ROWS = 60; // of the list, at a time
const REACH = 3000; // words drawn on either side of a mention
const CJK = /[\p{Script=Han}\u3000-\u303f\uff00-\uffef]/u;
const CLOSING = /^([,.;:!?%)\]”]+|['’](s|m|d|re|ve|ll)|n['’]t)$/;
const paired = systems.length > 1;
let view;

// Small tools

function make(tag, attributes, ...children) {
  const isSvg = ["path", "line", "text"].includes(tag);
  const node = isSvg ? document.createElementNS($("density").namespaceURI, tag) : document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  return fill(node, children);
}

function fill(node, children) {
  node.replaceChildren();
  for (const child of children.flat(Infinity)) if (child) node.append(child);
  return node;
}

/** The fragment of this view with some changes. Unless they say otherwise, the list starts afresh. */
function href(changes) {
  const entries = Object.entries({ ...view, at: "", rows: "", ...changes });
  const query = new URLSearchParams(entries.filter(([, value]) => value));
  return `#${String(query) || "all"}`; // an empty fragment would scroll to the top
}

const toggle = (name, value) => href({ [name]: view[name] === value ? "" : value });
const small = (...children) => make("small", {}, children);
const tag = (kind) => make("span", { class: `tag ${kind}` }, kind);
const letter = (system) => paired && make("b", { class: "letter" }, "AB"[system]);
const count = (items) => items.length.toLocaleString("en");
const mean = (mistakes) => (mistakes.reduce((sum, m) => sum + m.regret, 0) / mistakes.length).toFixed(2);
const same = (a, b) => a[0] === b[0] && a[1] === b[1];
const placeOf = (c) => `${c.document}-${c.span.join("-")}`;
const space = (a, b) => (a === undefined || CJK.test(a + b) || CLOSING.test(b) || /^[(\[“]$/.test(a) ? "" : " ");

function textOf({ words }, [start, end]) {
  return words.slice(start, end).map((word, i, own) => space(own[i - 1], word) + word).join("");
}

/** A zero is named by the words around it. */
function nameOf(doc, [start, end]) {
  if (start < end) return textOf(doc, [start, end]);
  return `${textOf(doc, [Math.max(0, start - 5), start])} ∅ ${textOf(doc, [start, start + 7])}`;
}

// Filters

for (const doc of documents) Object.assign(doc, { words: doc.sentences.flat(), cases: [] });
for (const c of cases) {
  const doc = documents[c.document];
  doc.cases.push(c);
  for (const m of c.mistakes.filter(Boolean)) {
    const search = [nameOf(doc, c.span), m.taken ? textOf(doc, m.taken) : ""].join("\n").toLowerCase();
    Object.assign(m, { genre: doc.genre, document: doc.id, change: c.change, search });
  }
}
const everyMistake = cases.flatMap((c) => c.mistakes.filter(Boolean));
const valuesOf = (name) => [...new Set(everyMistake.map((m) => m[name]))].filter(Boolean).sort();
const FILTERS = {
  error: Object.keys(KINDS),
  change: paired ? Object.keys(CHANGES) : [],
  class: valuesOf("class"),
  genre: valuesOf("genre"),
  distance: distances,
  document: valuesOf("document"),
};

/** An anaphor whose antecedents were all missed is FA as well, if it takes another. */
const isKind = (m, kind) => m.error === kind || (kind === "missed" && m.error === "FA" && m.anaphor);

/** The test of a mistake by every filter but one. */
function passing(except) {
  const names = Object.keys(FILTERS).filter((name) => view[name] && name !== except);
  const search = (view.search ?? "").trim().toLowerCase();
  const passes = (m, name) => (name === "error" ? isKind(m, view.error) : m[name] === view[name]);
  return (m) => m && m.search.includes(search) && names.every((name) => passes(m, name));
}

const bySystem = (test) => systems.map((_, system) => cases.map((c) => c.mistakes[system]).filter(test));

// The overview

function drawTiles() {
  const tile = (name, value, meaning, lines) =>
    make("a", { class: `tile ${value} ${view[name] === value ? "on" : ""}`, href: toggle(name, value) },
      tag(value), " ", small(meaning), lines.map((line) => make("div", {}, line)));
  const mistakes = bySystem(passing("error")), test = passing("change");
  const kinds = Object.entries(KINDS).map(([kind, meaning]) =>
    tile("error", kind, meaning, mistakes.map((all, system) => {
      const own = all.filter((m) => isKind(m, kind));
      const cost = kind in ERRORS && own.length && small(`${paired ? "" : "mean "}regret ${mean(own)}`);
      return [letter(system), make("strong", {}, count(own)), cost];
    })));
  const changes = FILTERS.change.map((change) => {
    const own = cases.filter((c) => c.change === change && c.mistakes.some(test));
    return tile("change", change, CHANGES[change], [make("strong", {}, count(own))]);
  });
  fill($("tiles"), [kinds, changes]);
}

// The axis stays as it is under every filter, and ends at a round number past most regrets.
const regrets = everyMistake.filter((m) => m.error in ERRORS).map((m) => m.regret).sort((a, b) => a - b);
const most = regrets[Math.floor(0.9 * regrets.length)] ?? 100;
const TICK = [0.001, 0.01, 0.1, 1, 10].flatMap((unit) => [unit, 2 * unit, 5 * unit]).find((tick) => 5 * tick >= most);
const BINS = 100;

/** A Gaussian kernel's estimate at BINS + 1 points, reflected at the regrets 0 and 100. */
function density(mistakes) {
  const bin = (5 * TICK) / BINS, width = Math.max(2.5, 14 * mistakes.length ** -0.2), counts = new Map();
  for (const m of mistakes) counts.set(Math.round(m.regret / bin), (counts.get(Math.round(m.regret / bin)) ?? 0) + 1);
  const kernel = (distance) => Math.exp(-0.5 * (distance / width) ** 2) / width / mistakes.length;
  return Array.from({ length: BINS + 1 }, (_, x) =>
    [...counts].reduce((sum, [at, n]) => sum + n * (kernel(x - at) + kernel(x + at) + kernel(200 / bin - at - x)), 0));
}

function drawDensity() {
  const mistakes = bySystem(passing());
  const curves = mistakes.flatMap((all, system) =>
    Object.keys(ERRORS)
      .map((kind) => ({ kind, system, own: all.filter((m) => m.error === kind) }))
      .filter(({ own }) => own.length)
      .map((curve) => ({ ...curve, heights: density(curve.own) })));
  const top = Math.max(1e-9, ...curves.flatMap((curve) => curve.heights));
  const x = (i) => 14 + (532 * i) / BINS, y = (height) => (144 - (138 * height) / top).toFixed(1);
  const ticks = [0, 1, 2, 3, 4, 5].map((i) => [
    make("line", { x1: x((i * BINS) / 5), x2: x((i * BINS) / 5), y1: 4, y2: 144 }),
    make("text", { x: x((i * BINS) / 5), y: 158 }, String(+(i * TICK).toPrecision(2))),
  ]);
  const paths = curves.map(({ kind, system, heights }) => {
    const d = heights.map((height, i) => `${i ? "L" : "M"}${x(i)} ${y(height)}`).join("");
    if (system) return make("path", { class: `${kind} curve second`, d });
    return [make("path", { class: `${kind} area`, d: `${d}V144H${x(0)}Z` }), make("path", { class: `${kind} curve`, d })];
  });
  const unit = task === "coref" ? "the document's B³ F1" : "the zero's F1";
  const beyond = mistakes.flat().filter((m) => m.regret > 5 * TICK);
  const label = `points of ${unit} lost${beyond.length ? ` (${count(beyond)} lie further right)` : ""}`;
  fill($("density"), [ticks, paths, make("text", { x: 280, y: 173 }, label)]);
  fill($("density-note"), [Object.keys(ERRORS).map((kind) => [tag(kind), "\u2002"]), paired && "A solid, B dashed"]);
}

function drawBreakdown() {
  const tabs = ["class", "genre", "distance"].filter((name) => FILTERS[name].length > 1);
  const by = tabs.includes(view.by) ? view.by : tabs[0];
  fill($("tabs"), tabs.map((name) =>
    make("a", { class: name === by ? "on" : "", href: href({ at: view.at, rows: view.rows, by: name }) }, name)));
  const mistakes = bySystem(passing(by));
  const columns = Object.keys(ERRORS).flatMap((kind) => systems.map((_, system) => [kind, system]));
  const head = make("tr", {}, make("th", {}, small(by === "distance" ? "sentences back" : by)),
    columns.map(([kind, system]) => make("th", {}, letter(system), tag(kind))));
  fill($("breakdown"), [head, FILTERS[by].map((value) =>
    make("tr", {}, make("td", { class: view[by] === value ? "taken" : "" }, make("a", { href: toggle(by, value) }, value)),
      columns.map(([kind, system]) => {
        const own = mistakes[system].filter((m) => m.error === kind && m[by] === value);
        return make("td", {}, count(own), small(own.length ? mean(own) : "–"));
      })))]);
}

// The list

function verdict(doc, m, system) {
  const what = m?.taken ? `→ ${textOf(doc, m.taken)}` : m?.error === "FN" && "no antecedent";
  return make("div", { class: "line" }, letter(system), tag(m?.error ?? "right"),
    make("small", { class: "cut" }, what), m?.error in ERRORS && make("span", {}, m.regret.toFixed(2)));
}

function drawList(listed, place) {
  const rows = Number(view.rows) || ROWS;
  fill($("count"), [`${count(listed)} of ${count(cases)}`]);
  fill($("list"), [
    listed.slice(0, rows).map((c) => {
      const doc = documents[c.document], at = placeOf(c);
      return make("a", { class: `case ${at === place ? "on" : ""}`, href: href({ at, rows: view.rows }) },
        make("div", { class: "line" }, make("span", { class: "cut taken" }, nameOf(doc, c.span)), paired && tag(c.change)),
        c.mistakes.map((m, system) => verdict(doc, m, system)));
    }),
    listed.length > rows && make("a", { href: href({ at: place, rows: 2 * rows }) }, small("Show more")),
    !listed.length && small(cases.length ? "Nothing passes these filters." : "No errors to show."),
  ]);
}

// The document

/** A mention's cluster, or a zero's antecedents. Undefined if these labels have nothing there. */
function clusterAt({ clusters, gaps }, span) {
  const here = gaps.filter(([position]) => same([position, position], span));
  if (here.length) return here.flatMap(([, antecedents]) => antecedents);
  return clusters.find((cluster) => cluster.some((mention) => same(mention, span)));
}

function drawSteps(doc, steps) {
  const row = (cell, ...cells) => make("tr", {}, cells.map((content) => make(cell, {}, content)));
  return make("div", { class: "steps scroll" }, make("table", {},
    row("th", "candidates, in order", "p(corefer)", "decision", "in the key"),
    steps.map(([candidate, probability, accepted, right], i) => {
      const bar = make("span", { class: "bar" });
      bar.style.setProperty("--share", `${100 * probability}%`);
      return row("td", [small(`${i + 1}\u2002`), textOf(doc, candidate)], [bar, probability.toFixed(2)],
        accepted ? make("b", {}, "accepted") : small("refused"), right ? tag("right") : small("wrong"));
    })));
}

function drawText(number, span, system, mistake) {
  const doc = documents[number], response = systems[system].responses[number];
  // What each word is marked with, and the space before it if the same mention goes on.
  const marks = doc.words.map(() => ({ word: "", space: "" }));
  const mark = (name, spans) => {
    for (const [start, end] of spans ?? []) for (let i = start; i < end; i++) {
      marks[i].word += ` ${name}`;
      if (i > start) marks[i].space += ` ${name}`;
    }
  };
  const errors = doc.cases.filter((c) => c.mistakes[system]?.error in ERRORS);
  const focus = `focus ${mistake?.error ?? ""}`;
  mark("other", errors.map((c) => c.span));
  mark("key", clusterAt(doc, span));
  mark("response", clusterAt(response, span));
  mark("taken", mistake?.taken && [mistake.taken]);
  mark(focus, [span]);

  // A click goes to the shortest mention there.
  const mentions = [...doc.clusters.flat(), ...response.clusters.flat()].sort((a, b) => b[1] - b[0] - (a[1] - a[0]));
  for (const [start, end] of mentions) for (let i = start; i < end; i++) marks[i].at = `${number}-${start}-${end}`;
  const gaps = new Map([...doc.gaps, ...response.gaps].map(([at]) => [at, ""]));
  for (const [at, antecedents] of doc.gaps) if (antecedents.length) gaps.set(at, "right");
  for (const c of errors) if (gaps.has(c.span[0])) gaps.set(c.span[0], c.mistakes[system].error);
  const gap = (i) => gaps.has(i) &&
    make("span", { class: `gap ${gaps.get(i)} ${same([i, i], span) ? "focus" : ""}`, "data-at": `${number}-${i}-${i}` }, "∅");
  const piece = (text, classes, at) =>
    text && (classes || at ? make("span", { class: classes, ...(at && { "data-at": at }) }, text) : text);

  let end = 0;
  return make("div", { class: "text scroll" }, doc.sentences.map((words, s) => {
    const start = end, speaker = doc.speakers[s];
    end += words.length;
    if (end < span[0] - REACH) return s === 0 && make("p", {}, "…");
    if (start > span[1] + REACH) return end === doc.words.length && make("p", {}, "…");
    return make("p", {}, speaker && speaker !== doc.speakers[s - 1] && small(speaker),
      words.map((word, w) => {
        const own = marks[start + w];
        return [piece(space(words[w - 1], word), own.space), gap(start + w), piece(word, own.word, own.at)];
      }),
      end === doc.words.length && gap(end));
  }));
}

function drawPanes(place) {
  const [number, ...span] = place.split("-").map(Number), doc = documents[number];
  if (!doc || !(span[0] <= span[1] && span[1] <= doc.words.length)) return fill($("panes"), []);
  const found = doc.cases.find((c) => same(c.span, span));
  fill($("panes"), systems.map(({ responses }, system) => {
    const mistake = found?.mistakes[system], steps = responses[number].steps[span[0]];
    const clusters = Object.entries({ key: doc, response: responses[number] }).map(([name, labels]) => {
      const cluster = clusterAt(labels, span), none = task === "coref" ? "in no cluster" : "no zero here";
      const texts = [...new Set(cluster?.map((each) => textOf(doc, each)))].join(" · ");
      return make("div", { class: "line" }, make("span", { class: "legend" }, make("span", { class: name }, name)),
        make("span", { class: "cut", title: texts }, texts || small(cluster ? "no antecedent" : none)),
        task === "coref" && cluster && small(`${count(cluster)} mention${cluster.length > 1 ? "s" : ""}`));
    });
    const title = make("span", { class: "cut" }, letter(system), mistake && [tag(mistake.error), " "], nameOf(doc, span));
    return make("section", { class: "pane" }, make("h2", {}, title, small(doc.id)),
      clusters, drawText(number, span, system, mistake), steps && drawSteps(doc, steps));
  }));
  for (const text of document.querySelectorAll(".text")) {
    text.scrollTop = (text.querySelector(".focus")?.offsetTop ?? 0) - 0.6 * text.clientHeight;
  }
}

function draw() {
  view = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  for (const control of $("filters").querySelectorAll("select, input")) {
    if (control !== document.activeElement || control.id !== "search") control.value = view[control.id] ?? "";
  }
  const test = passing(), cost = (c) => Math.max(...c.mistakes.filter(test).map((m) => m.regret));
  const listed = cases.filter((c) => c.mistakes.some(test)).map((c) => [cost(c), c]).sort((a, b) => b[0] - a[0]).map(([, c]) => c);
  const place = view.at ?? (listed.length ? placeOf(listed[0]) : ""), scrolled = view.at ? $("list").scrollTop : 0;
  drawTiles();
  drawDensity();
  drawBreakdown();
  drawList(listed, place);
  drawPanes(place);
  $("list").scrollTop = scrolled;
}

for (const [name, values] of Object.entries(FILTERS).filter(([, values]) => values.length > 1)) {
  $("search").before(make("select", { id: name, "aria-label": name }, make("option", { value: "" }, `Any ${name}`),
    values.map((value) => make("option", { value }, value))));
}
$("filters").addEventListener("input", ({ target }) => location.replace(href({ [target.id]: target.value })));
$("panes").addEventListener("click", ({ target }) => {
  if (target.dataset.at) location.hash = href({ at: target.dataset.at, rows: view.rows });
});
addEventListener("hashchange", draw);
draw();
