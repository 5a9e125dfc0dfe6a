// The flame graph: drawing, zooming, and the keyboard.

/** @typedef {{frame: Frame, x: number, width: number, row: number}} Box */

const FLAME_ROW = 19;
const NARROWEST_BOX = 0.6;

/** @param {number} hue @param {number} saturation @param {number} shade From 0 to 1. */
function frameColour(hue, saturation, shade) {
  return isDark() ? `hsl(${hue},${saturation * 0.62}%,${30 + 8 * shade}%)` :
                    `hsl(${hue},${saturation}%,${80 - 9 * shade}%)`;
}

/** @param {number} kind @param {number} shade */
function kindColour(kind, shade) {
  if (kind === Kind.user) return frameColour(16 + 16 * shade, 92, shade);
  if (kind === Kind.inlined) return frameColour(42 + 8 * shade, 85, shade);
  if (kind === Kind.kernel) return frameColour(196 + 16 * shade, 68, shade);
  return frameColour(215, 12, kind === Kind.thread ? -0.6 : 0);
}

class Flame {
  /** @param {Model} model @param {(label: number) => void} onChoose */
  constructor(model, onChoose) {
    this.model = model;
    this.onChoose = onChoose;
    this.canvas = /** @type {HTMLCanvasElement} */ (byId('flame'));
    this.inverted = false;
    this.root = rootFrame(model, false);
    this.zoomed = this.root;
    this.cursor = this.root;
    /** @type {?boolean[]} */
    this.matching = null;
    /** @type {Box[]} */
    this.boxes = [];
    this.significant = new Set(model.profile.significant);
    this.sides = model.profile.diff &&
        [0, 1].map((event) => model.weighPaths({...model.selected, event}).total);

    this.canvas.addEventListener('mousemove', (event) => this.describe(this.frameAt(event)));
    this.canvas.addEventListener('mouseleave', () => this.describe(this.cursor));
    this.canvas.addEventListener('click', (event) => this.zoomTo(this.frameAt(event)));
    this.canvas.addEventListener('keydown', (event) => this.press(event));
    this.canvas.addEventListener('focus', () => this.draw());
    this.canvas.addEventListener('blur', () => this.draw());
    byId('reset-zoom').addEventListener('click', () => this.zoomTo(this.root));
  }

  /** Follows the model's selection, keeping the zoom where it can. */
  rebuild() {
    this.root = rootFrame(this.model, this.inverted);
    this.zoomed = this.cursor = counterpart(this.model, this.root, this.zoomed);
    this.draw();
  }

  invert() {
    this.inverted = !this.inverted;
    this.zoomed = this.root;
    byId('invert').setAttribute('aria-pressed', String(this.inverted));
    this.rebuild();
  }

  /** @param {Frame} frame */
  zoomTo(frame) {
    this.zoomed = this.cursor = frame;
    if (frame.parent) this.onChoose(frame.label);
    this.draw();
  }

  /** @param {MouseEvent} event */
  frameAt({offsetX, offsetY}) {
    const row = Math.floor(offsetY / FLAME_ROW);
    const found = this.boxes.find(
        (box) => box.row === row && offsetX >= box.x && offsetX < box.x + box.width);
    return found ? found.frame : this.cursor;
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const here = this.boxes.find((box) => box.frame === this.cursor) || this.boxes[0];
    const row = this.boxes.filter((box) => box.row === here.row).sort((a, b) => a.x - b.x);
    /** @type {Record<string, Box | undefined>} */
    const moves = {
      ArrowLeft: row[row.indexOf(here) - 1],
      ArrowRight: row[row.indexOf(here) + 1],
      ArrowUp: this.boxes.find((box) => box.frame === this.cursor.parent),
      ArrowDown: this.boxes.find((box) => box.frame.parent === this.cursor),
    };
    if (event.key in moves) {
      const target = moves[event.key] || here;
      const pane = byId('flame-scroll');
      const top = target.row * FLAME_ROW;
      const least = top + 2 * FLAME_ROW - pane.clientHeight;
      pane.scrollTop = Math.min(top, Math.max(pane.scrollTop, least));
      this.cursor = target.frame;
      this.draw();
    } else if (event.key === 'Enter' || event.key === 'Escape') {
      this.zoomTo(event.key === 'Enter' ? this.cursor : this.root);
    } else {
      return;
    }
    event.preventDefault();
  }

  /** @param {Frame} frame */
  name(frame) {
    return frame.parent ? this.model.profile.labels[frame.label][0] : 'all';
  }

  /** @param {Frame} frame */
  describe(frame) {
    const {isTime} = this.model.event;
    let figures = `${formatWeight(frame.weight, isTime)}, ` +
        `${formatShare(frame.weight, this.model.total)} of all`;
    if (this.sides) {
      const [before, after] = this.sides.map((side) => side[frame.path]);
      figures = `${formatWeight(before, isTime)} → ${formatWeight(after, isTime)}, ` +
          (before ? formatChange(100 * (after / before - 1)) : 'new') +
          (this.significant.has(frame.path) ? '' : ', within noise');
    }
    byId('frame').replaceChildren(element('strong', 'name', this.name(frame)),
        element('span', 'quiet', frame.parent ? this.model.profile.labels[frame.label][1] : ''),
        element('span', '', figures));
  }

  /** @param {number} width */
  layOut(width) {
    /** @type {Box[]} */
    const boxes = lineage(this.zoomed).map((frame, row) => ({frame, x: 0, width, row}));
    const scale = width / this.zoomed.weight;
    for (let i = boxes.length - 1; i < boxes.length; i++) {
      let {x} = boxes[i];
      for (const frame of childFrames(this.model, boxes[i].frame)) {
        if (frame.weight * scale < NARROWEST_BOX) break;
        boxes.push({frame, x, width: frame.weight * scale, row: boxes[i].row + 1});
        x += frame.weight * scale;
      }
    }
    return boxes;
  }

  /** @param {Frame} frame */
  colour(frame) {
    const [name, , kind] = this.model.profile.labels[frame.label] || ['', '', Kind.thread];
    if (this.matching) {
      return this.matching[frame.label] ? frameColour(290, 80, 0.7) : kindColour(Kind.thread, 0);
    }
    if (this.sides) {
      const growth = Math.log2(this.sides[1][frame.path] / this.sides[0][frame.path]);
      if (!this.significant.has(frame.path)) return kindColour(Kind.thread, 0);
      return frameColour(growth > 0 ? 2 : 212, 90, 1.6 * Math.min(Math.abs(growth), 1) - 0.6);
    }
    let hash = 0;
    for (const letter of name.slice(0, 40)) hash = (hash * 31 + letter.charCodeAt(0)) % 101;
    return kindColour(kind, hash / 100);
  }

  showKey() {
    showKey('flame-key', this.sides ?
      [[frameColour(2, 90, 1), 'grew'], [frameColour(212, 90, 1), 'shrank'],
        [kindColour(Kind.thread, 0), 'within noise']] :
      [[kindColour(Kind.user, 0.5), 'user'], [kindColour(Kind.inlined, 0.5), 'inlined'],
        [kindColour(Kind.kernel, 0.5), 'kernel']]);
  }

  draw() {
    this.boxes = this.layOut(this.canvas.clientWidth);
    const rows = this.boxes[this.boxes.length - 1].row + 1;
    const context = freshContext(this.canvas, rows * FLAME_ROW);
    const letter = context.measureText('m').width;
    const ink = themeValue('--text');
    const zoomRow = lineage(this.zoomed).length - 1;
    for (const {frame, x, width, row} of this.boxes) {
      const y = row * FLAME_ROW;
      const room = Math.floor((width - 8) / letter);
      context.globalAlpha = row < zoomRow ? 0.55 : 1;
      context.fillStyle = this.colour(frame);
      context.fillRect(x, y, width > 3 ? width - 1 : width, FLAME_ROW - 1);
      if (room > 1) {
        const name = this.name(frame);
        context.fillStyle = ink;
        context.fillText(name.length > room ? `${name.slice(0, room - 1)}…` : name, x + 4,
            y + FLAME_ROW / 2);
      }
      if (frame === this.cursor && document.activeElement === this.canvas) {
        context.strokeStyle = ink;
        context.strokeRect(x + 0.5, y + 0.5, Math.max(width - 2, 1), FLAME_ROW - 2);
      }
    }
    byId('reset-zoom').toggleAttribute('disabled', this.zoomed === this.root);
    this.showKey();
    this.describe(this.cursor);
  }
}
