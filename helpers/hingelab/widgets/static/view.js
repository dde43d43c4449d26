// One view of a widget: the drawing, a line about the kernel, and the rule that hides the still picture.

const NO_KERNEL = "This widget has no live kernel. To use it again, choose Run All Cells in the Run menu.";
const GONE = ["starting", "restarting", "autorestarting", "terminating", "dead"];

function render({ model, el }) {
  const [root, body, status, style] = ["div", "div", "p", "style"].map((tag) => document.createElement(tag));
  root.className = "hl";
  status.className = "hl-note hl-problem hl-status";
  status.role = "status";
  root.append(status, body, style);
  el.append(root);

  const link = new Link(model, {
    draw(patch) {
      patchChildren(body, [patch]);
      const picture = `.hl-of-${model.get("_key")}`;
      style.textContent ||= `${picture}, .jp-OutputArea-child:has(${picture}) { display: none !important }`;
    },
    settle() {
      input.settle();
    },
    busy(flag) {
      if (root.ariaBusy !== String(flag)) root.ariaBusy = flag;
    },
    say(text) {
      if (status.textContent !== text) status.textContent = text;
    },
  });
  const input = new Input(body, link);

  function die() {
    body.className = "hl-dead";
    status.textContent = NO_KERNEL;
    link.stop();
  }

  // ipywidgets misses some restarts, so where the front end exposes the kernel, that is watched too.
  const kernel = model.widget_manager?.kernel;
  const watchers = [
    [kernel?.statusChanged, (_, state) => GONE.includes(state) && die()],
    [kernel?.disposed, die],
    [kernel?.connectionStatusChanged, (_, state) => state === "connected" && link.start()],
  ];
  watchers.forEach(([signal, watcher]) => signal?.connect(watcher));
  const disconnected = () => el.classList.contains("jupyter-widgets-disconnected");
  model.on("comm_live_update", () => queueMicrotask(() => disconnected() && die()));
  if (disconnected()) die();
  else link.start();

  return () => {
    link.stop();
    watchers.forEach(([signal, watcher]) => signal?.disconnect(watcher));
  };
}

/** If a busy page takes 2 s to load this module, anywidget drops all later messages. So they go around its check. */
async function initialize({ model }) {
  const own = await model.widget_manager?.get_model?.(model.get("_key"));
  const inherited = own && Object.getPrototypeOf(Object.getPrototypeOf(own))._handle_comm_msg;
  if (inherited) own.comm?.on_msg(inherited.bind(own));
}

export default { initialize, render };
