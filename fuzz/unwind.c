/* Unwinding by CFI, DWARF expressions, .ARM.exidx and the reading of code. The input, in little
 * endian: the ELF machine (16 bits), whether the stack is big-endian (8), the size of the stack
 * (16), the addresses at which to start and all the registers (32 each), the stack, and a binary.
 */
#include "unwind/unwind.h"
#include "base/cursor.h"
#include "process.h"

enum {
	CODE_ADDRESS = 0x10000,
	CODE_BYTES = 0x10000,
	STACK_ADDRESS = 0x80000,
	START_COUNT = 32,
	REGISTER_COUNT = 64,
	MARKERS_MAX = 8,
};

struct input {
	enum arch arch;
	bool big_endian;
	uint32_t starts[START_COUNT], registers[REGISTER_COUNT];
	uint8_t *stack;
	size_t stack_bytes;
};

static void unwind_from(const struct input *input, uint64_t pc, struct unwinder *unwinder,
			struct space *space)
{
	struct sonde_sample sample = { .fields = PERF_SAMPLE_STACK_USER,
				       .misc = PERF_RECORD_MISC_USER,
				       .ip = pc,
				       .stack = input->stack,
				       .stack_size_bytes = input->stack_bytes };
	uint64_t values[REGISTER_COUNT] = { 0 };

	unwind_make_registers(input->arch, STACK_ADDRESS, pc, values, &sample.user_registers);
	for (size_t i = 0; i < REGISTER_COUNT; i++)
		values[i] = values[i] ?: input->registers[i];
	if (unwind_sample(unwinder, space, &sample) ||
	    sample.callchain_count > UNWIND_FRAMES_MAX + MARKERS_MAX)
		abort();
}

static void unwind_all(const struct input *input)
{
	struct machine *machine = process_new(input->arch);
	struct space *space = process_map(machine, "/program", CODE_ADDRESS, CODE_BYTES);
	struct unwinder *unwinder;

	if (unwinder_new(input->arch, input->big_endian != SWAP_LITTLE_ENDIAN, &unwinder))
		abort();
	for (size_t i = 0; i < START_COUNT; i++)
		unwind_from(input, input->starts[i], unwinder, space);
	unwinder_free(unwinder);
	machine_free(machine);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size_bytes)
{
	struct cursor in = cursor_over(data, size_bytes, SWAP_LITTLE_ENDIAN);
	struct input input = { .arch = arch_from_elf(cursor_u16(&in)) };
	const uint8_t *stack;

	input.big_endian = cursor_u8(&in) & 1;
	input.stack_bytes = cursor_u16(&in);
	for (size_t i = 0; i < START_COUNT; i++)
		input.starts[i] = cursor_u32(&in);
	for (size_t i = 0; i < REGISTER_COUNT; i++)
		input.registers[i] = cursor_u32(&in);
	stack = cursor_take(&in, input.stack_bytes);
	if (in.overrun || !unwind_register_mask(input.arch))
		return 0;
	/* A copy, so that a sanitizer sees reads beyond it. */
	input.stack = malloc(input.stack_bytes);
	if (!input.stack)
		return 0;
	memcpy(input.stack, stack, input.stack_bytes);
	sandbox_write("program", in.at, cursor_left(&in));
	unwind_all(&input);
	free(input.stack);
	return 0;
}

/* libelf 0.188 loses its copy of a string table whose section header is damaged. */
const char *known_leaks(void) __asm__("__lsan_default_suppressions");

const char *known_leaks(void)
{
	return "leak:libelf.so";
}
