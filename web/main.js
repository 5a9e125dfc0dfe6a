// Joins the parts of the page to each other and to the controls.

class Viewer {
  /** @param {Profile} profile */
  constructor(profile) {
    this.model = new Model(profile);
    this.flame = new Flame(this.model, (label) => this.choose(label));
    this.table = new FunctionTable(this.model, (label) => this.choose(label));
    this.timeline = new Timeline(this.model, (change) => this.select(change));
    this.search = /** @type {HTMLInputElement} */ (byId('search'));

    document.title = `${profile.title} – sonde`;
    byId('title').textContent = profile.title;
    // Times that span less than a nanosecond a slice were not recorded at all.
    byId('timeline-panel').hidden =
        profile.sliceNs <= 1 && !profile.events.some((event) => event.gaps);
    byId('invert').hidden = Boolean(profile.diff);
    showSummary(profile);
    this.offerEvents();
    this.listen();
    this.timeline.rebuild();
    this.showResults();
  }

  offerEvents() {
    const choice = /** @type {HTMLSelectElement} */ (byId('event'));
    this.model.profile.events.forEach(({name, weight}, index) => {
      if (weight) choice.add(new Option(name, String(index)));
    });
    choice.value = String(this.model.selected.event);
    byId('event-choice').hidden = !choice.length;
    choice.addEventListener('change',
        () => this.select({event: Number(choice.value), range: null, tracks: new Set()}));
  }

  listen() {
    this.search.addEventListener('input', () => this.showResults());
    byId('invert').addEventListener('click', () => this.flame.invert());
    byId('theme').addEventListener('click', () => {
      setTheme(!isDark());
      this.redraw();
    });
    window.addEventListener('resize', () => this.redraw());
    document.addEventListener('keydown', (event) => {
      if (event.target === this.search || event.ctrlKey || event.metaKey || event.altKey) return;
      if (event.key === '/') {
        this.search.focus();
        event.preventDefault();
      } else if (event.key === 'i' && !byId('invert').hidden) {
        this.flame.invert();
      }
    });
  }

  /** @param {Partial<Selected>} change */
  select(change) {
    this.model.select(change);
    if ('event' in change) this.timeline.rebuild();
    this.flame.rebuild();
    this.showResults();
  }

  /** @param {number} label */
  choose(label) {
    this.table.choose(label);
    showDetails(this.model, label, (next) => this.choose(next));
  }

  /** Brings everything up to date with the selection and the search. */
  showResults() {
    const {model, table} = this;
    const wanted = this.search.value.trim().toLowerCase();
    const matching = wanted ?
      model.profile.labels.map(([name]) => name.toLowerCase().includes(wanted)) : null;
    this.flame.matching = table.matching = matching;
    byId('matches').textContent = matching ?
      `${formatShare(model.weightWithin(matching), model.total)} matches` : '';
    table.draw();
    const chosen = model.functions.total[table.chosen] ? table.chosen : table.sorted()[0];
    if (chosen !== undefined) this.choose(chosen);
    this.redraw();
  }

  redraw() {
    if (!byId('timeline-panel').hidden) this.timeline.draw();
    this.flame.draw();
  }
}

/** @param {boolean} dark */
function setTheme(dark) {
  document.documentElement.dataset.theme = dark ? 'dark' : 'light';
  byId('theme').textContent = dark ? 'Light' : 'Dark';
}

setTheme(window.matchMedia('(prefers-color-scheme: dark)').matches);
readProfile(byId('profile').textContent || '').then((profile) => {
  new Viewer(profile);
  document.body.dataset.readyMs = String(Math.round(performance.now()));
}).catch((error) => {
  showFacts([['Error', String(error), 'The file may be cut short, or this browser too old.']]);
  throw error;
});
