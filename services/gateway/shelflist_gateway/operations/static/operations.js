// Keeps the operations page current while it is in view.

const EVERY_MS = 2000;
const PATIENCE_MS = 15000;

// Changes only what differs, so that focus, a selection and a click under way survive.
function patch(old, fresh) {
  if (old.nodeName !== fresh.nodeName || old.id !== fresh.id) return old.replaceWith(fresh);
  if (old.isEqualNode(fresh)) return;
  if (!old.attributes) return old.replaceWith(fresh);
  for (const { name } of [...old.attributes]) if (!fresh.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of fresh.attributes) old.setAttribute(name, value);
  const [before, after] = [[...old.childNodes], [...fresh.childNodes]];
  after.forEach((child, at) => (before[at] ? patch(before[at], child) : old.append(child)));
  before.slice(after.length).forEach((child) => child.remove());
}

async function refresh() {
  const reply = await fetch(location.pathname, { signal: AbortSignal.timeout(PATIENCE_MS) });
  if (reply.redirected) return location.reload(); // Signed out.
  if (!reply.ok) throw new Error(reply.statusText);
  const page = new DOMParser().parseFromString(await reply.text(), "text/html");
  patch(document.getElementById("live"), page.getElementById("live"));
}

async function follow() {
  if (!document.hidden) {
    document.getElementById("stale").hidden = await refresh().then(
      () => true,
      () => false,
    );
  }
  setTimeout(follow, EVERY_MS);
}

setTimeout(follow, EVERY_MS);
