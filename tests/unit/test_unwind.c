/* The unwinder on this process's own stack, with libgcc's unwinder as the oracle. */
#include <execinfo.h>
#include <inttypes.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <ucontext.h>

#include "base/array.h"
#include "unit.h"
#include "unwind/unwind.h"

#ifdef __x86_64__

#define TRAP_FLAG 0x100
#define STEPS_MAX 4000
#define DEPTH_MAX 64
#define COPY_MAX_BYTES (1 << 20)

static struct machine *machine;
static struct unwinder *unwinder;
static uint64_t stack_end;
static volatile size_t step_count;
static struct step {
	gregset_t registers;
	void *expected[DEPTH_MAX];
	int expected_count;
	size_t stack_bytes;
	uint8_t *stack;
} steps[STEPS_MAX];

static struct space *own_space(void)
{
	FILE *maps = fopen("/proc/self/maps", "re");
	char line[4200];

	require(maps);
	while (fgets(line, sizeof(line), maps)) {
		struct sideband record = {
			.type = PERF_RECORD_MMAP2, .misc = PERF_RECORD_MISC_USER, .pid = 1, .tid = 1
		};
		char modes[5], path[4096] = "";
		uint64_t end;

		require(sscanf(line, "%" SCNx64 "-%" SCNx64 " %4s %" SCNx64 " %*s %*s %4095[^\n]",
			       &record.mmap.start, &end, modes, &record.mmap.file_offset,
			       path) >= 4);
		if (!strcmp(path, "[stack]"))
			stack_end = end;
		record.mmap.size_bytes = end - record.mmap.start;
		record.mmap.protection = PROT_READ | PROT_EXEC;
		record.mmap.path = path;
		if (modes[2] == 'x')
			assert_int_equal(machine_apply(machine, &record), 0);
	}
	fclose(maps);
	return machine_task(machine, 1, 1)->space;
}

/* Copies by hand, because the sanitizer's memcpy() objects to other functions' frames. */
__attribute__((no_sanitize("address"))) static void on_trap(int signal, siginfo_t *info,
							    void *context)
{
	greg_t *registers = ((ucontext_t *)context)->uc_mcontext.gregs;
	const volatile uint8_t *sp = (const uint8_t *)registers[REG_RSP];
	struct step *step = &steps[step_count];

	(void)signal;
	(void)info;
	if (step_count == STEPS_MAX)
		return;
	memcpy(step->registers, registers, sizeof(gregset_t));
	step->expected_count = backtrace(step->expected, DEPTH_MAX);
	step->stack_bytes = MIN(stack_end - (uintptr_t)sp, COPY_MAX_BYTES);
	step->stack = mmap(NULL, step->stack_bytes, PROT_READ | PROT_WRITE,
			   MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	for (size_t i = 0; i < step->stack_bytes; i++)
		step->stack[i] = sp[i];
	step_count++;
}

static void toggle_stepping(int signal, siginfo_t *info, void *context)
{
	(void)signal;
	(void)info;
	((ucontext_t *)context)->uc_mcontext.gregs[REG_EFL] ^= TRAP_FLAG;
}

static void check_step(struct space *space, const struct step *step)
{
	static const int order[] = { REG_RAX, REG_RBX, REG_RCX, REG_RDX, REG_RSI, REG_RDI,
				     REG_RBP, REG_RSP, REG_RIP, REG_R8,	 REG_R9,  REG_R10,
				     REG_R11, REG_R12, REG_R13, REG_R14, REG_R15 };
	uint64_t values[COUNT_OF(order)];
	struct sonde_sample sample = {
		.fields = PERF_SAMPLE_STACK_USER,
		.user_registers = { PERF_SAMPLE_REGS_ABI_64, unwind_register_mask(ARCH_X86_64),
				    values },
		.stack = step->stack,
		.stack_size_bytes = step->stack_bytes,
	};
	int first = 0;

	for (size_t i = 0; i < COUNT_OF(order); i++)
		values[i] = step->registers[order[i]];
	assert_int_equal(unwind_sample(unwinder, space, &sample), 0);
	assert_int_equal(callchain_end(sample.callchain, sample.callchain_count), STACK_COMPLETE);
	while (first < step->expected_count &&
	       (greg_t)step->expected[first] != step->registers[REG_RIP])
		first++;
	/* Beside the frames there are the first marker and the verdict. */
	assert_int_equal(sample.callchain_count - 2, step->expected_count - first);
	for (int i = first; i < step->expected_count; i++)
		assert_int_equal(sample.callchain[1 + i - first], (uintptr_t)step->expected[i]);
}

/* The first call of a library function also passes through the PLT and the dynamic loader. */
TEST(every_instruction_agrees_with_libgcc)
{
	struct sigaction action = { .sa_sigaction = on_trap, .sa_flags = SA_SIGINFO };
	volatile double number = 2.5;
	struct space *space;
	void *warm_up[1];
	char text[32];

	require(!machine_new(&(struct machine_options){ .arch = ARCH_X86_64 }, &machine));
	require(!unwinder_new(ARCH_X86_64, false, &unwinder));
	backtrace(warm_up, 1);
	munmap(mmap(NULL, 1, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0), 1);
	space = own_space();
	sigaction(SIGTRAP, &action, NULL);
	action.sa_sigaction = toggle_stepping;
	sigaction(SIGUSR1, &action, NULL);
	raise(SIGUSR1);
	strfromd(text, sizeof(text), "%g", tgamma(number));
	raise(SIGUSR1);
	assert_true(step_count > 1000);
	for (size_t i = 0; i < step_count; i++)
		check_step(space, &steps[i]);
	unwinder_free(unwinder);
	machine_free(machine);
}

#else

static void every_instruction_agrees_with_libgcc(__attribute__((unused)) void **state)
{
	print_message("single-stepping needs x86-64\n");
	skip();
}

#endif

int main(void)
{
	const struct CMUnitTest tests[] = { cmocka_unit_test(
		every_instruction_agrees_with_libgcc) };

	return cmocka_run_group_tests(tests, NULL, NULL);
}
