// For every page: BlurHash placeholders and keyboard shortcuts.

const DIGITS =
  "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz#$%*+,-.:;=?@[]^_{|}~";

const base83 = (text) => [...text].reduce((sum, digit) => sum * 83 + DIGITS.indexOf(digit), 0);
const toLinear = (v) => (v <= 0.04045 ? v / 12.92 : ((v + 0.055) / 1.055) ** 2.4);
const toSrgb = (v) => (v <= 0.0031308 ? v * 12.92 : 1.055 * v ** (1 / 2.4) - 0.055);

// A hash holds the average colour, then the strengths of cosine waves across and down.
function waves(hash) {
  const average = base83(hash.slice(2, 6));
  const strongest = (base83(hash[1]) + 1) / 166;
  const strength = (step) => Math.sign(step - 9) * ((step - 9) / 9) ** 2 * strongest;
  const ripples = (hash.slice(6).match(/../g) ?? []).map(base83);
  return [
    [16, 8, 0].map((shift) => toLinear(((average >> shift) & 255) / 255)),
    ...ripples.map((packed) => [361, 19, 1].map((unit) => strength(Math.floor(packed / unit) % 19))),
  ];
}

function paint(canvas) {
  const { width, height, dataset } = canvas;
  const across = (base83(dataset.blurhash[0]) % 9) + 1;
  const colours = waves(dataset.blurhash);
  const pixels = new ImageData(width, height);
  for (let at = 0; at < width * height; at++) {
    const [x, y] = [(at % width) / width, Math.floor(at / width) / height];
    const sum = [0, 0, 0];
    colours.forEach((colour, n) => {
      const weight =
        Math.cos(Math.PI * x * (n % across)) * Math.cos(Math.PI * y * Math.floor(n / across));
      colour.forEach((level, channel) => (sum[channel] += level * weight));
    });
    pixels.data.set([...sum.map((level) => 255 * toSrgb(level)), 255], at * 4);
  }
  canvas.getContext("2d").putImageData(pixels, 0, 0);
}

document.querySelectorAll("canvas[data-blurhash]").forEach(paint);

// A control names its own key, in aria-keyshortcuts.
document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select")) return;
  const control = document.querySelector(
    `[aria-keyshortcuts="${CSS.escape(event.key)}"]:not([hidden])`,
  );
  if (!control) return;
  event.preventDefault();
  if (control.matches("input")) control.focus();
  else control.click();
});
