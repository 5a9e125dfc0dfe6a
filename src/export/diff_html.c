/* A comparison as a page with a differential flame graph. Each side is an event with one track. */
#include <inttypes.h>

#include "export/diff.h"
#include "export/page.h"

/* A path under this share of both sides is counted to its caller. */
#define LEAST_SHARE 2e-5

struct diff_page {
	const struct comparison *comparison;
	struct page page;
	ARRAY(uint32_t) significant; /* paths of the page */
	uint32_t *shown_as;	     /* by path of the comparison; zero if it is left out */
};

static bool is_visible(const struct change *change, const struct change *total)
{
	return change->weights[SIDE_BEFORE] > LEAST_SHARE * total->weights[SIDE_BEFORE] ||
	       change->weights[SIDE_AFTER] > LEAST_SHARE * total->weights[SIDE_AFTER];
}

/* A path starts with all the weight beneath it, and each child that is shown takes its own away. */
static int add_path(struct diff_page *diff, uint32_t path, const struct change *change)
{
	const struct path *original = &diff->comparison->paths.list.items[path];
	uint32_t parent = diff->shown_as[original->parent], shown = PATH_ROOT;
	struct page *page = &diff->page;

	if (path != PATH_ROOT)
		shown = diff->shown_as[path] = paths_extend(&page->paths, parent, original->label);
	if (shown == PATH_NONE || (change->significant && !array_push(&diff->significant, shown)))
		return -ENOMEM;
	for (uint32_t side = 0; side < SIDE_COUNT; side++) {
		struct page_cell cell = { .track = side,
					  .path = shown,
					  .weight = (uint64_t)change->weights[side] };

		if (!array_push(&page->cells, cell))
			return -ENOMEM;
		if (path != PATH_ROOT) {
			uint64_t *above = &page->cells.items[parent * SIDE_COUNT + side].weight;

			*above -= MIN(*above, cell.weight);
		}
	}
	return 0;
}

static int fill_page(struct diff_page *diff)
{
	const struct comparison *comparison = diff->comparison;
	struct change total = comparison_of_path(comparison, PATH_ROOT);

	for (uint32_t path = 0; path < comparison->by_path.count; path++) {
		struct change change = comparison_of_path(comparison, path);

		if ((path == PATH_ROOT || is_visible(&change, &total)) &&
		    add_path(diff, path, &change))
			return -ENOMEM;
	}
	return 0;
}

static int write_page(struct output *out, struct diff_page *diff)
{
	const struct comparison *comparison = diff->comparison;
	struct change total = comparison_of_path(comparison, PATH_ROOT);

	page_begin(out, &comparison->labels, "Before and after");
	output_text(out, ",\n\"slices\":1,\"sliceNs\":0,\"stride\":1,\"marks\":[],\"trust\":[],"
			 "\"tracks\":[[0,0,\"\"],[1,0,\"\"]],\"event\":1,\"events\":[");
	for (int side = 0; side < SIDE_COUNT; side++)
		output_printf(
			out, "%s{\"name\":\"%s\",\"isTime\":%s,\"weight\":%.0f,\"sources\":{}}",
			side ? "," : "", side == SIDE_BEFORE ? "before" : "after",
			weight_is_time(&comparison->attr) ? "true" : "false", total.weights[side]);
	output_text(out, "],\n\"significant\":[");
	for (size_t i = 0; i < diff->significant.count; i++)
		output_printf(out, "%s%" PRIu32, i ? "," : "", diff->significant.items[i]);
	output_text(out, "],\n\"diff\":");
	return diff_write_json(out, comparison) ? -ENOMEM : page_end(out, &diff->page);
}

int diff_write_html(struct output *out, const struct comparison *comparison)
{
	struct diff_page diff = { .comparison = comparison };
	int result = -ENOMEM;

	diff.shown_as = calloc(comparison->by_path.count, sizeof(*diff.shown_as));
	if (diff.shown_as && !fill_page(&diff))
		result = write_page(out, &diff);
	free(diff.shown_as);
	array_free(&diff.significant);
	page_free(&diff.page);
	return result;
}
