#include "wire/sideband.h"

#include <errno.h>
#include <sys/mman.h>

#include "base/array.h"

/* Between the length of a build ID in MMAP2 and its bytes. */
#define BUILD_ID_GAP_BYTES 3
/* Leaves room for the largest fixed part and trailer. */
#define STRING_MAX_BYTES (RECORD_MAX_BYTES - 256)

static void parse_task(struct cursor *cursor, struct sideband *sideband)
{
	sideband->pid = cursor_u32(cursor);
	sideband->tid = cursor_u32(cursor);
}

static void parse_file_identity(struct cursor *cursor, struct sideband *sideband)
{
	if (sideband->misc & PERF_RECORD_MISC_MMAP_BUILD_ID) {
		uint8_t size_bytes = cursor_u8(cursor);
		const uint8_t *bytes = cursor_take(cursor, BUILD_ID_GAP_BYTES + BUILD_ID_MAX_BYTES);

		if (bytes && size_bytes <= BUILD_ID_MAX_BYTES) {
			sideband->mmap.build_id.size_bytes = size_bytes;
			memcpy(sideband->mmap.build_id.bytes, bytes + BUILD_ID_GAP_BYTES,
			       size_bytes);
		}
		return;
	}
	sideband->mmap.major = cursor_u32(cursor);
	sideband->mmap.minor = cursor_u32(cursor);
	sideband->mmap.inode = cursor_u64(cursor);
	sideband->mmap.inode_generation = cursor_u64(cursor);
}

static void parse_mmap(struct cursor *cursor, struct sideband *sideband)
{
	parse_task(cursor, sideband);
	sideband->mmap.start = cursor_u64(cursor);
	sideband->mmap.size_bytes = cursor_u64(cursor);
	sideband->mmap.file_offset = cursor_u64(cursor);
	if (sideband->type == PERF_RECORD_MMAP2) {
		parse_file_identity(cursor, sideband);
		sideband->mmap.protection = cursor_u32(cursor);
		sideband->mmap.flags = cursor_u32(cursor);
	} else {
		sideband->mmap.protection = sideband->misc & PERF_RECORD_MISC_MMAP_DATA
						    ? PROT_READ
						    : PROT_READ | PROT_EXEC;
	}
	sideband->mmap.path = cursor_string(cursor);
}

static void parse_deferred(struct cursor *cursor, struct sideband *sideband)
{
	uint64_t count;

	sideband->deferred.cookie = cursor_u64(cursor);
	count = cursor_u64(cursor);
	sideband->deferred.entries = cursor_take_array(cursor, count, sizeof(uint64_t));
	sideband->deferred.count = (uint32_t)count;
}

/* Returns whether the body names the task. */
static bool parse_body(struct cursor *cursor, struct sideband *sideband)
{
	switch (sideband->type) {
	case PERF_RECORD_MMAP:
	case PERF_RECORD_MMAP2:
		parse_mmap(cursor, sideband);
		return true;
	case PERF_RECORD_COMM:
		parse_task(cursor, sideband);
		sideband->comm.name = cursor_string(cursor);
		return true;
	case PERF_RECORD_FORK:
	case PERF_RECORD_EXIT:
		sideband->pid = cursor_u32(cursor);
		sideband->task.parent_pid = cursor_u32(cursor);
		sideband->tid = cursor_u32(cursor);
		sideband->task.parent_tid = cursor_u32(cursor);
		sideband->time_ns = cursor_u64(cursor);
		return true;
	case PERF_RECORD_READ:
	case PERF_RECORD_ITRACE_START:
	case PERF_RECORD_NAMESPACES:
		parse_task(cursor, sideband);
		return true;
	case PERF_RECORD_LOST:
		sideband->lost.id = cursor_u64(cursor);
		sideband->lost.count = cursor_u64(cursor);
		break;
	case PERF_RECORD_LOST_SAMPLES:
		sideband->lost.count = cursor_u64(cursor);
		break;
	case PERF_RECORD_THROTTLE:
	case PERF_RECORD_UNTHROTTLE:
		sideband->time_ns = cursor_u64(cursor);
		sideband->throttle.id = cursor_u64(cursor);
		sideband->throttle.stream_id = cursor_u64(cursor);
		break;
	case PERF_RECORD_AUX:
		sideband->aux.offset = cursor_u64(cursor);
		sideband->aux.size_bytes = cursor_u64(cursor);
		sideband->aux.flags = cursor_u64(cursor);
		break;
	case PERF_RECORD_AUX_OUTPUT_HW_ID:
		sideband->aux_output.hardware_id = cursor_u64(cursor);
		break;
	case PERF_RECORD_SWITCH_CPU_WIDE:
		sideband->context_switch.other_pid = cursor_u32(cursor);
		sideband->context_switch.other_tid = cursor_u32(cursor);
		break;
	case PERF_RECORD_KSYMBOL:
		sideband->ksymbol.start = cursor_u64(cursor);
		sideband->ksymbol.size_bytes = cursor_u32(cursor);
		sideband->ksymbol.kind = cursor_u16(cursor);
		sideband->ksymbol.flags = cursor_u16(cursor);
		sideband->ksymbol.name = cursor_string(cursor);
		break;
	case PERF_RECORD_CGROUP:
		sideband->cgroup.id = cursor_u64(cursor);
		sideband->cgroup.path = cursor_string(cursor);
		break;
	case PERF_RECORD_CALLCHAIN_DEFERRED:
		parse_deferred(cursor, sideband);
		break;
	default:
		break;
	}
	return false;
}

int sideband_parse(const struct attr *attr, const struct sonde_record *record, bool swap,
		   struct sideband *sideband, struct sonde_sample *trailer)
{
	struct cursor cursor = cursor_over(record->bytes, record->size_bytes, swap);
	bool names_task;

	memset(sideband, 0, sizeof(*sideband));
	sideband->type = record->type;
	sideband->misc = record->misc;
	cursor_take(&cursor, RECORD_HEADER_BYTES);
	names_task = parse_body(&cursor, sideband);
	/* Some recorders leave the trailer off the records that they make up. */
	if (cursor_left(&cursor) >= sample_trailer_bytes(attr))
		sample_parse_trailer(attr, record, swap, trailer);
	else
		sample_clear(trailer, record->misc);
	if (!names_task) {
		sideband->pid = trailer->pid;
		sideband->tid = trailer->tid;
	}
	if (!sideband->time_ns)
		sideband->time_ns = trailer->time_ns;
	return cursor.overrun ? -EBADMSG : 0;
}

static void add_pair(struct buffer *out, uint32_t first, uint32_t second)
{
	buffer_add_u32(out, first);
	buffer_add_u32(out, second);
}

static void add_padded_string(struct buffer *out, const char *text)
{
	size_t length = strnlen(text, STRING_MAX_BYTES);

	buffer_add(out, text, length);
	buffer_add_zeros(out, ROUND_UP(length + 1, 8) - length);
}

static void encode_mmap(const struct sideband *sideband, struct buffer *out)
{
	add_pair(out, sideband->pid, sideband->tid);
	buffer_add_u64(out, sideband->mmap.start);
	buffer_add_u64(out, sideband->mmap.size_bytes);
	buffer_add_u64(out, sideband->mmap.file_offset);
	if (sideband->type == PERF_RECORD_MMAP2) {
		if (sideband->misc & PERF_RECORD_MISC_MMAP_BUILD_ID) {
			buffer_add_u8(out, sideband->mmap.build_id.size_bytes);
			buffer_add_zeros(out, BUILD_ID_GAP_BYTES);
			buffer_add(out, sideband->mmap.build_id.bytes, BUILD_ID_MAX_BYTES);
		} else {
			add_pair(out, sideband->mmap.major, sideband->mmap.minor);
			buffer_add_u64(out, sideband->mmap.inode);
			buffer_add_u64(out, sideband->mmap.inode_generation);
		}
		add_pair(out, sideband->mmap.protection, sideband->mmap.flags);
	}
	add_padded_string(out, sideband->mmap.path);
}

static void encode_body(const struct sideband *sideband, struct buffer *out)
{
	switch (sideband->type) {
	case PERF_RECORD_MMAP:
	case PERF_RECORD_MMAP2:
		encode_mmap(sideband, out);
		break;
	case PERF_RECORD_COMM:
		add_pair(out, sideband->pid, sideband->tid);
		add_padded_string(out, sideband->comm.name);
		break;
	case PERF_RECORD_FORK:
	case PERF_RECORD_EXIT:
		add_pair(out, sideband->pid, sideband->task.parent_pid);
		add_pair(out, sideband->tid, sideband->task.parent_tid);
		buffer_add_u64(out, sideband->time_ns);
		break;
	case PERF_RECORD_ITRACE_START:
		add_pair(out, sideband->pid, sideband->tid);
		break;
	case PERF_RECORD_LOST:
		buffer_add_u64(out, sideband->lost.id);
		buffer_add_u64(out, sideband->lost.count);
		break;
	case PERF_RECORD_LOST_SAMPLES:
		buffer_add_u64(out, sideband->lost.count);
		break;
	case PERF_RECORD_THROTTLE:
	case PERF_RECORD_UNTHROTTLE:
		buffer_add_u64(out, sideband->time_ns);
		buffer_add_u64(out, sideband->throttle.id);
		buffer_add_u64(out, sideband->throttle.stream_id);
		break;
	case PERF_RECORD_AUX:
		buffer_add_u64(out, sideband->aux.offset);
		buffer_add_u64(out, sideband->aux.size_bytes);
		buffer_add_u64(out, sideband->aux.flags);
		break;
	case PERF_RECORD_AUX_OUTPUT_HW_ID:
		buffer_add_u64(out, sideband->aux_output.hardware_id);
		break;
	case PERF_RECORD_SWITCH_CPU_WIDE:
		add_pair(out, sideband->context_switch.other_pid,
			 sideband->context_switch.other_tid);
		break;
	case PERF_RECORD_KSYMBOL:
		buffer_add_u64(out, sideband->ksymbol.start);
		buffer_add_u32(out, sideband->ksymbol.size_bytes);
		buffer_add_u16(out, sideband->ksymbol.kind);
		buffer_add_u16(out, sideband->ksymbol.flags);
		add_padded_string(out, sideband->ksymbol.name);
		break;
	case PERF_RECORD_CGROUP:
		buffer_add_u64(out, sideband->cgroup.id);
		add_padded_string(out, sideband->cgroup.path);
		break;
	case PERF_RECORD_CALLCHAIN_DEFERRED:
		buffer_add_u64(out, sideband->deferred.cookie);
		buffer_add_u64(out, sideband->deferred.count);
		buffer_add(out, sideband->deferred.entries,
			   sideband->deferred.count * sizeof(uint64_t));
		break;
	default:
		break;
	}
}

void sideband_encode(const struct attr *attr, const struct sideband *sideband,
		     const struct sonde_sample *trailer, struct buffer *out)
{
	size_t start = out->size_bytes, trailer_bytes = sample_trailer_bytes(attr);

	buffer_add_zeros(out, RECORD_HEADER_BYTES);
	encode_body(sideband, out);
	buffer_add_zeros(out, trailer_bytes);
	if (out->failed)
		return;
	sample_encode_trailer(attr, trailer, out->bytes + out->size_bytes - trailer_bytes);
	record_put_header(out->bytes + start, sideband->type, sideband->misc,
			  (uint16_t)(out->size_bytes - start));
}
