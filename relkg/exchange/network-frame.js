// Inside the Graph page's frame: scenes come from the page, and clicks go back to it.

window.addEventListener("message", ({ source, data }) => {
  if (source === parent) data === "pointer left" ? pointAt(null) : show(data);
});
onPick((action, id) => parent.postMessage({ action, id }, "*"));
parent.postMessage({ action: "ready" }, "*");
