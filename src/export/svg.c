/* A flame graph as a plain picture: no script, and a tooltip on each frame. */
#include <inttypes.h>

#include "base/text.h"
#include "export/format.h"
#include "profile/forest.h"
#include "profile/paths.h"
#include "profile/stack_file.h"

enum {
	PICTURE_WIDTH = 1200,
	BORDER = 10,
	TITLE_HEIGHT = 34,
	ROW_HEIGHT = 17,
	TEXT_INSET = 3,
	FEWEST_LETTERS = 3,
	PATH_BYTES = 128, /* with its frame and its place in the index */
};

#define LETTER_WIDTH 6.7
#define NARROWEST_FRAME 0.2

struct frame {
	uint64_t weight;
	uint64_t left;	 /* in weight */
	uint64_t filled; /* by the children placed so far */
	uint32_t depth;
};

struct picture {
	const struct export_job *job;
	struct forest *wide; /* every path that may be wide enough to show, or NULL for all */
	struct labels labels;
	struct paths paths;
	ARRAY(struct frame) frames; /* by path */
	ARRAY(uint32_t) shown;
	double scale;
	uint32_t depth;
};

static int compare_siblings(const void *left, const void *right, void *context)
{
	const struct picture *picture = context;
	const struct path *a = &picture->paths.list.items[*(const uint32_t *)left];
	const struct path *b = &picture->paths.list.items[*(const uint32_t *)right];

	if (a->parent != b->parent)
		return COMPARE(a->parent, b->parent);
	return strcmp(picture->labels.list.items[a->label].name,
		      picture->labels.list.items[b->label].name);
}

static double scale_of(uint64_t total_weight)
{
	return (PICTURE_WIDTH - 2.0 * BORDER) / (double)MAX(total_weight, 1);
}

static int cut_whole(void *context, struct forest *forest, const struct profile_stack *stack)
{
	(void)context;
	return forest_add(forest, 0, (struct call_piece){ stack, 0, stack->depth });
}

/* Threads are taken together, which only makes paths wider. */
static int find_wide_paths(struct picture *picture)
{
	const struct export_job *job = picture->job;
	uint64_t weight = job->profile->events.items[job->event].kept_weight;
	/* A little less leaves no doubt about rounding. */
	double least_weight = 0.99 * NARROWEST_FRAME / scale_of(weight);
	struct forest_plan plan = { .profile = job->profile,
				    .event = job->event,
				    .tree_count = 1,
				    .weight = (double)weight,
				    .shape.least_weight = MAX((uint64_t)least_weight, 1),
				    .label_of_site = picture->labels.of_site.items,
				    .cut = cut_whole };

	return forest_grow(&plan, &picture->wide);
}

static int add_stack(void *context, const struct profile_stack *stack)
{
	struct picture *picture = context;
	const struct profile_context *thread = stack_context(picture->job->profile, stack);
	struct call_piece piece = { stack, 0, stack->depth };
	uint32_t path;

	if (thread->event != picture->job->event)
		return 0;
	if (picture->wide)
		piece.start = stack->depth - forest_reach(picture->wide, 0, piece);
	path = paths_extend(&picture->paths, PATH_ROOT,
			    labels_add(&picture->labels, thread->comm, "", LABEL_THREAD));
	while (piece.start < piece.end)
		path = paths_extend(&picture->paths, path,
				    picture->labels.of_site.items[call_piece_take(&piece, false)]);
	if (path == PATH_NONE || !array_extend(&picture->frames, picture->paths.list.count))
		return -ENOMEM;
	picture->frames.items[path].weight += stack->weight;
	return 0;
}

static int weigh(struct picture *picture)
{
	const struct sonde_profile *profile = picture->job->profile;
	bool all_paths_fit = profile->frame_count <= stack_budget_bytes() / PATH_BYTES;

	if (labels_of_sites(&picture->labels, &profile->sites) ||
	    !array_extend(&picture->frames, 1) || (!all_paths_fit && find_wide_paths(picture)) ||
	    profile_each_stack(profile, add_stack, picture))
		return -ENOMEM;
	for (size_t path = picture->frames.count - 1; path; path--)
		picture->frames.items[picture->paths.list.items[path].parent].weight +=
			picture->frames.items[path].weight;
	return 0;
}

static int lay_out(struct picture *picture)
{
	struct frame *frames = picture->frames.items;

	picture->scale = scale_of(frames[PATH_ROOT].weight);
	for (uint32_t path = 1; path < picture->frames.count; path++) {
		if ((double)frames[path].weight * picture->scale >= NARROWEST_FRAME &&
		    !array_push(&picture->shown, path))
			return -ENOMEM;
	}
	if (picture->shown.count)
		qsort_r(picture->shown.items, picture->shown.count, sizeof(uint32_t),
			compare_siblings, picture);
	/* In this order, a parent is placed before its children. */
	for (size_t i = 0; i < picture->shown.count; i++) {
		struct frame *frame = &frames[picture->shown.items[i]];
		struct frame *parent =
			&frames[picture->paths.list.items[picture->shown.items[i]].parent];

		frame->left = parent->left + parent->filled;
		frame->depth = parent->depth + 1;
		parent->filled += frame->weight;
		picture->depth = MAX(picture->depth, frame->depth);
	}
	return 0;
}

static void write_caption(struct output *out, const char *name, double width)
{
	size_t room = (size_t)((width - TEXT_INSET) / LETTER_WIDTH), length = strlen(name),
	       shown = 0;

	if (length <= room) {
		output_xml_text(out, name, length);
		return;
	}
	for (size_t letters = 1; letters < room && shown < length; letters++)
		shown += MAX(text_printable_length(name + shown, length - shown), 1);
	output_xml_text(out, name, shown);
	output_text(out, "&#8230;");
}

static void write_frame(const struct picture *picture, uint32_t path, struct output *out)
{
	static const int hues[] = { [LABEL_USER] = 18, [LABEL_KERNEL] = 200, [LABEL_INLINED] = 42 };
	const struct label *label =
		&picture->labels.list.items[picture->paths.list.items[path].label];
	const struct frame *frame = &picture->frames.items[path];
	double x = BORDER + (double)frame->left * picture->scale,
	       width = (double)frame->weight * picture->scale;
	uint32_t y = TITLE_HEIGHT + (picture->depth - frame->depth) * ROW_HEIGHT;
	int shade = (int)(hash_bytes(label->name, strlen(label->name)) % 14);
	bool coloured = label->kind < COUNT_OF(hues);

	output_text(out, "<g><title>");
	output_xml_text(out, label->name, strlen(label->name));
	output_printf(out,
		      " (%" PRIu64 ", %.2f%%)</title><rect x=\"%.1f\" y=\"%" PRIu32
		      "\" width=\"%.1f\" height=\"%d\" rx=\"2\" fill=\"hsl(%d,%d%%,%d%%)\"/>",
		      frame->weight,
		      100.0 * (double)frame->weight /
			      (double)picture->frames.items[PATH_ROOT].weight,
		      x, y, width, ROW_HEIGHT - 1, coloured ? hues[label->kind] + shade : 0,
		      coloured ? 85 : 0, 68 + shade);
	if (width >= TEXT_INSET + FEWEST_LETTERS * LETTER_WIDTH) {
		output_printf(out, "<text x=\"%.1f\" y=\"%" PRIu32 "\">", x + TEXT_INSET,
			      y + ROW_HEIGHT - 5);
		write_caption(out, label->name, width);
		output_text(out, "</text>");
	}
	output_text(out, "</g>\n");
}

static void write_picture(const struct picture *picture, const struct profile_event *event,
			  struct output *out)
{
	uint32_t height = TITLE_HEIGHT + picture->depth * ROW_HEIGHT + BORDER;

	output_printf(out,
		      "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
		      "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"%d\" height=\"%" PRIu32
		      "\" viewBox=\"0 0 %d %" PRIu32
		      "\" font-family=\"monospace\" font-size=\"11\">\n"
		      "<rect width=\"100%%\" height=\"100%%\" fill=\"white\"/>\n"
		      "<text x=\"%d\" y=\"22\" font-size=\"14\">%" PRIu64 " samples of ",
		      PICTURE_WIDTH, height, PICTURE_WIDTH, height, BORDER, event->kept_samples);
	output_xml_text(out, event->name, strlen(event->name));
	output_text(out, "</text>\n");
	for (size_t i = 0; i < picture->shown.count; i++)
		write_frame(picture, picture->shown.items[i], out);
	output_text(out, "</svg>\n");
}

int export_svg(const struct export_job *job)
{
	struct picture picture = { .job = job, .labels.match = LABELS_BY_NAME };
	bool done = !weigh(&picture) && !lay_out(&picture);

	if (done)
		write_picture(&picture, &job->profile->events.items[job->event], job->out);
	forest_free(picture.wide);
	labels_free(&picture.labels);
	paths_free(&picture.paths);
	array_free(&picture.frames);
	array_free(&picture.shown);
	return done ? 0 : profile_fail(job->profile, job->error);
}
