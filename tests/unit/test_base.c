#include "unit.h"

#include <stdio.h>
#include <unistd.h>

#include "base/arch.h"
#include "base/array.h"
#include "base/cursor.h"
#include "base/file.h"
#include "base/options.h"
#include "base/radix.h"
#include "base/strpool.h"
#include "base/text.h"

TEST(table_agrees_with_a_plain_array)
{
	uint64_t expected[512] = { 0 }, seed = 1;
	struct table table = { 0 };

	for (int step = 0; step < 100000; step++) {
		uint64_t key = next_random(&seed) % COUNT_OF(expected);

		assert_int_equal(table_get(&table, key / 8, key % 8), expected[key]);
		expected[key] = next_random(&seed) % 3;
		assert_true(table_put(&table, key / 8, key % 8, expected[key]));
	}
	table_free(&table);
}

TEST(radix_sort_keeps_the_order_of_equal_keys)
{
	static const uint64_t masks[] = { 0, 0x7, 0xf00f, UINT64_C(0x8100000000010001),
					  UINT64_MAX };
	struct item {
		uint64_t number, key;
	} items[1000];
	uint64_t keys[COUNT_OF(items)], seed = 1;

	for (size_t mask = 0; mask < COUNT_OF(masks); mask++) {
		for (size_t i = 0; i < COUNT_OF(items); i++) {
			keys[i] = hash_pair(next_random(&seed), i) & masks[mask];
			items[i] = (struct item){ i, keys[i] };
		}
		assert_true(radix_sort(items, COUNT_OF(items), sizeof(*items),
				       offsetof(struct item, key)));
		for (size_t i = 1; i < COUNT_OF(items); i++) {
			assert_int_equal(items[i].key, keys[items[i].number]);
			assert_true(items[i - 1].key < items[i].key ||
				    (items[i - 1].key == items[i].key &&
				     items[i - 1].number < items[i].number));
		}
	}
}

TEST(equal_strings_share_an_address)
{
	struct strpool pool = { 0 };
	const char *first = strpool_add(&pool, "main()", 4);

	assert_string_equal(first, "main");
	assert_ptr_equal(strpool_add_escaped(&pool, "main", 4), first);
	assert_ptr_not_equal(strpool_add(&pool, "mail", 4), first);
	strpool_free(&pool);
}

TEST(controls_and_malformed_text_are_escaped)
{
	const char *name = "\033[2J\xc2\x9b \xc3\xa9\xc0\xaf\xe2\x80\xae\xe2";
	char shown[64];

	text_escape(shown, sizeof(shown), name, strlen(name));
	assert_string_equal(shown, "\\x1b[2J\\xc2\\x9b \xc3\xa9\\xc0\\xaf\\xe2\\x80\\xae\\xe2");
	assert_int_equal(text_escape(shown, 6, "ab\n", 3), 2);
}

TEST(cursor_stops_at_the_end)
{
	static const uint8_t bytes[] = { 1, 2, 3, 4, 'a', 'b' };
	struct cursor cursor = cursor_over(bytes, sizeof(bytes), SWAP_BIG_ENDIAN);

	assert_int_equal(cursor_u32(&cursor), 0x01020304);
	assert_false(cursor.overrun);
	assert_string_equal(cursor_string(&cursor), "");
	assert_true(cursor.overrun);
	cursor = cursor_over(bytes, sizeof(bytes), false);
	assert_null(cursor_take_array(&cursor, 1ULL << 61, 8));
}

TEST(unknown_options_are_refused_unless_zero)
{
	size_t newer[3] = { sizeof(newer), 7, 0 }, ours[2];

	assert_int_equal(options_copy(ours, sizeof(ours), newer, NULL), 0);
	assert_int_equal(ours[1], 7);
	newer[2] = 1;
	assert_int_equal(options_copy(ours, sizeof(ours), newer, NULL), -E2BIG);
}

TEST(a_fifo_is_not_opened)
{
	char path[64];
	int ends[2];

	assert_int_equal(pipe(ends), 0);
	snprintf(path, sizeof(path), "/proc/self/fd/%d", ends[0]);
	assert_int_equal(file_open_regular(path, NULL), -ENODEV);
	close(ends[0]);
	close(ends[1]);
}

TEST(machine_names_are_recognised)
{
	assert_int_equal(arch_from_name("arm64"), ARCH_ARM64);
	assert_int_equal(arch_from_name("armv8l"), ARCH_ARM);
	assert_int_equal(arch_from_name("i586"), ARCH_I386);
	assert_int_equal(arch_from_name("ppc64le"), ARCH_UNKNOWN);
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(table_agrees_with_a_plain_array),
		cmocka_unit_test(radix_sort_keeps_the_order_of_equal_keys),
		cmocka_unit_test(equal_strings_share_an_address),
		cmocka_unit_test(controls_and_malformed_text_are_escaped),
		cmocka_unit_test(cursor_stops_at_the_end),
		cmocka_unit_test(unknown_options_are_refused_unless_zero),
		cmocka_unit_test(a_fifo_is_not_opened),
		cmocka_unit_test(machine_names_are_recognised),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
