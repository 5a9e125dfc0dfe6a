// Each thread's activity over time. Choosing a span or some threads filters the rest of the page.

/** @typedef {{name: string, tracks: number[], slices: Float64Array}} Lane */

const LANE_HEIGHT = 22;
const MOST_LANES = 60;
/**
 * In the order of enum mark_kind.
 * @type {[colour: string, meaning: string][]}
 */
const MARKS = [['#d93025', 'lost samples'], ['#e8a200', 'throttled'], ['#9a5be0', 'trace gap']];
const TRACE_GAP = 2;

/**
 * One lane for each thread of an event, the lightest of many sharing the last.
 * @param {Model} model
 */
function findLanes({profile, selected}) {
  const weights = new Float64Array(profile.tracks.length);
  profile.cells.track.forEach((track, i) => weights[track] += profile.cells.weight[i]);
  const tracks = [...weights.keys()]
      .filter((track) => weights[track] && profile.tracks[track][0] === selected.event)
      .sort((a, b) => weights[b] - weights[a]);
  const groups = tracks.slice(0, MOST_LANES).map((track) => [track]);
  if (tracks.length > MOST_LANES) groups[MOST_LANES - 1] = tracks.slice(MOST_LANES - 1);
  /** @type {Lane[]} */
  const laneOfTrack = [];
  const lanes = groups.map((group) => {
    const [, tid, comm] = profile.tracks[group[0]];
    const lane = {name: group.length > 1 ? `${group.length} more threads` : `${comm} ${tid}`,
      tracks: group, slices: new Float64Array(profile.slices)};
    group.forEach((track) => laneOfTrack[track] = lane);
    return lane;
  });
  profile.cells.track.forEach((track, i) => {
    const lane = laneOfTrack[track];
    if (lane) lane.slices[profile.cells.slice[i]] += profile.cells.weight[i];
  });
  return lanes;
}

class Timeline {
  /** @param {Model} model @param {(change: Partial<Selected>) => void} onSelect */
  constructor(model, onSelect) {
    this.model = model;
    this.onSelect = onSelect;
    this.canvas = /** @type {HTMLCanvasElement} */ (byId('timeline'));
    /** @type {Lane[]} */
    this.lanes = [];
    /**
     * The span being dragged out, which may run backwards.
     * @type {?[number, number]}
     */
    this.drag = null;

    this.canvas.addEventListener('pointerdown', (event) => {
      if (!this.hasTimes) return;
      this.canvas.setPointerCapture(event.pointerId);
      this.drag = [this.sliceAt(event), this.sliceAt(event)];
    });
    this.canvas.addEventListener('pointermove', (event) => {
      if (!this.drag) return;
      this.drag[1] = this.sliceAt(event);
      this.draw();
    });
    this.canvas.addEventListener('pointerup', () => {
      const {range} = this;
      this.drag = null;
      onSelect({range: range && range[0] < range[1] ? range : null});
    });
    this.canvas.addEventListener('keydown', (event) => this.press(event));
    byId('clear-selection').addEventListener('click',
        () => onSelect({range: null, tracks: new Set()}));
    const hasGaps = model.profile.events.some((event) => (event.gaps || []).length);
    showKey('mark-key', MARKS.filter((_, kind) =>
      (model.profile.marks[kind] || []).length || (kind === TRACE_GAP && hasGaps)));
  }

  /** An exact count of a trace has none, and a lane is then as long as its instructions. */
  get hasTimes() {
    return !this.model.event.gaps;
  }

  /** @returns {?[number, number]} */
  get range() {
    return this.drag ? [Math.min(...this.drag), Math.max(...this.drag)] : this.model.selected.range;
  }

  /** Lists the threads of the model's event. */
  rebuild() {
    this.lanes = findLanes(this.model);
    byId('threads').replaceChildren(...this.lanes.map((lane) => nameButton(lane.name, () => {
      const tracks = new Set(this.model.selected.tracks);
      lane.tracks.forEach((track) => tracks.delete(track) || tracks.add(track));
      this.onSelect({tracks});
    })));
  }

  /** @param {number} slice */
  clamp(slice) {
    return Math.max(0, Math.min(Math.floor(slice), this.model.profile.slices - 1));
  }

  /** @param {PointerEvent} event */
  sliceAt(event) {
    return this.clamp(event.offsetX / this.canvas.clientWidth * this.model.profile.slices);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const {slices} = this.model.profile;
    const step = {ArrowLeft: -slices / 20, ArrowRight: slices / 20}[event.key];
    const {range} = this;
    if (event.key === 'Escape') {
      this.onSelect({range: null});
    } else if (!step || !this.hasTimes) {
      return;
    } else if (!range) {
      this.onSelect({range: [0, slices / 10 - 1]});
    } else if (event.shiftKey) {
      this.onSelect({range: [range[0], Math.max(range[0], this.clamp(range[1] + step))]});
    } else {
      const shift = Math.max(-range[0], Math.min(step, slices - 1 - range[1]));
      this.onSelect({range: [range[0] + shift, range[1] + shift]});
    }
    event.preventDefault();
  }

  /** The length of the axis, in nanoseconds or instructions. */
  get span() {
    const {slices, sliceNs} = this.model.profile;
    return this.hasTimes ? slices * sliceNs :
        Math.max(1, ...this.lanes.map((lane) => lane.slices[0]));
  }

  /** @param {CanvasRenderingContext2D} context @param {number} width @param {number} height */
  drawAxis(context, width, height) {
    const {span, hasTimes} = this;
    const rough = Math.max(span * 110 / Math.max(width, 110), 1);
    const decade = 10 ** Math.floor(Math.log10(rough));
    const step = decade * ([1, 2, 5].find((times) => decade * times >= rough) || 10);
    for (let at = 0; at < span; at += step) {
      const x = Math.round(width * at / span);
      context.fillStyle = themeValue('--line');
      context.fillRect(x, 0, 1, height);
      context.fillStyle = themeValue('--quiet');
      context.fillText(at ? formatWeight(at, hasTimes) : '0', x + 5, LANE_HEIGHT / 2 + 1);
    }
  }

  /**
   * @param {CanvasRenderingContext2D} context @param {Lane} lane
   * @param {number} top @param {number} width
   */
  drawCount(context, lane, top, width) {
    const {profile, event} = this.model;
    const tids = new Set(lane.tracks.map((track) => profile.tracks[track][1]));
    context.fillRect(0, top + 3, Math.max(width, 2), LANE_HEIGHT - 5);
    context.save();
    context.fillStyle = MARKS[TRACE_GAP][0];
    for (const [tid, slice] of event.gaps || []) {
      if (!tids.has(tid)) continue;
      context.fillRect(Math.max(width - 3, 0) * slice / profile.slices, top, 3, LANE_HEIGHT);
    }
    context.restore();
  }

  /** @param {CanvasRenderingContext2D} context @param {number} sliceWidth */
  drawLanes(context, sliceWidth) {
    const {tracks} = this.model.selected;
    const peak = Math.max(...this.lanes.map((lane) => Math.max(...lane.slices)));
    // A thread cannot run for longer than a slice lasts, so a busy one fills its lane.
    const full = this.model.event.isTime ? Math.min(peak, this.model.profile.sliceNs) : peak;
    context.fillStyle = themeValue('--activity');
    this.lanes.forEach((lane, index) => {
      const chosen = tracks.has(lane.tracks[0]);
      byId('threads').children[index].setAttribute('aria-pressed', String(chosen));
      context.globalAlpha = tracks.size && !chosen ? 0.25 : 1;
      if (!this.hasTimes) {
        this.drawCount(context, lane, (index + 1) * LANE_HEIGHT,
            this.canvas.clientWidth * lane.slices[0] / this.span);
        return;
      }
      lane.slices.forEach((weight, slice) => {
        // Samples do not divide evenly among slices, which would draw steady work as a comb.
        const near = lane.slices.subarray(Math.max(slice - 2, 0), slice + 3);
        const level = near.reduce((sum, each) => sum + each) / near.length / full;
        const height = weight && Math.max(2, (LANE_HEIGHT - 5) * Math.min(level * 1.1, 1));
        const left = Math.round(slice * sliceWidth);
        context.fillRect(left, (index + 2) * LANE_HEIGHT - 2 - height,
            Math.round((slice + 1) * sliceWidth) - left, height);
      });
    });
    context.globalAlpha = 1;
  }

  describe() {
    const {range} = this;
    const {sliceNs} = this.model.profile;
    const threads = this.model.selected.tracks.size;
    const parts = [];
    if (range) {
      parts.push(`${formatWeight(range[0] * sliceNs, true)} to ` +
          formatWeight((range[1] + 1) * sliceNs, true));
    }
    if (threads) parts.push(threads > 1 ? `${threads} threads` : '1 thread');
    byId('selection').textContent =
        parts.join(', ') || (this.hasTimes ? '' : 'instructions of each thread');
    byId('clear-selection').toggleAttribute('disabled', !parts.length);
  }

  draw() {
    const width = this.canvas.clientWidth;
    const height = (this.lanes.length + 1) * LANE_HEIGHT + 4;
    const sliceWidth = width / this.model.profile.slices;
    const context = freshContext(this.canvas, height);
    const {range} = this;
    this.drawAxis(context, width, height);
    this.drawLanes(context, sliceWidth);
    (this.hasTimes ? this.model.profile.marks : []).forEach((slices, kind) => {
      context.fillStyle = MARKS[kind][0];
      slices.forEach((at) => context.fillRect(at * sliceWidth, 15 + 3 * kind, sliceWidth + 1, 4));
    });
    if (range) {
      const [left, right] = [range[0] * sliceWidth, (range[1] + 1) * sliceWidth];
      context.fillStyle = themeValue('--veil');
      context.fillRect(0, 0, left, height);
      context.fillRect(right, 0, width - right, height);
      context.strokeStyle = themeValue('--accent');
      context.strokeRect(left, 0.5, right - left, height - 1);
    }
    this.describe();
  }
}
