// A button that asks before it acts. Its answer must come after a break in the tapping, so a double tap is not one.
const BREAK_MS = 600;
const OFFER_MS = 4000;

// It takes no tap for that long.
export function rest(button) {
  button.inert = true;
  setTimeout(() => (button.inert = false), BREAK_MS);
}

// `prepare` is called at the first tap, and gives what the second will do. Returns a function that withdraws the question.
export function confirming(button, question, prepare) {
  const label = button.textContent;
  let act = null;
  let timers = [];

  function show(asking, deaf) {
    button.textContent = asking ? question : label;
    button.classList.toggle("asking", asking);
    button.setAttribute("aria-disabled", deaf);
    if (!asking) act = null;
  }

  button.onclick = () => {
    timers.forEach(clearTimeout);
    if (act && button.getAttribute("aria-disabled") === "false") {
      act();
      return show(false, false);
    }
    act ??= prepare();
    show(true, true);
    timers = [setTimeout(show, BREAK_MS, true, false), setTimeout(show, OFFER_MS, false, false)];
  };
  return () => {
    timers.forEach(clearTimeout);
    show(false, false);
  };
}
