/* An even byte of a frame is an ID if its low bit is set. Otherwise it is data, whose low bit is in
 * the last byte. For an ID, that bit says that one more byte of the old source follows. */
#include "emulator/coresight/formatter.h"

#include "base/cursor.h"

#define EVEN_LOW_BITS 0x0001000100010001U

enum {
	FLAGS = FRAME_DATA_BYTES,
	/* The ID is repeated this often, so that a buffer that has wrapped can be read. */
	ID_PERIOD_FRAMES = 16,
};

static uint8_t id_byte(uint8_t id)
{
	return (uint8_t)(id << 1 | 1);
}

static void put_data(struct formatter *formatter, uint8_t byte)
{
	unsigned int position = formatter->position++;
	unsigned int moved_bit = byte & ~position & 1;

	formatter->frame[position] = (uint8_t)(byte ^ moved_bit);
	formatter->frame[FLAGS] |= (uint8_t)(moved_bit << position / 2);
}

static void put_id(struct formatter *formatter, uint8_t id)
{
	unsigned int position = formatter->position++, flag = 1U << position / 2;
	uint8_t *frame = formatter->frame;

	if (position % 2) {
		/* The old source's last byte gives up its place, and follows the ID. */
		frame[position] = frame[position - 1] | ((frame[FLAGS] & flag) != 0);
		frame[FLAGS] |= (uint8_t)flag;
	}
	frame[position & ~1U] = id_byte(id);
	formatter->id = id;
	formatter->frames_since_id = 0;
}

static void finish_frame(struct formatter *formatter, uint8_t *frame)
{
	memcpy(frame, formatter->frame, FRAME_BYTES);
	formatter->frame[FLAGS] = 0;
	formatter->position = 0;
	formatter->frames_since_id++;
}

static inline uint64_t gather_even_low_bits(uint64_t word)
{
	return (word & EVEN_LOW_BITS) * 0x0001000200040008U >> 48 & 0xf;
}

static inline void store_word(uint8_t *out, uint64_t word)
{
	word = load_u64(&word, SWAP_LITTLE_ENDIAN);
	memcpy(out, &word, sizeof(word));
}

/* `low` is the first 8 bytes of data, and `high` has the other 7 and a zero. */
static inline void store_frame(uint8_t *frame, uint64_t low, uint64_t high, uint8_t first)
{
	uint64_t flags = gather_even_low_bits(low) | gather_even_low_bits(high) << 4;

	store_word(frame, (low & ~EVEN_LOW_BITS) | first);
	store_word(frame + 8, (high & ~EVEN_LOW_BITS) | flags << 56);
}

/* Whole frames at a time, from the start of one. */
static size_t run_whole(struct formatter *formatter, struct formatter_input *input, uint8_t *frames,
			size_t count)
{
	const uint8_t *at = input->bytes, *end = at + input->size_bytes;
	unsigned int since_id = formatter->frames_since_id;
	size_t done = 0;

	for (; done < count && end - at >= FRAME_DATA_BYTES; done++, since_id++) {
		uint64_t low = load_u64(at, SWAP_LITTLE_ENDIAN);
		uint8_t *frame = frames + done * FRAME_BYTES;

		if (since_id < ID_PERIOD_FRAMES) {
			store_frame(frame, low, load_u64(at + 7, SWAP_LITTLE_ENDIAN) >> 8, 0);
			at += FRAME_DATA_BYTES;
		} else {
			store_frame(frame, low << 8, load_u64(at + 6, SWAP_LITTLE_ENDIAN) >> 8,
				    id_byte(formatter->id));
			at += FRAME_DATA_BYTES - 1;
			since_id = 0;
		}
	}
	formatter->frames_since_id = (uint8_t)since_id;
	input->bytes = at;
	input->size_bytes = (size_t)(end - at);
	return done;
}

size_t formatter_run(struct formatter *formatter, struct formatter_input *input, uint8_t *frames,
		     size_t count)
{
	size_t done = 0;

	formatter->owes_padding |= input->size_bytes && count;
	while (input->size_bytes && done < count) {
		bool fresh = !formatter->position;

		if (fresh && formatter->id == input->id && input->size_bytes >= FRAME_DATA_BYTES) {
			done += run_whole(formatter, input, frames + done * FRAME_BYTES,
					  count - done);
		} else if (formatter->id != input->id ||
			   (fresh && formatter->frames_since_id >= ID_PERIOD_FRAMES)) {
			put_id(formatter, input->id);
		} else {
			put_data(formatter, *input->bytes++);
			input->size_bytes--;
		}
		if (formatter->position == FRAME_DATA_BYTES)
			finish_frame(formatter, frames + done++ * FRAME_BYTES);
	}
	return done;
}

bool formatter_flush(struct formatter *formatter, uint8_t *frame)
{
	if (!formatter->owes_padding)
		return false;
	formatter->owes_padding = formatter->position;
	put_id(formatter, FRAME_ID_NULL);
	while (formatter->position < FRAME_DATA_BYTES)
		put_data(formatter, 0);
	finish_frame(formatter, frame);
	return true;
}
