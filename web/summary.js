// What comes before the pictures: the trust summary, or the findings of a comparison.

/** @param {Description['trust']} lines */
function showFacts(lines) {
  let card = element('div', '');
  for (const [topic, text, remedy] of lines) {
    if (topic) {
      card = element('div', 'fact', element('h2', '', topic), element('p', '', text));
      byId('trust').append(card);
    }
    if (topic && !remedy) continue;
    const more = card.querySelector('details') ||
        card.appendChild(element('details', '', element('summary', '', 'Details')));
    if (!topic) more.append(element('p', '', text));
    if (remedy) {
      more.append(element('p', 'remedy', remedy));
      more.children[0].textContent = 'What to do';
    }
  }
}

/** @param {Change} change */
function formatInterval({low_percent: low, high_percent: high}) {
  return `${formatChange(low)} ${high === null ? 'or more' : `to ${formatChange(high)}`}`;
}

/** @param {Change} change @param {boolean} isTime @param {(Node | string)[]} subject */
function findingRow(change, isTime, subject) {
  return element('tr', '',
      element('td', `number ${change.after > change.before ? 'grown' : 'shrunk'}`,
          change.change_percent === null ? 'new' : formatChange(change.change_percent)),
      element('td', 'number quiet', formatInterval(change)),
      element('td', 'number', formatWeight(change.before, isTime)),
      element('td', 'number', formatWeight(change.after, isTime)),
      element('td', 'path', ...subject));
}

/** @param {Diff} diff @param {boolean} isTime */
function showFindings(diff, isTime) {
  /** @param {Side} side @param {number} weight */
  const describe = (side, weight) => `${formatWeight(weight, isTime)} of ${diff.event}, ` +
      `${side.samples} samples, ${side.recordings} run${side.recordings > 1 ? 's' : ''}`;
  showFacts([['Before', describe(diff.before, diff.total.before), ''],
    ['After', describe(diff.after, diff.total.after), ''],
    ['In all', formatInterval(diff.total) + (diff.total.significant ? '' : ', within noise'), '']]);

  const rows = [
    ...diff.paths.map((found) =>
      findingRow(found, isTime, [found.path.join(' › ') || 'everything'])),
    ...diff.functions.map((found) => findingRow(found, isTime, [found.function,
      element('span', 'quiet', found.weight === 'self' ? ' self' : ' with callees')])),
  ];
  const headings = [element('th', 'number', 'Change'), element('th', 'number wide', '95% interval'),
    element('th', 'number', 'Before'), element('th', 'number', 'After'),
    element('th', '', 'Call path or function')];
  byId('findings').append(
      rows.length ? table(headings, rows) : element('p', '', 'No significant change.'));
  byId('findings-panel').hidden = false;
}

/** @param {Profile} profile */
function showSummary(profile) {
  if (profile.diff) showFindings(profile.diff, profile.events[0].isTime);
  showFacts(profile.trust);
  if (profile.stride > 1) {
    showFacts([['Thinned', `pictures use about 1 in ${profile.stride} samples`, ''],
      ['', 'The table of functions is exact until you select a part.', '']]);
  }
}
