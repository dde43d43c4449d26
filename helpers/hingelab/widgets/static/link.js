// The line to the kernel. One request is in flight at a time, and meanwhile only a control's latest value is kept.

const PATIENCE_MS = 4000;
const TICK_MS = 30;

class Link {
  #model;
  #view;
  #prefix = Math.random().toString(36).slice(2);
  #count = 0;
  #version = -1;
  #queue = [];
  #flight = null;
  #tickDue = false;
  #tickTimer;
  #waitTimer;
  stopped = false;

  /** `view` has draw(patch), settle(), busy(flag), and say(text) for the state of the kernel. */
  constructor(model, view) {
    this.#model = model;
    this.#view = view;
    model.on("msg:custom", (frame) => this.#receive(frame));
  }

  newId() {
    return `${this.#prefix}-${this.#count++}`;
  }

  /** The events that the drawing does not reflect yet, oldest first. */
  get pending() {
    return [...(this.#flight?.events ?? []), ...this.#queue];
  }

  /** Asks for the whole drawing, giving up on any request that a broken connection lost. */
  start() {
    this.#flight = null;
    this.#version = -1;
    this.#flush();
  }

  stop() {
    this.stopped = true;
    clearTimeout(this.#tickTimer);
    clearTimeout(this.#waitTimer);
  }

  send(event) {
    // Presses, which have no value, all count.
    if (event.value !== null && this.#queue.at(-1)?.name === event.name) this.#queue.pop();
    this.#queue.push(event);
    this.#flush();
  }

  #flush() {
    this.#view.busy(Boolean(this.#flight) || this.#queue.length > 0);
    if (this.stopped || this.#flight || !(this.#queue.length || this.#tickDue || this.#version < 0)) return;
    // A click or a key may change what the next one means, so each gets a drawing of its own.
    const events = this.#queue.splice(0, 1);
    this.#flight = { id: this.newId(), version: this.#version, events, tick: this.#tickDue };
    this.#tickDue = false;
    clearTimeout(this.#waitTimer);
    this.#waitTimer = setTimeout(() => this.#view.say("Waiting for the kernel, which is busy or gone."), PATIENCE_MS);
    this.#model.send(this.#flight);
  }

  #receive(frame) {
    if (this.#flight && frame.answers === this.#flight.id) {
      this.#flight = null;
      clearTimeout(this.#waitTimer);
      this.#view.say(frame.failure);
    }
    // A frame that does not fit is answered by asking for the whole drawing. Python sends one to that end.
    const fits = frame.whole || (this.#version >= 0 && frame.version === this.#version + 1);
    this.#version = fits ? frame.version : -1;
    if (fits) this.#view.draw(frame.patch);
    this.#flush();
    this.#view.settle();
    if (frame.running) this.#tickTimer ??= setTimeout(() => this.#tick(), TICK_MS);
  }

  #tick() {
    this.#tickTimer = undefined;
    this.#tickDue = true;
    this.#flush();
  }
}
