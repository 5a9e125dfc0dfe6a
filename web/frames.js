// The tree behind the flame graph, grown only as far as it is drawn.

/**
 * @typedef {object} Frame
 * @property {number} label
 * @property {number} weight
 * @property {?Frame} parent
 * @property {number} path Its path, or -1 in the inverted tree.
 * @property {number[]} pending Inverted: pairs of the next path up, and the path it started from.
 * @property {Frame[]} [children] Heaviest first.
 */

/** @param {Model} model @param {boolean} inverted @returns {Frame} */
function rootFrame(model, inverted) {
  /** @type {number[]} */
  const pending = [];
  const {self} = model.paths;
  for (let path = ROOT + 1; inverted && path < self.length; path++) {
    if (self[path]) pending.push(path, path);
  }
  return {label: -1, weight: model.total, parent: null, path: inverted ? -1 : ROOT, pending};
}

/** @param {Model} model @param {Frame} frame */
function calleeFrames(model, frame) {
  /** @type {Frame[]} */
  const frames = [];
  for (let path = model.firstChild[frame.path]; path; path = model.nextSibling[path]) {
    const weight = model.paths.total[path];
    const label = model.profile.paths.label[path];
    if (weight) frames.push({label, weight, parent: frame, path, pending: []});
  }
  return frames;
}

/** @param {Model} model @param {Frame} frame */
function callerFrames(model, frame) {
  const {parent, label: labels} = model.profile.paths;
  /** @type {Map<number, Frame>} */
  const frames = new Map();
  for (let i = 0; i < frame.pending.length; i += 2) {
    const path = frame.pending[i];
    const start = frame.pending[i + 1];
    let caller = frames.get(labels[path]);
    if (!caller) {
      caller = {label: labels[path], weight: 0, parent: frame, path: -1, pending: []};
      frames.set(labels[path], caller);
    }
    caller.weight += model.paths.self[start];
    if (parent[path] !== ROOT) caller.pending.push(parent[path], start);
  }
  frame.pending = [];
  return [...frames.values()];
}

/** @param {Model} model @param {Frame} frame */
function childFrames(model, frame) {
  if (!frame.children) {
    frame.children = frame.path < 0 ? callerFrames(model, frame) : calleeFrames(model, frame);
    frame.children.sort((a, b) => b.weight - a.weight || a.label - b.label);
  }
  return frame.children;
}

/**
 * The frames from the root down to one.
 * @param {Frame} frame
 */
function lineage(frame) {
  const frames = [];
  for (let at = /** @type {?Frame} */ (frame); at; at = at.parent) frames.push(at);
  return frames.reverse();
}

/**
 * Finds the frame of another tree that stands where this one did, or the nearest above it.
 * @param {Model} model @param {Frame} root @param {Frame} old
 */
function counterpart(model, root, old) {
  let frame = root;
  for (const {label} of lineage(old).slice(1)) {
    const child = childFrames(model, frame).find((each) => each.label === label);
    if (!child) break;
    frame = child;
  }
  return frame;
}
