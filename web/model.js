// The weights of paths and functions under the reader's selection.

/**
 * @typedef {{event: number, range: ?[number, number], tracks: Set<number>}} Selected
 *   The range is of slices, with both ends. No tracks means all.
 * @typedef {{self: Float64Array, total: Float64Array}} Weights
 */

class Model {
  /** @param {Profile} profile */
  constructor(profile) {
    const {parent} = profile.paths;
    this.profile = profile;
    this.firstChild = new Int32Array(parent.length);
    this.nextSibling = new Int32Array(parent.length);
    for (let path = parent.length - 1; path > ROOT; path--) {
      this.nextSibling[path] = this.firstChild[parent[path]];
      this.firstChild[parent[path]] = path;
    }
    this.outermost = this.findOutermost();
    /** @type {Selected} */
    this.selected = {event: profile.event, range: null, tracks: new Set()};
    this.paths = this.weighPaths(this.selected);
    this.functions = this.weighFunctions();
  }

  get event() {
    return this.profile.events[this.selected.event];
  }

  get isFiltered() {
    return this.selected.range !== null || this.selected.tracks.size > 0;
  }

  get total() {
    return this.paths.total[ROOT];
  }

  /** @param {Partial<Selected>} change */
  select(change) {
    this.selected = {...this.selected, ...change};
    this.paths = this.weighPaths(this.selected);
    this.functions = this.weighFunctions();
  }

  /** Marks the paths that are not a recursive call, as only those add to a function's total. */
  findOutermost() {
    const {parent, label} = this.profile.paths;
    const outermost = new Uint8Array(parent.length);
    const open = new Int32Array(this.profile.labels.length);
    let path = this.firstChild[ROOT];
    while (path !== ROOT) {
      outermost[path] = open[label[path]]++ === 0 ? 1 : 0;
      let next = this.firstChild[path];
      for (; !next && path !== ROOT; path = parent[path]) {
        open[label[path]]--;
        next = this.nextSibling[path];
      }
      path = next;
    }
    return outermost;
  }

  /** @param {Selected} selected @returns {Weights} */
  weighPaths({event, range, tracks}) {
    const {cells, paths: {parent}} = this.profile;
    const shown = this.profile.tracks.map(
        ([ofEvent], track) => ofEvent === event && (!tracks.size || tracks.has(track)));
    const [first, last] = range || [0, this.profile.slices];
    const self = new Float64Array(parent.length);
    for (let i = 0; i < cells.path.length; i++) {
      if (shown[cells.track[i]] && cells.slice[i] >= first && cells.slice[i] <= last) {
        self[cells.path[i]] += cells.weight[i];
      }
    }
    const total = self.slice();
    for (let path = parent.length - 1; path > ROOT; path--) total[parent[path]] += total[path];
    return {self, total};
  }

  /** @returns {Weights} */
  weighFunctions() {
    const {exact} = this.event;
    if (exact && !this.isFiltered) {
      return {self: Float64Array.from(exact, (pair) => pair[0]),
        total: Float64Array.from(exact, (pair) => pair[1])};
    }
    const {label} = this.profile.paths;
    const self = new Float64Array(this.profile.labels.length);
    const total = self.slice();
    for (let path = ROOT + 1; path < label.length; path++) {
      self[label[path]] += this.paths.self[path];
      if (this.outermost[path]) total[label[path]] += this.paths.total[path];
    }
    return {self, total};
  }

  /**
   * The weight that comes from each caller of a function, and that goes to each callee. Under
   * recursion, a callee's weight is counted once, up to where it calls the function again.
   * @param {number} wanted
   */
  neighbours(wanted) {
    const {parent, label} = this.profile.paths;
    const callers = new Float64Array(this.profile.labels.length);
    const callees = callers.slice();
    /** For each path, the label that the innermost call of the function went on to. */
    const via = new Int32Array(label.length).fill(-1);
    for (let path = ROOT + 1; path < label.length; path++) {
      const above = parent[path];
      if (label[path] !== wanted) {
        via[path] = label[above] === wanted ? label[path] : via[above];
      } else if (this.outermost[path] && above !== ROOT) {
        callers[label[above]] += this.paths.total[path];
      }
      if (via[path] >= 0) callees[via[path]] += this.paths.self[path];
    }
    return {callers, callees};
  }

  /**
   * The weight of the stacks that hold any of some labels.
   * @param {boolean[]} matching
   */
  weightWithin(matching) {
    const {parent, label} = this.profile.paths;
    const inside = new Uint8Array(label.length);
    let weight = 0;
    for (let path = ROOT + 1; path < label.length; path++) {
      if (inside[parent[path]] || matching[label[path]]) {
        inside[path] = 1;
        weight += this.paths.self[path];
      }
    }
    return weight;
  }
}
