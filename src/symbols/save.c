/* Noting the addresses that a recording holds, and writing their symbols. */
#include "base/radix.h"
#include "symbols/jit.h"
#include "symbols/saved.h"
#include "wire/callchain.h"

enum {
	RECENT_MARKS = 16384
};

struct marks {
	struct table offsets; /* a set of (image index, offset) */
	struct {
		uint64_t space_version;
		uint64_t address;
	} recent[RECENT_MARKS];
};

static int add_mark(struct marks *marks, struct space *space, uint64_t address, size_t slot)
{
	const struct mapping *mapping = space_find(space, address);
	struct image *image = mapping ? mapping->image : NULL;

	if (!image || image->info.kind == IMAGE_OTHER)
		return 0;
	if (!table_put(&marks->offsets, image->info.index, mapping_offset(mapping, address), 1))
		return -ENOMEM;
	image->info.marked = true;
	if (image->info.kind == IMAGE_JIT)
		jit_secure(image);
	if (mapping->executable) {
		marks->recent[slot].space_version = space->version;
		marks->recent[slot].address = address;
	}
	return 0;
}

static inline int mark(struct marks *marks, struct space *space, uint64_t address)
{
	size_t slot;

	if (!space)
		return 0;
	slot = hash_pair(address, space->version) % RECENT_MARKS;
	if (marks->recent[slot].address == address &&
	    marks->recent[slot].space_version == space->version)
		return 0;
	return add_mark(marks, space, address, slot);
}

static int mark_callchain(struct machine *machine, struct space *user, struct space *space,
			  const struct sonde_sample *sample)
{
	bool exact = true;
	int result = 0;

	for (uint32_t i = 0; i < sample->callchain_count && !result; i++) {
		uint64_t entry = sample->callchain[i];

		if (!callchain_is_marker(entry))
			result = mark(machine->marks, space, entry - !exact);
		else if (entry == (uint64_t)PERF_CONTEXT_KERNEL)
			space = &machine->kernel_space;
		else
			space = entry == (uint64_t)PERF_CONTEXT_USER ? user : NULL;
		exact = callchain_is_marker(entry);
	}
	return result;
}

/* A branch does not say which side of the kernel its ends are on. */
static int mark_branch_end(struct machine *machine, struct space *user, uint64_t address)
{
	return mark(machine->marks, space_find(user, address) ? user : &machine->kernel_space,
		    address);
}

int machine_mark_sample(struct machine *machine, const struct sonde_sample *sample)
{
	struct task *task = machine_task(machine, sample->pid, sample->tid);
	uint16_t mode = sample->misc & PERF_RECORD_MISC_CPUMODE_MASK;
	struct space *space = NULL;
	int result;

	if (!machine->marks)
		machine->marks = calloc(1, sizeof(*machine->marks));
	if (!task || !machine->marks)
		return -ENOMEM;
	if (mode == PERF_RECORD_MISC_KERNEL)
		space = &machine->kernel_space;
	else if (mode == PERF_RECORD_MISC_USER || mode == PERF_RECORD_MISC_CPUMODE_UNKNOWN)
		space = task->space;
	result = mark(machine->marks, space, sample->ip)
			 ?: mark_callchain(machine, task->space, space, sample);
	for (uint32_t i = 0; i < sample->branch_count && !result; i++)
		result = mark_branch_end(machine, task->space, sample->branches[i].from)
				 ?: mark_branch_end(machine, task->space, sample->branches[i].to);
	return result;
}

void marks_free(struct marks *marks)
{
	if (marks)
		table_free(&marks->offsets);
	free(marks);
}

/* The symbols to write for one image. A span whose item is UNNAMED stands for a gap. */
struct selection {
	const struct symtab *table;
	ARRAY(struct span) spans;
	struct table chosen;  /* a set of items */
	uint64_t covered_end; /* a timed span that starts before this is chosen, or ends too soon */
};

#define UNNAMED UINT32_MAX

static bool choose(struct selection *selection, const struct span *span)
{
	return table_get(&selection->chosen, span->item, 0) ||
	       (table_put(&selection->chosen, span->item, 0, 1) &&
		array_push(&selection->spans, *span));
}

/* Places must come in ascending order. */
static bool select_place(struct selection *selection, struct image *image, uint64_t offset)
{
	const struct symtab *table = selection->table;
	const struct span *span;
	uint64_t address;

	if (!image_table_address(image, offset, &address))
		return true;
	span = symtab_find(table, &image->machine->names, address, 0);
	/* A gap spares reports a search, but only a table that was read can show one. */
	if (!span)
		return (image->state != IMAGE_OK && image->state != IMAGE_STRIPPED) ||
		       array_push(&selection->spans, (struct span){ .start = address,
								    .end = address + 1,
								    .item = UNNAMED });
	if (!table->timed)
		return choose(selection, span);
	for (span = spans_first(&table->spans, address);
	     span && span->start >= selection->covered_end;
	     span = spans_next(&table->spans, span, address)) {
		if (!choose(selection, span))
			return false;
	}
	selection->covered_end = address + 1;
	return true;
}

static int compare_items(const void *left, const void *right)
{
	return COMPARE(((const struct span *)left)->item, ((const struct span *)right)->item);
}

static void add_bytes(struct buffer *out, const void *bytes, size_t size_bytes)
{
	buffer_add_uleb128(out, size_bytes);
	buffer_add(out, bytes, size_bytes);
}

static void add_identity(struct buffer *out, const struct image *image)
{
	const struct identity *identity = &image->identity;

	buffer_add_string(out, identity->path);
	add_bytes(out, identity->build_id.bytes, identity->build_id.size_bytes);
	buffer_add_uleb128(out, identity->major);
	buffer_add_uleb128(out, identity->minor);
	buffer_add_uleb128(out, identity->inode);
	buffer_add_uleb128(out, identity->variant);
	buffer_add_uleb128(out, image->replaces_another ? image->since_ns : 0);
}

static void add_layout(struct buffer *out, const struct image *image)
{
	bool whole = image->info.kind == IMAGE_VDSO && image->binary.memory;

	buffer_add_uleb128(out, image->segments.all.count);
	for (size_t i = 0; i < image->segments.all.count; i++) {
		buffer_add_uleb128(out, image->segments.all.items[i].offset);
		buffer_add_uleb128(out, image->segments.all.items[i].address);
		buffer_add_uleb128(out, image->segments.all.items[i].size_bytes);
	}
	add_bytes(out, image->binary.memory, whole ? (size_t)image->binary.status.st_size : 0);
}

static void add_symbols(struct buffer *out, struct selection *selection)
{
	static const struct symtab_entry gap = { .name = "" };
	uint64_t previous = 0;

	if (selection->table->later_wins)
		array_sort(&selection->spans, compare_items);
	buffer_add_uleb128(out, selection->table->later_wins ? SAVED_FLAG_LATER_WINS : 0);
	buffer_add_uleb128(out, selection->spans.count);
	for (size_t i = 0; i < selection->spans.count; i++) {
		const struct span *span = &selection->spans.items[i];
		const struct symtab_entry *entry =
			span->item == UNNAMED ? &gap : symtab_entry(selection->table, span);

		buffer_add_uleb128(out, span->start - previous);
		buffer_add_uleb128(out, span->end - span->start);
		buffer_add_uleb128(out, entry->since_ns);
		buffer_add_string(out, entry->name);
		previous = span->start;
	}
}

static void save_image(struct buffer *out, struct image *image, const struct image_place *places,
		       size_t count)
{
	struct symtab partial = { 0 };
	struct selection selection = { .table = &partial };
	struct buffer record = { 0 };

	if (count && image->info.kind == IMAGE_KERNEL && !image->symbols_sought)
		kernel_symbols_load(image, (struct image_places){ places, count }, &partial);
	else if (count)
		selection.table = image_symtab(image);
	if (count && image->info.kind == IMAGE_JIT)
		jit_symbols_load(image);
	for (size_t i = 0; i < count && !out->failed; i++)
		out->failed = !select_place(&selection, image, places[i].offset);

	add_identity(&record, image);
	buffer_add_uleb128(&record, image->state);
	add_bytes(&record, image->info.build_id.bytes, image->info.build_id.size_bytes);
	add_layout(&record, image);
	add_symbols(&record, &selection);
	out->failed |= record.failed;
	add_bytes(out, record.bytes, record.size_bytes);

	buffer_free(&record);
	array_free(&selection.spans);
	table_free(&selection.chosen);
	symtab_free(&partial);
}

int machine_save_symbols(struct machine *machine, struct buffer *out)
{
	const struct table *marked =
		machine->marks ? &machine->marks->offsets : &(struct table){ 0 };
	struct image_place *places = calloc(marked->count + 1, sizeof(*places));
	size_t count = 0, end = 0;

	if (!places)
		return -ENOMEM;
	for (size_t i = 0; i < marked->capacity; i++) {
		if (marked->slots[i].value)
			places[count++] = (struct image_place){ marked->slots[i].key,
								marked->slots[i].subkey };
	}
	if (!radix_sort(places, count, sizeof(*places), offsetof(struct image_place, offset)) ||
	    !radix_sort(places, count, sizeof(*places), offsetof(struct image_place, image))) {
		free(places);
		return -ENOMEM;
	}

	buffer_add(out, SAVED_MAGIC, SAVED_MAGIC_BYTES);
	buffer_add_uleb128(out, SAVED_VERSION);
	for (size_t i = 0; i < machine->images.count; i++) {
		struct image *image = machine->images.items[i];
		size_t first = end;

		while (end < count && places[end].image == i)
			end++;
		/* A replacement is listed even without symbols, to end those of the build before.
		 */
		if (end > first || image->replaces_another)
			save_image(out, image, places + first, end - first);
	}
	free(places);
	return out->failed ? -ENOMEM : 0;
}
