// Presses the hidden button that holds the file which has just been made, once.
export default function ({ data }) {
  const press = (tries) => {
    const button = document.querySelector(`.st-key-${data.key} button:enabled`);
    if (!button) return tries && setTimeout(press, 50, tries - 1);
    if (!button.dataset.pressed) button.click();
    button.dataset.pressed = "true";
  };
  press(1200);
}
