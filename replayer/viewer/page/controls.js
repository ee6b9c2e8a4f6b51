// The mouse, the keyboard and the toolbar.

const DRAG_BEGINS_AT = 4; // pixels

function timeUnder({ offsetX, target }) {
  return view.from + (offsetX / target.clientWidth) * (view.to - view.from);
}

const isOverTime = ({ target }) => target.matches("canvas:not(#overview)");

function goToNext(wanted, direction, runs) {
  const event = nextEvent(wanted, direction, runs);
  if (event) goToEvent(event);
  return event !== undefined;
}

const goToNextDrop = () => goToNext((event) => event.stage === "drop");

function find(text, direction) {
  const time = parseTime(text);
  if (time === null) {
    return goToNext((event) => eventWords(event).toLowerCase().includes(text.toLowerCase()), direction);
  }
  chooseEvent(null);
  view.marker = time;
  closeIn(time);
  return time <= view.scene.end;
}

/** A drag pans. A press that does not move is sent on to its canvas as the event `tap`. */
function listenToPointer(board) {
  let press = null;
  const scrub = ({ offsetX, target }) => showAround((offsetX / target.clientWidth) * view.scene.end);
  board.onpointerdown = (pointer) => {
    if (pointer.button !== 0 || !pointer.target.matches("canvas")) return;
    pointer.target.setPointerCapture(pointer.pointerId);
    press = { x: pointer.clientX, from: view.from, isDrag: false };
    if (!isOverTime(pointer)) scrub(pointer);
  };
  board.onpointermove = (pointer) => {
    if (press && !isOverTime(pointer)) scrub(pointer);
    else if (press && (press.isDrag ||= Math.abs(pointer.clientX - press.x) >= DRAG_BEGINS_AT)) {
      const span = view.to - view.from;
      showSpan(press.from - ((pointer.clientX - press.x) / pointer.target.clientWidth) * span, span);
    }
    view.pointer = isOverTime(pointer) ? timeUnder(pointer) : null;
    repaint();
  };
  board.onpointerup = (pointer) => {
    if (press && !press.isDrag && isOverTime(pointer)) {
      view.marker = timeUnder(pointer);
      pointer.target.dispatchEvent(new CustomEvent("tap", { detail: pointer }));
    }
    press = null;
  };
  board.onpointerleave = board.onpointercancel = () => {
    press = view.pointer = null;
    repaint();
  };
}

function onWheel(wheel) {
  if (!wheel.target.matches("canvas")) return;
  wheel.preventDefault();
  const pixels = wheel.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : 30;
  if (wheel.shiftKey || Math.abs(wheel.deltaX) > Math.abs(wheel.deltaY)) {
    panBy(((wheel.deltaX || wheel.deltaY) * pixels) / wheel.target.clientWidth);
  } else {
    zoomBy(2 ** ((-wheel.deltaY * pixels) / 200), isOverTime(wheel) ? timeUnder(wheel) : undefined);
  }
}

const KEYS = new Map([
  ["arrowleft", () => panBy(-0.15)],
  ["arrowright", () => panBy(0.15)],
  ["+", () => zoomBy(2)],
  ["=", () => zoomBy(2)],
  ["-", () => zoomBy(1 / 2)],
  ["0", showAll],
  ["n", () => goToNext(() => true, 1, [view.run])],
  ["p", () => goToNext(() => true, -1, [view.run])],
  ["d", goToNextDrop],
  ["escape", () => chooseEvent(null)],
  ["/", () => byId("find").select()],
]);

function onKey(key) {
  if (!view.scene || key.ctrlKey || key.metaKey || key.altKey) return;
  if (key.target === byId("find")) {
    if (key.key !== "Enter") return;
    key.target.setAttribute("aria-invalid", !find(key.target.value.trim(), key.shiftKey ? -1 : 1));
  } else if (KEYS.has(key.key.toLowerCase())) {
    key.preventDefault();
    view.pointer = null;
    KEYS.get(key.key.toLowerCase())();
  }
}

function listen() {
  listenToPointer(byId("board"));
  byId("board").addEventListener("wheel", onWheel, { passive: false });
  addEventListener("keydown", onKey);
  addEventListener("resize", repaint);
  byId("zoom-in").onclick = () => zoomBy(2);
  byId("zoom-out").onclick = () => zoomBy(1 / 2);
  byId("zoom-all").onclick = showAll;
  byId("next-drop").onclick = goToNextDrop;
  byId("find").oninput = ({ target }) => target.removeAttribute("aria-invalid");
}
