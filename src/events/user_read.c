#include "events/user_read.h"

#include "events/sysfs.h"

/* The format "rdpmc" of Arm's PMUs. */
#define ARM_CONFIG1_USER_ACCESS (1U << 1)

#if defined(__x86_64__) || defined(__i386__)

static uint64_t host_counter(uint32_t number)
{
	uint32_t low, high;

	__asm__ volatile("rdpmc" : "=a"(low), "=d"(high) : "c"(number));
	return (uint64_t)high << 32 | low;
}

static uint64_t host_timestamp(void)
{
	return __builtin_ia32_rdtsc();
}

static const struct user_registers host_registers = { host_counter, host_timestamp };

#elif defined(__aarch64__)

enum {
	ARM_CYCLE_COUNTER = 31,
	ARM_INSTRUCTION_COUNTER = 32,
};

#define READ_REGISTER(name) __asm__ volatile("mrs %0, " name : "=r"(value))
#define COUNTER(number)                                   \
	case number:                                      \
		READ_REGISTER("pmevcntr" #number "_el0"); \
		break
#define TEN_COUNTERS(tens) \
	COUNTER(tens##0);  \
	COUNTER(tens##1);  \
	COUNTER(tens##2);  \
	COUNTER(tens##3);  \
	COUNTER(tens##4);  \
	COUNTER(tens##5);  \
	COUNTER(tens##6);  \
	COUNTER(tens##7);  \
	COUNTER(tens##8);  \
	COUNTER(tens##9)

/* A register's name is part of the instruction. */
static uint64_t host_counter(uint32_t number)
{
	uint64_t value = 0;

	switch (number) {
		TEN_COUNTERS();
		TEN_COUNTERS(1);
		TEN_COUNTERS(2);
		COUNTER(30);
	case ARM_CYCLE_COUNTER:
		READ_REGISTER("pmccntr_el0");
		break;
	case ARM_INSTRUCTION_COUNTER:
		READ_REGISTER("s3_3_c9_c4_0"); /* pmicntr_el0, which older assemblers lack */
		break;
	default:
		break;
	}
	return value;
}

static uint64_t host_timestamp(void)
{
	uint64_t value;

	READ_REGISTER("cntvct_el0");
	return value;
}

static const struct user_registers host_registers = { host_counter, host_timestamp };

#else

static const struct user_registers host_registers = { NULL, NULL };

#endif

const struct user_registers *user_registers_of_host(void)
{
	return host_registers.counter ? &host_registers : NULL;
}

void user_read_request(const struct backend *backend, struct event *event)
{
	uint32_t type = event->attr.type;
	bool of_cpu = event->pmu ? pmu_value(event->pmu, PMU_FORMATS, "rdpmc") != NULL
				 : type == PERF_TYPE_HARDWARE || type == PERF_TYPE_HW_CACHE ||
					   type == PERF_TYPE_RAW;
	char line[8];

	if (backend->arch == ARCH_ARM64 && of_cpu &&
	    !sysfs_read_line(line, sizeof(line), "%s/proc/sys/kernel/perf_user_access",
			     backend->root) &&
	    line[0] == '1')
		event->attr.config1 |= ARM_CONFIG1_USER_ACCESS;
}

/* Without the clock's scale, the times would be those of the last context switch. */
bool user_read_allowed(const volatile struct perf_event_mmap_page *page)
{
	return page->cap_user_rdpmc && page->cap_user_time;
}

/* The kernel starts a counter at minus what is left of its period, and folds that into the page's
 * offset as a negative number. The register holds only its low bits. */
static uint64_t sign_extend(uint64_t value, unsigned int width)
{
	uint64_t sign = 1ULL << ((width - 1) % 64);

	return ((value & (sign | (sign - 1))) ^ sign) - sign;
}

static uint64_t ns_since_update(const volatile struct perf_event_mmap_page *page, uint64_t cycles)
{
	unsigned int shift = page->time_shift % 64;
	uint64_t multiplier = page->time_mult;

	if (page->cap_user_time_short)
		cycles = page->time_cycles + ((cycles - page->time_cycles) & page->time_mask);
	/* In two parts, because the whole product overflows. */
	return page->time_offset + (cycles >> shift) * multiplier +
	       ((cycles & ((1ULL << shift) - 1)) * multiplier >> shift);
}

bool user_read(const volatile struct perf_event_mmap_page *page,
	       const struct user_registers *registers, struct event_reading *reading)
{
	uint32_t sequence;

	/* The kernel changes the page only by interrupting this thread, so it is the compiler alone
	 * that must keep the order. */
	do {
		uint64_t elapsed_ns;
		uint32_t index;

		sequence = page->lock;
		atomic_signal_fence(memory_order_seq_cst);
		index = page->index;
		if (!index || !user_read_allowed(page))
			return false;
		elapsed_ns = ns_since_update(page, registers->timestamp());
		*reading = (struct event_reading){
			.value = (uint64_t)page->offset +
				 sign_extend(registers->counter(index - 1), page->pmc_width),
			.enabled_ns = page->time_enabled + elapsed_ns,
			.running_ns = page->time_running + elapsed_ns,
		};
		atomic_signal_fence(memory_order_seq_cst);
	} while (page->lock != sequence);
	return true;
}
