#include "trace/labels.h"

/* Keeps the keys of shared labels apart from those of single blocks, which hold a size. */
#define SHARED_KEY (1ULL << 63)

static uint32_t intern(struct trace_labels *labels, uint64_t key, uint64_t subkey,
		       struct trace_label label)
{
	uint64_t number = table_get(&labels->index, key, subkey);

	if (number)
		return (uint32_t)number;
	if (!array_extend(&labels->list, 1) || !array_push(&labels->list, label) ||
	    !table_put(&labels->index, key, subkey, labels->list.count - 1))
		return LABEL_NONE;
	return (uint32_t)labels->list.count - 1;
}

static bool holds(const struct symbol *symbol, uint64_t offset)
{
	return symbol && offset - symbol->offset < symbol->size_bytes;
}

static int find_function(struct trace_labels *labels, struct image *image, uint64_t offset)
{
	const struct symbol *symbol;
	uint64_t known;

	if (image == labels->last_image && labels->last_is_plain &&
	    holds(labels->last_symbol, offset))
		return 0;
	symbol = image ? image_symbol(image, offset, 0) : NULL;
	known = table_get(&labels->functions, (uintptr_t)symbol, 0);
	if (symbol && !known) {
		known = 2 * (labels->functions.count + 1) +
			(image_symbol(image, symbol->offset + symbol->size_bytes - 1, 0) == symbol);
		if (!table_put(&labels->functions, (uintptr_t)symbol, 0, known))
			return -ENOMEM;
	}
	labels->last_image = image;
	labels->last_symbol = symbol;
	labels->last_label = LABEL_NONE;
	labels->last_function = (uint32_t)(known / 2);
	labels->last_is_plain = known % 2;
	return 0;
}

/* Zero where there is no debug information. Function names are interned. */
static uint64_t hash_inlining(struct image *image, uint64_t offset)
{
	struct source_frame frames[SOURCE_FRAMES_MAX];
	size_t count = image_source(image, offset, false, frames);
	uint64_t hash = count;

	for (size_t i = 0; i < count; i++)
		hash = hash_pair(hash, (uintptr_t)frames[i].function);
	return hash;
}

static bool is_uniform(struct trace_labels *labels, const struct trace_block *block,
		       uint64_t *inlining)
{
	const struct mapping *mapping = block->cookie;
	uint64_t offset = mapping_offset(mapping, block->start);
	unsigned int stride = block->isa == TRACE_T32 ? 2 : 4;

	if (labels->by_address || !labels->last_is_plain ||
	    !holds(labels->last_symbol, offset + block->size_bytes - 1))
		return false;
	*inlining = labels->by_inlining ? hash_inlining(mapping->image, offset) : 0;
	for (uint32_t at = stride; *inlining && at < block->size_bytes; at += stride) {
		if (hash_inlining(mapping->image, offset + at) != *inlining)
			return false;
	}
	return true;
}

static bool shares_label(const struct trace_labels *labels, const struct mapping *mapping,
			 uint64_t address, uint64_t inlining)
{
	uint64_t offset = mapping_offset(mapping, address);

	return address < mapping->end && holds(labels->last_symbol, offset) &&
	       (!inlining || hash_inlining(mapping->image, offset) == inlining);
}

static void look_ahead(const struct trace_labels *labels, const struct trace_block *block,
		       uint64_t inlining, struct block_label *assigned)
{
	assigned->shared = true;
	assigned->same_after =
		shares_label(labels, block->cookie, block->start + block->size_bytes, inlining);
	if (block->ending & TRACE_END_DIRECT)
		assigned->same_if_taken =
			shares_label(labels, block->cookie, block->target, inlining);
	else if (!(block->ending & TRACE_END_INDIRECT))
		assigned->same_if_taken = assigned->same_after;
}

static int assign(struct trace_labels *labels, const struct trace_block *block,
		  struct block_label *assigned)
{
	const struct mapping *mapping = block->cookie;
	struct trace_label label = { .mapping = mapping,
				     .address = block->start,
				     .isa = block->isa };
	uint64_t offset = mapping_offset(mapping, block->start), inlining;
	const struct symbol *symbol;

	if (find_function(labels, mapping->image, offset))
		return -ENOMEM;
	symbol = labels->last_symbol;
	*assigned = (struct block_label){ .function = labels->last_function,
					  .at_entry = symbol && symbol->offset == offset,
					  .kernel = mapping_is_kernel(mapping) };
	if (!is_uniform(labels, block, &inlining)) {
		label.instructions = block->instructions;
		label.size_bytes = block->size_bytes;
		assigned->label = intern(labels, offset,
					 hash_pair((uintptr_t)mapping->image,
						   block->size_bytes * 4ULL + block->isa) &
						 ~SHARED_KEY,
					 label);
		return assigned->label ? 0 : -ENOMEM;
	}
	look_ahead(labels, block, inlining, assigned);
	if (inlining || !labels->last_label) {
		assigned->label = intern(labels, (uintptr_t)symbol, inlining | SHARED_KEY, label);
		labels->last_label = inlining ? LABEL_NONE : assigned->label;
	} else {
		assigned->label = labels->last_label;
	}
	return assigned->label ? 0 : -ENOMEM;
}

int trace_labels_assign(struct trace_labels *labels, const struct trace_block *blocks, size_t count,
			struct block_label *assigned)
{
	int result = 0;

	pthread_mutex_lock(&labels->capture->lock);
	for (size_t i = 0; i < count && !result; i++) {
		if (blocks[i].cookie)
			result = assign(labels, &blocks[i], &assigned[i]);
		else
			assigned[i] = (struct block_label){ 0 };
	}
	pthread_mutex_unlock(&labels->capture->lock);
	return result;
}

void trace_labels_free(struct trace_labels *labels)
{
	array_free(&labels->list);
	table_free(&labels->index);
	table_free(&labels->functions);
}
