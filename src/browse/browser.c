#include "browse/browser.h"

#include "base/options.h"
#include "export/report.h"
#include "export/report_graph.h"

static int configure(struct sonde_browser *browser, struct sonde_error *error)
{
	struct sonde_report_options *report = &browser->report;
	struct outline *outline = &browser->outline;
	struct graph_style style = { 0 };
	int result = options_copy(report, sizeof(*report), browser->options.report, error)
			     ?: report_fields_choose(&browser->fields, &outline->plan.order, report,
						     error);

	report->size = sizeof(*report);
	style.callee_first = report->no_children;
	result = result ?: graph_style_parse(&style, report->call_graph, error);
	outline->plan.children = !report->no_children;
	outline->plan.named_only = browser->input.hide_unresolved;
	outline->callers = style.callee_first;
	outline->relative = report->relative;
	outline->percent_limit = report->percent_limit;
	browser->annotator.sources.root = browser->input.symfs;
	/* A caller's row needs the samples of what it calls, so rows are filtered, not samples. */
	if (!report->relative && !browser->options.live) {
		outline->plan.dsos = browser->input.dsos;
		outline->plan.symbols = browser->input.symbols;
		browser->input.dsos = browser->input.symbols = NULL;
	}
	return result;
}

/* Some of the summary's advice is for recordings. */
static int assess(struct sonde_browser *browser)
{
	trust_free(&browser->trust);
	if (trust_assess(&browser->trust, browser->profile))
		return -ENOMEM;
	for (size_t i = 0; browser->live && i < browser->trust.lines.count; i++) {
		struct trust_line *line = &browser->trust.lines.items[i];

		if (!strcmp(line->topic, "Samples"))
			line->remedy = NULL;
		else if (!strcmp(line->topic, "Stacks") && !browser->outline.has_stacks)
			line->text = "none; -g adds them";
	}
	return 0;
}

static uint64_t selected_key(const struct sonde_browser *browser)
{
	size_t selected = browser->positions[VIEW_OUTLINE].selected;

	return selected && selected < browser->outline.lines.count
		       ? browser->outline.lines.items[selected].key
		       : 0;
}

int browser_refresh(struct sonde_browser *browser)
{
	struct position *position = &browser->positions[VIEW_OUTLINE];
	const struct outline *outline = &browser->outline;
	uint64_t key = selected_key(browser);

	if (outline_rank(&browser->outline, browser->profile))
		return -ENOMEM;
	position->selected = 0;
	for (size_t i = 0; key && i < outline->lines.count; i++) {
		if (outline->lines.items[i].key == key) {
			position->selected = i;
			break;
		}
	}
	return browser->code.lines.count ? browser_count_code(browser) : 0;
}

int browser_count_code(struct sonde_browser *browser)
{
	if (hits_gather(&browser->hits, browser->profile, browser->outline.event))
		return -ENOMEM;
	annotation_count(&browser->code, &browser->profile->sites, browser->hits.list.items,
			 browser->hits.list.count);
	browser->code_peak = 0;
	for (size_t i = 0; i < browser->code.lines.count; i++)
		browser->code_peak = MAX(browser->code_peak, browser->code.lines.items[i].weight);
	return 0;
}

static int load(struct sonde_browser *browser, struct sonde_error *error)
{
	unsigned int detail =
		browser->outline.plan.order.detail | PROFILE_STACKS | PROFILE_ADDRESSES;
	int result;

	if (!browser->options.live)
		result = profile_load(&browser->input, detail | PROFILE_SEQUENTIAL,
				      &browser->profile, error);
	else
		result = profile_new(detail, false, &browser->profile) ? fail_memory(error) : 0;
	if (result)
		return result;
	browser->outline.event = (uint32_t)profile_choose_event(browser->profile, NULL, NULL);
	if (browser_refresh(browser) || (!browser->options.live && assess(browser)))
		return profile_fail(browser->profile, error);
	return browser->options.live ? live_start(&browser->input, detail, &browser->live, error)
				     : 0;
}

int sonde_browser_new(const struct sonde_input *input, const struct sonde_browser_options *options,
		      struct sonde_browser **browser, struct sonde_error *error)
{
	struct sonde_browser *made = calloc(1, sizeof(*made));
	int result;

	if (!made)
		return fail_memory(error);
	result = input_copy(&made->input, input, error);
	result = result ?: options_copy(&made->options, sizeof(made->options), options, error);
	result = result ?: configure(made, error);
	result = result ?: load(made, error);
	if (result)
		sonde_browser_free(made);
	else
		*browser = made;
	return result;
}

void sonde_browser_free(struct sonde_browser *browser)
{
	if (!browser)
		return;
	outline_free(&browser->outline);
	annotation_free(&browser->code);
	annotator_free(&browser->annotator);
	array_free(&browser->hits.list);
	trust_free(&browser->trust);
	sonde_profile_free(browser->profile);
	if (browser->live)
		live_free(browser->live);
	free(browser);
}

int sonde_browser_press(struct sonde_browser *browser, uint32_t key, struct sonde_error *error)
{
	int result;

	if (browser->live)
		live_lock(browser->live);
	result = browser_handle_key(browser, key);
	if (browser->live)
		live_unlock(browser->live);
	return result < 0 ? profile_fail(browser->profile, error) : result;
}

int sonde_browser_update(struct sonde_browser *browser, bool last, struct sonde_error *error)
{
	struct sonde_profile *snapshot = NULL, *before = browser->profile;
	int result;

	if (!browser->live)
		return 0;
	if (last)
		live_wait(browser->live);
	live_lock(browser->live);
	/* While the view is frozen, samples must decay all the same, or they would pile up. */
	result = live_snapshot(browser->live, browser->options.zero,
			       browser->frozen && !last ? NULL : &snapshot, error);
	if (snapshot) {
		browser->profile = snapshot;
		if (!result && (browser_refresh(browser) || assess(browser)))
			result = fail_memory(error);
		sonde_profile_free(before);
	}
	live_unlock(browser->live);
	return result;
}

int sonde_browser_print(struct sonde_browser *browser, size_t rows, int fd,
			struct sonde_error *error)
{
	struct output *out = output_new(fd);
	struct sonde_report_options report = browser->report;

	if (!out)
		return fail_memory(error);
	report.no_children = !browser->outline.plan.children;
	if (!report.quiet)
		report_print_trust(out, &browser->trust);
	return output_finish(out, report_print_tables(out, browser->profile, &report, rows, error),
			     error);
}
