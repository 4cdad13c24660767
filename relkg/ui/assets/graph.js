// Keeps one sandboxed frame alive, sends it each scene, and passes its clicks on to Python.

const frames = new WeakMap();

function themeOf(element) {
  const style = getComputedStyle(element);
  return { ink: style.getPropertyValue("--st-text-color").trim(), paper: style.getPropertyValue("--st-background-color").trim() };
}

function openFrame(parentElement, page) {
  const frame = Object.assign(document.createElement("iframe"), { title: "Graph", sandbox: "allow-scripts", srcdoc: page });
  const link = { ready: false, sent: "" };
  link.send = () => {
    const scene = { ...link.scene, theme: themeOf(frame) };
    const text = JSON.stringify(scene);
    if (!link.ready || text === link.sent) return;
    link.sent = text;
    frame.contentWindow.postMessage(scene, "*");
  };
  const listen = ({ source, data }) => {
    if (source !== frame.contentWindow) return;
    if (data.action === "ready") {
      Object.assign(link, { ready: true, sent: "" }).send();
      return;
    }
    frame.blur(); // The verdict keys are heard by the page, not the frame.
    window.focus();
    link.trigger("pick", data);
  };
  // Streamlit does not tell a component that the theme has changed.
  const watch = setInterval(() => {
    if (frame.isConnected) return link.send();
    clearInterval(watch);
    window.removeEventListener("message", listen);
    window.removeEventListener("pointerover", pointerLeft);
    hearRepeatsAgain();
    frame.remove();
    frames.delete(parentElement);
  }, 1000);
  window.addEventListener("message", listen);
  // The frame is not always told that the pointer has left it.
  const pointerLeft = ({ target }) => target !== parentElement.host && frame.contentWindow?.postMessage("pointer left", "*");
  window.addEventListener("pointerover", pointerLeft);
  const hearRepeatsAgain = ignoreRepeatedClicks(".st-key-graph-panel");
  parentElement.append(frame);
  return link;
}

export default function ({ parentElement, data, setTriggerValue }) {
  if (!frames.has(parentElement)) {
    if (!data.page) return setTriggerValue("pick", { action: "lost" });
    frames.set(parentElement, openFrame(parentElement, data.page));
  }
  Object.assign(frames.get(parentElement), { scene: data.scene, trigger: setTriggerValue }).send();
}
