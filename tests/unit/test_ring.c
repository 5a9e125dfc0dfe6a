#include "unit.h"

#include <errno.h>

#include "base/array.h"
#include "ring/ring.h"
#include "wire/sample.h"

struct bench {
	struct ring ring;
	struct perf_event_mmap_page *control;
	uint8_t *data;
};

static void open_bench(struct bench *bench, bool backward)
{
	struct ring_params params = { ring_page_bytes(), backward, backward };

	bench->control = calloc(1, ring_mapping_bytes(&params));
	require(bench->control);
	bench->data = (uint8_t *)bench->control + ring_page_bytes();
	require(!ring_init(&bench->ring, bench->control, &params));
}

static void close_bench(struct bench *bench)
{
	ring_destroy(&bench->ring);
	free(bench->control);
}

/* A record's type is its serial number, and its size and contents follow from that. */
static uint16_t size_of(uint32_t serial)
{
	return RECORD_HEADER_BYTES + serial * 37 % 61 * 8;
}

static void write_record(struct bench *bench, uint32_t serial)
{
	uint16_t size_bytes = size_of(serial);
	bool backward = bench->ring.params.backward;
	uint64_t start = bench->control->data_head - (backward ? size_bytes : 0);
	uint8_t bytes[512];

	for (size_t i = 0; i < size_bytes; i++)
		bytes[i] = (uint8_t)(serial + i);
	record_put_header(bytes, serial, 0, size_bytes);
	for (size_t i = 0; i < size_bytes; i++)
		bench->data[(start + i) % bench->ring.params.data_bytes] = bytes[i];
	bench->control->data_head = backward ? start : start + size_bytes;
}

static void expect_record(const struct sonde_record *record, uint32_t serial)
{
	assert_int_equal(record->type, serial);
	assert_int_equal(record->size_bytes, size_of(serial));
	for (size_t i = RECORD_HEADER_BYTES; i < record->size_bytes; i++)
		assert_int_equal(record->bytes[i], (uint8_t)(serial + i));
}

TEST(forward_records_come_out_whole_and_in_order)
{
	uint32_t written = 0, taken = 0;
	struct sonde_record record;
	struct bench bench;
	uint64_t seed = 1;

	open_bench(&bench, false);
	while (taken < 5000) {
		uint64_t tail = bench.control->data_tail;

		while (bench.control->data_head + size_of(written) - tail <= ring_page_bytes() &&
		       next_random(&seed) % 31)
			write_record(&bench, written++);
		assert_int_equal(ring_begin(&bench.ring), bench.control->data_head - tail);
		while (next_random(&seed) % 29 && ring_next(&bench.ring, &record) == 1)
			expect_record(&record, taken++);
		assert_int_equal(bench.control->data_tail, tail);
		ring_release(&bench.ring);
	}
	close_bench(&bench);
}

TEST(a_backward_ring_gives_the_newest_whole_records_once)
{
	struct sonde_record record;
	uint32_t written = 0;
	struct bench bench;

	open_bench(&bench, true);
	for (uint32_t burst = 0; burst < 400; burst += 3) {
		uint32_t oldest = written, next;
		size_t taken_bytes = 0;

		while (written < oldest + burst)
			write_record(&bench, written++);
		ring_begin(&bench.ring);
		for (next = written; ring_next(&bench.ring, &record) == 1;) {
			expect_record(&record, --next);
			taken_bytes += record.size_bytes;
		}
		assert_true(next == oldest ||
			    (next > oldest && taken_bytes + size_of(next - 1) > ring_page_bytes()));
	}
	close_bench(&bench);
}

TEST(a_corrupt_header_ends_the_pass)
{
	static const uint16_t sizes[] = { 0, 4, 4000 };
	struct sonde_record record;
	struct bench bench;

	open_bench(&bench, false);
	for (size_t i = 0; i < COUNT_OF(sizes); i++) {
		uint8_t *header = bench.data + bench.control->data_head;

		write_record(&bench, 1);
		record_put_header(header, 1, 0, sizes[i]);
		ring_begin(&bench.ring);
		assert_int_equal(ring_next(&bench.ring, &record), -EBADMSG);
		assert_int_equal(ring_next(&bench.ring, &record), 0);
	}
	close_bench(&bench);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(forward_records_come_out_whole_and_in_order),
		cmocka_unit_test(a_backward_ring_gives_the_newest_whole_records_once),
		cmocka_unit_test(a_corrupt_header_ends_the_pass),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
