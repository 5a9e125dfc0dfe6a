/* LLVM's sample profile, as text. A place is a line, counted from the function's own, and a
 * discriminator.
 *
 *	FUNCTION:TOTAL:ENTRIES
 *	 PLACE: COUNT [CALLEE:COUNT]...
 *	 PLACE: INLINED_FUNCTION:TOTAL
 *	  PLACE: COUNT
 */
#include <inttypes.h>

#include "export/executed.h"

enum {
	LINE_OFFSET_MASK = 0xffff,
	/* A component of one of LLVM's discriminators is 1 bit for zero, or else 7 or 14 bits. */
	COMPONENT_IS_ZERO = 1 << 0,
	COMPONENT_IS_LONG = 1 << 6,
	COMPONENT_LOW_MASK = 0x1f,
	COMPONENT_HIGH_MASK = 0xfe0,
	COMPONENT_SHORT_BITS = 7,
	COMPONENT_LONG_BITS = 14,
};

/* In the order in which they are written. */
enum node_kind {
	NODE_LINE,
	NODE_BODY,   /* of a function, or under another body of one that was inlined there */
	NODE_TARGET, /* under a line */
};

struct node {
	const char *name; /* NULL for a line */
	uint64_t count;	  /* for a body, the sum of all lines below it */
	uint64_t entries;
	uint32_t parent;
	uint32_t line_offset, discriminator;
	uint32_t first_child; /* in `order` */
	enum node_kind kind;
};

struct sample_tree {
	struct executed executed;
	ARRAY(struct node)
	nodes; /* the first is the root, and parents come before their children */
	struct table index, counted_entries;
	uint32_t *order;
	bool lacks_function_lines;
};

static uint32_t take_component(uint32_t *discriminator)
{
	uint32_t bits = *discriminator;

	if (bits & COMPONENT_IS_ZERO) {
		*discriminator >>= 1;
		return 0;
	}
	*discriminator >>= bits & COMPONENT_IS_LONG ? COMPONENT_LONG_BITS : COMPONENT_SHORT_BITS;
	return (bits >> 1 & COMPONENT_LOW_MASK) |
	       (bits & COMPONENT_IS_LONG ? bits >> 2 & COMPONENT_HIGH_MASK : 0);
}

/* LLVM looks a place up by the first component. The second says for how many rounds of an unrolled
 * or vectorised loop the instruction stands. */
static struct node place_of(const struct source_frame *frame, uint32_t *copies)
{
	uint32_t rest = frame->discriminator;
	struct node place = { .line_offset =
				      (frame->line - frame->function_line) & LINE_OFFSET_MASK,
			      .discriminator = frame->by_llvm ? take_component(&rest) : rest };

	*copies = frame->by_llvm ? take_component(&rest) ?: 1 : 1;
	return place;
}

/* Returns the node's index, or zero when out of memory. */
static uint32_t find_node(struct sample_tree *tree, struct node wanted)
{
	uint64_t key = (uint64_t)wanted.parent << 32 | wanted.discriminator;
	uint64_t subkey = hash_pair((uintptr_t)wanted.name, wanted.line_offset), index;

	for (; (index = table_get(&tree->index, key, subkey)); subkey++) {
		if (tree->nodes.items[index].name == wanted.name &&
		    tree->nodes.items[index].line_offset == wanted.line_offset)
			return (uint32_t)index;
	}
	index = tree->nodes.count;
	return array_push(&tree->nodes, wanted) && table_put(&tree->index, key, subkey, index)
		       ? (uint32_t)index
		       : 0;
}

static bool can_be_placed(struct sample_tree *tree, const struct source_frame *frames, size_t count)
{
	for (size_t i = 0; i < count; i++) {
		if (!frames[i].linkage_name || !frames[i].function_line) {
			tree->lacks_function_lines = true;
			return false;
		}
		if (!frames[i].line || strchr(frames[i].linkage_name, ' '))
			return false;
	}
	return count;
}

static uint32_t find_function(struct sample_tree *tree, const struct source_frame *frame)
{
	return find_node(tree, (struct node){ .name = frame->linkage_name, .kind = NODE_BODY });
}

static uint32_t find_line(struct sample_tree *tree, const struct source_frame *frames, size_t count,
			  uint32_t *copies)
{
	uint32_t node = find_function(tree, &frames[count - 1]);

	while (node && count--) {
		struct node child = place_of(&frames[count], copies);

		child.parent = node;
		child.kind = count ? NODE_BODY : NODE_LINE;
		child.name = count ? frames[count - 1].linkage_name : NULL;
		node = find_node(tree, child);
	}
	return node;
}

/* Clones of a function, and static functions of one name, share a profile. */
static int add_entries(struct sample_tree *tree, const struct source_frame *outermost)
{
	uint32_t function;

	if (table_get(&tree->counted_entries, outermost->entry_offset, 0))
		return 0;
	function = find_function(tree, outermost);
	if (!function || !table_put(&tree->counted_entries, outermost->entry_offset, 0, 1))
		return -ENOMEM;
	tree->nodes.items[function].entries +=
		executed_entries(&tree->executed, outermost->entry_offset);
	return 0;
}

static int add_piece(void *context, const struct executed_piece *piece)
{
	struct sample_tree *tree = context;
	uint32_t line, copies;

	if (!can_be_placed(tree, piece->frames, piece->frame_count))
		return 0;
	line = find_line(tree, piece->frames, piece->frame_count, &copies);
	if (!line)
		return -ENOMEM;
	tree->nodes.items[line].count = MAX(tree->nodes.items[line].count, piece->count * copies);
	return add_entries(tree, &piece->frames[piece->frame_count - 1]);
}

static int add_call(struct sample_tree *tree, const struct executed_branch *branch)
{
	struct image *image = tree->executed.module->image;
	struct source_frame frames[SOURCE_FRAMES_MAX];
	struct node target = { .kind = NODE_TARGET };
	uint32_t node, copies;
	size_t count;

	if (branch->from == EXECUTED_ELSEWHERE || !executed_enters(&tree->executed, branch))
		return 0;
	count = image_source(image, branch->to, true, frames);
	/* The cold part of a function has a symbol of its own, but is not its entry. */
	if (!count || !frames[count - 1].linkage_name ||
	    frames[count - 1].entry_offset != branch->to ||
	    strchr(frames[count - 1].linkage_name, ' '))
		return 0;
	target.name = frames[count - 1].linkage_name;
	count = image_source(image, branch->from, true, frames);
	if (!can_be_placed(tree, frames, count))
		return 0;
	target.parent = find_line(tree, frames, count, &copies);
	node = target.parent ? find_node(tree, target) : 0;
	if (!node)
		return -ENOMEM;
	tree->nodes.items[node].count += branch->count;
	return 0;
}

/* Functions and targets come by weight, and the rest by place. */
static int compare_nodes(const void *left, const void *right, void *context)
{
	const struct node *nodes = context;
	const struct node *a = &nodes[*(const uint32_t *)left],
			  *b = &nodes[*(const uint32_t *)right];
	int order = COMPARE(a->parent, b->parent) ?: COMPARE(a->kind, b->kind);

	order = order ?: COMPARE(a->line_offset, b->line_offset);
	order = order ?: COMPARE(a->discriminator, b->discriminator);
	order = order ?: COMPARE(b->count, a->count);
	return order || !a->name ? order : strcmp(a->name, b->name);
}

static int arrange(struct sample_tree *tree)
{
	struct node *nodes = tree->nodes.items;
	uint32_t count = (uint32_t)tree->nodes.count;

	tree->order = calloc(count, sizeof(*tree->order));
	if (!tree->order)
		return -ENOMEM;
	for (uint32_t i = count; --i;) {
		tree->order[i] = i;
		if (nodes[i].kind != NODE_TARGET)
			nodes[nodes[i].parent].count += nodes[i].count;
	}
	qsort_r(tree->order + 1, count - 1, sizeof(*tree->order), compare_nodes, nodes);
	for (uint32_t i = count; --i;)
		nodes[nodes[tree->order[i]].parent].first_child = i;
	return 0;
}

static void write_place(struct output *out, const struct node *node, size_t depth)
{
	output_char(out, '\n');
	output_repeat(out, ' ', depth);
	output_decimal(out, node->line_offset, 0);
	if (node->discriminator)
		output_printf(out, ".%" PRIu32, node->discriminator);
	output_char(out, ':');
}

static void write_children(struct output *out, const struct sample_tree *tree, uint32_t parent,
			   size_t depth)
{
	const struct node *nodes = tree->nodes.items;

	for (uint32_t at = nodes[parent].first_child;
	     at && at < tree->nodes.count && nodes[tree->order[at]].parent == parent; at++) {
		const struct node *node = &nodes[tree->order[at]];

		if (depth && node->kind != NODE_TARGET)
			write_place(out, node, depth);
		if (depth)
			output_char(out, ' ');
		if (node->name) {
			output_text(out, node->name);
			output_char(out, ':');
		}
		output_decimal(out, node->count, 0);
		if (!depth)
			output_printf(out, ":%" PRIu64, node->entries);
		write_children(out, tree, tree->order[at], depth + 1);
		if (!depth)
			output_char(out, '\n');
	}
}

static int build_tree(struct sample_tree *tree, const struct export_job *job)
{
	int result = executed_init(&tree->executed, job);

	if (!result && !array_extend(&tree->nodes, 1))
		result = fail_memory(job->error);
	if (!result)
		result = executed_visit(&tree->executed, false, add_piece, tree, job->error);
	if (result)
		return result;
	for (size_t i = 0; i < tree->executed.branches.count; i++) {
		if (add_call(tree, &tree->executed.branches.items[i]))
			return fail_memory(job->error);
	}
	if (tree->nodes.count > 1)
		return arrange(tree) ? fail_memory(job->error) : 0;
	result = fail(job->error, ENODATA, "the code that ran in %s has no %s",
		      tree->executed.module->path,
		      tree->lacks_function_lines ? "lines for its functions" : "source lines");
	error_remedy(job->error, "build it with -g -fdebug-info-for-profiling");
	return result;
}

int export_llvm_sample(const struct export_job *job)
{
	struct sample_tree tree = { 0 };
	int result = build_tree(&tree, job);

	if (!result)
		write_children(job->out, &tree, 0, 0);
	executed_free(&tree.executed);
	array_free(&tree.nodes);
	table_free(&tree.index);
	table_free(&tree.counted_entries);
	free(tree.order);
	return result;
}
