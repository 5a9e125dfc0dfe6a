#include "unit.h"

#include <errno.h>

#include "base/array.h"
#include "wire/sideband.h"

static struct sample_scratch scratch;

TEST(attributes_have_the_layout_of_the_kernel_header)
{
	union {
		struct perf_event_attr fields;
		uint8_t bytes[sizeof(struct perf_event_attr)];
	} kernel = { .fields = { .type = 4,
				 .size = ATTR_FILE_BYTES,
				 .config = 0x1234,
				 .sample_freq = 999,
				 .freq = 1,
				 .precise_ip = 2,
				 .sample_id_all = 1,
				 .build_id = 1,
				 .clockid = -3,
				 .sample_max_stack = 77,
				 .sig_data = 5 } };
	uint8_t again[ATTR_FILE_BYTES];
	struct attr attr;

	attr_decode(&attr, kernel.bytes, ATTR_FILE_BYTES, false);
	assert_int_equal(attr.flags, ATTR_FREQ | 2ULL << ATTR_PRECISE_IP_SHIFT |
					     ATTR_SAMPLE_ID_ALL | ATTR_BUILD_ID);
	assert_int_equal(attr.sample_max_stack, 77);
	assert_true(attr.clockid == -3);
	attr_encode(&attr, again, sizeof(again));
	assert_memory_equal(again, kernel.bytes, sizeof(again));
}

TEST(big_endian_bit_fields_start_at_the_top)
{
	/* disabled, and precise_ip 2, whose high bit ends the second byte */
	uint8_t bytes[64] = { [3] = 1, [15] = 2, [40] = 0x80, [41] = 0x01 };
	struct attr attr;
	char name[64];

	attr_decode(&attr, bytes, sizeof(bytes), SWAP_BIG_ENDIAN);
	assert_int_equal(attr.flags, ATTR_DISABLED | 2ULL << ATTR_PRECISE_IP_SHIFT);
	attr_name(&attr, name, sizeof(name));
	assert_string_equal(name, "page-faults:pp");
}

TEST(big_endian_branch_flags_become_little_endian)
{
	/* One branch: mispredicted, 0x1234 cycles. */
	uint8_t bytes[40] = {
		[3] = PERF_RECORD_SAMPLE, [7] = 40, [15] = 1, [32] = 0x81, 0x23, 0x40
	};
	struct sonde_record record = record_at(bytes, SWAP_BIG_ENDIAN);
	struct attr attr = { .sample_type = PERF_SAMPLE_BRANCH_STACK };
	struct sonde_sample sample;

	require(!sample_parse(&attr, &record, SWAP_BIG_ENDIAN, &scratch, &sample));
	assert_int_equal(sample.branches[0].flags, 0x12341);
}

static struct sonde_sample full_sample(void)
{
	static const uint64_t words[] = { 11, 12, 13 };
	static const struct sonde_branch branch = { 1, 2, 0x12341 };
	static const struct sonde_sample_value values[] = { { 1, 2, 3 }, { 4, 5, 6 } };
	static const uint8_t bytes[24] = "some bytes of any kind";

	return (struct sonde_sample){
		.id = 1,
		.ip = 2,
		.time_ns = 3,
		.period = 4,
		.pid = 5,
		.tid = 6,
		.cpu = 7,
		.callchain = words,
		.callchain_count = 3,
		.branches = &branch,
		.branch_count = 1,
		.values = values,
		.value_count = 2,
		.raw = bytes,
		.raw_size_bytes = 12,
		.user_registers = { 2, 0x7, words },
		.interrupt_registers = { 2, 0x30, words },
		.stack = bytes,
		.stack_size_bytes = 16,
		.stack_room_bytes = 32,
		.aux = bytes,
		.aux_size_bytes = 8,
		.stream_id = 8,
		.addr = 9,
		.time_enabled_ns = 10,
		.time_running_ns = 11,
		.branch_hw_index = 12,
		.weight = 13,
		.weight2 = 14,
		.weight3 = 15,
		.data_source = 16,
		.transaction = 17,
		.physical_addr = 18,
		.cgroup = 19,
		.data_page_size_bytes = 20,
		.code_page_size_bytes = 21,
	};
}

TEST(any_set_of_fields_survives_a_round_trip_and_no_cut_parses)
{
	struct sonde_sample original = full_sample(), parsed;
	uint8_t first[1024], second[1024];
	uint64_t seed = 1;

	for (int round = 0; round < 2000; round++) {
		struct attr attr = { .sample_type = next_random(&seed) % (1U << 25),
				     .read_format = next_random(&seed) % 32,
				     .branch_sample_type = next_random(&seed) % (1U << 20),
				     .sample_regs_user = 0x7,
				     .sample_regs_intr = 0x30 };
		size_t size_bytes = sample_encoded_bytes(&attr, &original);
		uint8_t *start = first + round % 8,
			time_offset = sample_layout_of(&attr).time_offset;
		struct sonde_record record;

		sample_encode(&attr, &original, start);
		record = record_at(start, false);
		assert_int_equal(record.size_bytes, size_bytes);
		require(!sample_parse(&attr, &record, false, &scratch, &parsed));
		assert_int_equal(time_offset ? load_u64(start + time_offset, false) : 0,
				 parsed.time_ns);
		sample_encode(&attr, &parsed, second);
		assert_memory_equal(start, second, size_bytes);
		record.size_bytes = (uint32_t)(next_random(&seed) % size_bytes);
		assert_true(sample_parse(&attr, &record, false, &scratch, &parsed) == -EBADMSG);
	}
}

TEST(a_mapping_survives_a_round_trip_with_its_trailer)
{
	struct attr attr = { .sample_type = PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR |
					    PERF_SAMPLE_CPU | PERF_SAMPLE_IDENTIFIER,
			     .flags = ATTR_SAMPLE_ID_ALL };
	struct sideband mapping = {
		.type = PERF_RECORD_MMAP2,
		.misc = PERF_RECORD_MISC_MMAP_BUILD_ID,
		.mmap = { .start = 4096, .build_id = { 2, { 7, 8 } }, .path = "/bin/app" }
	};
	struct sonde_sample original = full_sample(), trailer;
	struct buffer out = { 0 };
	struct sonde_record record;
	struct sideband parsed;

	sideband_encode(&attr, &mapping, &original, &out);
	record = record_at(out.bytes, false);
	require(!sideband_parse(&attr, &record, false, &parsed, &trailer));
	assert_string_equal(parsed.mmap.path, "/bin/app");
	assert_memory_equal(&parsed.mmap.build_id, &mapping.mmap.build_id, sizeof(struct build_id));
	assert_int_equal(parsed.time_ns, original.time_ns);
	assert_int_equal(trailer.cpu, original.cpu);
	assert_int_equal(trailer.id, original.id);
	buffer_free(&out);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(attributes_have_the_layout_of_the_kernel_header),
		cmocka_unit_test(big_endian_bit_fields_start_at_the_top),
		cmocka_unit_test(big_endian_branch_flags_become_little_endian),
		cmocka_unit_test(any_set_of_fields_survives_a_round_trip_and_no_cut_parses),
		cmocka_unit_test(a_mapping_survives_a_round_trip_with_its_trailer),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
