#include "browse/outline.h"

#include "profile/forest.h"

enum {
	/* Branches below this part of their row are left out, which bounds the size of a tree. */
	LEAST_BRANCH_DIVISOR = 10000,
	HOT_BRANCH_DIVISOR = 50,
};

static bool rows_are_functions(const struct outline *outline)
{
	for (size_t i = 0; i < outline->plan.order.count; i++) {
		if (outline->plan.order.keys[i]->per_function)
			return true;
	}
	return false;
}

static uint32_t site_of(const struct sites *sites, const struct profile_stack *stack,
			const struct occurrence *found)
{
	return found->is_self ? site_outermost(sites, stack->self) : stack->sites[found->depth - 1];
}

/* Leaves *found NULL if the stack does not count for the row. */
static int find_row(struct outline *outline, const struct profile_stack *stack, uint32_t row,
		    const struct occurrence **found)
{
	struct ranking *ranking = &outline->ranking;

	*found = NULL;
	if (stack_context(outline->profile, stack)->event != outline->event)
		return 0;
	if (ranking_locate(ranking, stack))
		return -ENOMEM;
	for (size_t i = 0; i < ranking->occurrences.count && !*found; i++) {
		if (ranking->occurrences.items[i].row == row)
			*found = &ranking->occurrences.items[i];
	}
	return 0;
}

/* Of a recursive function, the callers start at the innermost call and the callees at the
 * outermost, so that both show the recursion. */
static struct call_piece cut_piece(const struct outline *outline, const struct profile_stack *stack,
				   const struct occurrence *found)
{
	const struct sites *sites = &outline->profile->sites;
	uint32_t function = sites->list.items[site_of(sites, stack, found)].function;

	for (uint32_t i = 0; rows_are_functions(outline) && i < stack->depth; i++) {
		uint32_t at = outline->callers ? i : stack->depth - 1 - i;

		if (sites->list.items[stack->sites[at]].function == function)
			return outline->callers ? (struct call_piece){ stack, at + 1, stack->depth }
						: (struct call_piece){ stack, 0, at };
	}
	if (outline->callers && !found->is_self)
		return (struct call_piece){ stack, found->depth - 1, stack->depth };
	return (struct call_piece){ stack, 0, found->depth };
}

struct row_cutter {
	struct outline *outline;
	uint32_t row;
};

/* Gives a stack's piece of the row to the forest, or without one to the outline's tree. */
static int cut_for_row(void *context, struct forest *forest, const struct profile_stack *stack)
{
	const struct row_cutter *cutter = context;
	const struct occurrence *found;
	struct call_piece piece;
	int result = find_row(cutter->outline, stack, cutter->row, &found);

	if (result || !found)
		return result;
	piece = cut_piece(cutter->outline, stack, found);
	if (forest)
		return forest_add(forest, 0, piece);
	return array_push(&cutter->outline->tree.pieces, piece) ? 0 : -ENOMEM;
}

static int build_tree(struct outline *outline, uint32_t row, struct call_tree_shape shape)
{
	const struct sonde_profile *profile = outline->profile;
	struct row_cutter cutter = { outline, row };
	struct forest_plan plan = { .profile = profile,
				    .event = outline->event,
				    .tree_count = 1,
				    .weight = (double)outline->ranking.rows.items[row].total_weight,
				    .shape = shape,
				    .cut = cut_for_row,
				    .context = &cutter };
	struct forest *forest = NULL;
	int result = 0;

	if (profile->stack_file) {
		result = forest_grow(&plan, &forest) ?: forest_take(forest, 0, &outline->tree);
		forest_free(forest);
		return result;
	}
	outline->tree.pieces.count = 0;
	for (size_t i = 0; i < profile->stacks.count && !result; i++)
		result = cut_for_row(&cutter, NULL, profile->stacks.items[i]);
	return result ?: call_tree_build(&outline->tree, &profile->sites, &shape);
}

/* Returns the nodes under a row, or NULL on failure. */
static const struct call_node *tree_of(struct outline *outline, uint32_t row)
{
	const struct call_node *nodes = table_get_pointer(&outline->trees, row, 0);
	double least = (double)outline->total_weight * MIN(outline->percent_limit, 100) / 100;
	struct call_tree_shape shape = {
		.callee_first = outline->callers,
		.least_weight =
			outline->ranking.rows.items[row].total_weight / LEAST_BRANCH_DIVISOR,
	};

	if (nodes)
		return nodes;
	shape.least_weight = MAX(shape.least_weight, (uint64_t)MIN(least, 0x1p63));
	if (build_tree(outline, row, shape))
		return NULL;
	nodes = arena_copy(&outline->tree_memory, outline->tree.nodes.items,
			   outline->tree.nodes.count * sizeof(*nodes));
	return nodes && table_put_pointer(&outline->trees, row, 0, nodes) ? nodes : NULL;
}

static uint64_t extend_key(uint64_t key, const char *name)
{
	return hash_pair(key, hash_bytes(name, strlen(name)));
}

static struct outline_line child_line(const struct outline *outline,
				      const struct outline_line *parent,
				      const struct call_node *node, bool last)
{
	const struct function *function = &outline->profile->sites.functions.items[node->function];
	struct outline_line line = {
		.key = extend_key(parent->key + function->offset, function->name ?: ""),
		.row = parent->row,
		.depth = parent->depth + 1,
		.node = node,
		.guides = parent->guides & ~(1ULL << parent->depth % OUTLINE_GUIDES),
		.opens = node->child_count,
	};

	line.guides |= (uint64_t)!last << parent->depth % OUTLINE_GUIDES;
	return line;
}

/* Adds a row and all that is open under it. Branches that reach `hot_weight` are opened. */
static int add_lines(struct outline *outline, struct outline_line first, uint64_t hot_weight)
{
	ARRAY(struct outline_line) waiting = { 0 };
	bool done = array_push(&waiting, first);

	while (done && waiting.count) {
		struct outline_line line = waiting.items[--waiting.count];
		const struct call_node *nodes = NULL, *fork = NULL;

		if (hot_weight && line.node && line.opens && line.node->weight >= hot_weight)
			done = table_put(&outline->open, line.key, 0, 1);
		line.is_open = line.opens && table_get(&outline->open, line.key, 0);
		if (line.is_open) {
			nodes = tree_of(outline, line.row);
			fork = line.node ?: nodes;
			done = done && nodes;
			line.opens = nodes && fork->child_count;
		}
		done = done && array_push(&outline->lines, line);
		for (uint32_t i = nodes ? fork->child_count : 0; done && i--;)
			done = array_push(&waiting,
					  child_line(outline, &line, &nodes[fork->first_child + i],
						     i + 1 == fork->child_count));
	}
	array_free(&waiting);
	return done ? 0 : -ENOMEM;
}

int outline_list(struct outline *outline)
{
	const struct ranking *ranking = &outline->ranking;

	outline->lines.count = 0;
	for (size_t i = 0; i < ranking->sorted.count; i++) {
		struct outline_line line = { .row = ranking->sorted.items[i],
					     .opens = outline->has_stacks };
		const struct ranking_row *row = &ranking->rows.items[line.row];
		bool matches = !outline->filter[0];

		if (100 * (double)row->total_weight <
		    outline->percent_limit * (double)outline->total_weight)
			break;
		for (size_t key = 0; key < outline->plan.order.count; key++) {
			const char *text = ranking_column(ranking, row, key);

			line.key = extend_key(line.key, text);
			matches = matches || strcasestr(text, outline->filter);
		}
		if (matches && add_lines(outline, line, 0))
			return -ENOMEM;
	}
	return 0;
}

int outline_rank(struct outline *outline, const struct sonde_profile *profile)
{
	static const struct profile_event none;
	const struct profile_event *event = outline->event < profile->events.count
						    ? &profile->events.items[outline->event]
						    : &none;

	ranking_free(&outline->ranking);
	table_clear(&outline->trees);
	arena_free(&outline->tree_memory);
	outline->lines.count = 0;
	outline->profile = profile;
	outline->has_stacks = false;
	for (int verdict = VERDICT_COMPLETE; verdict < VERDICT_COUNT; verdict++)
		outline->has_stacks |= event->verdicts[verdict] > 0;
	outline->total_weight = outline->relative ? event->kept_weight : event->weight;
	outline->used_plan = outline->plan;
	outline->used_plan.children &= outline->has_stacks;
	return ranking_build(&outline->ranking, profile, outline->event, &outline->used_plan)
		       ?: outline_list(outline);
}

int outline_set_open(struct outline *outline, size_t line, bool open)
{
	uint64_t key = outline->lines.items[line].key;

	if (!open)
		table_remove(&outline->open, key, 0);
	else if (!table_put(&outline->open, key, 0, 1))
		return -ENOMEM;
	return outline_list(outline);
}

int outline_open_hot(struct outline *outline, size_t line)
{
	struct outline_line first = outline->lines.items[line];
	uint64_t weight = first.node ? first.node->weight
				     : outline->ranking.rows.items[first.row].total_weight;

	if (!table_put(&outline->open, first.key, 0, 1))
		return -ENOMEM;
	return add_lines(outline, first, weight / HOT_BRANCH_DIVISOR + 1) ?: outline_list(outline);
}

struct site_search {
	struct outline *outline;
	const struct outline_line *line;
	uint32_t best;
	uint64_t best_weight;
};

static int seek_site(void *context, const struct profile_stack *stack)
{
	struct site_search *search = context;
	const struct sites *sites = &search->outline->profile->sites;
	const struct call_node *node = search->line->node;
	const struct occurrence *found;

	if (stack->weight <= search->best_weight)
		return 0;
	if (find_row(search->outline, stack, search->line->row, &found))
		return -ENOMEM;
	for (uint32_t depth = 0; found && depth < stack->depth; depth++) {
		uint32_t site = node ? stack->sites[depth] : site_of(sites, stack, found);

		if (!node || sites->list.items[site].function == node->function) {
			search->best = site;
			search->best_weight = stack->weight;
			break;
		}
	}
	return 0;
}

/* An inlined function may be in many others. That of its heaviest stack stands for them, or of the
 * heaviest part of one if the stacks are in a file. */
int outline_function(struct outline *outline, size_t line, uint32_t *function)
{
	const struct sites *sites = &outline->profile->sites;
	struct site_search search = { outline, &outline->lines.items[line], SITE_TRUNCATED, 0 };
	int result = profile_each_stack(outline->profile, seek_site, &search);

	*function = sites->list.items[site_outermost(sites, search.best)].function;
	return result;
}

void outline_free(struct outline *outline)
{
	ranking_free(&outline->ranking);
	array_free(&outline->lines);
	table_free(&outline->open);
	table_free(&outline->trees);
	arena_free(&outline->tree_memory);
	call_tree_free(&outline->tree);
}
