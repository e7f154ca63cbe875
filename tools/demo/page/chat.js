// The practice chat. It tells its server what happens to it, and takes the server's orders.
"use strict";

const DEFAULTS = {
  // How the page looks
  dark: false,
  corner: false,     // The composer sits in the bottom right corner.
  centred: false,    // The composer starts in the middle, and drops after the first message.
  grows: false,      // The box grows with its text.
  clock: false,      // A clock ticks in the header.
  avatar: false,     // The latest reply has an avatar that never stops moving.
  hover: false,      // The button lights up under the pointer, and a tooltip overlaps it.
  title: "",         // The browser's own tooltip, which is a window.
  ring: false,       // The button and the composer show a focus ring.
  threeLooks: false, // The button is grey while the box is empty.
  enterSends: false,
  ctrlEnterSends: false,
  picker: false,     // While the text ends in an @name, Enter picks the name instead of sending.
  // How a paste goes
  pasteLateMs: 0,
  deaf: false,       // It never shows.
  uploadMs: 0,       // A long one turns into an attachment, and disables Send for this long.
  stuck: false,      // Send does nothing.
  // How a reply goes
  startMs: 0,        // The button still looks idle for this long.
  replyMs: 3200,     // How long it streams. With null it goes on until the order "finish".
  repeat: 1,         // Its text comes so many times.
  stallMs: 0,        // Half way, nothing at all moves for this long.
  gapMs: 0,          // Twice, the button looks idle for this long, as between tool calls.
  spinner: false,
  equal: false,      // The busy button differs from the idle one only in hue.
  neverBusy: false,  // The button keeps its idle look.
  stopSign: false,   // A separate Stop shows in the header.
  banner: null,      // The reply ends in a notice. See showBanner.
  script: [],        // For each message in turn, options in place of these.
};
const REPLIES = [
  "Three things stand out. The tokenizer and the parser share one cursor, errors lose their line numbers, " +
    "and nothing covers empty input.",
  "好的。我把 parse() 拆成了三个小函数，并补上了空输入、嵌套和错误行号的测试。",
  "All tests pass. Suggested message: “Split parse() so that errors keep their line numbers”.",
];
const KEPT_BUBBLES = 30;
const LONG_PASTE = 300;

const [box, send, transcript, count, attachment] =
  ["box", "send", "transcript", "count", "attachment"].map((id) => document.getElementById(id));
const pasteTimers = []; // A reset cancels them, or a late paste would land in the new chat.
let chosen = {};
let reply = null;
let attached = "";
let received = 0;

const options = () => ({ ...chosen, ...chosen.script[received] });

// Reports go one batch at a time, so that they arrive in order.
let unsent = [];
let posting = false;
async function report(kind, details = {}) {
  unsent.push({ kind, at: Date.now() / 1000, ...details });
  if (posting) return;
  posting = true;
  while (unsent.length) {
    const body = JSON.stringify(unsent);
    unsent = [];
    await fetch("events", { method: "POST", body }).catch(() => {});
  }
  posting = false;
}

function bubble(text, className) {
  const element = Object.assign(document.createElement("div"), { className });
  element.textContent = text.length > 600 ? `${text.slice(0, 600)}…` : text;
  transcript.append(element);
  while (transcript.children.length > KEPT_BUBBLES) transcript.firstChild.remove();
  transcript.scrollTop = transcript.scrollHeight;
  return element;
}

function fill(text, file = "") {
  box.value = text;
  attached = file;
  attachment.hidden = !file;
  refresh();
}

function refresh() {
  send.classList.toggle("empty", !box.value && !attached);
  box.style.height = "";
  if (chosen.grows) box.style.height = `${Math.min(box.scrollHeight, 300)}px`;
}

function submit() {
  if (reply) {
    report("cancelled");
    return endReply();
  }
  const [text, now] = [attached + box.value, options()];
  if (!text) return report("empty");
  if (now.stuck || send.disabled) return report("ignored");
  report("message", { text });
  document.body.classList.remove("centred");
  bubble(text, "mine");
  fill("");
  count.value = `${++received} received`;
  startReply(REPLIES[(received - 1) % REPLIES.length].repeat(now.repeat), now);
}

// A reply is a list of stretches: how long each lasts, whether the button looks busy, and whether text streams.
function startReply(text, { startMs, replyMs, stallMs, gapMs, spinner, equal, banner }) {
  const [length, element] = [replyMs ?? 1000, bubble("", "theirs")];
  const quarter = [length / 4, true, true];
  const gap = [gapMs, false, false];
  const stretches = [[startMs, false, false], quarter, gap, quarter, [stallMs, true, false], quarter, gap, quarter];
  if (replyMs === null) stretches.push([2 ** 30, true, false]);
  let [streaming, streamed, last] = [false, 0, performance.now()];
  const ticker = setInterval(() => {
    streamed += streaming ? performance.now() - last : 0;
    last = performance.now();
    if (!streaming) return;
    element.textContent = text.slice(0, Math.ceil((text.length * streamed) / length));
    transcript.scrollTop = transcript.scrollHeight;
  }, 60);
  reply = { element, text, ticker, banner };
  (function next() {
    if (!stretches.length) return endReply();
    const [ms, busy, streams] = stretches.shift();
    if (!ms) return next();
    streaming = streams;
    showBusy(busy, { spinner, equal });
    reply.timer = setTimeout(next, ms);
  })();
}

function showBusy(busy, { spinner = false, equal = false } = {}) {
  document.getElementById("stop").hidden = !(busy && chosen.stopSign);
  if (chosen.neverBusy) return;
  send.classList.toggle("busy", busy && !equal);
  send.classList.toggle("equal", busy && equal);
  send.classList.toggle("spinning", busy && spinner && !equal);
}

function endReply() {
  if (!reply) return;
  clearInterval(reply.ticker);
  clearTimeout(reply.timer);
  reply.element.textContent = reply.text;
  if (reply.banner) showBanner(reply.banner);
  reply = null;
  showBusy(false);
  report("replied");
}

// Its button starts another reply, with the options in `then`. Unless it `stays`, that also takes it away.
function showBanner({ text, button, stays, then }) {
  const element = bubble(text, "banner");
  if (!button) return;
  const link = Object.assign(document.createElement("button"), { textContent: button });
  element.append(link);
  transcript.scrollTop = transcript.scrollHeight;
  link.addEventListener("click", () => {
    report("resumed", { early: reply !== null });
    if (!stays) element.remove();
    if (!reply) startReply(REPLIES[2], { ...chosen, banner: null, ...then });
  });
}

function reset(given) {
  endReply();
  pasteTimers.splice(0).forEach(clearTimeout);
  chosen = { ...DEFAULTS, ...given };
  for (const name of ["hover", "corner", "centred", "avatar", "dark", "ring", "threeLooks"]) {
    document.body.classList.toggle(name, chosen[name]);
  }
  send.title = chosen.title;
  transcript.replaceChildren();
  fill("");
  send.disabled = false;
  count.value = "";
  received = 0;
}

function upload(text, ms) {
  fill("", text);
  send.disabled = true;
  attachment.textContent = "Uploading…";
  const uploaded = () => {
    send.disabled = false;
    attachment.textContent = `Pasted text, ${text.length} characters`;
  };
  pasteTimers.push(setTimeout(uploaded, ms));
}

send.addEventListener("click", submit);
box.addEventListener("input", refresh);
box.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || !(event.ctrlKey ? chosen.ctrlEnterSends : chosen.enterSends)) return;
  event.preventDefault();
  if (chosen.picker && /@\w+$/.test(box.value)) fill(`${box.value}.md `);
  else submit();
});
setInterval(() => (document.getElementById("clock").value = chosen.clock ? new Date().toLocaleTimeString() : ""), 200);
box.addEventListener("paste", (event) => {
  const [text, { deaf, uploadMs, pasteLateMs }] = [event.clipboardData.getData("text/plain"), options()];
  report("paste", { length: text.length, early: reply !== null });
  const uploads = uploadMs && text.length >= LONG_PASTE;
  if (deaf || uploads || pasteLateMs) event.preventDefault();
  if (deaf) return;
  if (uploads) upload(attached + text, uploadMs);
  else if (pasteLateMs) pasteTimers.push(setTimeout(() => fill(box.value + text), pasteLateMs));
});
// A wheel that turns while holdcue holds Ctrl would zoom the page.
addEventListener("wheel", (event) => event.ctrlKey && event.preventDefault(), { passive: false });
addEventListener("mousedown", (event) => report("click", { on: event.target.closest("[id]")?.id ?? "" }));

const ORDERS = {
  reset: (order) => reset(order.options),
  set: (order) => Object.assign(chosen, order.options),
  finish: endReply,
  markers: (order) => document.body.classList.toggle("markers", order.on),
  login: (order) => document.body.classList.toggle("login", order.on),
  look: () => {},
  clear: () => fill(""),
};
const orders = new EventSource("orders");
orders.onopen = () => report("loaded");
orders.onmessage = ({ data }) => {
  const order = JSON.parse(data);
  ORDERS[order.kind](order);
  const answer = () => report("obeyed", { token: order.token, box: attached + box.value, busy: reply !== null });
  requestAnimationFrame(() => requestAnimationFrame(answer));
};
// It opens as real chats do.
reset({ centred: true, enterSends: true, ...JSON.parse(new URLSearchParams(location.search).get("options") ?? "{}") });
