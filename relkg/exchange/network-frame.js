// Inside the Graph page's frame: scenes come from the page, and clicks go back to it.

window.addEventListener("message", (event) => event.source === parent && show(event.data));
onPick((action, id) => parent.postMessage({ action, id }, "*"));
parent.postMessage({ action: "ready" }, "*");
