#include "recorder/archive.h"

#include <inttypes.h>

#include "recorder/ledger.h"

enum {
	/* Beyond this, the older half is folded, and samples from its time can no longer be named.
	 */
	HISTORY_LIMIT_BYTES = 4 << 20
};

struct archive {
	const struct sonde_recorder_options *options;
	struct stream_options stream_options;
	uint64_t id;
	bool overwrite, switching;

	struct output output;
	struct stream *stream; /* NULL between files */
	uint64_t earlier_files_bytes;
	uint64_t preamble_bytes;
	struct sonde_recorder_summary summary;
	const struct sonde_recorder_event_summary **event_summaries;

	struct ledger ledger;
	struct buffer notes;   /* the recorder's own records, which every file repeats */
	struct buffer history; /* side-band records that came after the ledger's moment */
	size_t history_done_bytes;
	uint64_t horizon_ns;
};

static int add_notes(struct archive *archive, struct sonde_error *error)
{
	int result = 0;

	for (size_t at = 0; !result && at < archive->notes.size_bytes;) {
		struct sonde_record record = record_at(archive->notes.bytes + at, false);

		result = stream_add(archive->stream, &record, error);
		at += record.size_bytes;
	}
	return result;
}

static int begin_file(struct archive *archive, struct sonde_error *error)
{
	int result = 0;

	if (archive->output.fd < 0)
		result = output_open(&archive->output, archive->options->output, error);
	if (!result)
		result = stream_open(&archive->stream_options, &archive->stream, error);
	if (!result)
		result = ledger_replay(&archive->ledger, archive->stream, archive->id, error);
	if (result)
		return result;
	archive->preamble_bytes = stream_size_bytes(archive->stream);
	return add_notes(archive, error);
}

/* Each step is taken even after a failure, and the first failure is the one described. */
static int end_file(struct archive *archive, bool stamped, struct sonde_error *error)
{
	const struct sonde_recorder_options *options = archive->options;
	struct sonde_recorder_summary *summary = &archive->summary;
	int result = stream_finish(archive->stream, summary, error), later;

	stream_free(archive->stream);
	archive->stream = NULL;
	archive->earlier_files_bytes += summary->size_bytes;
	stamped = stamped && !archive->output.pipe;
	later = (stamped ? output_commit_stamped : output_commit)(&archive->output,
								  result ? NULL : error);
	result = result ?: later;
	summary->path = stamped ? archive->output.path : options->output;
	summary->events = archive->event_summaries;
	later = output_close(&archive->output);
	if (later && !result)
		return fail_system(error, later, "cannot write %s", summary->path);
	if (!result && options->file_done)
		options->file_done(options->file_done_context, summary);
	return result;
}

static int open_first(struct archive *archive, struct sonde_error *error)
{
	int result = output_open(&archive->output, archive->options->output, error);

	if (result)
		return result;
	if (archive->output.pipe && archive->switching)
		return fail(error, ESPIPE, "--switch-output needs a regular file, which %s is not",
			    archive->stream_options.name);
	if (!archive->overwrite)
		return begin_file(archive, error);
	if (!archive->output.pipe)
		output_close(&archive->output);
	return 0;
}

int archive_open(const struct archive_options *options, struct archive **archive,
		 struct sonde_error *error)
{
	const struct sonde_recorder_options *asked = options->options;
	size_t event_count = options->meta->events.count;
	struct archive *made = calloc(1, sizeof(*made));
	int result;

	if (!made)
		return fail_memory(error);
	made->options = asked;
	made->id = rig_id(options->roster->rig, 0);
	made->overwrite = asked->flags & SONDE_RECORD_OVERWRITE;
	made->switching = asked->flags & SONDE_RECORD_SWITCH_OUTPUT;
	made->output.fd = -1;
	made->stream_options = (struct stream_options){
		.roster = options->roster,
		.meta = options->meta,
		.output = &made->output,
		.name = output_is_stdout(asked->output) ? "standard output" : asked->output,
		.compression_level = (int)asked->compression_level,
		.keep_switches = asked->flags & SONDE_RECORD_SWITCHES,
		.arch = options->arch,
		.notifier = { asked->notice, asked->notice_context },
		.events = calloc(event_count, sizeof(*made->stream_options.events)),
	};
	made->event_summaries = calloc(event_count + 1, sizeof(void *));
	if (made->stream_options.events && made->event_summaries) {
		for (size_t i = 0; i < event_count; i++)
			made->event_summaries[i] = &made->stream_options.events[i];
		result = open_first(made, error);
	} else {
		result = fail_memory(error);
	}
	if (result)
		archive_free(made);
	else
		*archive = made;
	return result;
}

void archive_free(struct archive *archive)
{
	if (!archive)
		return;
	stream_free(archive->stream);
	output_close(&archive->output);
	ledger_free(&archive->ledger);
	buffer_free(&archive->notes);
	buffer_free(&archive->history);
	free(archive->stream_options.events);
	free(archive->event_summaries);
	free(archive);
}

void archive_publish(struct archive *archive)
{
	output_publish(&archive->output);
}

int archive_commit(struct archive *archive, struct sonde_error *error)
{
	return output_commit(&archive->output, error);
}

/* Notes what later files need to know of a record. */
static int remember(struct archive *archive, const struct sonde_record *record,
		    struct sonde_error *error)
{
	struct sonde_sample trailer;
	struct sideband sideband;

	if (record->type == RECORD_AUXTRACE)
		return 0;
	/* A source's ID is told only once. */
	if (record->type >= RECORD_USER_START || record->type == PERF_RECORD_AUX_OUTPUT_HW_ID)
		buffer_add(&archive->notes, record->bytes, record->size_bytes);
	else if (!sideband_parse(roster_attr(archive->stream_options.roster, 0), record, false,
				 &sideband, &trailer) &&
		 ledger_apply(&archive->ledger, &sideband))
		return fail_memory(error);
	return archive->notes.failed ? fail_memory(error) : 0;
}

static int pass_on(struct archive *archive, const struct sonde_record *record,
		   struct sonde_error *error)
{
	int result = 0;

	if (record->type != PERF_RECORD_SAMPLE && (archive->overwrite || archive->switching))
		result = remember(archive, record, error);
	return result || !archive->stream ? result : stream_add(archive->stream, record, error);
}

/* Passes on the history up to a time or an offset, whichever comes first. */
static int replay_history(struct archive *archive, uint64_t until_ns, size_t until_bytes,
			  struct sonde_error *error)
{
	int result = 0;

	while (!result && archive->history_done_bytes < until_bytes) {
		struct sonde_record record =
			record_at(archive->history.bytes + archive->history_done_bytes, false);
		uint64_t time_ns = roster_time_ns(archive->stream_options.roster, &record);

		if (time_ns > until_ns)
			break;
		if (!archive->stream)
			archive->horizon_ns = MAX(archive->horizon_ns, time_ns);
		result = pass_on(archive, &record, error);
		archive->history_done_bytes += record.size_bytes;
	}
	return result;
}

static int fold_history(struct archive *archive, size_t until_bytes, struct sonde_error *error)
{
	struct buffer *history = &archive->history;
	int result = replay_history(archive, UINT64_MAX, until_bytes, error);

	history->size_bytes -= archive->history_done_bytes;
	if (history->size_bytes)
		memmove(history->bytes, history->bytes + archive->history_done_bytes,
			history->size_bytes);
	archive->history_done_bytes = 0;
	return result;
}

static int add_in_flight(struct archive *archive, const struct sonde_record *record,
			 struct sonde_error *error)
{
	struct buffer *history = &archive->history;
	uint64_t time_ns = roster_time_ns(archive->stream_options.roster, record);

	if (archive->stream) {
		if (record->type == PERF_RECORD_SAMPLE && time_ns < archive->horizon_ns)
			return 0;
		return replay_history(archive, time_ns, history->size_bytes, error)
			       ?: pass_on(archive, record, error);
	}
	buffer_add(history, record->bytes, record->size_bytes);
	if (history->failed)
		return fail_memory(error);
	if (history->size_bytes <= HISTORY_LIMIT_BYTES)
		return 0;
	return fold_history(archive, history->size_bytes / 2, error);
}

static int check_size(struct archive *archive, struct sonde_error *error)
{
	uint64_t size_bytes = stream_size_bytes(archive->stream);
	uint64_t limit_bytes = archive->options->max_size_bytes;
	uint64_t switch_bytes = archive->options->switch_size_bytes;

	if (limit_bytes && archive->earlier_files_bytes + size_bytes >= limit_bytes) {
		error_set(error, EFBIG, "stopped at the size limit of %" PRIu64 " bytes",
			  limit_bytes);
		error_remedy(error, "raise --max-size, or compress with -z");
		return -EFBIG;
	}
	/* However small the size, a file holds more than what it repeats. */
	if (switch_bytes && size_bytes >= MAX(switch_bytes, 2 * archive->preamble_bytes))
		return archive_end_dump(archive, error);
	return 0;
}

int archive_add(struct archive *archive, const struct sonde_record *record,
		struct sonde_error *error)
{
	int result = (archive->overwrite ? add_in_flight : pass_on)(archive, record, error);

	return result || !archive->stream ? result : check_size(archive, error);
}

int archive_add_own(struct archive *archive, const struct sideband *sideband,
		    struct sonde_error *error)
{
	if ((archive->overwrite || archive->switching) && ledger_apply(&archive->ledger, sideband))
		return fail_memory(error);
	return archive->stream ? stream_add_own(archive->stream, archive->id, sideband, error) : 0;
}

int archive_end_round(struct archive *archive, struct sonde_error *error)
{
	return archive->stream ? stream_end_round(archive->stream, error) : 0;
}

int archive_flush(struct archive *archive, struct sonde_error *error)
{
	return archive->stream ? stream_flush(archive->stream, error) : 0;
}

int archive_begin_dump(struct archive *archive, struct sonde_error *error)
{
	return archive->stream ? 0 : begin_file(archive, error);
}

int archive_end_dump(struct archive *archive, struct sonde_error *error)
{
	int result = fold_history(archive, archive->history.size_bytes, error)
			     ?: end_file(archive, true, error);

	if (result || archive->overwrite)
		return result;
	return begin_file(archive, error) ?: archive_flush(archive, error) ?: archive_commit(archive, error);
}

int archive_finish(struct archive *archive, struct sonde_error *error)
{
	int result, later;

	if (!archive->stream)
		return 0;
	result = fold_history(archive, archive->history.size_bytes, error);
	later = end_file(archive, archive->switching, result ? NULL : error);
	return result ?: later;
}

const struct sonde_recorder_summary *archive_summary(const struct archive *archive)
{
	return &archive->summary;
}
