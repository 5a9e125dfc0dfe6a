/* Mappings are kept in order in short chunks. An update then moves little however many there are,
 * and a fork copies only the pointers to the chunks. */
#include "symbols/space.h"

#include "base/array.h"

enum {
	CHUNK_MAPPINGS = 32
};

struct chunk {
	uint32_t references;
	uint32_t count; /* never zero between calls */
	struct mapping items[CHUNK_MAPPINGS];
};

struct space_mappings {
	ARRAY(struct chunk *) chunks;
	const struct mapping *last_found;
	uint64_t *versions;
};

struct position {
	size_t chunk;
	uint32_t item;
};

static void renew_version(struct space *space)
{
	space->version = ++*space->mappings->versions;
}

int space_init(struct space *space, uint64_t *versions)
{
	space->mappings = calloc(1, sizeof(*space->mappings));
	if (!space->mappings)
		return -ENOMEM;
	space->mappings->versions = versions;
	renew_version(space);
	return 0;
}

void space_clear(struct space *space)
{
	struct space_mappings *all = space->mappings;

	for (size_t i = 0; i < all->chunks.count; i++) {
		if (!--all->chunks.items[i]->references)
			free(all->chunks.items[i]);
	}
	array_free(&all->chunks);
	all->last_found = NULL;
	renew_version(space);
}

void space_release(struct space *space)
{
	if (space->mappings)
		space_clear(space);
	free(space->mappings);
	space->mappings = NULL;
}

int space_copy(struct space *space, const struct space *original)
{
	for (size_t i = 0; i < original->mappings->chunks.count; i++) {
		struct chunk *chunk = original->mappings->chunks.items[i];

		if (!array_push(&space->mappings->chunks, chunk))
			return -ENOMEM;
		chunk->references++;
	}
	return 0;
}

/* Returns the first mapping that ends after an address, or NULL and the position past the last. */
static struct mapping *seek(const struct space_mappings *all, uint64_t address, struct position *at)
{
	size_t low = 0, high = all->chunks.count;
	struct chunk *chunk;

	*at = (struct position){ 0 };
	if (!high)
		return NULL;
	for (high--; low < high;) {
		size_t middle = (low + high) / 2;

		chunk = all->chunks.items[middle];
		if (chunk->items[chunk->count - 1].end > address)
			high = middle;
		else
			low = middle + 1;
	}
	at->chunk = low;
	chunk = all->chunks.items[low];
	for (low = 0, high = chunk->count; low < high;) {
		size_t middle = (low + high) / 2;

		if (chunk->items[middle].end > address)
			high = middle;
		else
			low = middle + 1;
	}
	at->item = (uint32_t)low;
	return low < chunk->count ? &chunk->items[low] : NULL;
}

const struct mapping *space_find(struct space *space, uint64_t address)
{
	const struct mapping *found = space->mappings->last_found;
	struct position at;

	if (found && address >= found->start && address < found->end)
		return found;
	found = seek(space->mappings, address, &at);
	if (!found || found->start > address)
		return NULL;
	space->mappings->last_found = found;
	return found;
}

/* Returns a chunk that no other space shares, or NULL. */
static struct chunk *own_chunk(struct space_mappings *all, size_t index)
{
	struct chunk *shared = all->chunks.items[index], *copy;

	all->last_found = NULL;
	if (shared->references == 1)
		return shared;
	copy = malloc(sizeof(*copy));
	if (!copy)
		return NULL;
	*copy = *shared;
	copy->references = 1;
	shared->references--;
	all->chunks.items[index] = copy;
	return copy;
}

static struct chunk *add_chunk(struct space_mappings *all, size_t index)
{
	struct chunk *chunk;

	if (!array_reserve(&all->chunks, all->chunks.count + 1))
		return NULL;
	chunk = calloc(1, sizeof(*chunk));
	if (!chunk)
		return NULL;
	chunk->references = 1;
	memmove(all->chunks.items + index + 1, all->chunks.items + index,
		(all->chunks.count++ - index) * sizeof(chunk));
	all->chunks.items[index] = chunk;
	return chunk;
}

/* Adds a mapping that overlaps nothing. */
static int insert(struct space_mappings *all, const struct mapping *mapping)
{
	struct position at;
	struct chunk *chunk;

	seek(all, mapping->start, &at);
	chunk = all->chunks.count ? own_chunk(all, at.chunk) : add_chunk(all, 0);
	if (!chunk)
		return -ENOMEM;
	if (chunk->count == CHUNK_MAPPINGS) {
		struct chunk *upper = add_chunk(all, at.chunk + 1);

		if (!upper)
			return -ENOMEM;
		chunk->count = upper->count = CHUNK_MAPPINGS / 2;
		memcpy(upper->items, chunk->items + chunk->count, upper->count * sizeof(*mapping));
		if (at.item > chunk->count) {
			at.item -= chunk->count;
			chunk = upper;
		}
	}
	memmove(chunk->items + at.item + 1, chunk->items + at.item,
		(chunk->count++ - at.item) * sizeof(*mapping));
	chunk->items[at.item] = *mapping;
	return 0;
}

static void erase(struct space_mappings *all, struct position at)
{
	struct chunk *chunk = all->chunks.items[at.chunk];

	memmove(chunk->items + at.item, chunk->items + at.item + 1,
		(--chunk->count - at.item) * sizeof(*chunk->items));
	if (chunk->count)
		return;
	free(chunk);
	memmove(all->chunks.items + at.chunk, all->chunks.items + at.chunk + 1,
		(--all->chunks.count - at.chunk) * sizeof(struct chunk *));
}

static struct mapping part_from(const struct mapping *mapping, uint64_t start)
{
	struct mapping part = *mapping;

	part.start = start;
	part.image_offset = mapping_offset(mapping, start);
	return part;
}

static bool means_the_same(const struct mapping *a, const struct mapping *b)
{
	return a->image == b->image && a->executable == b->executable &&
	       mapping_offset(a, b->start) == b->image_offset;
}

static int make_room(struct space *space, const struct mapping *wanted)
{
	struct space_mappings *all = space->mappings;
	struct mapping *old;
	struct position at;

	while ((old = seek(all, wanted->start, &at)) && old->start < wanted->end) {
		struct mapping tail = part_from(old, wanted->end);
		struct chunk *chunk = own_chunk(all, at.chunk);

		if (!chunk)
			return -ENOMEM;
		old = &chunk->items[at.item];
		if (old->executable && !means_the_same(old, wanted))
			renew_version(space);
		if (old->start < wanted->start)
			old->end = wanted->start;
		else
			erase(all, at);
		if (tail.start < tail.end)
			return insert(all, &tail);
	}
	return 0;
}

int space_map(struct space *space, const struct mapping *mapping)
{
	int result;

	if (mapping->start >= mapping->end)
		return 0;
	result = make_room(space, mapping);
	return result ? result : insert(space->mappings, mapping);
}

int space_map_gaps(struct space *space, const struct mapping *mapping)
{
	for (uint64_t start = mapping->start; start < mapping->end;) {
		struct position at;
		const struct mapping *next = seek(space->mappings, start, &at);
		struct mapping gap = part_from(mapping, start);

		gap.end = next ? MIN(next->start, gap.end) : gap.end;
		start = next ? next->end : mapping->end;
		if (gap.start < gap.end && insert(space->mappings, &gap))
			return -ENOMEM;
	}
	return 0;
}

int space_unmap(struct space *space, uint64_t start, uint64_t end)
{
	return start < end ? make_room(space, &(struct mapping){ .start = start, .end = end }) : 0;
}
