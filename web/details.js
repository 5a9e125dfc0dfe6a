// One function's callers, callees and source lines.

const MOST_NEIGHBOURS = 12;

/**
 * @param {Model} model @param {string} heading @param {Float64Array} weights
 * @param {(label: number) => void} onChoose
 */
function neighbourTables(model, heading, weights, onChoose) {
  const labels = [...weights.keys()].filter((label) => weights[label])
      .sort((a, b) => weights[b] - weights[a]);
  const rows = labels.slice(0, MOST_NEIGHBOURS).map((label) => element('tr', '',
      shareCell(weights[label], model.total),
      element('td', '', nameButton(model.profile.labels[label][0], () => onChoose(label)))));
  if (labels.length > rows.length) {
    rows.push(element('tr', 'quiet', element('td', ''),
        element('td', '', `and ${labels.length - rows.length} more`)));
  }
  const headings = [element('th', 'number', 'Share'), element('th', '', heading)];
  return rows.length ? [table(headings, rows)] : [];
}

/** @param {Model} model @param {SourceLine[]} lines */
function sourceTables(model, lines) {
  return [...new Set(lines.map(([file]) => file))].map((file) => {
    const name = element('th', 'name', file.slice(file.lastIndexOf('/') + 1) +
        (model.isFiltered ? ', over the whole recording' : ''));
    name.title = file;
    return table([element('th', 'number', 'Self'), name],
        lines.filter((line) => line[0] === file).map(([, number, weight, text]) => element('tr', '',
            shareCell(weight, model.event.weight), element('td', 'name code',
                element('span', 'quiet', `${String(number).padStart(4)}  `), text))));
  });
}

/** @param {Model} model @param {number} label @param {(label: number) => void} onChoose */
function showDetails(model, label, onChoose) {
  const {callers, callees} = model.neighbours(label);
  const hadFocus = byId('details').contains(document.activeElement);
  byId('details-title').textContent = model.profile.labels[label][0];
  byId('details').replaceChildren(
      ...neighbourTables(model, 'Called by', callers, onChoose),
      ...neighbourTables(model, 'Calls', callees, onChoose),
      ...sourceTables(model, model.event.sources[label] || []));
  const first = byId('details').querySelector('button');
  if (hadFocus && first) first.focus();
}
