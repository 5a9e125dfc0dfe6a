#include "trace/capture.h"

#include <strings.h>
#include <unistd.h>

#include "base/file.h"

enum {
	PIECE_BYTES = 1 << 20,
	PAGE_BYTES = 32 << 10,
	/* So that an instruction which starts in a page ends in it. */
	PAGE_OVERLAP_BYTES = 4,
	/* A snapshot's space is a set of dumps, and below that the number of a SNAPSHOT_SPACE. */
	STATE_BITS = 4,
};

struct page {
	size_t size_bytes;
	uint8_t bytes[];
};

struct capture *capture_new(struct notifier notifier)
{
	struct capture *capture = calloc(1, sizeof(*capture));

	if (!capture)
		return NULL;
	capture->notifier = notifier;
	capture->piece_bytes = PIECE_BYTES;
	capture->clock = (struct capture_clock){ .multiplier = 1, .mask = UINT64_MAX };
	pthread_mutex_init(&capture->lock, NULL);
	return capture;
}

void capture_free(struct capture *capture)
{
	if (!capture)
		return;
	for (size_t i = 0; i < capture->files.count; i++)
		close(capture->files.items[i].fd);
	for (size_t i = 0; i < capture->memories.count; i++)
		array_free(&capture->memories.items[i].dumps);
	for (size_t i = 0; i < capture->pages.capacity; i++)
		free((void *)(uintptr_t)capture->pages.slots[i].value);
	array_free(&capture->sources);
	array_free(&capture->buffers);
	array_free(&capture->segments);
	array_free(&capture->files);
	array_free(&capture->memories);
	history_free(&capture->history);
	table_free(&capture->pages);
	arena_free(&capture->arena);
	pthread_mutex_destroy(&capture->lock);
	free(capture);
}

int capture_add_file(struct capture *capture, int fd, const char *path)
{
	struct capture_file file = { fd, arena_string(&capture->arena, path, strlen(path)) };

	if (file.path && array_push(&capture->files, file))
		return (int)capture->files.count - 1;
	close(fd);
	return -ENOMEM;
}

int capture_select_buffer(struct capture *capture, const char *name, struct sonde_error *error)
{
	struct buffer names = { 0 };
	size_t chosen = 0;
	int result;

	while (chosen < capture->buffers.count &&
	       strcasecmp(capture->buffers.items[chosen].name, name) != 0)
		chosen++;
	if (chosen < capture->buffers.count) {
		for (size_t i = 0; i < capture->segments.count; i++) {
			struct capture_segment *segment = &capture->segments.items[i];

			if (segment->buffer != chosen)
				*segment = (struct capture_segment){ .buffer = segment->buffer };
		}
		return 0;
	}
	for (size_t i = 0; i < capture->buffers.count; i++)
		buffer_printf(&names, "%s%s", i ? ", " : "", capture->buffers.items[i].name);
	result = fail(error, EINVAL, "there is no buffer '%s'", name);
	if (names.size_bytes && !names.failed)
		error_remedy(error, "choose from %s", (const char *)names.bytes);
	buffer_free(&names);
	return result;
}

/* IDs are unique only within a sink, so the source nearest to the buffer's CPU wins. */
int capture_source_of(const struct capture *capture, const struct capture_segment *segment, int id)
{
	const struct capture_source *sources = capture->sources.items;
	uint32_t sink = CAPTURE_UNKNOWN;
	int best = -1, best_rank = 0;

	if (segment->layout != FRAMES_RAW && (id == FRAME_ID_NULL || id > FRAME_ID_LAST))
		return -1;
	for (size_t i = 0; i < capture->sources.count; i++)
		sink = sources[i].cpu == segment->cpu ? sources[i].sink : sink;
	for (size_t i = 0; i < capture->sources.count; i++) {
		int rank = 1 + (sources[i].sink == sink) + (sources[i].cpu == segment->cpu);

		if ((sources[i].buffer != CAPTURE_UNKNOWN &&
		     sources[i].buffer != segment->buffer) ||
		    (segment->layout != FRAMES_RAW && sources[i].id != id) || rank <= best_rank)
			continue;
		best = (int)i;
		best_rank = rank;
	}
	return best;
}

uint64_t capture_total_bytes(const struct capture *capture)
{
	uint64_t total = 0;

	for (size_t i = 0; i < capture->segments.count; i++)
		total += capture->segments.items[i].size_bytes;
	return total;
}

uint64_t capture_time(const struct capture *capture, const struct capture_source *source,
		      uint64_t timestamp)
{
	const struct capture_clock *clock = &capture->clock;
	uint64_t cycles = clock->cycles + ((timestamp - clock->cycles) & clock->mask);
	uint64_t whole = cycles >> clock->shift, part = cycles - (whole << clock->shift);
	uint64_t time_ns = clock->zero + whole * clock->multiplier +
			   (part * clock->multiplier >> clock->shift);

	/* A counter that nobody vouches for is believed while it agrees with the records. */
	if (source->kernel_timestamps || (time_ns >= clock->first_ns && time_ns <= clock->last_ns))
		return time_ns;
	return 0;
}

uint32_t capture_snapshot_space(const struct capture_source *source,
				const struct trace_context *context)
{
	unsigned int level = context->exception_level > 3 ? 1 : MAX(context->exception_level, 1);

	return source->memory << STATE_BITS |
	       (uint32_t)__builtin_ctz(SNAPSHOT_SPACE(level, context->security & 3));
}

static const struct mapping *find_mapping(struct capture *capture, uint32_t space, uint64_t address,
					  bool *ambiguous)
{
	const struct capture_memory *memory;

	if (capture->history.machine)
		return history_mapping(&capture->history, space, address, ambiguous);
	if (space >> STATE_BITS >= capture->memories.count)
		return NULL;
	memory = &capture->memories.items[space >> STATE_BITS];
	for (size_t i = 0; i < memory->dumps.count; i++) {
		const struct capture_dump *dump = &memory->dumps.items[i];

		if (address >= dump->mapping.start && address < dump->mapping.end &&
		    dump->spaces >> space % (1 << STATE_BITS) & 1)
			return &dump->mapping;
	}
	return NULL;
}

const struct mapping *capture_mapping(struct capture *capture, uint32_t space, uint64_t address,
				      bool *ambiguous)
{
	const struct mapping *mapping;

	*ambiguous = false;
	pthread_mutex_lock(&capture->lock);
	mapping = find_mapping(capture, space, address, ambiguous);
	pthread_mutex_unlock(&capture->lock);
	return mapping;
}

static const struct page *load_page(struct capture *capture, const struct mapping *mapping,
				    uint64_t offset)
{
	const size_t room_bytes = PAGE_BYTES + PAGE_OVERLAP_BYTES;
	const struct capture_dump *dump = (const void *)mapping;
	uint64_t key = mapping->image ? (uintptr_t)mapping->image : dump->file;
	struct page *page = table_get_pointer(&capture->pages, key, offset), *smaller;
	ssize_t size_bytes;

	if (page)
		return page;
	page = malloc(sizeof(*page) + room_bytes);
	if (!page)
		return NULL;
	if (mapping->image)
		size_bytes = (ssize_t)image_read(mapping->image, offset, page->bytes, room_bytes);
	else
		size_bytes = file_read_at(capture->files.items[dump->file].fd, page->bytes,
					  room_bytes, offset);
	page->size_bytes = (size_t)MAX(size_bytes, 0);
	smaller = realloc(page, sizeof(*page) + page->size_bytes);
	page = smaller ? smaller : page;
	if (table_put_pointer(&capture->pages, key, offset, page))
		return page;
	free(page);
	return NULL;
}

bool capture_read_mapping(struct capture *capture, const struct mapping *mapping, uint64_t address,
			  struct trace_code *code)
{
	uint64_t offset = mapping_offset(mapping, address), start = offset - offset % PAGE_BYTES;
	const struct page *page;

	/* A kernel's image has nothing before its first section. */
	if (mapping->image && offset - start > address - mapping->start)
		start = mapping->image_offset;
	page = load_page(capture, mapping, start);
	if (!page || offset - start >= page->size_bytes || address >= mapping->end)
		return false;
	*code = (struct trace_code){ .bytes = page->bytes + (offset - start),
				     .size_bytes = MIN(page->size_bytes - (offset - start),
						       mapping->end - address),
				     .cookie = mapping };
	return true;
}

bool capture_read(void *reader, uint32_t space, uint64_t address, struct trace_code *code)
{
	struct capture *capture = reader;
	const struct mapping *mapping;
	bool found, ambiguous;

	pthread_mutex_lock(&capture->lock);
	mapping = find_mapping(capture, space, address, &ambiguous);
	found = mapping && capture_read_mapping(capture, mapping, address, code);
	pthread_mutex_unlock(&capture->lock);
	return found;
}

unsigned int capture_instruction_bytes(struct capture *capture, const struct mapping *mapping,
				       enum trace_isa isa, uint64_t address)
{
	struct trace_code code;

	if (isa != TRACE_T32)
		return 4;
	if (!capture_read_mapping(capture, mapping, address, &code) || code.size_bytes < 2)
		return 2;
	return trace_instruction_bytes(isa, code.bytes);
}
