// A click changes the panel under the pointer, so the second half of a double click would land on a button that
// nobody chose. Only the first click counts.

const REPEAT_MILLISECONDS = 1000; // Longer than the system's double click, which slow hands and touch screens miss.
const REPEAT_PIXELS = 6;

// Gives the function that stops it.
function ignoreRepeatedClicks(selector) {
  let counted = null;
  const filter = (event) => {
    const byKey = event.detail === 0;
    if (byKey || !event.composedPath().some((node) => node.matches?.(selector))) return;
    const repeats = counted && event.timeStamp - counted.timeStamp < REPEAT_MILLISECONDS &&
      Math.hypot(event.clientX - counted.clientX, event.clientY - counted.clientY) < REPEAT_PIXELS;
    if (event.detail > 1 || repeats) {
      event.stopImmediatePropagation();
      event.preventDefault();
    } else counted = event;
  };
  window.addEventListener("click", filter, true);
  return () => window.removeEventListener("click", filter, true);
}

