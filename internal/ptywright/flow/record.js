// Records a user's keys, pastes and clicks as steps, until the recorder collects them.
(() => {
  const steps = (window.tuiTestSteps = []);
  const note = (type, toStep) =>
    addEventListener(type, (event) => {
      const step = event.target.type !== "password" && toStep(event);
      if (step) steps.push(step);
    }, true);
  const typed = (text) => text && { type: "typeText", text };

  note("keydown", (event) => {
    const { key } = event;
    if (event.isComposing || ["Shift", "Control", "Alt", "AltGraph", "Meta", "CapsLock", "Dead"].includes(key)) return null;
    const held = event.getModifierState("AltGraph") ? [] : ["Control", "Alt", "Meta"].filter((name) => event.getModifierState(name));
    if ([...key].length === 1 && !held.length) return typed(key);
    return { type: "pressKey", key: [...held, ...(event.shiftKey ? ["Shift"] : []), key].join("+") };
  });
  note("compositionend", (event) => typed(event.data));
  note("paste", (event) => typed(event.clipboardData.getData("text")));
  note("click", (event) => event.detail > 0 && { type: "click", x: event.clientX, y: event.clientY });
})();
