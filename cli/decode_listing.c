/* The formats of `sonde decode` that list things: ranges, instructions and packets. */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "decode.h"

enum {
	LINE_BYTES = 1024,
	TEXT_BYTES = 64 * 1024,
	PACKET_BYTES_SHOWN = 32,
	DISASSEMBLY_WIDTH = 40,
	/* Lines that are not counted, such as timestamps, must not pile up without end either. */
	UNCOUNTED_LINES_MAX = 4096,
};

/* A range, or else a finished line. */
struct entry {
	struct sonde_trace_range range;
	uint32_t space;
	uint32_t weight; /* how much of --last it uses */
	char *line;
};

/* The latest entries of one source, as a ring. */
struct tail {
	struct entry *entries;
	size_t first, count, capacity;
	uint64_t weight;
};

struct listing {
	struct sonde_trace *trace;
	struct sonde_error *error;
	bool instructions;
	uint32_t last_flags; /* of the latest range */
	uint64_t last;
	struct tail *tails;
	size_t used_bytes;
	char text[TEXT_BYTES];
};

static int fail_with(struct sonde_error *error, int code, const char *what)
{
	*error = (struct sonde_error){ .code = code };
	snprintf(error->message, sizeof(error->message), "%s: %s", what, strerror(code));
	return -code;
}

static int flush(struct listing *listing)
{
	size_t size_bytes = listing->used_bytes;

	listing->used_bytes = 0;
	if (fwrite(listing->text, 1, size_bytes, stdout) == size_bytes)
		return 0;
	return fail_with(listing->error, errno ? errno : EIO, "cannot write to standard output");
}

/* There is always room for one line. */
static int end_line(struct listing *listing, char *end)
{
	*end++ = '\n';
	listing->used_bytes = (size_t)(end - listing->text);
	return listing->used_bytes > TEXT_BYTES - 4 * LINE_BYTES ? flush(listing) : 0;
}

/* These write without printf, which would take most of the time, and return the end. */
static char *put_number(char *out, uint64_t value, unsigned int base)
{
	char digits[20], *next = digits;

	do
		*next++ = "0123456789abcdef"[value % base];
	while (value /= base);
	while (next != digits)
		*out++ = *--next;
	return out;
}

static char *put_hex(char *out, uint64_t value)
{
	out = put_number(out, value, 16);
	*out = ' ';
	return out + 1;
}

static char *put_text(char *out, const char *text)
{
	return mempcpy(out, text, strnlen(text, LINE_BYTES));
}

static int print_instruction(struct listing *listing, uint8_t id, uint64_t address,
			     const struct sonde_trace_instruction *instruction)
{
	char *start = put_hex(put_hex(listing->text + listing->used_bytes, id), address);
	char *out = put_text(put_text(start, " "), instruction->text);

	if (!instruction->dso)
		return end_line(listing, out);
	do
		*out++ = ' ';
	while (out < start + DISASSEMBLY_WIDTH);
	out = put_text(out, instruction->function ? instruction->function : "[unknown]");
	if (instruction->function)
		out = put_number(put_text(out, "+0x"), instruction->function_offset, 16);
	return end_line(listing, put_text(put_text(put_text(out, " ("), instruction->dso), ")"));
}

static int print_instructions(struct listing *listing, uint8_t id, const struct entry *entry,
			      uint64_t skipped)
{
	uint64_t address = entry->range.start;
	int result = 0;

	for (uint32_t i = 0; i < entry->range.instructions && !result; i++) {
		const struct sonde_trace_instruction *instruction;

		result = sonde_trace_instruction(listing->trace, entry->space, entry->range.flags,
						 address, &instruction, listing->error);
		if (result)
			break;
		if (i >= skipped)
			result = print_instruction(listing, id, address, instruction);
		address += instruction->size_bytes;
	}
	return result;
}

static int print_entry(struct listing *listing, uint8_t id, const struct entry *entry,
		       uint64_t skipped)
{
	char *out = listing->text + listing->used_bytes;

	if (entry->line)
		return end_line(listing, put_text(out, entry->line));
	if (listing->instructions)
		return print_instructions(listing, id, entry, skipped);
	out = put_hex(put_hex(put_hex(out, id), entry->range.start), entry->range.end);
	return end_line(listing, put_number(out, entry->range.instructions, 10));
}

static struct entry *tail_entry(const struct tail *tail, size_t index)
{
	return &tail->entries[(tail->first + index) & (tail->capacity - 1)];
}

static void drop_oldest(struct tail *tail)
{
	free(tail_entry(tail, 0)->line);
	tail->weight -= tail_entry(tail, 0)->weight;
	tail->first++;
	tail->count--;
}

static bool grow_tail(struct tail *tail)
{
	size_t capacity = tail->capacity ? 2 * tail->capacity : 64;
	struct entry *entries = calloc(capacity, sizeof(*entries));

	if (!entries)
		return false;
	for (size_t i = 0; i < tail->count; i++)
		entries[i] = *tail_entry(tail, i);
	free(tail->entries);
	*tail = (struct tail){ entries, 0, tail->count, capacity, tail->weight };
	return true;
}

static int add_entry(struct listing *listing, const struct sonde_trace_source *source,
		     struct entry entry)
{
	struct tail *tail = &listing->tails[source->index];
	const char *line = entry.line;

	if (!listing->last)
		return print_entry(listing, source->id, &entry, 0);
	if (tail->count == tail->capacity && !grow_tail(tail))
		return fail_with(listing->error, ENOMEM, "cannot keep the last lines");
	/* In a long run of uncounted lines, the latest replaces the one before. */
	if (line && !entry.weight && tail->count > UNCOUNTED_LINES_MAX + 4 * tail->weight &&
	    !tail_entry(tail, tail->count - 1)->weight)
		free(tail_entry(tail, --tail->count)->line);
	entry.line = line ? strdup(line) : NULL;
	if (line && !entry.line)
		return fail_with(listing->error, ENOMEM, "cannot keep the last lines");
	*tail_entry(tail, tail->count++) = entry;
	tail->weight += entry.weight;
	while (tail->weight - tail_entry(tail, 0)->weight >= listing->last)
		drop_oldest(tail);
	return 0;
}

/* The instruction that faults is in no range, so this is all that names it. */
static void name_exception_address(struct listing *listing, const struct sonde_trace_batch *batch,
				   char *text, size_t size_bytes)
{
	const struct sonde_trace_instruction *instruction;

	if (!listing->instructions || strcmp(batch->event->kind, "exception") != 0 ||
	    sonde_trace_instruction(listing->trace, batch->space, listing->last_flags,
				    batch->event->address, &instruction, NULL) ||
	    !instruction->function)
		return;
	snprintf(text, size_bytes, " in %s+0x%" PRIx64, instruction->function,
		 instruction->function_offset);
}

static int add_event(struct listing *listing, const struct sonde_trace_batch *batch)
{
	const struct sonde_trace_event *event = batch->event;
	char line[LINE_BYTES], address[LINE_BYTES / 2] = "";

	if (event->address) {
		size_t length =
			(size_t)snprintf(address, sizeof(address), " at %" PRIx64, event->address);

		name_exception_address(listing, batch, address + length, sizeof(address) - length);
	}
	snprintf(line, sizeof(line), "# %x %s%s%s%s%s (offset %" PRIu64 ")", batch->source->id,
		 event->kind, event->is_gap ? address : "", *event->detail ? ": " : "",
		 event->detail, event->is_gap ? "" : address, event->offset);
	return add_entry(listing, batch->source, (struct entry){ .line = line });
}

static int add_batches(struct listing *listing)
{
	const struct sonde_trace_batch *batch;
	int result = 0;

	while (!result &&
	       (result = sonde_trace_next_ranges(listing->trace, &batch, listing->error)) > 0) {
		/* Earlier ranges of this batch cannot be among the last. */
		size_t first = listing->last && batch->count > listing->last
				       ? batch->count - (size_t)listing->last
				       : 0;

		result = 0;
		for (size_t i = first; i < batch->count && !result; i++) {
			struct entry entry = { .range = batch->ranges[i], .space = batch->space };

			listing->last_flags = entry.range.flags;
			entry.weight = listing->instructions ? entry.range.instructions : 1;
			result = add_entry(listing, batch->source, entry);
		}
		if (!result && batch->event)
			result = add_event(listing, batch);
	}
	return result;
}

static int add_packets(struct listing *listing)
{
	const struct sonde_trace_packet *packet;
	int result = 0;

	while (!result &&
	       (result = sonde_trace_next_packet(listing->trace, &packet, listing->error)) > 0) {
		char line[3 * LINE_BYTES];
		char *out = put_number(put_hex(line, packet->source->id), packet->offset, 10);

		out = put_text(put_text(out, " "), packet->name);
		out = put_text(put_text(put_text(out, *packet->fields ? " " : ""), packet->fields),
			       " [");
		for (size_t i = 0; i < packet->size_bytes && i < PACKET_BYTES_SHOWN; i++)
			out = put_hex(put_text(out, packet->bytes[i] < 16 ? "0" : ""),
				      packet->bytes[i]);
		out -= packet->size_bytes != 0;
		*put_text(out, packet->size_bytes > PACKET_BYTES_SHOWN ? " ...]" : "]") = '\0';
		result = add_entry(listing, packet->source,
				   (struct entry){ .line = line, .weight = 1 });
	}
	return result;
}

static int print_and_free_tail(struct listing *listing, size_t index, int result)
{
	struct tail *tail = &listing->tails[index];
	uint8_t id = sonde_trace_source(listing->trace, index)->id;

	for (; tail->count; drop_oldest(tail)) {
		if (!result)
			result = print_entry(
				listing, id, tail_entry(tail, 0),
				tail->weight > listing->last ? tail->weight - listing->last : 0);
	}
	free(tail->entries);
	return result;
}

static int list(struct sonde_trace *trace, int (*add)(struct listing *), bool instructions,
		uint64_t last, struct sonde_error *error)
{
	struct listing listing = {
		.trace = trace, .error = error, .instructions = instructions, .last = last
	};
	size_t sources = 0;
	int result;

	while (sonde_trace_source(trace, sources))
		sources++;
	listing.tails = calloc(sources + 1, sizeof(*listing.tails));
	if (!listing.tails)
		return fail_with(error, ENOMEM, "cannot list the trace");
	result = add(&listing);
	for (size_t i = 0; i < sources; i++)
		result = print_and_free_tail(&listing, i, result);
	free(listing.tails);
	return result ? result : flush(&listing);
}

int decode_ranges(struct sonde_trace *trace, uint64_t last, struct sonde_error *error)
{
	return list(trace, add_batches, false, last, error);
}

int decode_instructions(struct sonde_trace *trace, uint64_t last, struct sonde_error *error)
{
	return list(trace, add_batches, true, last, error);
}

int decode_packets(struct sonde_trace *trace, uint64_t last, struct sonde_error *error)
{
	return list(trace, add_packets, false, last, error);
}
