#include "unit.h"

#include "base/array.h"
#include "trace/frames.h"

enum {
	INPUT_BYTES = 1 << 14,
	BARRIER_MARK = 0xffff,
};

/* Each byte with its ID above it. */
struct result {
	uint16_t items[INPUT_BYTES];
	size_t count;
};

static void deformat(struct frames *frames, const uint8_t *input, size_t size_bytes, uint64_t seed,
		     struct result *result)
{
	uint8_t out[INPUT_BYTES];

	result->count = 0;
	for (size_t at = 0, cut; at < size_bytes; at += cut) {
		cut = seed ? next_random(&seed) % 100 + 1 : size_bytes;
		cut = MIN(cut, size_bytes - at);
		frames_feed(frames, input + at, cut);
		for (int id; (id = frames_peek(frames)) != FRAMES_EMPTY;) {
			size_t room = seed ? next_random(&seed) % 70 + 1 : sizeof(out);
			size_t count = id == FRAMES_BARRIER ? 0 : frames_take(frames, out, room);

			require(count <= room);
			if (id == FRAMES_BARRIER)
				result->items[result->count++] = BARRIER_MARK;
			for (size_t i = 0; i < count; i++)
				result->items[result->count++] = (uint16_t)(id << 8 | out[i]);
		}
	}
}

/* Mostly frames of one source, as the vector loops want them, with IDs and syncs in between. */
static void make_input(uint8_t *input, uint64_t seed)
{
	for (size_t at = 0; at < INPUT_BYTES; at++) {
		bool may_be_id = next_random(&seed) % 64 == 0;

		input[at] = (uint8_t)(next_random(&seed) & (at % 2 || may_be_id ? 0xff : 0xfe));
		if (at % FRAME_BYTES == 0 && next_random(&seed) % 4 == 0)
			input[at] = 0x21;
	}
	for (size_t at = 0; at < INPUT_BYTES - FRAME_BYTES; at += 16 * (next_random(&seed) % 90)) {
		for (size_t words = next_random(&seed) % 4 + 1; words; words--)
			memcpy(input + at + 4 * (words - 1), (uint8_t[]){ 0xff, 0xff, 0xff, 0x7f },
			       4);
	}
}

TEST(an_id_takes_effect_at_once_or_after_the_next_byte)
{
	static const uint8_t frame[] = { 0x21, 0xa1, 0xa2, 0xa3, 0x23, 0xa4, 0xb0, 0xb1,
					 0x25, 0xc0, 0xc2, 0xc3, 0xc4, 0xc5, 0xc6, 0x86 };
	static const uint16_t expected[] = { 0x10a1, 0x10a3, 0x10a3, 0x10a4, 0x11b0, 0x11b1,
					     0x12c0, 0x12c2, 0x12c3, 0x12c4, 0x12c5, 0x12c7 };
	static struct result result;
	struct frames frames;

	frames_init(&frames, FRAMES_MEMORY);
	deformat(&frames, frame, sizeof(frame), 0, &result);
	assert_int_equal(result.count, COUNT_OF(expected));
	assert_memory_equal(result.items, expected, sizeof(expected));
}

static size_t copy_nothing(const uint8_t *frames, size_t count, uint8_t id, uint8_t **out)
{
	(void)frames, (void)count, (void)id, (void)out;
	return 0;
}

TEST(neither_the_inner_loop_nor_the_cuts_change_the_result)
{
	frames_copy_fn *const loops[] = { frames_copy_portable, frames_choose_copy() };
	static struct result plain, other;
	static uint8_t input[INPUT_BYTES];

	for (uint64_t seed = 1; seed <= 64; seed++) {
		enum frame_layout layout = (enum frame_layout)(seed % 4);
		struct frames frames;

		make_input(input, seed);
		frames_init(&frames, layout);
		frames.copy = copy_nothing;
		deformat(&frames, input, sizeof(input), 0, &plain);
		assert_true(plain.count > INPUT_BYTES / 2);
		for (size_t way = 0; way < 2 * COUNT_OF(loops); way++) {
			frames_init(&frames, layout);
			frames.copy = loops[way / 2];
			deformat(&frames, input, sizeof(input), way % 2 * seed, &other);
			assert_int_equal(other.count, plain.count);
			assert_memory_equal(other.items, plain.items,
					    plain.count * sizeof(uint16_t));
		}
	}
}

int main(void)
{
	const struct CMUnitTest tests[] = {
		cmocka_unit_test(an_id_takes_effect_at_once_or_after_the_next_byte),
		cmocka_unit_test(neither_the_inner_loop_nor_the_cuts_change_the_result),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
