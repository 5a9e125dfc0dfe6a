/* From AUX and AUXTRACE records to the segments of a capture.
 *
 * An AUXTRACE record holds whatever was in an AUX area when the recorder looked. The AUX records
 * say where in that the hardware stopped and started, for which thread, and what it lost. */
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "base/cursor.h"
#include "base/file.h"
#include "profile/cs_etm.h"

enum {
	AUX_FLAG_RAW = 0x100,
	HARDWARE_ID_MAJOR_SHIFT = 60,
	PADDING_BYTES = 8,
	BUFFERS_MAX = 1 << 16,
	NO_BUFFER = -1,
};

/* A buffer belongs to a CPU, or else to a thread. */
static uint64_t owner_key(uint32_t cpu, uint32_t tid)
{
	return cpu != CAPTURE_UNKNOWN ? 1ULL << 32 | cpu : tid;
}

static int find_buffer(const struct cs_etm *etm, uint32_t cpu, uint32_t tid)
{
	uint64_t number = table_get(&etm->buffer_of_queue, owner_key(cpu, tid), 0);

	if (!number)
		number = table_get(&etm->buffer_of_queue, tid, 0);
	/* Without a trailer, an AUX record can only be about the one buffer. */
	return !number && cpu == tid && etm->capture->buffers.count == 1 ? 0 : (int)number - 1;
}

static int add_buffer(struct cs_etm *etm, uint32_t cpu, uint32_t tid)
{
	struct capture *capture = etm->capture;
	bool per_cpu = cpu != CAPTURE_UNKNOWN;
	struct capture_buffer buffer = { .cpu = cpu, .tid = per_cpu ? CAPTURE_UNKNOWN : tid };
	uint64_t number = table_get(&etm->buffer_of_queue, owner_key(cpu, tid), 0);
	char name[32];

	if (number)
		return (int)number - 1;
	snprintf(name, sizeof(name), "%s%" PRIu32, per_cpu ? "cpu" : "tid", per_cpu ? cpu : tid);
	buffer.name = arena_string(&capture->arena, name, strlen(name));
	if (!buffer.name || capture->buffers.count == BUFFERS_MAX ||
	    !array_push(&capture->buffers, buffer) ||
	    !table_put(&etm->buffer_of_queue, owner_key(cpu, tid), 0, capture->buffers.count))
		return -ENOMEM;
	return (int)capture->buffers.count - 1;
}

/* Trace from a pipe waits in a file without a name, so that memory stays bounded. */
static int open_storage(struct cs_etm *etm, struct sonde_error *error)
{
	const char *path = etm->stream->path, *folder = getenv("TMPDIR");
	int fd = strcmp(path, "-") != 0 ? file_open_regular(path, NULL) : -1;

	etm->spools = fd < 0;
	if (etm->spools) {
		path = folder && *folder ? folder : "/tmp";
		fd = open(path, O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
	}
	if (fd < 0) {
		int result = fail_system(error, errno, "cannot keep the trace in %s", path);

		error_remedy(error, "set TMPDIR, or read the recording from a file");
		return result;
	}
	return capture_add_file(etm->capture, fd, path) < 0 ? fail_memory(error) : 0;
}

static int spool(struct cs_etm *etm, struct aux_span *payload, struct sonde_error *error)
{
	const struct capture_file *file = &etm->capture->files.items[0];
	struct reader_auxtrace auxtrace;
	int result = reader_auxtrace(etm->stream->reader, &auxtrace, error);

	if (result)
		return result;
	result = file_write(file->fd, auxtrace.trace.bytes, auxtrace.trace.size_bytes);
	payload->segment.file_offset = etm->spooled_bytes;
	payload->size_bytes = auxtrace.trace.size_bytes;
	etm->spooled_bytes += auxtrace.trace.size_bytes;
	return result ? fail_system(error, result, "cannot keep the trace in %s", file->path) : 0;
}

static int note_payload(struct cs_etm *etm, const struct reader_item *item,
			struct sonde_error *error)
{
	struct cursor cursor = cursor_over(item->record.bytes, item->record.size_bytes,
					   reader_meta(etm->stream->reader)->swap);
	struct aux_span payload = { .segment = { .file_offset =
							 item->offset + item->record.size_bytes,
						 .to_order = etm->order,
						 .layout = FRAMES_MEMORY } };
	int result = etm->capture->files.count ? 0 : open_storage(etm, error), buffer;

	cursor_take(&cursor, RECORD_HEADER_BYTES);
	payload.size_bytes = cursor_u64(&cursor);
	payload.start = cursor_u64(&cursor);
	cursor_take(&cursor, sizeof(uint64_t) + sizeof(uint32_t)); /* the reference and the queue */
	payload.segment.tid = cursor_u32(&cursor);
	payload.segment.cpu = cursor_u32(&cursor);
	if (!result && etm->spools)
		result = spool(etm, &payload, error);
	if (result || cursor.overrun)
		return result;
	payload.size_bytes = MIN(payload.size_bytes, ~payload.start);
	buffer = add_buffer(etm, payload.segment.cpu, payload.segment.tid);
	payload.segment.buffer = (uint32_t)buffer;
	return buffer >= 0 && array_push(&etm->payloads, payload) ? 0 : fail_memory(error);
}

/* The table holds twice the number of the owner's last AUX or ITRACE_START, plus 1 for a start. */
static int note_activity(struct cs_etm *etm, const struct reader_item *item)
{
	const struct sideband *record = &item->sideband;
	bool starts = record->type == PERF_RECORD_ITRACE_START;
	uint32_t tid = starts ? record->tid : item->sample.tid;
	uint64_t owner = owner_key(item->sample.cpu, tid);
	uint64_t before = table_get(&etm->last_activity, owner, 0);
	struct aux_span span = { .start = record->aux.offset,
				 .size_bytes = record->aux.size_bytes,
				 .flags = record->aux.flags,
				 .restarted = before & 1,
				 .segment = { .from_order = before / 2,
					      .to_order = etm->order,
					      .time_ns = record->time_ns,
					      .cpu = item->sample.cpu,
					      .tid = tid } };

	if (!table_put(&etm->last_activity, owner, 0, etm->order * 2 + starts))
		return -ENOMEM;
	return starts || array_push(&etm->announcements, span) ? 0 : -ENOMEM;
}

static int note_kernel_record(struct cs_etm *etm, const struct reader_item *item)
{
	const struct sideband *record = &item->sideband;
	struct capture_clock *clock = &etm->capture->clock;

	if (record->time_ns && !clock->first_ns)
		clock->first_ns = record->time_ns;
	clock->last_ns = MAX(clock->last_ns, record->time_ns);
	if (record->type == PERF_RECORD_AUX_OUTPUT_HW_ID) {
		uint64_t id = record->aux_output.hardware_id;

		return !id || id >> HARDWARE_ID_MAJOR_SHIFT ||
				       item->sample.cpu == CAPTURE_UNKNOWN ||
				       table_put(&etm->hardware_ids, item->sample.cpu, 0, id)
			       ? 0
			       : -ENOMEM;
	}
	if ((record->type == PERF_RECORD_AUX || record->type == PERF_RECORD_ITRACE_START) &&
	    note_activity(etm, item))
		return -ENOMEM;
	return history_note(&etm->capture->history, record,
			    (struct moment){ etm->order, record->time_ns });
}

int cs_etm_note(struct cs_etm *etm, const struct reader_item *item, struct sonde_error *error)
{
	etm->order++;
	if (item->record.type == RECORD_AUXTRACE)
		return note_payload(etm, item, error);
	if (item->record.type < RECORD_USER_START && note_kernel_record(etm, item))
		return fail_memory(error);
	return 0;
}

static int compare_payloads(const void *left, const void *right)
{
	const struct aux_span *one = left, *other = right;

	if (one->segment.buffer != other->segment.buffer)
		return COMPARE(one->segment.buffer, other->segment.buffer);
	if (one->start != other->start)
		return COMPARE(one->start, other->start);
	return COMPARE(one->segment.to_order, other->segment.to_order);
}

/* Payloads overlap by their padding, and in snapshot mode by what two snapshots both saw. */
static void sort_payloads(struct cs_etm *etm, bool snapshots)
{
	array_sort(&etm->payloads, compare_payloads);
	for (size_t i = 1; i < etm->payloads.count; i++) {
		struct aux_span *before = &etm->payloads.items[i - 1], *next = before + 1;
		uint64_t distance = next->start - before->start;

		if (before->segment.buffer == next->segment.buffer && distance &&
		    distance < before->size_bytes &&
		    (snapshots || before->size_bytes - distance < PADDING_BYTES))
			before->size_bytes = distance;
	}
}

/* Returns the first payload of the buffer that ends after `start`, or one of a later buffer. */
static size_t find_payload(const struct cs_etm *etm, uint32_t buffer, uint64_t start)
{
	size_t low = 0, high = etm->payloads.count;

	while (low < high) {
		const struct aux_span *middle = &etm->payloads.items[(low + high) / 2];

		if (middle->segment.buffer < buffer ||
		    (middle->segment.buffer == buffer &&
		     middle->start + middle->size_bytes <= start))
			low = (low + high) / 2 + 1;
		else
			high = (low + high) / 2;
	}
	return low;
}

/* Where each buffer's segments have got to. */
struct progress {
	uint64_t end;
	size_t segment; /* the last one's index plus one */
	bool raw;
};

static int add_segment(struct capture *capture, struct progress *progress,
		       struct capture_segment segment, uint64_t start, bool restarted)
{
	struct capture_segment *before =
		progress->segment ? &capture->segments.items[progress->segment - 1] : NULL;

	if (before && !restarted && progress->end == start && before->tid == segment.tid &&
	    before->layout == segment.layout && before->cpu == segment.cpu)
		before->successor = (uint32_t)capture->segments.count;
	if (!array_push(&capture->segments, segment))
		return -ENOMEM;
	progress->end = start + segment.size_bytes;
	progress->segment = capture->segments.count;
	return 0;
}

static int add_announced(struct cs_etm *etm, struct progress *progress, struct aux_span *span,
			 bool snapshots)
{
	struct capture_segment segment = span->segment;
	uint64_t start = span->start, end = start + MIN(span->size_bytes, ~start);
	bool lost = span->flags & (PERF_AUX_FLAG_TRUNCATED | PERF_AUX_FLAG_PARTIAL);

	if (span->flags & PERF_AUX_FLAG_OVERWRITE) {
		end = start;
		start -= MIN(span->size_bytes, start);
	}
	/* Nothing is decoded twice, whatever the records claim. */
	start = MAX(start, MIN(progress->end, end));
	progress->raw |= span->flags & AUX_FLAG_RAW;
	segment.layout = span->flags & AUX_FLAG_RAW ? FRAMES_RAW : FRAMES_MEMORY;
	for (size_t i = find_payload(etm, segment.buffer, start); i < etm->payloads.count; i++) {
		struct aux_span *payload = &etm->payloads.items[i];
		uint64_t from = MAX(start, payload->start);
		uint64_t to = MIN(end, payload->start + payload->size_bytes);

		if (payload->segment.buffer != segment.buffer || from >= to)
			break;
		segment.file_offset = payload->segment.file_offset + (from - payload->start);
		segment.size_bytes = to - from;
		segment.lost = to == end && lost;
		payload->announced = true;
		if (add_segment(etm->capture, progress, segment, from, span->restarted))
			return -ENOMEM;
		span->restarted = false;
		start = to;
	}
	if (snapshots || (start == end && (segment.lost || !lost)))
		return 0;
	segment.size_bytes = 0;
	segment.lost = true;
	return add_segment(etm->capture, progress, segment, start, false);
}

static int make_segments(struct cs_etm *etm, struct progress *progress, bool snapshots)
{
	const struct capture_buffer *buffers = etm->capture->buffers.items;
	int result = 0;

	sort_payloads(etm, snapshots);
	for (size_t i = 0; i < etm->announcements.count && !result; i++) {
		struct aux_span *span = &etm->announcements.items[i];
		uint32_t buffer = span->segment.buffer;

		if (buffers[buffer].tid != CAPTURE_UNKNOWN)
			span->segment.tid = buffers[buffer].tid;
		else
			span->segment.cpu = buffers[buffer].cpu;
		result = add_announced(etm, &progress[buffer], span, snapshots);
	}
	for (size_t i = 0; i < etm->payloads.count && !result; i++) {
		struct aux_span *payload = &etm->payloads.items[i];
		struct progress *own = &progress[payload->segment.buffer];

		payload->segment.size_bytes = payload->size_bytes;
		payload->segment.layout = own->raw ? FRAMES_RAW : FRAMES_MEMORY;
		if (!payload->announced)
			result = add_segment(etm->capture, own, payload->segment, payload->start,
					     snapshots);
	}
	return result;
}

/* An AUX record whose trace never reached the file still needs a buffer, to be told as a gap. */
static int place_announcements(struct cs_etm *etm)
{
	for (size_t i = 0; i < etm->announcements.count; i++) {
		struct capture_segment *segment = &etm->announcements.items[i].segment;
		int buffer = find_buffer(etm, segment->cpu, segment->tid);

		if (buffer == NO_BUFFER)
			buffer = add_buffer(etm, segment->cpu, segment->tid);
		if (buffer < 0)
			return -ENOMEM;
		segment->buffer = (uint32_t)buffer;
	}
	return 0;
}

static void learn_clock(struct capture_clock *clock, const struct meta_time_conversion *conversion)
{
	if (!conversion->present || !conversion->multiplier || conversion->shift >= 64)
		return;
	clock->shift = conversion->shift;
	clock->multiplier = conversion->multiplier;
	clock->zero = conversion->zero;
	if (conversion->short_counter) {
		clock->cycles = conversion->cycles;
		clock->mask = conversion->mask;
	}
}

int cs_etm_complete(struct cs_etm *etm, struct sonde_error *error)
{
	struct progress *progress;
	bool snapshots = false;
	int result;

	result = cs_etm_read_info(etm, &snapshots, error);
	if (result <= 0)
		return result;
	learn_clock(&etm->capture->clock, &reader_meta(etm->stream->reader)->time_conversion);
	if (place_announcements(etm))
		return fail_memory(error);
	progress = calloc(etm->capture->buffers.count + 1, sizeof(*progress));
	result = progress ? make_segments(etm, progress, snapshots) : -ENOMEM;
	free(progress);
	array_free(&etm->announcements);
	array_free(&etm->payloads);
	etm->found = !result;
	return result ? fail_memory(error) : 0;
}
