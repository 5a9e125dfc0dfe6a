#include "unit.h"

#include <stdio.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "perfdata/reader.h"
#include "perfdata/writer.h"

#define SAMPLE_COUNT 3000
#define SYMBOLS_BYTES 200000

static const struct writer_options forms[] = {
	{ false, 0 }, { false, 1 }, { true, 0 }, { true, 3 }
};

/* A recording in a file that has no name. */
struct fixture {
	int fd;
	char path[64];
	uint64_t id;
	struct meta_event event;
	struct meta meta;
	struct writer *writer;
	struct reader *reader;
};

static void start(struct fixture *fixture, const struct writer_options *options)
{
	*fixture = (struct fixture){ .fd = memfd_create("recording", 0), .id = 9 };
	snprintf(fixture->path, sizeof(fixture->path), "/proc/self/fd/%d", fixture->fd);
	fixture->event = (struct meta_event){
		.attr = { .sample_type = PERF_SAMPLE_IP | PERF_SAMPLE_TIME,
			  .flags = ATTR_SAMPLE_ID_ALL },
		.name = "named-event",
		.ids = { &fixture->id, 1, 1 },
		.group_leader = -1,
	};
	fixture->meta = (struct meta){ .arch = "s390x",
				       .backend = "timer",
				       .events = { &fixture->event, 1, 1 } };
	require(!writer_open(fixture->fd, "test", &fixture->meta, options, &fixture->writer, NULL));
}

static int add_samples(struct fixture *fixture)
{
	uint64_t seed = 1;
	int result = 0;

	for (uint64_t index = 0; index < SAMPLE_COUNT && !result; index++) {
		struct sonde_sample sample = { .ip = next_random(&seed), .time_ns = index + 1 };
		uint8_t record[24];

		sample_encode(&fixture->event.attr, &sample, record);
		result = writer_add(fixture->writer, record, sizeof(record), NULL);
		if (!result && index % 100 == 99)
			result = writer_end_round(fixture->writer, NULL);
	}
	return result ? result : writer_flush(fixture->writer, NULL);
}

static void open_reader(struct fixture *fixture)
{
	const struct meta *meta;

	require(!reader_open(fixture->path, NULL, &fixture->reader, NULL));
	meta = reader_meta(fixture->reader);
	assert_string_equal(meta->arch, "s390x");
	assert_string_equal(meta->backend, "timer");
	assert_string_equal(meta->events.items[0].name, "named-event");
}

static void clean_up(struct fixture *fixture)
{
	reader_close(fixture->reader);
	writer_free(fixture->writer);
	close(fixture->fd);
}

/* Checks that the samples are the first of those written, and returns how many there are. */
static uint64_t read_samples(struct fixture *fixture, bool finished)
{
	const struct reader_item *item;
	uint64_t count = 0, seed = 1;
	int result;

	while ((result = reader_next(fixture->reader, &item, NULL)) > 0) {
		if (item->record.type != PERF_RECORD_SAMPLE)
			continue;
		assert_int_equal(item->sample.ip, next_random(&seed));
		count++;
	}
	assert_int_equal(result, 0);
	assert_int_equal(reader_totals(fixture->reader)->finished, finished);
	return count;
}

TEST(the_final_description_is_known_from_the_start)
{
	static uint8_t symbols[SYMBOLS_BYTES];
	struct meta_build_id build = { .path = "/bin/app", .id = { 3, { 1, 2, 3 } } };

	symbols[SYMBOLS_BYTES - 1] = 7;
	for (size_t form = 0; form < COUNT_OF(forms); form++) {
		struct fixture fixture;
		const struct meta *meta;

		start(&fixture, &forms[form]);
		require(!add_samples(&fixture));
		fixture.meta.symbols = (struct blob){ symbols, sizeof(symbols) };
		fixture.meta.build_ids.items = &build;
		fixture.meta.build_ids.count = 1;
		require(!writer_finish(fixture.writer, &fixture.meta, NULL));
		open_reader(&fixture);
		meta = reader_meta(fixture.reader);
		assert_int_equal(meta->symbols.size_bytes, sizeof(symbols));
		assert_memory_equal(meta->symbols.bytes, symbols, sizeof(symbols));
		assert_int_equal(read_samples(&fixture, true), SAMPLE_COUNT);
		assert_int_equal(meta->build_ids.count, 1);
		assert_memory_equal(&meta->build_ids.items[0].id, &build.id, sizeof(build.id));
		clean_up(&fixture);
	}
}

TEST(what_was_flushed_survives_the_writer)
{
	for (size_t form = 0; form < COUNT_OF(forms); form++) {
		struct fixture fixture;

		start(&fixture, &forms[form]);
		require(!add_samples(&fixture));
		open_reader(&fixture);
		assert_int_equal(read_samples(&fixture, false), SAMPLE_COUNT);
		clean_up(&fixture);
	}
}

TEST(a_size_limit_leaves_a_readable_file_and_raises_no_signal)
{
	struct rlimit before, small;

	require(!getrlimit(RLIMIT_FSIZE, &before));
	small = (struct rlimit){ 20001, before.rlim_max };
	for (size_t form = 0; form < COUNT_OF(forms); form++) {
		struct fixture fixture;
		int added, finished;

		require(!setrlimit(RLIMIT_FSIZE, &small));
		start(&fixture, &forms[form]);
		added = add_samples(&fixture);
		finished = writer_finish(fixture.writer, &fixture.meta, NULL);
		require(!setrlimit(RLIMIT_FSIZE, &before));
		assert_true(added == -EFBIG && finished == -EFBIG);
		open_reader(&fixture);
		assert_in_range(read_samples(&fixture, false), 700, SAMPLE_COUNT - 1);
		clean_up(&fixture);
	}
}

TEST(trace_comes_back_with_its_record)
{
	static uint8_t trace[300000];
	uint64_t record[AUXTRACE_RECORD_BYTES / 8] = { 0, sizeof(trace), 4096 };

	trace[0] = 1;
	trace[sizeof(trace) - 1] = 2;
	record_put_header((uint8_t *)record, RECORD_AUXTRACE, 0, sizeof(record));
	for (size_t form = 0; form < COUNT_OF(forms); form++) {
		struct reader_auxtrace auxtrace;
		const struct reader_item *item;
		struct fixture fixture;

		start(&fixture, &forms[form]);
		require(!writer_add_auxtrace(fixture.writer, (uint8_t *)record,
					     (struct blob){ trace, sizeof(trace) }, NULL));
		require(!add_samples(&fixture) &&
			!writer_finish(fixture.writer, &fixture.meta, NULL));
		open_reader(&fixture);
		do
			require(reader_next(fixture.reader, &item, NULL) > 0);
		while (item->record.type != RECORD_AUXTRACE);
		require(!reader_auxtrace(fixture.reader, &auxtrace, NULL));
		assert_int_equal(auxtrace.stream_offset, 4096);
		assert_int_equal(auxtrace.trace.size_bytes, sizeof(trace));
		assert_memory_equal(auxtrace.trace.bytes, trace, sizeof(trace));
		assert_int_equal(read_samples(&fixture, true), SAMPLE_COUNT);
		clean_up(&fixture);
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(the_final_description_is_known_from_the_start),
		cmocka_unit_test(what_was_flushed_survives_the_writer),
		cmocka_unit_test(a_size_limit_leaves_a_readable_file_and_raises_no_signal),
		cmocka_unit_test(trace_comes_back_with_its_record),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
