// The data that src/export/page.c puts in the page.

/**
 * @typedef {[file: string, line: number, weight: number, text: string]} SourceLine
 * @typedef {{name: string, isTime: boolean, weight: number, exact?: [number, number][],
 *            sources: Record<number, SourceLine[]>,
 *            gaps?: [tid: number, slice: number][]}} ProfileEvent Only an exact count has `gaps`.
 * @typedef {{before: number, after: number, change_percent: ?number, low_percent: number,
 *            high_percent: ?number, significant: boolean}} Change
 * @typedef {{recordings: number, samples: number}} Side
 * @typedef {{event: string, before: Side, after: Side, total: Change,
 *            paths: (Change & {path: string[]})[],
 *            functions: (Change & {function: string, weight: string})[]}} Diff
 * @typedef {{title: string, labels: [name: string, module: string, kind: number][],
 *            slices: number, sliceNs: number, stride: number, marks: number[][],
 *            tracks: [event: number, tid: number, comm: string][],
 *            trust: [topic: string, text: string, remedy: string][],
 *            event: number, events: ProfileEvent[], tables: string,
 *            diff?: Diff, significant?: number[]}} Description
 * @typedef {{parent: Int32Array, label: Int32Array}} Paths A parent comes before its children.
 * @typedef {{track: Int32Array, slice: Int32Array, path: Int32Array, weight: Float64Array}} Cells
 * @typedef {Description & {paths: Paths, cells: Cells}} Profile
 */

const Kind = {user: 0, kernel: 1, inlined: 2, unnamed: 3, thread: 4, marker: 5};
const ROOT = 0;

/** @param {string} base64 */
async function inflate(base64) {
  const text = atob(base64);
  const packed = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) packed[i] = text.charCodeAt(i);
  const stream = new Blob([packed]).stream().pipeThrough(new DecompressionStream('gzip'));
  return new Uint8Array(await new Response(stream).arrayBuffer());
}

/**
 * Returns a function that gives one variable-length number after another.
 * @param {Uint8Array} bytes
 */
function numberReader(bytes) {
  let at = 0;
  return () => {
    let byte = bytes[at++];
    let value = byte & 127;
    for (let scale = 128; byte > 127; scale *= 128) {
      byte = bytes[at++];
      value += (byte & 127) * scale;
    }
    return value;
  };
}

/** @param {() => number} next @returns {Paths} */
function readPaths(next) {
  const count = next();
  const parent = new Int32Array(count);
  const label = new Int32Array(count);
  for (let i = 1; i < count; i++) parent[i] = i - next();
  for (let i = 1; i < count; i++) label[i] = next();
  label[ROOT] = -1;
  return {parent, label};
}

/** @param {() => number} next @returns {Cells} */
function readCells(next) {
  const count = next();
  const [track, slice, path] = [0, 1, 2].map(() => new Int32Array(count));
  const weight = new Float64Array(count);
  for (let i = 0; i < count; i++) track[i] = next() + (i ? track[i - 1] : 0);
  for (let i = 0; i < count; i++) slice[i] = next();
  for (let i = 0; i < count; i++) {
    const follows = i && track[i] === track[i - 1] && slice[i] === slice[i - 1];
    path[i] = next() + (follows ? path[i - 1] : 0);
  }
  for (let i = 0; i < count; i++) weight[i] = next();
  return {track, slice, path, weight};
}

/** @param {string} json @returns {Promise<Profile>} */
async function readProfile(json) {
  /** @type {Description} */
  const description = JSON.parse(json);
  const next = numberReader(await inflate(description.tables));
  return {...description, paths: readPaths(next), cells: readCells(next)};
}
