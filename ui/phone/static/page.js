// The page: it follows the run's state, and turns taps into requests. Text is only ever set as text.
import { call, chosen, isPaired, newKey, pair, sleep } from "./api.js";
import { confirming, rest } from "./confirm.js";
import { Orders } from "./orders.js";
import { Viewer } from "./viewer.js";

const STALE_MS = 5000;
const LOG_LINES = 200;
const REPLIES = 20;
const $ = (id) => document.getElementById(id);
const all = (selector) => document.querySelectorAll(selector);

navigator.serviceWorker?.register("worker.js").catch(() => {});
const words = await (await fetch("words.json")).json();
const say = (key, values = {}) => words[key].replace(/\{(\w+)\}/g, (_, name) => values[name]);
document.documentElement.lang = words.language;
all("[data-word]").forEach((each) => (each.textContent = words[each.dataset.word]));
all("[data-hint]").forEach((each) => (each.placeholder = words[each.dataset.hint]));

let state = null;
let shownPlace = "";
let heard = 0;
let broken = false;
let lastLine = 0;
let lastReply = "";
let lastPoint = null;
let toasting;
let pausedBeforeTakeover = false;

const orders = new Orders(draw, (error) => toast(error.message));

const viewer = new Viewer($("picture"), ({ slow, trouble }) => {
  const at = lastPoint && `(${lastPoint.x}, ${lastPoint.y})`;
  $("note").textContent = trouble ?? [at, slow && words.slow].filter(Boolean).join(" · ");
});

function made(tag, className, ...children) {
  const element = Object.assign(document.createElement(tag), { className });
  element.append(...children);
  return element;
}

function toast(text) {
  Object.assign($("toast"), { textContent: text, hidden: false });
  clearTimeout(toasting);
  toasting = setTimeout(() => ($("toast").hidden = true), 4000);
}

function duration(seconds) {
  const parts = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60].slice(seconds < 3600 ? 1 : 0);
  return parts.map((part, at) => String(part).padStart(at ? 2 : 1, "0")).join(":");
}

function drawReason(mine, age) {
  const holder = state.holder !== null && (mine ? words.yours : say("holder", { who: state.holder }));
  const own = [state.reason, ...state.remarks].filter(Boolean).join("\n");
  const text = holder || (pausedBeforeTakeover && state.held && !state.reason ? words.stillPaused : own);
  if ($("reason").textContent !== text) $("reason").textContent = text; // Or a screen reader would repeat it.
  const left = Math.max(Math.ceil(state.resumes_in_s - age / 1000), 0);
  $("countdown").hidden = state.resumes_in_s === null;
  $("countdown").textContent = say("goesOn", { time: duration(left) });
  Object.assign($("why"), { hidden: !text && $("countdown").hidden, className: state.tone });
}

function drawRuns() {
  $("runs").hidden = state.runs.length < 2;
  // The buttons stay the same elements, or a tap would be lost whenever there is news.
  state.runs.forEach(({ place, name, headline, progress, tone, needs_person }, at) => {
    const button = $("runs").children[at] ?? $("runs").appendChild(made("button", "", made("b", ""), made("small", "")));
    const [title, detail] = button.children;
    const text = needs_person ? words.needsYou : [progress, headline].filter(Boolean).join(" · ");
    if (title.textContent !== name) title.textContent = name;
    if (detail.textContent !== text) detail.textContent = text;
    detail.className = tone;
    button.className = needs_person ? "needy" : "";
    button.ariaPressed = chosen.place ? place === chosen.place : at === 0;
    button.onclick = () => choose(place);
  });
}

function drawPane(stale) {
  $("pane").hidden = !state.pane?.text;
  $("screen").hidden = Boolean(state.pane);
  $("controls").classList.toggle("forPane", Boolean(state.pane));
  $("paneControls").disabled = stale || !state.running || state.state !== "Paused";
  $("pauseToType").hidden = !state.running || state.state === "Paused";
  const view = $("paneText");
  if (!state.pane || view.textContent === state.pane.text) return;
  const wasAtEnd = view.scrollHeight - view.scrollTop - view.clientHeight < 20;
  view.textContent = state.pane.text;
  if (wasAtEnd) view.scrollTop = view.scrollHeight;
}

async function choose(place) {
  if (viewer.view) watch("");
  chosen.place = place;
  await refresh(0).catch(() => {});
  draw();
}

function draw() {
  const age = Date.now() - heard;
  const stale = isPaired() && (broken || (state !== null && age > STALE_MS));
  $("pairing").hidden = isPaired();
  document.querySelector("main").hidden = !(isPaired() && state);
  document.body.classList.toggle("stale", stale);
  $("stale").hidden = !stale;
  $("stale").textContent = state ? say("stale", { seconds: Math.round(age / 1000) }) : words.connecting;
  $("order").hidden = !orders.waiting?.late;
  $("orderText").textContent = orders.waiting?.action === "stop" ? words.stopLate : words.pauseLate;
  if (!state) return;
  const mine = state.mine && state.holder !== null && !stale;
  document.body.classList.toggle("mine", mine);
  Object.assign($("headline"), { textContent: state.headline, className: state.tone });
  $("progress").textContent = state.progress;
  $("bar").value = state.outcome === "completed" ? 1 : Math.max(state.index - 1, 0) / Math.max(state.total, 1);
  $("current").textContent = state.current;
  drawReason(mine, age);
  $("viewOnly").hidden = state.right === "control";
  all(".steering").forEach((each) => (each.hidden = state.right !== "control"));
  // Pause and Stop are worth trying even on a bad link.
  $("pause").disabled = state.holder === null && (!state.running || (state.held && !stale));
  $("stop").disabled = !state.live;
  if (!state.live) withdrawStop();
  $("resume").disabled = stale || !state.running || state.state !== "Paused" || state.holder !== null;
  $("resume").textContent = state.resumes_in_s === null ? words.resume : words.tryNow;
  $("skip").disabled = $("again").disabled = stale || !state.running || Boolean(state.loop) || state.holder !== null;
  $("add").disabled = stale || !state.running;
  $("takeover").disabled = stale || !state.live || state.holder !== null;
  $("takeover").hidden = mine || Boolean(state.pane);
  $("handback").hidden = $("takeoverControls").hidden = !mine;
  $("text").placeholder = state.loop ? words.correction : words.prompt;
  $("drift").hidden = !(state.marks.then && state.marks.now);
  $("roi").hidden = !state.marks.live || mine;
  $("reference").parentNode.hidden = !state.marks.reference;
  drawRuns();
  drawPane(stale);
}

function take(news) {
  if (state && news.run !== state.run) all("#log, #replies").forEach((each) => each.replaceChildren());
  const needy = (runs = []) => runs.filter((each) => each.needs_person).length;
  if ((news.reason && news.reason !== state?.reason) || needy(news.runs) > needy(state?.runs)) navigator.vibrate?.(200);
  if (!state && news.watch) watch("screen");
  if (!news.held && news.holder === null) pausedBeforeTakeover = false;
  [state, heard, broken] = [news, Date.now(), false];
  for (const [slot, url] of Object.entries(news.pictures)) $(slot).src = url;
  for (const { at, clock, level, text } of news.log) {
    $("log").prepend(made("li", level, made("time", "", clock), text));
    lastLine = Math.max(lastLine, at);
  }
  while ($("log").children.length > LOG_LINES) $("log").lastChild.remove();
  for (const { mark, title, remark, text } of news.replies) {
    const summary = made("summary", "", made("b", "", title), made("small", remark && "warning", remark || text.slice(0, 100)));
    $("replies").prepend(made("details", "", summary, made("p", "", text)));
    lastReply = mark;
  }
  while ($("replies").children.length > REPLIES) $("replies").lastChild.remove();
  const card = ({ number, goal, outcome }) =>
    made("div", "card", made("b", "", say("cycle", { cycle: number })), goal, made("small", "", outcome));
  $("repeats").replaceChildren(...news.repeats.map(card));
}

async function refresh(since) {
  const { place } = chosen;
  const isNew = place !== shownPlace;
  const pictures = Object.entries(state?.marks ?? {}).flat().join("");
  const had = isNew ? "" : `&log=${lastLine}&pictures=${pictures}&reply=${lastReply}`;
  const news = await (await call(`state?since=${isNew ? 0 : since}${had}`, { patienceMs: 2 * STALE_MS })).json();
  if (place !== chosen.place || isNew !== (place !== shownPlace)) return; // The user has switched meanwhile.
  if (isNew) {
    all("#log, #replies").forEach((each) => each.replaceChildren());
    [shownPlace, lastLine, lastReply] = [place, 0, ""];
  }
  take(news);
}

async function follow() {
  for (;;) {
    try {
      if (!isPaired() || document.hidden) await sleep(300);
      else await refresh(broken ? 0 : (state?.version ?? 0));
    } catch (error) {
      if (error.status === 409) chosen.place = ""; // The server has started anew, and does not know it.
      broken = true;
      draw();
      await sleep(1000);
    }
    draw();
  }
}

async function act(action, body = {}, key = "") {
  try {
    await call(action, { body, key });
    return true;
  } catch (error) {
    toast(error.status ? error.message : key ? words.unsure : words.unanswered);
    return false;
  }
}

// One at a time, so that a tap cannot overtake the text before it.
let inputs = Promise.resolve();
function input(request, key) {
  const late = request.target ? Date.now() + STALE_MS : Infinity;
  return (inputs = inputs.then(() => (Date.now() > late ? toast(words.late) : act("input", request, key))));
}

// Each carries the mark of the text that is in sight, so that a late tap cannot answer another question.
function typeInPane(request, key = newKey()) {
  const [{ run, pane }, { place }] = [state, chosen];
  return (inputs = inputs.then(async () => {
    try {
      const answer = await (await call("pane", { body: { run, mark: pane.mark, ...request }, key, place })).json();
      if (answer.pane && state.run === run) state.pane = answer.pane;
      return true;
    } catch (error) {
      toast(error.status ? error.message : words.unanswered);
      return false;
    } finally {
      draw();
    }
  }));
}

function watch(view) {
  all("[data-view]").forEach((each) => each.setAttribute("aria-pressed", each.dataset.view === view));
  $("viewer").hidden = !view;
  viewer.show(view);
}

function tap(event, button) {
  event.preventDefault();
  if (!viewer.isFresh) return toast(words.late);
  lastPoint = viewer.pointAt(event);
  viewer.onNews({ slow: viewer.slow });
  if (document.body.classList.contains("mine")) input({ action: "click", target: { point: lastPoint }, mouse: { button } });
}

async function pairWith(link) {
  try {
    if (!(await pair(link))) toast(words.keptControl);
  } catch (error) {
    toast(error.status === 401 ? words.expired : error.status ? error.message : words.unanswered);
  }
  draw();
}

async function pairByAddress() {
  const secret = location.hash;
  history.replaceState(null, "", location.pathname);
  if (secret.length > 1) await pairWith(secret);
}

function onSubmit(form, field, send) {
  let key = ""; // The same for as long as the text is, so that sending it again is safe.
  let busy = false; // A second tap must not send it twice.
  $(field).oninput = () => (key = newKey());
  $(form).onsubmit = async (event) => {
    event.preventDefault();
    if (busy) return;
    const text = $(field).value;
    $(form).ariaBusy = busy = true;
    // Only what was sent goes. On a slow link the user has typed on meanwhile.
    if ((await send(text, key)) && $(field).value.startsWith(text)) $(field).setRangeText("", 0, text.length, "preserve");
    $(form).ariaBusy = busy = false;
  };
}

$("resume").onclick = () => act("resume", { run: state.run });
$("pause").onclick = () => orders.give("pause", state.run);
$("cancel").onclick = () => orders.cancel();
const withdrawStop = confirming($("stop"), words.sure, ({ run } = state) => () => orders.give("stop", run));
for (const action of ["skip", "again"]) {
  confirming($(action), words.surely, ({ run, index } = state) => () => act(action, { run, index }));
}
// These two take each other's place, so the second half of a double tap would undo the first.
$("handback").onclick = () => (rest($("takeover")), act("handback"));
$("takeover").onclick = async () => {
  rest($("handback"));
  const held = state.held;
  if (!(await act("takeover", { who: words.phone }))) return;
  pausedBeforeTakeover = held;
  if (!viewer.view) watch("window");
};
all("[data-view]").forEach((each) => (each.onclick = () => watch(each.dataset.view)));
$("zoom").onclick = () => $("viewer").classList.toggle("zoomed");
$("picture").onclick = (event) => tap(event, "left");
$("picture").oncontextmenu = (event) => tap(event, "right");
$("keys").onclick = ({ target: { dataset } }) => {
  if (dataset.keys) input({ action: "key_tap", keyboard: { keys: dataset.keys } });
  if (dataset.scroll) input({ action: "scroll", mouse: { scroll_delta: Number(dataset.scroll) } });
};
$("paneKeys").onclick = ({ target: { dataset } }) => dataset.keys && typeInPane({ keys: dataset.keys });
onSubmit("paneTyping", "paneTyped", (text, key) => typeInPane({ text }, key));
onSubmit("typing", "typed", (text, key) => input({ action: "paste_text", text }, key));
onSubmit("adding", "text", async (text, key) => (await act("add", { text, run: state.run }, key)) && (toast(words.added), true));
onSubmit("pairing", "link", async (link) => (await pairWith(link), true));
addEventListener("hashchange", pairByAddress);

await pairByAddress();
setInterval(draw, 500);
draw();
follow();
