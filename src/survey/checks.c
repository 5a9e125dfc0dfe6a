#include "survey/checks.h"

#include <stdio.h>
#include <sys/ptrace.h>
#include <sys/uio.h>
#include <unistd.h>

#include "emulator/qemu.h"
#include "events/coresight.h"
#include "events/list.h"
#include "events/probe.h"
#include "events/sysfs.h"
#include "survey/trace_topology.h"

enum {
	PATIENCE_MS = 2000,
	SAMPLE_PERIOD_NS = 100000,
	SMALL_RING_PAGES = 8,
	RING_BYTES_PER_CPU = 2 << 20,
	RING_BYTES_MAX = 64 << 20,
	YAMA_ADMIN_ONLY = 2,
};

/* One event, opened to see whether it does anything. */
struct trial {
	struct attr attr;
	struct backend_target target;
	size_t ring_bytes; /* if not zero, a ring is mapped */
	bool must_move;	   /* its count, or with a ring that ring's head */
};

static const char *const obstacle_words[] = {
	[OBSTACLE_OTHER] = "other",
	[OBSTACLE_NO_PERF_EVENTS] = "no-perf-events",
	[OBSTACLE_SECCOMP] = "seccomp",
	[OBSTACLE_PARANOID] = "paranoid",
	[OBSTACLE_CAPABILITY] = "capability",
	[OBSTACLE_SECURITY_POLICY] = "security-policy",
	[OBSTACLE_NO_PMU] = "no-pmu",
	[OBSTACLE_MEMLOCK] = "memlock",
	[OBSTACLE_DESCRIPTORS] = "descriptors",
	[OBSTACLE_SAMPLE_RATE] = "sample-rate",
};

static const char *blame(const char *obstacle, struct sonde_error *why, const char *cause,
			 const char *remedy)
{
	error_set(why, EPERM, "%s", cause);
	error_remedy(why, "%s", remedy);
	return obstacle;
}

static bool moves(const struct backend_ops *ops, struct backend_event *handle,
		  const volatile struct perf_event_mmap_page *ring)
{
	for (int waited_ms = 0; waited_ms < PATIENCE_MS; waited_ms++) {
		uint64_t count = 0;

		if (ring ? ring->data_head : ops->read(handle, &count, sizeof(count)) > 0 && count)
			return true;
		usleep(1000);
	}
	return false;
}

static const char *try_event(struct examination *examination, const struct trial *trial,
			     struct sonde_error *why)
{
	const struct backend_ops *ops = examination->kernel->ops;
	struct backend_failure failure = { .attr = &trial->attr, .target = trial->target };
	struct backend_mapping mapping = { .size_bytes = trial->ring_bytes + getpagesize() };
	const char *obstacle = NULL;
	struct backend_event *handle;
	void *ring = NULL;

	failure.code = -ops->open(examination->kernel, &trial->attr, &trial->target, NULL, &handle);
	if (failure.code)
		return obstacle_words[diagnose(&examination->permissions, &failure, why)];
	if (trial->ring_bytes) {
		failure.mapping_bytes = mapping.size_bytes;
		failure.code = -ops->map(handle, &mapping, &ring);
	}
	if (failure.code)
		obstacle = obstacle_words[diagnose(&examination->permissions, &failure, why)];
	else if (trial->must_move && !moves(ops, handle, ring))
		obstacle = blame("no-pmu", why, "the event opens, but never counts",
				 "a hypervisor, a sandbox or another profiler may hold it back");
	if (ring)
		ops->unmap(handle, ring, mapping.size_bytes);
	ops->close(handle);
	return obstacle;
}

static struct trial on_child(const struct examination *examination, uint32_t type, uint64_t config)
{
	return (struct trial){ .attr = { .type = type, .config = config, .flags = ATTR_USER_ONLY },
			       .target = { .tid = examination->child, .cpu = -1 },
			       .must_move = true };
}

static struct trial clock_on_child(const struct examination *examination)
{
	return on_child(examination, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CPU_CLOCK);
}

static const char *check_counting(struct examination *examination, struct sonde_error *why)
{
	struct trial trial = clock_on_child(examination);

	return try_event(examination, &trial, why);
}

static const char *check_sampling(struct examination *examination, struct sonde_error *why)
{
	struct trial trial = clock_on_child(examination);

	trial.attr.sample_period = SAMPLE_PERIOD_NS;
	trial.attr.sample_type = PERF_SAMPLE_IP;
	trial.ring_bytes = (size_t)SMALL_RING_PAGES * getpagesize();
	return try_event(examination, &trial, why);
}

static const char *check_rings(struct examination *examination, struct sonde_error *why)
{
	uint64_t wanted_bytes = (uint64_t)sysconf(_SC_NPROCESSORS_ONLN) * RING_BYTES_PER_CPU;
	struct trial trial = clock_on_child(examination);

	trial.must_move = false;
	trial.ring_bytes = RING_BYTES_PER_CPU;
	while (trial.ring_bytes * 2 <= MIN(wanted_bytes, RING_BYTES_MAX))
		trial.ring_bytes *= 2;
	return try_event(examination, &trial, why);
}

static const char *check_hardware(struct examination *examination, struct sonde_error *why)
{
	struct trial trial = on_child(examination, PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES);
	struct event_list list = { 0 };

	/* With several kinds of core, the child may never come to the one that counts. */
	event_list_parse(&list, examination->kernel, "cycles", NULL);
	trial.must_move = list.all.count == 1;
	event_list_free(&list);
	return try_event(examination, &trial, why);
}

static const char *check_kernel(struct examination *examination, struct sonde_error *why)
{
	struct trial trial =
		on_child(examination, PERF_TYPE_SOFTWARE, PERF_COUNT_SW_CONTEXT_SWITCHES);

	trial.attr.flags = 0;
	return try_event(examination, &trial, why);
}

static bool kernel_addresses_show(FILE *symbols)
{
	char line[1024];

	while (fgets(line, sizeof(line), symbols)) {
		if (strstr(line, " T "))
			return strtoull(line, NULL, 16);
	}
	return false;
}

static const char *check_kernel_names(struct examination *examination, struct sonde_error *why)
{
	FILE *symbols = fopen("/proc/kallsyms", "re");
	char level[16] = "0";
	bool shown;

	if (!symbols)
		return blame("kallsyms", why, "/proc/kallsyms cannot be read",
			     "mount /proc, and use a kernel built with CONFIG_KALLSYMS");
	shown = kernel_addresses_show(symbols);
	fclose(symbols);
	if (shown)
		return NULL;
	sysfs_read_line(level, sizeof(level), "/proc/sys/kernel/kptr_restrict");
	if (strcmp(level, "0") != 0) {
		error_set(why, EPERM, "kernel.kptr_restrict is %s, which hides their addresses",
			  level);
		error_remedy(why, "%srun: sysctl kernel.kptr_restrict=0",
			     strcmp(level, "1") ? "" : "get CAP_SYSLOG, or ");
		return "kptr-restrict";
	}
	if (examination->permissions.paranoid <= 1)
		return blame("kallsyms", why, "/proc/kallsyms has no addresses",
			     "ask the sandbox not to mask that file");
	error_set(why, EPERM, "kernel.perf_event_paranoid is %d, which hides their addresses",
		  examination->permissions.paranoid);
	error_remedy(why, "get CAP_SYSLOG, or run: sysctl kernel.perf_event_paranoid=1");
	return "paranoid";
}

static const char *check_tracepoints(struct examination *examination, struct sonde_error *why)
{
	struct event_list list = { 0 };
	struct trial trial;

	if (event_list_parse(&list, examination->kernel, "sched:sched_switch", why)) {
		event_list_free(&list);
		return "tracefs";
	}
	trial = on_child(examination, PERF_TYPE_TRACEPOINT, list.all.items[0].attr.config);
	event_list_free(&list);
	trial.attr.flags = 0;
	trial.attr.sample_period = 1;
	trial.attr.sample_type = PERF_SAMPLE_RAW;
	return try_event(examination, &trial, why);
}

/* The event is never enabled, so nothing but the child is ever watched. */
static const char *check_whole_cpus(struct examination *examination, struct sonde_error *why)
{
	struct trial trial = clock_on_child(examination);
	struct cpu_list cpus = { 0 };

	examination->kernel->ops->cpus(examination->kernel, &cpus);
	trial.target = (struct backend_target){ .tid = -1, .cpu = cpus.count ? cpus.items[0] : 0 };
	array_free(&cpus);
	trial.attr.flags |= ATTR_DISABLED;
	trial.must_move = false;
	return try_event(examination, &trial, why);
}

static const char *try_trace(struct examination *examination, const struct trace_topology *topology,
			     struct sonde_error *why)
{
	struct trial trial = on_child(examination, topology->pmu->type, 0);
	const char *sink;
	size_t sinks = 0;
	uint64_t id;

	trace_topology_print_sources(topology, &examination->details);
	for (; (sink = cs_sink_at(topology->pmu, sinks, &id)); sinks++) {
		buffer_printf(&examination->details, "\n");
		trace_topology_print_sink(topology, sink, &examination->details);
	}
	if (!sinks || !trace_topology_is_usable(topology))
		return blame("no-sink", why, "no CPU has a path to a sink",
			     "load coresight-tmc, coresight-funnel and coresight-replicator, or "
			     "coresight-trbe");
	trial.attr.flags |= ATTR_DISABLED;
	trial.must_move = false;
	return try_event(examination, &trial, why);
}

static const char *check_trace(struct examination *examination, struct sonde_error *why)
{
	struct trace_topology topology;
	const char *obstacle;

	if (trace_topology_find(examination->kernel, &topology) || !topology.pmu)
		obstacle = blame(
			"no-pmu", why, "the kernel offers no " CORESIGHT_PMU,
			"on an Arm board, load coresight-etm4x; elsewhere, use record --emulate");
	else
		obstacle = try_trace(examination, &topology, why);
	array_free(&topology.cpus);
	return obstacle;
}

static const char *explain_ptrace(const struct examination *examination, const char *call, int code,
				  struct sonde_error *why)
{
	char scope[16] = "0";

	sysfs_read_line(scope, sizeof(scope), "/proc/sys/kernel/yama/ptrace_scope");
	if (strtol(scope, NULL, 10) >= YAMA_ADMIN_ONLY) {
		error_set(why, code, "kernel.yama.ptrace_scope is %s, which forbids %s", scope,
			  call);
		error_remedy(why,
			     "at 2, get CAP_SYS_PTRACE or set it to 1; 3 lasts until a reboot");
		return "ptrace-scope";
	}
	if (examination->permissions.seccomp) {
		error_set(why, code, "a seccomp filter denies %s", call);
		error_remedy(why, "allow that call in the sandbox; for Docker, add "
				  "--cap-add SYS_PTRACE");
		return "seccomp";
	}
	error_set_system(why, code, "%s", call);
	error_remedy(why,
		     "leave any debugger, or look for SELinux or AppArmor in the kernel's log");
	return "security-policy";
}

/* The child stays traced, so this comes after the other checks that use it. */
static const char *check_timer(struct examination *examination, struct sonde_error *why)
{
	char byte;
	struct iovec here = { &byte, 1 }, there = { (void *)machine_checks, 1 };

	if (ptrace(PTRACE_SEIZE, examination->child, NULL, NULL))
		return explain_ptrace(examination, "ptrace", errno, why);
	if (process_vm_readv(examination->child, &here, 1, &there, 1, 0) < 0)
		return explain_ptrace(examination, "process_vm_readv", errno, why);
	return NULL;
}

static const char *check_emulator(struct examination *examination, struct sonde_error *why)
{
	static const enum arch emulated[] = { ARCH_ARM64, ARCH_ARM, ARCH_S390X };
	struct qemu qemu;

	(void)examination;
	for (size_t i = 0; i < COUNT_OF(emulated); i++) {
		if (qemu_find(&qemu, emulated[i], why))
			return "qemu";
	}
	return NULL;
}

const struct check machine_checks[] = {
	{ "counting", "counting your own processes", check_counting },
	{ "sampling", "sampling your own processes", check_sampling },
	{ "rings", "rings of 2 MiB for each CPU", check_rings },
	{ "hardware", "hardware counters", check_hardware },
	{ "kernel", "events and stacks in the kernel", check_kernel },
	{ "kernel-names", "names of kernel functions", check_kernel_names },
	{ "tracepoints", "tracepoints with their fields", check_tracepoints },
	{ "whole-cpus", "whole CPUs and cgroups", check_whole_cpus },
	{ "trace", "CoreSight trace", check_trace },
	{ "timer", "sampling without perf events", check_timer },
	{ "emulator", "emulating Arm and s390x programs", check_emulator },
	{ 0 },
};
