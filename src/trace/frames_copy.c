/* The deformatter's inner loop, for frames of one source: those without an ID, and those that only
 * repeat the present ID in their first byte, as formatters do now and then. */
#include "base/cursor.h"
#include "trace/frames.h"

#if defined(__x86_64__)
#include <immintrin.h>
#elif defined(__aarch64__) && !HOST_IS_BIG_ENDIAN
#include <arm_neon.h>
#endif

#define EVEN_LOW_BITS 0x0001000100010001U

static inline uint64_t spread_to_even_bytes(uint64_t four_bits)
{
	return four_bits * 0x0000200040008001U & EVEN_LOW_BITS;
}

static inline void store_little(uint8_t *out, uint64_t value)
{
	value = load_u64(&value, SWAP_LITTLE_ENDIAN);
	memcpy(out, &value, sizeof(value));
}

static inline bool copy_one(const uint8_t *frame, uint8_t id, uint8_t **out)
{
	uint64_t low = load_u64(frame, SWAP_LITTLE_ENDIAN);
	uint64_t high = load_u64(frame + 8, SWAP_LITTLE_ENDIAN);
	unsigned int flags = frame[FRAME_DATA_BYTES];
	unsigned int repeats = frame[0] == (id << 1 | 1) && id <= FRAME_ID_LAST;

	if (((low ^ repeats) | high) & EVEN_LOW_BITS)
		return false;
	store_little(*out, (low | spread_to_even_bytes(flags & 0xf)) >> repeats * 8);
	store_little(*out + 8 - repeats, high | spread_to_even_bytes(flags >> 4));
	*out += FRAME_DATA_BYTES - repeats;
	return true;
}

size_t frames_copy_portable(const uint8_t *frames, size_t count, uint8_t id, uint8_t **out)
{
	uint8_t *next = *out;
	size_t done = 0;

	while (done < count && copy_one(frames + done * FRAME_BYTES, id, &next))
		done++;
	*out = next;
	return done;
}

#if defined(__x86_64__)

__attribute__((target("avx2"))) static size_t copy_avx2(const uint8_t *frames, size_t count,
							uint8_t id, uint8_t **out)
{
	const __m256i low_bits = _mm256_set1_epi16(1), last = _mm256_set1_epi8(FRAME_DATA_BYTES);
	const __m256i flag_bits =
		_mm256_setr_epi16(1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128);
	uint8_t *next = *out;
	size_t done = 0;

	while (done < count) {
		const uint8_t *frame = frames + done * FRAME_BYTES;
		__m256i pair =
			done + 1 < count ? _mm256_loadu_si256((const void *)frame) : low_bits;
		__m256i flags = _mm256_and_si256(_mm256_shuffle_epi8(pair, last), flag_bits);

		if (_mm256_testz_si256(pair, low_bits)) {
			pair = _mm256_or_si256(pair, _mm256_min_epu8(flags, low_bits));
			_mm256_storeu2_m128i((void *)(next + FRAME_DATA_BYTES), (void *)next, pair);
			next += 2 * FRAME_DATA_BYTES;
			done += 2;
		} else if (copy_one(frame, id, &next)) {
			done++;
		} else {
			break;
		}
	}
	*out = next;
	return done;
}

frames_copy_fn *frames_choose_copy(void)
{
	return __builtin_cpu_supports("avx2") ? copy_avx2 : frames_copy_portable;
}

#elif defined(__aarch64__) && !HOST_IS_BIG_ENDIAN

static size_t copy_neon(const uint8_t *frames, size_t count, uint8_t id, uint8_t **out)
{
	const uint8x16_t flag_bits = { 1, 0, 2, 0, 4, 0, 8, 0, 16, 0, 32, 0, 64, 0, 128, 0 };
	const uint8x16_t low_bits = vreinterpretq_u8_u16(vdupq_n_u16(1));
	uint8_t *next = *out;
	size_t done = 0;

	for (; done < count; done++) {
		const uint8_t *frame = frames + done * FRAME_BYTES;
		uint8x16_t bytes = vld1q_u8(frame);
		uint8x16_t flags = vtstq_u8(vdupq_laneq_u8(bytes, FRAME_DATA_BYTES), flag_bits);

		if (!vmaxvq_u32(vreinterpretq_u32_u8(vandq_u8(bytes, low_bits)))) {
			vst1q_u8(next, vorrq_u8(bytes, vandq_u8(flags, low_bits)));
			next += FRAME_DATA_BYTES;
		} else if (!copy_one(frame, id, &next)) {
			break;
		}
	}
	*out = next;
	return done;
}

/* Every arm64 processor that runs Linux has these instructions. */
frames_copy_fn *frames_choose_copy(void)
{
	return copy_neon;
}

#else

frames_copy_fn *frames_choose_copy(void)
{
	return frames_copy_portable;
}

#endif
