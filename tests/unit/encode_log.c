/* Encodes a list of executed instructions, for tests/test_encoders.py. Blocks, batches, interrupts
 * and restarts fall at random.
 *
 *	encode_log PROTOCOL IMAGE BASE CONTROL IDR CCER SYNC_BYTES <addresses >trace
 *
 * PROTOCOL is an enum trace_protocol. A T32 address is odd. CONTROL is TRCCONFIGR or ETMCR, and IDR
 * is TRCIDR2 or ETMIDR. */
#include <inttypes.h>
#include <stdio.h>

#include "base/array.h"
#include "base/cursor.h"
#include "emulator/encoders/encoder.h"
#include "trace/bits.h"
#include "trace/opcodes.h"

enum {
	IMAGE_BYTES = 4 << 20,
	STEPS_MAX = 1 << 18,
	BATCH_BLOCKS = 3000
};

static uint8_t image[IMAGE_BYTES], sizes[STEPS_MAX],
	out[BATCH_BLOCKS * ENCODER_STEP_BYTES_MAX + ENCODER_SLACK_BYTES];
static struct machine_block blocks[STEPS_MAX];
static struct encoder_block described[STEPS_MAX];
static uint32_t numbers[STEPS_MAX];
static struct encoder encoder;

static size_t below(size_t limit)
{
	static uint64_t state = 1;

	state = state * 6364136223846793005U + 1442695040888963407U;
	return (size_t)(state >> 33) % limit;
}

static struct trace_opcode_class classify(enum trace_isa isa, const uint8_t *code, uint64_t address)
{
	uint32_t opcode = load_u32(code, SWAP_LITTLE_ENDIAN);

	return trace_classify(isa, isa == TRACE_T32 ? opcode << 16 | opcode >> 16 : opcode, address,
			      0);
}

static size_t read_blocks(bool aarch64, uint64_t base)
{
	size_t count = 0;
	char line[32];

	for (size_t step = 0; step < STEPS_MAX && fgets(line, sizeof(line), stdin); step++) {
		uint64_t place = strtoull(line, NULL, 16), address = place & ~UINT64_C(1);
		enum trace_isa isa = aarch64 ? TRACE_A64 : place & 1 ? TRACE_T32 : TRACE_A32;
		const uint8_t *code = &image[address - base];
		struct trace_opcode_class class = classify(isa, code, address);
		struct machine_block *block = &blocks[count];

		if (!block->instructions)
			*block = (struct machine_block){ .address = address,
							 .sizes = &sizes[step],
							 .isa = isa };
		sizes[step] = (uint8_t)trace_instruction_bytes(isa, code);
		block->size_bytes += sizes[step];
		block->instructions++;
		block->ending = class.ending;
		block->target = class.target;
		block->target_isa = class.target_isa;
		described[count] = encoder_describe(block);
		numbers[count] = (uint32_t)count;
		count += class.ending || block->instructions == MACHINE_BLOCK_INSTRUCTIONS_MAX ||
			 (!below(20) && block->instructions < 50);
	}
	return count + !!blocks[count].instructions;
}

static void encode(size_t count)
{
	for (size_t done = 0; done < count;) {
		size_t length = 1 + below(below(2) ? BATCH_BLOCKS : 5), size_bytes;
		struct machine_batch batch = { .blocks = blocks,
					       .numbers = numbers + done,
					       .count = MIN(length, count - done) };

		done += batch.count;
		batch.next_address = blocks[done].address;
		batch.next_isa = blocks[done].isa;
		size_bytes = encoder_run(&encoder, described, &batch, 0, batch.count, out);
		if (size_bytes && encoder_blocks_within(&encoder, size_bytes - 1) >= batch.count)
			abort();
		fwrite(out, 1, size_bytes, stdout);
		if (done < count && below(2))
			continue;
		fwrite(out, 1, encoder_interrupt(&encoder, below(MACHINE_UNDEFINED + 1), out),
		       stdout);
		if (!below(4))
			encoder_start(&encoder);
	}
}

int main(int argc, char **argv)
{
	FILE *file = argc == 8 ? fopen(argv[2], "rb") : NULL;
	static struct etm_settings settings;
	uint32_t words[8] = { 0 };
	bool etm4;

	if (!file || !fread(image, 1, sizeof(image), file))
		return 2;
	fclose(file);
	for (int i = 1; i < argc; i++)
		words[i] = (uint32_t)strtoul(argv[i], NULL, 0);
	etm4 = words[1] == TRACE_ETM4;
	settings = (struct etm_settings){
		.registers = { .cr = words[4],
			       .idr = words[5],
			       .ccer = words[6],
			       .configr = words[4],
			       .idr2 = words[5] },
		.timestamps = bit_of(words[4], etm4 ? 11 : 28),
		.cycle_counts = bit_of(words[4], etm4 ? 4 : 12),
		.context_id_bytes = bit_of(words[4], etm4 ? 6 : 15) ? 4 : 0,
		.cycle_threshold = 4,
		.sync_period_bytes = words[7],
	};
	encoder_init(&encoder, words[1], &settings);
	encoder_start(&encoder);
	encoder.context_id = 0x1234;
	encode(read_blocks(etm4, words[3]));
	return 0;
}
