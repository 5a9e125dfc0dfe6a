/* The figures that `sonde stat` derives from hardware events, which a virtual machine lacks. */
#include "unit.h"

#include <linux/perf_event.h>

#include "../../cli/stat_table.h"

#define COUNT(type_, config_, value_, ...)                                                     \
	&(struct sonde_stat_count)                                                             \
	{                                                                                      \
		.unit = "", .type = PERF_TYPE_##type_, .config = (config_), .value = (value_), \
		__VA_ARGS__                                                                    \
	}
#define ATOM (8ULL << 32)

TEST(ratios_pair_events_of_one_place_and_kind)
{
	const struct sonde_stat_count *const counts[] = {
		COUNT(SOFTWARE, PERF_COUNT_SW_TASK_CLOCK, 1000, .cpu = 0),
		COUNT(HARDWARE, PERF_COUNT_HW_CPU_CYCLES, 7, .cpu = 1),
		COUNT(HARDWARE, PERF_COUNT_HW_CPU_CYCLES, 500, .scope = 1),
		COUNT(HARDWARE, PERF_COUNT_HW_CPU_CYCLES | ATOM, 100, .cpu = 0),
		COUNT(HARDWARE, PERF_COUNT_HW_CPU_CYCLES, 3000, .cpu = 0),
		COUNT(HARDWARE, PERF_COUNT_HW_INSTRUCTIONS, 6000, .cpu = 0),
		COUNT(HARDWARE, PERF_COUNT_HW_INSTRUCTIONS | ATOM, 50, .cpu = 0),
		COUNT(HW_CACHE, PERF_COUNT_HW_CACHE_LL, 200, .cpu = 0),
		COUNT(HW_CACHE, PERF_COUNT_HW_CACHE_LL | 1 << 16, 50, .cpu = 0),
		COUNT(HARDWARE, PERF_COUNT_HW_BRANCH_MISSES, 0, .state = SONDE_STAT_NOT_COUNTED),
	};
	static const struct derived_figure expected[] = {
		{ .unit = "CPUs utilized", .value = 0.5 },
		{ .unit = "" },
		{ .unit = "GHz", .value = 0.5 },
		{ .unit = "GHz", .value = 0.1 },
		{ .unit = "GHz", .value = 3 },
		{ .unit = "insn per cycle", .value = 2 },
		{ .unit = "insn per cycle", .value = 0.5 },
		{ .unit = "M/sec", .value = 200 },
		{ .unit = "of all LL-cache accesses", .value = 25 },
		{ .unit = "" },
	};
	struct sonde_stat_reading reading = { .counts = counts,
					      .count = sizeof(expected) / sizeof(*expected),
					      .elapsed_ns = 2000 };
	struct stat_table table = { 0 };

	require(stat_table_add(&table, &reading));
	for (size_t i = 0; i < table.count; i++) {
		struct derived_figure figure = stat_table_derive(&table, &table.rows[i]);

		assert_string_equal(figure.unit, expected[i].unit);
		assert_float_equal(figure.value, expected[i].value, 1e-4);
	}
	stat_table_free(&table);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(ratios_pair_events_of_one_place_and_kind),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
