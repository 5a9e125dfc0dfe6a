// The sortable table of functions.

const MOST_ROWS = 200;

class FunctionTable {
  /** @param {Model} model @param {(label: number) => void} onChoose */
  constructor(model, onChoose) {
    this.model = model;
    this.onChoose = onChoose;
    this.column = 'Self';
    this.descending = true;
    this.chosen = -1;
    /** @type {?boolean[]} */
    this.matching = null;
    byId('functions').addEventListener('keydown', (event) => this.press(event));
  }

  /** The labels that have weight and match the search, in the chosen order. */
  sorted() {
    const {labels} = this.model.profile;
    const {self, total} = this.model.functions;
    /** @type {Record<string, (a: number, b: number) => number>} */
    const orders = {
      Self: (a, b) => self[a] - self[b] || total[a] - total[b],
      Total: (a, b) => total[a] - total[b] || self[a] - self[b],
      Function: (a, b) => labels[a][0].localeCompare(labels[b][0]),
      Module: (a, b) => labels[a][1].localeCompare(labels[b][1]) || self[b] - self[a],
    };
    const order = orders[this.column];
    return [...total.keys()]
        .filter((label) => total[label] && labels[label][2] !== Kind.thread &&
            (!this.matching || this.matching[label]))
        .sort(this.descending ? (a, b) => order(b, a) : order);
  }

  /** @param {string} column @param {string} classes */
  heading(column, classes) {
    const button = element('button', '', column);
    const cell = element('th', classes, button);
    button.id = `sort-${column.toLowerCase()}`;
    if (column === this.column) {
      cell.setAttribute('aria-sort', this.descending ? 'descending' : 'ascending');
    }
    button.addEventListener('click', () => {
      this.descending = column === this.column ? !this.descending : classes === 'number';
      this.column = column;
      this.draw();
      byId(button.id).focus();
    });
    return cell;
  }

  /** @param {number} label */
  row(label) {
    const {functions: {self, total}, event, profile} = this.model;
    const [name, module] = profile.labels[label];
    const button = nameButton(name, () => this.onChoose(label));
    const row = element('tr', '', shareCell(self[label], this.model.total),
        element('td', 'number quiet', self[label] ? formatWeight(self[label], event.isTime) : ''),
        shareCell(total[label], this.model.total), element('td', '', button),
        element('td', 'name quiet', module));
    row.dataset.label = String(label);
    return row;
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const row = /** @type {HTMLElement} */ (event.target).closest('tbody tr');
    const next = row &&
        {ArrowDown: row.nextElementSibling, ArrowUp: row.previousElementSibling}[event.key];
    const button = next && next.querySelector('button');
    if (!button) return;
    button.focus();
    button.click();
    event.preventDefault();
  }

  /**
   * Marks the chosen row, and makes it the table's one stop for the Tab key.
   * @param {number} label
   */
  choose(label) {
    const rows = [...byId('functions').querySelectorAll('tbody tr')];
    const current = rows.find((row) => row.getAttribute('data-label') === String(label));
    this.chosen = label;
    for (const row of rows) {
      row.setAttribute('aria-current', String(row === current));
      row.getElementsByTagName('button')[0].tabIndex = row === (current || rows[0]) ? 0 : -1;
    }
  }

  draw() {
    const labels = this.sorted();
    const headings = [this.heading('Self', 'number'), element('th', 'number', 'Weight'),
      this.heading('Total', 'number'), this.heading('Function', ''),
      this.heading('Module', 'module')];
    byId('functions').replaceChildren(
        table(headings, labels.slice(0, MOST_ROWS).map((label) => this.row(label))));
    byId('function-count').textContent = labels.length > MOST_ROWS ?
      `the first ${MOST_ROWS} of ${labels.length}; search for others` : String(labels.length);
    this.choose(this.chosen);
  }
}
