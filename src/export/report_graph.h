/* The call graphs under the rows of a report, drawn as perf draws them. */
#ifndef EXPORT_REPORT_GRAPH_H
#define EXPORT_REPORT_GRAPH_H

#include "export/output.h"
#include "profile/forest.h"
#include "profile/ranking.h"

enum graph_kind {
	GRAPH_ABSOLUTE,
	GRAPH_FRACTAL,
	GRAPH_FLAT,
	GRAPH_FOLDED,
	GRAPH_NONE,
};

enum graph_value {
	GRAPH_PERCENT,
	GRAPH_PERIOD,
	GRAPH_COUNT,
};

struct graph_style {
	enum graph_kind kind;
	enum graph_value value;
	double least_percent;
	uint32_t most_branches; /* at one fork; zero for all */
	bool callee_first;
};

/* Parses the value of --call-graph over the defaults already in `style`. Returns 0 or -EINVAL. */
int graph_style_parse(struct graph_style *style, const char *text, struct sonde_error *error);

/* Whether so much is left out of the graphs that they take less memory than the stacks would. */
bool graph_is_bounded(const struct graph_style *style);

/* Set the first four members and zero the rest. */
struct graph_printer {
	struct output *out;
	struct ranking *ranking;
	const struct graph_style *style;
	uint64_t total_weight;

	uint64_t frames_drawn;
	struct call_tree tree;
	ARRAY(struct graph_piece) batch; /* the pieces of a run of rows */
	ARRAY(size_t) batch_ends;	 /* by row: one more than where its pieces end, or zero */
	ARRAY(struct graph_step) path;

	/* Instead of the batch, when the stacks are in a file. */
	struct forest *forest;
	size_t forest_start, forest_end; /* the places of its rows */
	ARRAY(uint32_t) tree_numbers;	 /* by row: one more than its tree's index, or zero */
};

/* Prints the graph of the row at a place in the sorted ranking. Call it for rising places.
 * Returns 0, -E2BIG once the graphs are out of all proportion to the profile, or a failure of
 * profile_each_stack(). */
int graph_print(struct graph_printer *printer, size_t place);
void graph_printer_free(struct graph_printer *printer);

#endif
