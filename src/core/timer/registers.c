#include "core/timer/registers.h"

#include <elf.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <unistd.h>

#include "base/array.h"
#include "base/cursor.h"
#include "base/file.h"

#define NONE TRACEE_NO_WORD
#define ARM64_SVC 0xd4000001U
#define ARM_SVC 0xef000000U
#define THUMB_SVC 0xdf00U
#define ARM_CPSR_THUMB 0x20U
#define S390_CALL_NUMBER_MASK 0xffffU
#define PERF_S390_F0 16

/* clang-format off */
enum { X64_R15, X64_R14, X64_R13, X64_R12, X64_BP, X64_BX, X64_R11, X64_R10, X64_R9, X64_R8, X64_AX,
       X64_CX, X64_DX, X64_SI, X64_DI, X64_ORIG_AX, X64_IP, X64_CS, X64_FLAGS, X64_SP, X64_SS,
       X64_FS_BASE, X64_GS_BASE, X64_DS, X64_ES, X64_FS, X64_GS, X64_WORDS };
enum { I386_BX, I386_CX, I386_DX, I386_SI, I386_DI, I386_BP, I386_AX, I386_DS, I386_ES, I386_FS,
       I386_GS, I386_ORIG_AX, I386_IP, I386_CS, I386_FLAGS, I386_SP, I386_SS, I386_WORDS };
enum { ARM64_X8 = 8, ARM64_FP = 29, ARM64_LR, ARM64_SP, ARM64_PC, ARM64_PSTATE, ARM64_WORDS };
enum { ARM_R7 = 7, ARM_SP = 13, ARM_LR, ARM_PC, ARM_CPSR, ARM_ORIG_R0, ARM_WORDS };
enum { S390_PSW_MASK, S390_PSW_ADDRESS, S390_R0, S390_R1, S390_R2, S390_R3, S390_R4, S390_R5,
       S390_R15 = S390_R0 + 15, S390_ORIG_R2 = 26, S390_WORDS };

#define EIGHT_FROM(n) (n), (n) + 1, (n) + 2, (n) + 3, (n) + 4, (n) + 5, (n) + 6, (n) + 7
#define EIGHT_ABSENT NONE, NONE, NONE, NONE, NONE, NONE, NONE, NONE

/* A 32-bit task has as many of perf's registers as the 64-bit kernel that may run it. */
static const struct tracee_layout x86_64 = {
	.arch = ARCH_X86_64, .word_bytes = 8, .word_count = X64_WORDS,
	.pc = X64_IP, .sp = X64_SP, .fp = X64_BP, .result = X64_AX, .number = X64_ORIG_AX,
	.arguments = { X64_DI, X64_SI, X64_DX, X64_R10 },
	.perf_count = 24,
	.perf_words = { X64_AX, X64_BX, X64_CX, X64_DX, X64_SI, X64_DI, X64_BP, X64_SP, X64_IP,
			X64_FLAGS, X64_CS, X64_SS, X64_DS, X64_ES, X64_FS, X64_GS, X64_R8, X64_R9,
			X64_R10, X64_R11, X64_R12, X64_R13, X64_R14, X64_R15 },
}, x86_32 = {
	.arch = ARCH_I386, .word_bytes = 4, .word_count = I386_WORDS,
	.pc = I386_IP, .sp = I386_SP, .fp = I386_BP, .result = I386_AX, .number = I386_ORIG_AX,
	.arguments = { I386_BX, I386_CX, I386_DX, I386_SI },
	.perf_count = 24,
	.perf_words = { I386_AX, I386_BX, I386_CX, I386_DX, I386_SI, I386_DI, I386_BP, I386_SP,
			I386_IP, I386_FLAGS, I386_CS, I386_SS, I386_DS, I386_ES, I386_FS, I386_GS,
			EIGHT_ABSENT },
}, arm64 = {
	.arch = ARCH_ARM64, .word_bytes = 8, .word_count = ARM64_WORDS,
	.pc = ARM64_PC, .sp = ARM64_SP, .fp = ARM64_FP, .result = 0, .number = ARM64_X8,
	.arguments = { 0, 1, 2, 3 },
	.perf_count = 33,
	.perf_words = { EIGHT_FROM(0), EIGHT_FROM(8), EIGHT_FROM(16), EIGHT_FROM(24), ARM64_PC },
}, arm32 = {
	.arch = ARCH_ARM, .word_bytes = 4, .word_count = ARM_WORDS,
	.pc = ARM_PC, .sp = ARM_SP, .fp = NONE, .result = 0, .number = ARM_R7,
	.arguments = { ARM_ORIG_R0, 1, 2, 3 },
	.perf_count = 33,
	.perf_words = { EIGHT_FROM(0), EIGHT_FROM(8), EIGHT_ABSENT,
			NONE, NONE, NONE, NONE, NONE, NONE, ARM_LR, ARM_SP, ARM_PC },
}, s390x = {
	.arch = ARCH_S390X, .word_bytes = 8, .word_count = S390_WORDS,
	.pc = S390_PSW_ADDRESS, .sp = S390_R15, .fp = NONE, .result = S390_R2, .number = NONE,
	.arguments = { S390_ORIG_R2, S390_R3, S390_R4, S390_R5 },
	.perf_count = 34,
	.perf_words = { EIGHT_FROM(S390_R0), EIGHT_FROM(S390_R0 + 8), EIGHT_ABSENT, EIGHT_ABSENT,
			S390_PSW_MASK, S390_PSW_ADDRESS },
};
/* clang-format on */

static const struct {
	enum arch kernel;
	const struct tracee_layout *layout;
} layouts[] = {
	{ ARCH_X86_64, &x86_64 }, { ARCH_X86_64, &x86_32 }, { ARCH_I386, &x86_32 },
	{ ARCH_ARM64, &arm64 },	  { ARCH_ARM64, &arm32 },   { ARCH_ARM, &arm32 },
	{ ARCH_S390X, &s390x },
};

static size_t set_bytes(const struct tracee_layout *layout)
{
	return (size_t)layout->word_count * layout->word_bytes;
}

bool tracee_registers_decode(enum arch kernel, const void *bytes, size_t size_bytes,
			     struct tracee_registers *registers)
{
	struct cursor cursor = cursor_over(bytes, size_bytes, false);

	for (size_t i = 0; i < COUNT_OF(layouts); i++) {
		const struct tracee_layout *layout = layouts[i].layout;

		if (layouts[i].kernel != kernel || set_bytes(layout) != size_bytes)
			continue;
		*registers = (struct tracee_registers){ .layout = layout };
		for (size_t word = 0; word < layout->word_count; word++)
			registers->words[word] =
				layout->word_bytes == 8 ? cursor_u64(&cursor) : cursor_u32(&cursor);
		return true;
	}
	return false;
}

/* Returns the size of the set, or zero. */
static size_t transfer(int request, pid_t tid, unsigned long note, void *bytes, size_t size_bytes)
{
	struct iovec set = { bytes, size_bytes };

	return ptrace(request, tid, note, &set) ? 0 : set.iov_len;
}

bool tracee_registers_get(enum arch kernel, pid_t tid, struct tracee_registers *registers)
{
	uint64_t set[TRACEE_WORDS_MAX];
	size_t size_bytes = transfer(PTRACE_GETREGSET, tid, NT_PRSTATUS, set, sizeof(set));

	if (!size_bytes || !tracee_registers_decode(kernel, set, size_bytes, registers))
		return false;
	/* The control register comes first. */
	if (registers->layout == &s390x &&
	    transfer(PTRACE_GETREGSET, tid, NT_PRFPREG, set, sizeof(set)))
		memcpy(registers->floats, set + 1, sizeof(registers->floats));
	return true;
}

bool tracee_registers_set(pid_t tid, const struct tracee_registers *registers)
{
	const struct tracee_layout *layout = registers->layout;
	uint32_t narrow[TRACEE_WORDS_MAX];

	for (size_t word = 0; word < layout->word_count; word++)
		narrow[word] = (uint32_t)registers->words[word];
	return transfer(PTRACE_SETREGSET, tid, NT_PRSTATUS,
			layout->word_bytes == 8 ? (void *)registers->words : narrow,
			set_bytes(layout));
}

void tracee_registers_for_perf(const struct tracee_registers *registers, uint64_t *values)
{
	const struct tracee_layout *layout = registers->layout;

	for (size_t i = 0; i < layout->perf_count; i++)
		values[i] =
			layout->perf_words[i] == NONE ? 0 : registers->words[layout->perf_words[i]];
	if (layout == &s390x)
		memcpy(values + PERF_S390_F0, registers->floats, sizeof(registers->floats));
}

static int64_t signed_word(const struct tracee_registers *registers, uint8_t word)
{
	uint64_t value = registers->words[word];

	return registers->layout->word_bytes == 8 ? (int64_t)value : (int32_t)value;
}

int64_t tracee_result(const struct tracee_registers *registers)
{
	return signed_word(registers, registers->layout->result);
}

bool tracee_forgets_calls(const struct tracee_registers *registers)
{
	return registers->layout == &arm64 || registers->layout == &arm32;
}

static unsigned int call_instruction_bytes(const struct tracee_registers *registers)
{
	if (registers->layout == &arm32)
		return registers->words[ARM_CPSR] & ARM_CPSR_THUMB ? 2 : 4;
	return registers->layout == &arm64 ? 4 : 2;
}

static bool follows_svc(pid_t tid, const struct tracee_registers *registers)
{
	unsigned int size_bytes = call_instruction_bytes(registers);
	uint8_t code[4];

	if (tracee_read(tid, tracee_pc(registers) - size_bytes, code, size_bytes) != size_bytes)
		return false;
	if (size_bytes == 2)
		return load_u16(code, SWAP_LITTLE_ENDIAN) == THUMB_SVC;
	return load_u32(code, SWAP_LITTLE_ENDIAN) ==
	       (registers->layout == &arm64 ? ARM64_SVC : ARM_SVC);
}

/* Returns -1 outside a call. */
static long call_number(pid_t tid, const struct tracee_registers *registers)
{
	uint32_t code = 0;

	if (registers->layout == &s390x) {
		transfer(PTRACE_GETREGSET, tid, NT_S390_SYSTEM_CALL, &code, sizeof(code));
		return code ? (long)(code & S390_CALL_NUMBER_MASK) : -1;
	}
	if (tracee_forgets_calls(registers) && !follows_svc(tid, registers))
		return -1;
	return (long)signed_word(registers, registers->layout->number);
}

bool tracee_leaves_call(pid_t tid, const struct tracee_registers *registers)
{
	return call_number(tid, registers) >= 0;
}

/* The result has replaced x0, and no register set has the kernel's copy. /proc shows it, though
 * only while the kernel takes the task to be in a call. Kernels that keep the copy in step with a
 * tracer's changes overwrite it with the result at that moment, and then it is lost. */
static bool find_original_x0(pid_t tid, int number, uint64_t result, uint64_t *x0)
{
	char path[64], line[256], *rest;
	int none = -1, failed;

	snprintf(path, sizeof(path), "/proc/%d/syscall", tid);
	if (!transfer(PTRACE_SETREGSET, tid, NT_ARM_SYSTEM_CALL, &number, sizeof(number)))
		return false;
	failed = file_read_line(path, line, sizeof(line));
	transfer(PTRACE_SETREGSET, tid, NT_ARM_SYSTEM_CALL, &none, sizeof(none));
	if (failed || strtol(line, &rest, 10) != number || rest == line)
		return false;
	*x0 = strtoull(rest, NULL, 16);
	return *x0 != result;
}

bool tracee_call_get(pid_t tid, const struct tracee_registers *registers, struct tracee_call *call)
{
	call->number = call_number(tid, registers);
	call->result = tracee_result(registers);
	for (size_t i = 0; i < TRACEE_CALL_ARGUMENTS; i++)
		call->arguments[i] = registers->words[registers->layout->arguments[i]];
	return call->number >= 0 &&
	       (registers->layout != &arm64 ||
		find_original_x0(tid, (int)call->number, (uint64_t)call->result, call->arguments));
}

void tracee_call_repeat(struct tracee_registers *registers, const struct tracee_call *call)
{
	const struct tracee_layout *layout = registers->layout;
	bool x86 = layout == &x86_64 || layout == &x86_32;

	registers->words[layout->pc] -= call_instruction_bytes(registers);
	for (size_t i = 0; i < TRACEE_CALL_ARGUMENTS; i++)
		registers->words[layout->arguments[i]] = call->arguments[i];
	registers->words[layout->result] = x86 ? (uint64_t)call->number : call->arguments[0];
}

static size_t read_through_proc(pid_t tid, uint64_t address, void *bytes, size_t size_bytes)
{
	char path[64];
	ssize_t got;
	int fd;

	snprintf(path, sizeof(path), "/proc/%d/mem", tid);
	fd = open(path, O_RDONLY | O_CLOEXEC);
	if (fd < 0)
		return 0;
	got = pread(fd, bytes, size_bytes, (off_t)address);
	close(fd);
	return got < 0 ? 0 : (size_t)got;
}

size_t tracee_read(pid_t tid, uint64_t address, void *bytes, size_t size_bytes)
{
	struct iovec local = { bytes, size_bytes };
	struct iovec remote = { (void *)(uintptr_t)address, size_bytes };
	ssize_t got = process_vm_readv(tid, &local, 1, &remote, 1, 0);

	if (got >= 0)
		return (size_t)got;
	/* Some sandboxes allow ptrace and not this call. */
	if (errno == EFAULT || errno == ESRCH)
		return 0;
	return read_through_proc(tid, address, bytes, size_bytes);
}
