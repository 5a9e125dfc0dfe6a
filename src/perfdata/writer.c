#include "perfdata/writer.h"

#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zstd.h>

#include "perfdata/describe.h"

#define WRITE_AT_BYTES (256U << 10)

struct writer {
	int fd;
	char *name;
	bool pipe;
	uint64_t limit_bytes; /* RLIMIT_FSIZE, which raises a signal if a write starts beyond it */
	uint64_t written_bytes;
	int failure; /* of the first write that failed, after which nothing is written */

	struct description description;
	struct interim_table interim;
	struct section attrs;
	size_t attr_bytes;
	uint64_t data_offset;
	uint8_t time_offset; /* in a sample of any event, or zero if they differ */
	bool round_has_records;

	struct buffer out;   /* whole records as they go in the file */
	struct buffer plain; /* what waits to be compressed */
	ZSTD_CCtx *zstd;
};

static int report_failure(const struct writer *writer, struct sonde_error *error)
{
	if (!writer->failure)
		return 0;
	error_set_system(error, -writer->failure, "cannot write %s", writer->name);
	if (writer->failure == -ENOSPC || writer->failure == -EDQUOT)
		error_remedy(error,
			     "free some space, write elsewhere with -o, or compress with -z");
	else if (writer->failure == -EFBIG)
		error_remedy(error,
			     "raise the limit on file size (ulimit -f), or compress with -z");
	return writer->failure;
}

/* Returns how many bytes were written. If not all, `failure` says why. */
static size_t write_at(struct writer *writer, const uint8_t *bytes, size_t size_bytes,
		       uint64_t offset)
{
	size_t done = 0;

	while (done < size_bytes) {
		ssize_t wrote = -1;

		errno = EFBIG;
		if (offset + done < writer->limit_bytes)
			wrote = writer->pipe ? write(writer->fd, bytes + done, size_bytes - done)
					     : pwrite(writer->fd, bytes + done, size_bytes - done,
						      (off_t)(offset + done));
		if (wrote > 0) {
			done += (size_t)wrote;
		} else if (!wrote || errno != EINTR) {
			if (!writer->failure)
				writer->failure = wrote ? -errno : -EIO;
			break;
		}
	}
	return done;
}

/* The header is true at every moment, so the writer may die at any. `features` may be NULL. */
static void write_header(struct writer *writer, uint64_t data_end, const uint64_t *features)
{
	uint64_t words[FILE_HEADER_BYTES / sizeof(uint64_t)] = {
		FILE_MAGIC,
		FILE_HEADER_BYTES,
		writer->attr_bytes + SECTION_BYTES,
		writer->attrs.offset,
		writer->attrs.size_bytes,
		writer->data_offset,
		data_end - writer->data_offset,
	};

	if (features)
		memcpy((uint8_t *)words + FILE_HEADER_BYTES_WITHOUT_FEATURES, features,
		       FEATURE_COUNT / 8);
	write_at(writer, (const uint8_t *)words, sizeof(words), 0);
}

static size_t whole_record_bytes(const uint8_t *bytes, size_t size_bytes)
{
	struct cursor cursor = cursor_over(bytes, size_bytes, false);
	size_t whole = 0;

	while (cursor_left(&cursor) >= RECORD_HEADER_BYTES) {
		struct sonde_record record = record_at(cursor.at, false);

		if (!record.size_bytes || !cursor_take(&cursor, record.size_bytes))
			break;
		if (record.type == RECORD_AUXTRACE &&
		    !cursor_take(&cursor, load_u64(record.bytes + RECORD_HEADER_BYTES, false)))
			break;
		whole = (size_t)(cursor.at - bytes);
	}
	return whole;
}

/* perf needs features to read compressed records or tracepoints, and looks for their table right
 * after the records. The next write takes its place. */
static void write_interim_end(struct writer *writer)
{
	const struct buffer *table = &writer->interim.entries;
	size_t done = write_at(writer, table->bytes, table->size_bytes, writer->written_bytes);

	write_header(writer, writer->written_bytes,
		     done == table->size_bytes ? writer->interim.bits : NULL);
}

/* Writes the buffer. After a failure, a file keeps just its whole records, if it holds records. */
static void write_out(struct writer *writer, bool holds_records)
{
	struct buffer *out = &writer->out;
	size_t size_bytes = out->size_bytes, done;

	out->size_bytes = 0;
	if (!writer->failure && (out->failed || writer->plain.failed))
		writer->failure = -ENOMEM;
	if (writer->failure || !size_bytes)
		return;
	if (!writer->pipe && writer->data_offset)
		write_header(writer, writer->written_bytes, NULL);
	if (writer->failure)
		return;
	done = write_at(writer, out->bytes, size_bytes, writer->written_bytes);
	if (done < size_bytes && !writer->pipe) {
		done = holds_records ? whole_record_bytes(out->bytes, done) : 0;
		/* If this fails too, the header's size still leaves out the rest. */
		(void)!ftruncate(writer->fd, (off_t)(writer->written_bytes + done));
	}
	writer->written_bytes += done;
	if (!writer->pipe && writer->data_offset && writer->written_bytes > writer->data_offset &&
	    (holds_records || writer->failure))
		write_interim_end(writer);
}

/* Each record ends with a whole zstd block, so a file can be read up to any of them. */
static void pack_slice(struct writer *writer, const uint8_t *bytes, size_t size_bytes)
{
	uint8_t *record = buffer_extend(&writer->out, RECORD_MAX_BYTES);
	ZSTD_inBuffer in = { bytes, size_bytes, 0 };
	ZSTD_outBuffer out = { record, RECORD_MAX_BYTES, RECORD_HEADER_BYTES };

	if (!record)
		return;
	if (ZSTD_compressStream2(writer->zstd, &out, &in, ZSTD_e_flush)) {
		writer->out.failed = true; /* the slice always fits, so only memory can be short */
		return;
	}
	record_put_header(record, RECORD_COMPRESSED, 0, (uint16_t)out.pos);
	writer->out.size_bytes -= out.size - out.pos;
	writer->description.plain_bytes += size_bytes;
	writer->description.packed_bytes += out.pos;
}

static void pack(struct writer *writer)
{
	struct buffer *plain = &writer->plain;

	for (size_t at = 0; at < plain->size_bytes; at += LARGEST_UNPACKED_BYTES)
		pack_slice(writer, plain->bytes + at,
			   MIN(plain->size_bytes - at, LARGEST_UNPACKED_BYTES));
	plain->size_bytes = 0;
}

int writer_flush(struct writer *writer, struct sonde_error *error)
{
	pack(writer);
	write_out(writer, true);
	return report_failure(writer, error);
}

static int flush_if_large(struct writer *writer, struct sonde_error *error)
{
	if (writer->failure || writer->out.size_bytes + writer->plain.size_bytes >= WRITE_AT_BYTES)
		return writer_flush(writer, error);
	return 0;
}

static uint8_t common_time_offset(const struct meta *meta)
{
	uint8_t offset = 0;

	for (size_t at = 0; at < meta->events.count; at++) {
		uint8_t own = sample_layout_of(&meta->events.items[at].attr).time_offset;

		if (at && own != offset)
			return 0;
		offset = own;
	}
	return offset;
}

static uint64_t size_limit_bytes(int fd)
{
	struct rlimit limit;
	struct stat status;

	if (getrlimit(RLIMIT_FSIZE, &limit) || limit.rlim_cur == RLIM_INFINITY ||
	    fstat(fd, &status) || !S_ISREG(status.st_mode))
		return UINT64_MAX;
	return limit.rlim_cur;
}

static void write_start(struct writer *writer)
{
	if (writer->pipe) {
		buffer_add_u64(&writer->out, FILE_MAGIC);
		buffer_add_u64(&writer->out, PIPE_HEADER_BYTES);
		describe_pipe_start(&writer->description, &writer->out);
	} else {
		buffer_add_zeros(&writer->out, FILE_HEADER_BYTES);
		writer->attrs =
			describe_file_start(&writer->description, &writer->interim, &writer->out);
	}
	write_out(writer, false);
	writer->data_offset = writer->written_bytes;
	if (!writer->pipe && !writer->failure)
		write_header(writer, writer->data_offset, NULL);
}

int writer_open(int fd, const char *name, const struct meta *meta,
		const struct writer_options *options, struct writer **opened,
		struct sonde_error *error)
{
	int level = options ? options->compression_level : 0, result;
	struct writer *writer = malloc(sizeof(*writer));

	*opened = NULL;
	if (!writer)
		return fail_memory(error);
	*writer = (struct writer){
		.fd = fd,
		.name = strdup(name),
		.pipe = options && options->pipe,
		.limit_bytes = size_limit_bytes(fd),
		.description = { .meta = meta,
				 .compression_level = level,
				 .pipe = options && options->pipe },
		.attr_bytes = describe_attr_bytes(meta),
		.time_offset = common_time_offset(meta),
		.zstd = level ? ZSTD_createCCtx() : NULL,
	};
	if (!writer->name || (level && !writer->zstd)) {
		result = fail_memory(error);
	} else {
		if (level)
			ZSTD_CCtx_setParameter(writer->zstd, ZSTD_c_compressionLevel, level);
		write_start(writer);
		result = report_failure(writer, error);
	}
	if (result < 0)
		writer_free(writer);
	else
		*opened = writer;
	return result;
}

static void note_sample_times(struct writer *writer, const void *records, size_t size_bytes)
{
	struct cursor cursor = cursor_over(records, size_bytes, false);
	struct description *description = &writer->description;

	while (writer->time_offset && cursor_left(&cursor) >= RECORD_HEADER_BYTES) {
		struct sonde_record record = record_at(cursor.at, false);
		uint64_t time_ns;

		if (!record.size_bytes || !cursor_take(&cursor, record.size_bytes))
			return;
		if (record.type != PERF_RECORD_SAMPLE ||
		    record.size_bytes < writer->time_offset + sizeof(time_ns))
			continue;
		time_ns = load_u64(record.bytes + writer->time_offset, false);
		if (!description->first_time_ns || time_ns < description->first_time_ns)
			description->first_time_ns = time_ns;
		description->last_time_ns = MAX(description->last_time_ns, time_ns);
	}
}

/* perf looks ahead for these to divide up the trace, and does not look into compressed records. */
static bool must_stay_plain(const void *records, size_t size_bytes)
{
	uint32_t type = size_bytes >= RECORD_HEADER_BYTES ? record_at(records, false).type : 0;

	return type == PERF_RECORD_AUX || type == PERF_RECORD_AUX_OUTPUT_HW_ID ||
	       type == RECORD_AUXTRACE_INFO || type == RECORD_TIME_CONV;
}

int writer_add(struct writer *writer, const void *records, size_t size_bytes,
	       struct sonde_error *error)
{
	bool compressed = writer->zstd && !must_stay_plain(records, size_bytes);

	note_sample_times(writer, records, size_bytes);
	if (!compressed)
		pack(writer);
	buffer_add(compressed ? &writer->plain : &writer->out, records, size_bytes);
	writer->round_has_records |= size_bytes > 0;
	return flush_if_large(writer, error);
}

int writer_add_auxtrace(struct writer *writer, const uint8_t record[AUXTRACE_RECORD_BYTES],
			struct blob trace, struct sonde_error *error)
{
	pack(writer);
	if (!writer->pipe) {
		buffer_add_u64(&writer->description.auxtrace_index, writer_size_bytes(writer));
		buffer_add_u64(&writer->description.auxtrace_index, AUXTRACE_RECORD_BYTES);
	}
	buffer_add(&writer->out, record, AUXTRACE_RECORD_BYTES);
	buffer_add(&writer->out, trace.bytes, trace.size_bytes);
	writer->round_has_records = true;
	return flush_if_large(writer, error);
}

int writer_end_round(struct writer *writer, struct sonde_error *error)
{
	uint8_t record[RECORD_HEADER_BYTES];

	if (writer->round_has_records) {
		pack(writer);
		record_put_header(record, RECORD_FINISHED_ROUND, 0, sizeof(record));
		buffer_add(&writer->out, record, sizeof(record));
		writer->round_has_records = false;
	}
	return flush_if_large(writer, error);
}

uint64_t writer_size_bytes(const struct writer *writer)
{
	return writer->written_bytes + writer->out.size_bytes;
}

int writer_finish(struct writer *writer, const struct meta *meta, struct sonde_error *error)
{
	uint64_t features[FEATURE_COUNT / 64] = { 0 }, data_end;
	int result;

	/* perf takes a file with no records for one whose recorder died. */
	writer->round_has_records |= writer_size_bytes(writer) == writer->data_offset;
	writer_end_round(writer, NULL);
	result = writer_flush(writer, error);
	if (result < 0)
		return result;
	data_end = writer->written_bytes;
	writer->description.meta = meta;
	writer->description.final = true;
	if (writer->pipe)
		describe_pipe_end(&writer->description, &writer->out);
	else
		describe_file_end(&writer->description, data_end, features, &writer->out);
	write_out(writer, false);
	if (!writer->pipe && !writer->failure)
		write_header(writer, data_end, features);
	return report_failure(writer, error);
}

void writer_free(struct writer *writer)
{
	if (!writer)
		return;
	ZSTD_freeCCtx(writer->zstd);
	buffer_free(&writer->interim.entries);
	buffer_free(&writer->description.auxtrace_index);
	buffer_free(&writer->out);
	buffer_free(&writer->plain);
	free(writer->name);
	free(writer);
}
