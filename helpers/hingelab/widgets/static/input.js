// Turns pointer and keyboard input into named values. An element's data-input attribute says how it behaves.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowDown: [0, -1], ArrowUp: [0, 1] };
const SLIP = 4; // pixels that the pointer may stray in a click on a point or a number
const tidy = (value) => Number(value.toFixed(10));
const snap = (value, unit) => tidy(Math.round(value / unit) * unit);
const nameOf = (node) => node.getAttribute("aria-label");
const controlAt = (event) => event.target.closest("[data-input]");

/** A typed number, or NaN. Commas group thousands if they can, as in 1,000; otherwise a comma is a decimal point. */
function parseNumber(text) {
  const plain = text.trim().replace("−", "-");
  const grouped = /^[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?$/.test(plain);
  return Number(plain.replaceAll(",", grouped ? "" : ".") || NaN);
}

class Input {
  #root;
  #link;
  #drag = null;
  #slide = null;
  #ahead = new Map(); // element -> the value that it shows before Python has confirmed it

  constructor(root, link) {
    this.#root = root;
    this.#link = link;
    root.addEventListener("pointerdown", (event) => this.#press(event));
    root.addEventListener("pointermove", (event) => this.#move(event));
    // Where it exists, this comes at once, while pointermove waits for the next frame.
    root.addEventListener("pointerrawupdate", (event) => this.#move(event));
    root.addEventListener("lostpointercapture", (event) => this.#release(event));
    // A slider that is let go where it began reports no change.
    root.addEventListener("pointerup", (event) => this.#slide && this.#commit(event.target));
    root.addEventListener("keydown", (event) => this.#key(event));
    root.addEventListener("click", (event) => this.#click(event));
    root.addEventListener("input", (event) => this.#edit(event.target));
    root.addEventListener("change", (event) => this.#commit(event.target));
    root.addEventListener("focusout", (event) => event.target.typing && this.#commit(event.target));
    root.addEventListener("pointerover", (event) => this.#highlight(event.target));
    root.addEventListener("pointerleave", () => this.#highlight(root));
  }

  /** After a drawing: what is held or unconfirmed stays where the hand put it, and the rest shows Python's value. */
  settle() {
    const busy = new Set([this.#drag?.name, ...this.#link.pending.map((event) => event.name)]);
    for (const [node, value] of this.#ahead) {
      if (!busy.has(nameOf(node))) this.#ahead.delete(node);
      showValue(node, this.#ahead.has(node) ? value : drawn.get(node)["data-value"]);
    }
  }

  #valueOf(node) {
    return this.#ahead.get(node) ?? drawn.get(node)["data-value"];
  }

  #send(node, value, gesture = this.#link.newId(), held = false) {
    if (this.#link.stopped) return;
    const along = node.dataset.along;
    if (value !== null) {
      this.#ahead.set(node, value);
      showValue(node, value);
    }
    const sent = along === "x" ? value[0] : along === "y" ? value[1] : value;
    this.#link.send({ name: nameOf(node), value: sent, gesture, held });
  }

  #press(event) {
    const node = controlAt(event);
    const kind = node?.dataset.input;
    if (this.#drag || event.button !== 0 || node?.typing || (kind !== "drag" && kind !== "scrub")) return;
    event.preventDefault();
    node.focus({ preventScroll: true, focusVisible: false });
    node.setPointerCapture(event.pointerId);
    const follow = kind === "drag" ? this.#planeFollower(node, event) : this.#numberFollower(node, event);
    const value = node.matches(".hl-surface") ? follow(event) : this.#valueOf(node);
    this.#drag = { node, name: nameOf(node), follow, value, pointer: event.pointerId, gesture: this.#link.newId() };
    if (node.matches(".hl-point, .hl-number")) this.#drag.clickedAt = [event.clientX, event.clientY];
    this.#send(node, value, this.#drag.gesture, true);
  }

  /** A function from a pointer event to a point of the plot. A handle keeps its offset from where it was grabbed. */
  #planeFollower(node, down) {
    const { along, step } = node.dataset;
    const start = this.#valueOf(node);
    const axes = axesOf(node);
    const toPlot = node.ownerSVGElement.getScreenCTM().inverse();
    const pixels = (event) => {
      const { x, y } = new DOMPoint(event.clientX, event.clientY).matrixTransform(toPlot);
      return [x, y];
    };
    const offset = pixels(down).map((pixel, i) => (node.matches(".hl-surface") ? 0 : axes[i].pixel(start[i]) - pixel));
    return (event) =>
      pixels(event).map((pixel, i) =>
        along.includes("xy"[i]) ? axes[i].inside(snap(axes[i].value(pixel + offset[i]), step / 10)) : start[i],
      );
  }

  #numberFollower(node, down) {
    const { step, limit } = node.dataset;
    const start = this.#valueOf(node);
    return (event) => {
      const pixels = event.clientX - down.clientX - (event.clientY - down.clientY);
      return clamp(snap(start + (pixels * step) / 10, step / 10), -limit, limit);
    };
  }

  #move(event) {
    const drag = this.#drag;
    if (drag?.pointer !== event.pointerId) return;
    if (drag.clickedAt && Math.hypot(event.clientX - drag.clickedAt[0], event.clientY - drag.clickedAt[1]) < SLIP) return;
    drag.clickedAt = null;
    const value = drag.follow(event);
    if (String(value) === String(drag.value)) return;
    Object.assign(drag, { value, moved: true });
    this.#send(drag.node, value, drag.gesture, true);
  }

  #release(event) {
    const drag = this.#drag;
    if (drag?.pointer !== event.pointerId) return;
    this.#drag = null;
    this.#send(drag.node, drag.value, drag.gesture);
    if (!drag.moved) drag.node.select?.();
  }

  #click(event) {
    const node = controlAt(event);
    if (node?.dataset.input === "press") this.#send(node, null);
  }

  #edit(node) {
    if (node.dataset.input === "scrub") node.typing = true;
    if (node.dataset.input === "slide") this.#send(node, Number(node.value), (this.#slide ??= this.#link.newId()), true);
  }

  #commit(node) {
    const kind = node.dataset.input;
    if (kind === "toggle") this.#send(node, node.checked);
    if (kind === "choose") this.#send(node, node.value);
    if (kind === "slide") this.#send(node, Number(node.value), this.#slide ?? undefined);
    if (kind === "scrub" && node.typing) {
      node.typing = false;
      const typed = parseNumber(node.value);
      if (Number.isFinite(typed)) this.#send(node, clamp(typed, -node.dataset.limit, node.dataset.limit));
      else showValue(node, this.#valueOf(node));
    }
    this.#slide = null;
  }

  #key(event) {
    const { key } = event;
    const node = controlAt(event);
    const kind = node?.dataset.input;
    if (key === "Enter" && event.shiftKey && node?.typing) this.#commit(node);
    const forJupyter = key === "Escape" ? !node?.typing : key === "Enter" && event.shiftKey;
    if (event.ctrlKey || event.metaKey || event.altKey || forJupyter) return;
    event.stopPropagation(); // to JupyterLab, plain keys are commands that move, add and delete cells
    if (key === "Escape") {
      node.typing = false;
      showValue(node, this.#valueOf(node));
    } else if (key in ARROWS && (kind === "drag" || (kind === "scrub" && !node.typing))) {
      this.#nudge(node, ARROWS[key].map((sign) => sign * node.dataset.step * (event.shiftKey ? 10 : 1)));
    } else if (key === "Enter" && kind === "scrub") {
      this.#commit(node);
    } else if ((key === "Enter" || key === " ") && kind === "press") {
      this.#send(node, null);
    } else if ((key === "PageDown" || key === "PageUp") && node?.matches(".hl-point")) {
      const { firstChild, lastChild } = node.parentNode;
      const next = key === "PageDown" ? (node.nextSibling ?? firstChild) : (node.previousSibling ?? lastChild);
      next.focus();
      this.#send(next, this.#valueOf(next));
    } else return;
    event.preventDefault();
  }

  #nudge(node, [dx, dy]) {
    const { along, limit } = node.dataset;
    const value = this.#valueOf(node);
    if (!along) return this.#send(node, clamp(tidy(value + dx + dy), -limit, limit));
    const moves = { xy: [dx, dy], x: [dx + dy, 0], y: [0, dx + dy] }[along];
    const axes = axesOf(node);
    // A value that is already off the plot moves on from where it is.
    const moved = (v, i) => (axes[i].inside(v) === v ? axes[i].inside(tidy(v + moves[i])) : tidy(v + moves[i]));
    this.#send(node, value.map(moved));
  }

  /** Lights up every element that shares the data-link of the one under the pointer. */
  #highlight(target) {
    const link = target.closest("[data-link]")?.dataset.link;
    for (const node of this.#root.querySelectorAll("[data-lit]")) delete node.dataset.lit;
    if (!link) return;
    for (const node of this.#root.querySelectorAll(`[data-link="${CSS.escape(link)}"]`)) node.dataset.lit = "";
  }
}
