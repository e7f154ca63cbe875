// What can go wrong in a chat, on top of the practice chat. `arm` chooses what the next paste or send runs into.
let armed = {};
let current = "";   // The prompt that is being answered.
let card = null;
const take = (...kinds) => (kinds.includes(armed.mishap) ? [armed, (armed = {})][0] : null);
const cover = Object.assign(document.createElement("div"), { hidden: true });
document.body.append(cover);

const startPlainReply = startReply;
startReply = (text, now) => {
  const mine = [...transcript.querySelectorAll(".mine")].at(-1);
  if (mine && mine.textContent !== "continue") current = mine.textContent;
  if (card) closeCard("cancelled");
  const failure = take("put back", "limit", "error", "cut", "approval");
  if (!failure) return startPlainReply(text, now);
  const plain = { ...now, banner: null };
  reply = { element: document.createElement("div"), text: "", failed: true };
  showBusy(true);
  reply.timer = setTimeout(() => {
    endReply();
    if (failure.mishap === "put back") {
      mine.remove();
      report("failed", { text: current });
      fill(current + box.value);
    } else if (failure.mishap === "limit") {
      showBanner({ text: "You have reached your usage limit. Try again in 2 seconds." });
    } else if (failure.mishap === "error") {
      showBanner({ text: "Something went wrong while generating the response.", button: "Retry" });
    } else if (failure.mishap === "cut") {
      bubble("I have read the parser and begun to split it into smaller functions.", "theirs");
      showBanner({ text: "The agent has reached its tool-use limit for this turn." });
    } else {
      card = bubble("Run this command? rm -rf build\n", "banner");
      for (const label of ["Allow", "Skip"]) {
        const button = Object.assign(document.createElement("button"), { textContent: label });
        button.style = "display: inline-block; margin-right: 12px";
        button.onclick = () => closeCard("approved");
        card.append(button);
      }
      card.goOn = () => startPlainReply(text, plain);
      transcript.scrollTop = transcript.scrollHeight;
    }
  }, failure.ms);
};

const endPlainReply = endReply;
endReply = () => {
  if (reply && !reply.failed) report("answered", { text: current });
  endPlainReply();
};

function closeCard(why) {
  const { goOn } = card;
  card.remove();
  card = null;
  if (why) report(why);
  else goOn();
}

function showCover(style, text, ms) {
  cover.style = `position: fixed; inset: 0; padding: 30vh 30vw; ${style}`;
  cover.textContent = text;
  cover.hidden = false;
  setTimeout(() => (cover.hidden = true), ms);
}

const NOW = {
  dialog: ({ ms }) => showCover("background: #0003", "What is new this week", 2000 + 3 * ms),
  reload: ({ ms }) => {  // As a reload looks: the box loses its text and the focus, and the transcript comes back.
    fill("");
    box.blur();
    showCover("background: var(--page)", "", ms / 2);
  },
};

addEventListener("keydown", (event) => {
  if (!cover.hidden) {
    event.preventDefault();
    return event.stopPropagation();
  }
  const hang = event.ctrlKey && event.key === "v" && take("hang");
  if (!hang) return;
  const request = new XMLHttpRequest();  // It has to get out before the page hangs.
  request.open("POST", "events", false);
  request.send(JSON.stringify([{ kind: "hanging" }]));
  for (const ends = Date.now() + 400 + hang.ms; Date.now() < ends; );
}, true);

box.addEventListener("paste", () => {
  if (box.selectionStart !== box.selectionEnd) report("erased", { text: box.value });
  const soon = take("dialog", "reload");
  if (soon) setTimeout(NOW[soon.mishap], soon.ms / 2, soon);
});

ORDERS.arm = (order) => (armed = order);
ORDERS.refuse = () => card && closeCard("");
ORDERS.calm = () => (cover.hidden = true);
