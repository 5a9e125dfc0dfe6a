/* The HTML report: a profile's timeline, put into the page's cells. A track is a context. */
#include <inttypes.h>

#include "export/format.h"
#include "export/page.h"
#include "profile/trust.h"

enum {
	SLICES = 400
};

/* A profile too varied for a page is thinned: one sample stands for each `step` of weight. */
struct thinning {
	uint64_t step; /* zero keeps every sample */
	uint64_t passed;
};

struct html {
	const struct sonde_profile *profile;
	struct page page;
	uint64_t slice_ns;
	uint64_t stride; /* about how many samples one stands for */
	struct table path_of_stack, cell_index;
	ARRAY(struct thinning) thinnings; /* by event */
};

static uint64_t thin(struct thinning *thinning, uint64_t weight)
{
	if (!thinning->step)
		return weight;
	thinning->passed += weight;
	weight = thinning->passed - thinning->passed % thinning->step;
	thinning->passed -= weight;
	return weight;
}

static int add_cell(struct html *html, struct page_cell cell)
{
	uint64_t place = (uint64_t)cell.track * SLICES + cell.slice;
	uint64_t number = table_get(&html->cell_index, place, cell.path);
	struct page *page = &html->page;

	if (number)
		page->cells.items[number - 1].weight += cell.weight;
	else if (!array_push(&page->cells, cell) ||
		 !table_put(&html->cell_index, place, cell.path, page->cells.count))
		return -ENOMEM;
	return 0;
}

/* A block is stored together with the wait for a CPU that followed it, and ended before that. */
static uint64_t end_of(const struct sonde_profile *profile, const struct profile_moment *moment)
{
	const struct profile_moment *next = moment + 1;

	if (next == profile->moments.items + profile->moments.count ||
	    next->time_ns != moment->time_ns ||
	    stack_context(profile, next->stack)->tid != stack_context(profile, moment->stack)->tid)
		return moment->time_ns;
	return moment->time_ns - MIN(next->weight, moment->time_ns);
}

static int add_moment(struct html *html, const struct profile_moment *moment)
{
	const struct profile_stack *stack = moment->stack;
	uint32_t event = stack_context(html->profile, stack)->event;
	uint64_t weight = thin(&html->thinnings.items[event], moment->weight);
	bool is_span = html->profile->events.items[event].state_weights[STATE_BLOCKED];
	uint64_t end_ns = is_span ? end_of(html->profile, moment) : moment->time_ns;
	struct page_cell cell = { .track = stack->context,
				  .slice = (uint32_t)(end_ns / html->slice_ns) };

	if (!weight)
		return 0;
	cell.path = (uint32_t)table_get(&html->path_of_stack, (uintptr_t)stack, 0);
	if (!cell.path) {
		cell.path = paths_follow_thread(&html->page.paths, &html->page.labels,
						html->profile, stack);
		if (cell.path == PATH_NONE ||
		    !table_put(&html->path_of_stack, (uintptr_t)stack, 0, cell.path))
			return -ENOMEM;
	}
	/* A wait is stored at its end, and reaches back from there. */
	for (uint64_t room = end_ns % html->slice_ns + 1; weight; room = html->slice_ns) {
		cell.weight = is_span && cell.slice ? MIN(weight, room) : weight;
		if (add_cell(html, cell))
			return -ENOMEM;
		weight -= cell.weight;
		cell.slice--;
	}
	return 0;
}

/* Returns 1 if the page overflowed, after raising the stride to what should fit. */
static int fill_page(struct html *html)
{
	const struct sonde_profile *profile = html->profile;

	paths_free(&html->page.paths);
	html->page.cells.count = 0;
	table_clear(&html->path_of_stack);
	table_clear(&html->cell_index);
	for (size_t i = 0; i < profile->events.count; i++) {
		const struct profile_event *event = &profile->events.items[i];
		uint64_t moments = MAX(MIN(event->kept_samples, profile->moments.count), 1);

		html->thinnings.items[i] = (struct thinning){
			html->stride > 1 ? MAX(event->kept_weight / moments, 1) * html->stride : 0,
			0
		};
	}
	for (size_t i = 0; i < profile->moments.count; i++) {
		if (add_moment(html, &profile->moments.items[i]))
			return -ENOMEM;
		if (html->page.paths.list.count > PAGE_PATHS_MAX ||
		    html->page.cells.count > PAGE_CELLS_MAX) {
			html->stride =
				html->stride *
					(profile->moments.count + profile->moments.count / 16) /
					(i + 1) +
				1;
			return 1;
		}
	}
	return 0;
}

static int write_trust(struct output *out, const struct sonde_profile *profile)
{
	struct trust trust;
	int result = trust_assess(&trust, profile);

	output_text(out, ",\n\"trust\":[");
	for (size_t i = 0; i < trust.lines.count; i++) {
		output_text(out, i ? ",[" : "[");
		output_json_string(out, trust.lines.items[i].topic);
		output_char(out, ',');
		output_json_string(out, trust.lines.items[i].text);
		output_char(out, ',');
		output_json_string(out,
				   trust.lines.items[i].remedy ? trust.lines.items[i].remedy : "");
		output_char(out, ']');
	}
	output_char(out, ']');
	trust_free(&trust);
	return result;
}

static void write_timeline(struct output *out, const struct html *html)
{
	const struct sonde_profile *profile = html->profile;
	bool marked[MARK_KIND_COUNT][SLICES] = { 0 };

	output_printf(
		out, ",\n\"slices\":%d,\"sliceNs\":%" PRIu64 ",\"stride\":%" PRIu64 ",\"tracks\":[",
		SLICES, html->slice_ns, html->stride);
	for (size_t i = 0; i < profile->contexts.count; i++) {
		const struct profile_context *context = &profile->contexts.items[i];

		output_printf(out, "%s[%" PRIu32 ",%d,", i ? "," : "", context->event,
			      (int)context->tid);
		output_json_string(out, context->comm);
		output_char(out, ']');
	}
	for (size_t i = 0; i < profile->marks.count; i++)
		marked[profile->marks.items[i].kind]
		      [MIN(profile->marks.items[i].time_ns / html->slice_ns, SLICES - 1)] = true;
	output_text(out, "],\n\"marks\":[");
	for (int kind = 0; kind < MARK_KIND_COUNT; kind++) {
		output_text(out, kind ? ",[" : "[");
		for (int slice = 0, count = 0; slice < SLICES; slice++) {
			if (marked[kind][slice])
				output_printf(out, "%s%d", count++ ? "," : "", slice);
		}
		output_char(out, ']');
	}
	output_char(out, ']');
}

/* A thinned page still has every function's exact weights for the whole recording. */
static int write_exact_weights(struct output *out, const struct html *html, uint32_t event)
{
	const struct sonde_profile *profile = html->profile;
	const uint32_t *labels = html->page.labels.of_site.items;
	struct {
		uint64_t self, total;
		const void *last_stack;
	} *sums = calloc(html->page.labels.list.count, sizeof(*sums));

	if (!sums)
		return -ENOMEM;
	for (size_t i = 0; i < profile->stacks.count; i++) {
		const struct profile_stack *stack = profile->stacks.items[i];

		if (stack_context(profile, stack)->event != event)
			continue;
		sums[labels[stack->sites[0]]].self += stack->weight;
		for (uint32_t depth = 0; depth < stack->depth; depth++) {
			uint32_t label = labels[stack->sites[depth]];

			sums[label].total += sums[label].last_stack != stack ? stack->weight : 0;
			sums[label].last_stack = stack;
		}
	}
	output_text(out, ",\"exact\":[");
	for (size_t i = 0; i < html->page.labels.list.count; i++)
		output_printf(out, "%s[%" PRIu64 ",%" PRIu64 "]", i ? "," : "", sums[i].self,
			      sums[i].total);
	output_char(out, ']');
	free(sums);
	return 0;
}

/* An exact profile has no times, so a gap is placed by the share of its thread that ran before. */
static void write_gaps(struct output *out, const struct calls *calls)
{
	output_text(out, ",\"gaps\":[");
	for (size_t i = 0; i < calls->gaps.count; i++) {
		const struct call_gap *gap = &calls->gaps.items[i];
		const struct call_track *track = &calls->tracks.items[gap->track];

		output_printf(
			out, "%s[%d,%d]", i ? "," : "", (int)track->tid,
			(int)(SLICES * (double)gap->position / (double)MAX(track->length, 1)));
	}
	output_char(out, ']');
}

static int write_events(struct output *out, const struct html *html, uint32_t first_shown)
{
	output_printf(out, ",\n\"event\":%" PRIu32 ",\"events\":[", first_shown);
	for (uint32_t i = 0; i < html->profile->events.count; i++) {
		const struct profile_event *event = &html->profile->events.items[i];

		output_text(out, i ? ",\n{\"name\":" : "{\"name\":");
		output_json_string(out, event->name);
		output_printf(out, ",\"isTime\":%s,\"weight\":%" PRIu64,
			      weight_is_time(&event->attr) ? "true" : "false", event->kept_weight);
		if (event->exact)
			write_gaps(out, &html->profile->trace.calls);
		if ((html->stride > 1 && event->kept_samples &&
		     write_exact_weights(out, html, i)) ||
		    page_write_sources(out, html->profile, i, &html->page.labels))
			return -ENOMEM;
		output_char(out, '}');
	}
	output_char(out, ']');
	return 0;
}

static int build_page(struct html *html)
{
	const struct sonde_profile *profile = html->profile;
	uint64_t span_ns = 0;
	int result;

	for (size_t i = 0; i < profile->moments.count; i++)
		span_ns = MAX(span_ns, profile->moments.items[i].time_ns);
	html->slice_ns = span_ns / SLICES + 1;
	if (labels_of_sites(&html->page.labels, &profile->sites) ||
	    !array_extend(&html->thinnings, profile->events.count))
		return -ENOMEM;
	while ((result = fill_page(html)) > 0)
		;
	return result;
}

int export_html(const struct export_job *job)
{
	struct html html = { .profile = job->profile, .stride = 1 };
	bool done = !build_page(&html);

	if (done) {
		page_begin(job->out, &html.page.labels,
			   basename(job->profile->recordings.items[0].path));
		write_timeline(job->out, &html);
		done = !write_trust(job->out, job->profile) &&
		       !write_events(job->out, &html, job->event) &&
		       !page_end(job->out, &html.page);
	}
	page_free(&html.page);
	table_free(&html.path_of_stack);
	table_free(&html.cell_index);
	array_free(&html.thinnings);
	return done ? 0 : fail_memory(job->error);
}
