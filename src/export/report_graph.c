#include "export/report_graph.h"

#include <inttypes.h>
#include <math.h>

enum {
	MARGIN = 12,
	INDENT = 11,
	/* Pieces are gathered for many rows in one pass over the stacks. These two bound the memory
	 * that takes, and the number of passes. */
	BATCH_PIECES = 1 << 22,
	BATCH_PIECES_PER_STACK = 4,
};

struct graph_piece {
	uint32_t stack;
	uint32_t depth;
};

/* A fork on the way down, and which of its branches comes next. */
struct graph_step {
	uint32_t node;
	uint32_t next;
	bool continues; /* its line is drawn past the branch being printed */
};

bool graph_is_bounded(const struct graph_style *style)
{
	const double finest_percent = 0.05;

	return style->kind == GRAPH_NONE ||
	       (style->kind != GRAPH_FRACTAL && style->least_percent >= finest_percent);
}

static uint64_t least_weight(const struct graph_printer *printer)
{
	if (printer->style->kind == GRAPH_FRACTAL)
		return 0;
	return (uint64_t)fmin((double)printer->total_weight * printer->style->least_percent / 100,
			      0x1p63);
}

static struct call_tree_shape shape_of(const struct graph_printer *printer)
{
	const struct graph_style *style = printer->style;

	return (struct call_tree_shape){
		.callee_first = style->callee_first,
		.least_weight = least_weight(printer),
		.least_share = style->kind == GRAPH_FRACTAL ? style->least_percent / 100 : 0,
	};
}

/* The piece for a row that occurs at a depth. Seen from the callee, a caller's row shows who called
 * it. */
static struct call_piece cut_piece(const struct graph_printer *printer,
				   const struct profile_stack *stack, uint32_t depth)
{
	if (printer->style->callee_first && depth < stack->depth)
		return (struct call_piece){ stack, depth - 1, stack->depth };
	return (struct call_piece){ stack, 0, depth };
}

static int gather_batch(struct graph_printer *printer, size_t place)
{
	struct ranking *ranking = printer->ranking;
	const struct sonde_profile *profile = ranking->profile;
	size_t limit = MAX(BATCH_PIECES, profile->stacks.count * BATCH_PIECES_PER_STACK), used = 0;

	printer->batch_ends.count = 0;
	if (!array_extend(&printer->batch_ends, ranking->rows.count))
		return -ENOMEM;
	for (; place < ranking->sorted.count; place++) {
		const struct ranking_row *row = &ranking->rows.items[ranking->sorted.items[place]];

		if (used + row->stack_count > limit || row->total_weight < least_weight(printer))
			break;
		printer->batch_ends.items[ranking->sorted.items[place]] = used + 1;
		used += row->stack_count;
	}
	if (!array_reserve(&printer->batch, used))
		return -ENOMEM;
	for (uint32_t i = 0; used && i < profile->stacks.count; i++) {
		if (stack_context(profile, profile->stacks.items[i])->event != ranking->event)
			continue;
		if (ranking_locate(ranking, profile->stacks.items[i]))
			return -ENOMEM;
		for (size_t j = 0; j < ranking->occurrences.count; j++) {
			const struct occurrence *found = &ranking->occurrences.items[j];
			size_t *end = &printer->batch_ends.items[found->row];

			if (*end)
				printer->batch.items[(*end)++ - 1] =
					(struct graph_piece){ i, found->depth };
		}
	}
	return 0;
}

static int build_tree(struct graph_printer *printer, size_t place)
{
	const struct sonde_profile *profile = printer->ranking->profile;
	uint32_t index = printer->ranking->sorted.items[place];
	uint32_t count = printer->ranking->rows.items[index].stack_count;
	struct call_tree_shape shape = shape_of(printer);
	const struct graph_piece *pieces;

	if ((!printer->batch_ends.count || !printer->batch_ends.items[index]) &&
	    gather_batch(printer, place))
		return -ENOMEM;
	if (!array_reserve(&printer->tree.pieces, count))
		return -ENOMEM;
	pieces = &printer->batch.items[printer->batch_ends.items[index] - 1 - count];
	for (uint32_t i = 0; i < count; i++)
		printer->tree.pieces.items[i] =
			cut_piece(printer, profile->stacks.items[pieces[i].stack], pieces[i].depth);
	printer->tree.pieces.count = count;
	return call_tree_build(&printer->tree, &profile->sites, &shape);
}

static int cut_for_rows(void *context, struct forest *forest, const struct profile_stack *stack)
{
	const struct graph_printer *printer = context;
	int result = ranking_locate(printer->ranking, stack);

	for (size_t i = 0; i < printer->ranking->occurrences.count && !result; i++) {
		const struct occurrence *found = &printer->ranking->occurrences.items[i];
		uint32_t number = printer->tree_numbers.items[found->row];

		if (number)
			result = forest_add(forest, number - 1,
					    cut_piece(printer, stack, found->depth));
	}
	return result;
}

/* Grows the trees of up to so many rows from a place on. */
static int grow_forest(struct graph_printer *printer, size_t place, size_t most_rows)
{
	const struct ranking *ranking = printer->ranking;
	struct forest_plan plan = { .profile = ranking->profile,
				    .event = ranking->event,
				    .shape = shape_of(printer),
				    .cut = cut_for_rows,
				    .context = printer };

	forest_free(printer->forest);
	printer->forest = NULL;
	printer->forest_start = place;
	printer->tree_numbers.count = 0;
	if (!array_extend(&printer->tree_numbers, ranking->rows.count))
		return -ENOMEM;
	for (; place < ranking->sorted.count && plan.tree_count < most_rows; place++) {
		uint32_t row = ranking->sorted.items[place];

		if (ranking->rows.items[row].total_weight < plan.shape.least_weight)
			break;
		plan.weight += (double)ranking->rows.items[row].total_weight;
		printer->tree_numbers.items[row] = ++plan.tree_count;
	}
	printer->forest_end = place;
	return forest_grow(&plan, &printer->forest);
}

/* One forest usually holds every row. If not, it is halved until it fits, and the next one tries
 * twice as many rows, since they are lighter. */
static int take_tree(struct graph_printer *printer, size_t place)
{
	size_t rows =
		printer->forest ? 2 * (printer->forest_end - printer->forest_start) : SIZE_MAX;
	int result = 0;

	if (place >= printer->forest_end) {
		while ((result = grow_forest(printer, place, rows)) == -E2BIG)
			rows = (printer->forest_end - place) / 2;
	}
	return result
		       ?: forest_take(printer->forest, (uint32_t)(place - printer->forest_start),
				      &printer->tree);
}

static void print_name(const struct graph_printer *printer, const struct call_node *node, char end)
{
	const struct function *function =
		&printer->ranking->profile->sites.functions.items[node->function];

	if (function->name)
		output_text(printer->out, function->name);
	else
		output_printf(printer->out, "%#" PRIx64, function->offset);
	if (function->inlined)
		output_text(printer->out, " (inlined)");
	output_char(printer->out, end);
}

static void print_value(const struct graph_printer *printer, uint64_t weight, uint64_t samples,
			uint64_t whole)
{
	if (printer->style->value == GRAPH_PERCENT)
		output_printf(printer->out, "%.2f%%",
			      whole ? 100.0 * (double)weight / (double)whole : 0);
	else
		output_decimal(printer->out,
			       printer->style->value == GRAPH_COUNT ? samples : weight, 0);
}

/* Returns the child that takes all of a node's weight, which is drawn with no fork, or NULL. */
static const struct call_node *sole_child(const struct call_tree *tree,
					  const struct call_node *node)
{
	const struct call_node *child = &tree->nodes.items[node->first_child];

	return node->child_count == 1 && child->samples == node->samples ? child : NULL;
}

static void print_indent(const struct graph_printer *printer, size_t margin, size_t levels)
{
	output_repeat(printer->out, ' ', margin);
	for (size_t level = 0; level < levels; level++)
		output_bytes(printer->out,
			     printer->path.items[level].continues ? "|          " : "           ",
			     INDENT);
}

/* Starts a branch of the innermost fork, up to where its first name goes. */
static void open_branch(struct graph_printer *printer, size_t margin,
			const struct call_node *branch, bool last)
{
	size_t level = printer->path.count - 1;
	struct graph_step *step = &printer->path.items[level];
	bool fractal = printer->style->kind == GRAPH_FRACTAL;

	step->continues = true;
	print_indent(printer, margin, level + 1);
	output_char(printer->out, '\n');
	step->continues = !last;
	print_indent(printer, margin, level);
	output_text(printer->out, last ? " --" : "|--");
	print_value(printer, branch->weight, branch->samples,
		    fractal ? printer->tree.nodes.items[step->node].weight : printer->total_weight);
	output_text(printer->out, "--");
}

static uint32_t branches_shown(const struct graph_printer *printer, const struct call_node *fork)
{
	return printer->style->most_branches ? MIN(fork->child_count, printer->style->most_branches)
					     : fork->child_count;
}

/* A fractal graph accounts for all of a fork: this is what its branches leave over. */
static struct call_node remainder_of(const struct graph_printer *printer,
				     const struct call_node *fork)
{
	struct call_node rest = { .weight = fork->weight, .samples = fork->samples };

	if (printer->style->kind != GRAPH_FRACTAL || !fork->child_count)
		return (struct call_node){ 0 };
	for (uint32_t i = 0; i < branches_shown(printer, fork); i++) {
		rest.weight -= printer->tree.nodes.items[fork->first_child + i].weight;
		rest.samples -= printer->tree.nodes.items[fork->first_child + i].samples;
	}
	return rest;
}

/* Prints the names from a node down to the next fork, and enters that. */
static bool print_run(struct graph_printer *printer, size_t margin, const struct call_node *node)
{
	print_name(printer, node, '\n');
	for (const struct call_node *child; (child = sole_child(&printer->tree, node));
	     node = child) {
		print_indent(printer, margin, printer->path.count);
		print_name(printer, child, '\n');
	}
	return array_push(
		&printer->path,
		(struct graph_step){ .node = (uint32_t)(node - printer->tree.nodes.items) });
}

static int print_tree(struct graph_printer *printer)
{
	const struct call_node *nodes = printer->tree.nodes.items,
			       *trunk = sole_child(&printer->tree, nodes);
	size_t margin = trunk ? MARGIN + strlen("---") : MARGIN;

	if (trunk)
		output_printf(printer->out, "%*s|\n%*s---", MARGIN, "", MARGIN, "");
	if (trunk ? !print_run(printer, margin, trunk)
		  : !array_push(&printer->path, (struct graph_step){ 0 }))
		return -ENOMEM;
	while (printer->path.count && !printer->out->failure) {
		struct graph_step *step = &printer->path.items[printer->path.count - 1];
		const struct call_node *fork = &nodes[step->node];
		uint32_t shown = branches_shown(printer, fork), next = step->next++;
		struct call_node rest =
			next + 1 >= shown ? remainder_of(printer, fork) : (struct call_node){ 0 };

		if (next < shown) {
			open_branch(printer, margin, &nodes[fork->first_child + next],
				    next + 1 == shown && !rest.samples);
			if (!print_run(printer, margin, &nodes[fork->first_child + next]))
				return -ENOMEM;
			continue;
		}
		if (rest.samples) {
			open_branch(printer, margin, &rest, true);
			output_text(printer->out, "[...]\n");
		}
		printer->path.count--;
	}
	output_char(printer->out, '\n');
	return 0;
}

static int print_chain(struct graph_printer *printer, const uint32_t *parents, uint32_t end)
{
	const struct call_node *nodes = printer->tree.nodes.items;
	bool folded = printer->style->kind == GRAPH_FOLDED;

	for (uint32_t node = end; node; node = parents[node]) {
		if (!array_push(&printer->path, (struct graph_step){ .node = node }))
			return -ENOMEM;
	}
	output_repeat(printer->out, ' ', folded ? 0 : INDENT);
	print_value(printer, nodes[end].own_weight, nodes[end].own_samples, printer->total_weight);
	output_char(printer->out, folded ? ' ' : '\n');
	while (printer->path.count) {
		const struct call_node *node =
			&nodes[printer->path.items[--printer->path.count].node];

		output_repeat(printer->out, ' ', folded ? 0 : strlen("                "));
		print_name(printer, node, folded && printer->path.count ? ';' : '\n');
	}
	output_repeat(printer->out, '\n', !folded);
	return 0;
}

static int compare_ends(const void *left, const void *right, void *context)
{
	const struct call_node *nodes = context;
	uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
	int order = COMPARE(nodes[b].own_weight, nodes[a].own_weight);

	return order ? order : COMPARE(a, b);
}

static int print_chains(struct graph_printer *printer)
{
	struct call_node *nodes = printer->tree.nodes.items;
	size_t node_count = printer->tree.nodes.count, end_count = 0;
	uint32_t *parents = calloc(2 * node_count, sizeof(*parents)), *ends;
	int result = 0;

	if (!parents)
		return -ENOMEM;
	ends = parents + node_count;
	for (uint32_t node = 0; node < node_count; node++) {
		for (uint32_t i = 0; i < nodes[node].child_count; i++)
			parents[nodes[node].first_child + i] = node;
		if (nodes[node].own_samples && nodes[node].own_weight >= least_weight(printer))
			ends[end_count++] = node;
	}
	qsort_r(ends, end_count, sizeof(*ends), compare_ends, nodes);
	if (printer->style->most_branches)
		end_count = MIN(end_count, printer->style->most_branches);
	for (size_t i = 0; i < end_count && !result; i++)
		result = print_chain(printer, parents, ends[i]);
	free(parents);
	return result;
}

/* Each frame of a stack has a row, whose graph holds the frames below it. So the graphs grow with
 * the square of the depth, and a few kilobytes of deep stacks could fill a disk. */
static bool within_limit(struct graph_printer *printer)
{
	const uint64_t frames_always_allowed = 10 * 1000 * 1000, allowed_per_frame = 64;

	printer->frames_drawn += printer->tree.nodes.count;
	return printer->frames_drawn <=
	       frames_always_allowed + allowed_per_frame * printer->ranking->profile->frame_count;
}

int graph_print(struct graph_printer *printer, size_t place)
{
	const struct ranking *ranking = printer->ranking;
	enum graph_kind kind = printer->style->kind;
	int result;

	if (kind == GRAPH_NONE ||
	    ranking->rows.items[ranking->sorted.items[place]].total_weight < least_weight(printer))
		return 0;
	result = ranking->profile->stack_file ? take_tree(printer, place)
					      : build_tree(printer, place);
	if (result)
		return result;
	if (!within_limit(printer))
		return -E2BIG;
	if (!printer->tree.nodes.items[0].child_count)
		return 0;
	printer->path.count = 0;
	return kind == GRAPH_FLAT || kind == GRAPH_FOLDED ? print_chains(printer)
							  : print_tree(printer);
}

void graph_printer_free(struct graph_printer *printer)
{
	call_tree_free(&printer->tree);
	array_free(&printer->batch);
	array_free(&printer->batch_ends);
	array_free(&printer->path);
	forest_free(printer->forest);
	array_free(&printer->tree_numbers);
}
