// Making elements, and writing figures. Names only ever become text nodes.

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {string} tag @param {string} classes @param {...(Node | string)} children */
function element(tag, classes, ...children) {
  const made = document.createElement(tag);
  if (classes) made.className = classes;
  made.append(...children);
  return made;
}

/** @param {string} text @param {() => void} action */
function nameButton(text, action) {
  const button = element('button', 'name', text);
  button.title = text;
  button.addEventListener('click', action);
  return button;
}

/** @param {HTMLElement[]} headings @param {HTMLElement[]} rows */
function table(headings, rows) {
  return element('table', '', element('thead', '', element('tr', '', ...headings)),
      element('tbody', '', ...rows));
}

/** @param {number} part @param {number} whole */
function formatShare(part, whole) {
  return `${(whole ? 100 * part / whole : 0).toFixed(1)}%`;
}

/**
 * A cell with a percentage over a bar.
 * @param {number} part @param {number} whole
 */
function shareCell(part, whole) {
  const cell = element('td', 'number share', part ? formatShare(part, whole) : '');
  cell.style.setProperty('--share', formatShare(part, whole));
  return cell;
}

/** @param {number} weight @param {boolean} isTime */
function formatWeight(weight, isTime) {
  const units = isTime ? [' ns', ' µs', ' ms', ' s'] : ['', ' k', ' M', ' G', ' T'];
  const step = Math.min(Math.floor(Math.log10(Math.max(weight, 1)) / 3), units.length - 1);
  const value = weight / 1000 ** step;
  return value.toFixed(!step || value >= 100 ? 0 : value >= 10 ? 1 : 2) + units[step];
}

/** @param {number} percent */
function formatChange(percent) {
  return `${percent < 0 ? '−' : '+'}${Math.abs(percent).toFixed(0)}%`;
}

/** @param {string} name */
function themeValue(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(name);
}

function isDark() {
  return document.documentElement.dataset.theme === 'dark';
}

/** @param {string} id @param {[colour: string, meaning: string][]} entries */
function showKey(id, entries) {
  byId(id).replaceChildren(...entries.flatMap(([colour, meaning]) => {
    const swatch = element('i', '');
    swatch.style.background = colour;
    return [swatch, meaning];
  }));
}

/**
 * Clears a canvas at a new height, and returns a context that draws in CSS pixels.
 * @param {HTMLCanvasElement} canvas @param {number} height
 */
function freshContext(canvas, height) {
  const tallestBitmap = 16000;
  const scale = Math.min(window.devicePixelRatio, tallestBitmap / height);
  canvas.style.height = `${height}px`;
  canvas.width = Math.round(canvas.clientWidth * scale);
  canvas.height = Math.round(height * scale);
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d'));
  context.scale(scale, scale);
  context.font = `11px ${themeValue('--mono')}`;
  context.textBaseline = 'middle';
  return context;
}
