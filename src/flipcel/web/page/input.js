// Forwarding keys, the mouse and touches to the host.

export function forwardInput(canvas, host) {
  addEventListener("keydown", (event) => {
    // While Command is down, macOS reports no other key's release.
    if (event.metaKey || document.body.dataset.state === "failed") return;
    const name = host.key(event.code, event.key, true);
    const isBrowsers = ["f5", "f11", "f12"].includes(name) || (event.ctrlKey && name?.length === 1);
    if (name && !isBrowsers) event.preventDefault();
  });
  addEventListener("keyup", (event) => host.key(event.code, event.key, false));
  addEventListener("blur", () => host.blur());
  document.addEventListener("visibilitychange", () => host.blur());

  const point = (event) => {
    if (!event.isPrimary) return;
    host.pointer(event.clientX * devicePixelRatio, event.clientY * devicePixelRatio, Boolean(event.buttons & 1));
  };
  for (const type of ["pointerdown", "pointermove", "pointerup"]) canvas.addEventListener(type, point);
  canvas.addEventListener("pointercancel", () => host.blur());
  canvas.addEventListener("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    canvas.focus({ preventScroll: true }); // In an iframe, keys arrive only after this.
  });
}
