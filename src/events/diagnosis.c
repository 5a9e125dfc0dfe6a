#include "events/diagnosis.h"

#include <inttypes.h>
#include <limits.h>
#include <linux/capability.h>
#include <stdio.h>
#include <unistd.h>

#include "base/file.h"
#include "events/sysfs.h"

enum {
	STATUS_LIMIT_BYTES = 1 << 20,
	DEFAULT_PARANOID = 2,
	DEFAULT_SAMPLE_RATE_HZ = 100000,
	DEFAULT_MLOCK_KB = 516,
	SECCOMP_FILTER_MODE = 2,
};

static long sysctl_or(const char *root, const char *name, long fallback)
{
	char line[32];

	if (sysfs_read_line(line, sizeof(line), "%s/proc/sys/kernel/perf_event_%s", root, name))
		return fallback;
	return strtol(line, NULL, 10);
}

static uint64_t status_field(const struct buffer *status, const char *label, int base)
{
	const char *at = status->size_bytes ? strstr((const char *)status->bytes, label) : NULL;

	return at ? strtoull(at + strlen(label), NULL, base) : 0;
}

/* The root of a container's own user namespace has every capability, and none that counts. */
static bool in_first_user_namespace(const char *root)
{
	char line[64];

	return sysfs_read_line(line, sizeof(line), "%s/proc/self/uid_map", root) ||
	       strstr(line, " 4294967295");
}

static uint64_t soft_limit(int resource)
{
	struct rlimit limit;

	return getrlimit(resource, &limit) || limit.rlim_cur == RLIM_INFINITY ? UINT64_MAX
									      : limit.rlim_cur;
}

void permissions_read(const char *root, struct permissions *permissions)
{
	struct buffer status = { 0 };
	uint64_t capabilities = 0;
	char path[PATH_MAX];

	snprintf(path, sizeof(path), "%s/proc/self/status", root);
	if (file_read(path, STATUS_LIMIT_BYTES, &status))
		buffer_free(&status);
	if (in_first_user_namespace(root))
		capabilities = status_field(&status, "\nCapEff:", 16);
	*permissions = (struct permissions){
		.paranoid = (int)sysctl_or(root, "paranoid", DEFAULT_PARANOID),
		.perfmon = capabilities & (1ULL << CAP_PERFMON | 1ULL << CAP_SYS_ADMIN),
		.ipc_lock = capabilities & 1ULL << CAP_IPC_LOCK,
		.seccomp = status_field(&status, "\nSeccomp:", 10) == SECCOMP_FILTER_MODE,
		.sample_rate_hz = sysctl_or(root, "max_sample_rate", DEFAULT_SAMPLE_RATE_HZ),
		.user_lock_bytes = (uint64_t)sysctl_or(root, "mlock_kb", DEFAULT_MLOCK_KB) * 1024 *
				   sysconf(_SC_NPROCESSORS_ONLN),
		.memlock_bytes = soft_limit(RLIMIT_MEMLOCK),
		.descriptor_limit = soft_limit(RLIMIT_NOFILE),
	};
	buffer_free(&status);
}

uint64_t permissions_ring_bytes(const struct permissions *permissions)
{
	if (permissions->ipc_lock || permissions->paranoid < 0 ||
	    permissions->memlock_bytes == UINT64_MAX)
		return UINT64_MAX;
	return permissions->user_lock_bytes + permissions->memlock_bytes;
}

bool code_means_unsupported(int code)
{
	return code == ENOENT || code == EOPNOTSUPP || code == ENODEV || code == ENXIO;
}

bool code_means_denied(int code)
{
	return code == EACCES || code == EPERM || code == ENOSYS;
}

static enum obstacle blame(enum obstacle obstacle, struct sonde_error *error, int code,
			   const char *cause, const char *remedy)
{
	error_set(error, code, "%s", cause);
	error_remedy(error, "%s", remedy);
	return obstacle;
}

static enum obstacle diagnose_mapping(const struct permissions *permissions,
				      const struct backend_failure *failure,
				      struct sonde_error *error)
{
	if (failure->code != EPERM) {
		error_set_system(error, failure->code, "cannot map %zu KiB of rings",
				 failure->mapping_bytes / 1024);
		if (failure->code == ENOMEM)
			error_remedy(error, "ask for smaller rings with -m");
		return OBSTACLE_OTHER;
	}
	error_set(error, EPERM,
		  "%zu KiB of rings exceed the memlock limit: ulimit -l is %" PRIu64
		  " KiB, and kernel.perf_event_mlock_kb adds %" PRIu64
		  " KiB for all of this user's rings",
		  failure->mapping_bytes / 1024, permissions->memlock_bytes / 1024,
		  permissions->user_lock_bytes / 1024);
	error_remedy(error, "raise either, or get CAP_IPC_LOCK");
	return OBSTACLE_MEMLOCK;
}

/* Returns the highest paranoid level that allows the request, and what about it needs that. */
static int level_needed(const struct backend_failure *failure, const char **activity)
{
	const struct attr *attr = failure->attr;

	if (attr->type == PERF_TYPE_TRACEPOINT && attr->sample_type & PERF_SAMPLE_RAW) {
		*activity = "recording a tracepoint's fields";
		return -1;
	}
	if (failure->target.tid == -1 || failure->target.flags & PERF_FLAG_PID_CGROUP) {
		*activity = "watching whole CPUs";
		return 0;
	}
	if (!(attr->flags & ATTR_EXCLUDE_KERNEL)) {
		*activity = "watching the kernel";
		return 1;
	}
	*activity = "any use of perf events";
	return 2;
}

static enum obstacle diagnose_refusal(const struct permissions *permissions,
				      const struct backend_failure *failure,
				      struct sonde_error *error)
{
	const char *activity;
	int code = failure->code, level = level_needed(failure, &activity);
	bool level_forbids = !permissions->perfmon && permissions->paranoid > level;

	/* The paranoid level answers with EACCES, except about tracepoints. Filters use the rest.
	 */
	if (permissions->seccomp &&
	    (code == ENOSYS || (code == EPERM && !(level_forbids && level < 0))))
		return blame(OBSTACLE_SECCOMP, error, code,
			     "a seccomp filter denies perf_event_open",
			     "allow that call in the sandbox; for Docker, add --cap-add PERFMON");
	if (code == ENOSYS)
		return blame(OBSTACLE_NO_PERF_EVENTS, error, code, "this kernel has no perf events",
			     "use a kernel built with CONFIG_PERF_EVENTS");
	if (level_forbids) {
		error_set(error, code, "kernel.perf_event_paranoid is %d, which forbids %s",
			  permissions->paranoid, activity);
		error_remedy(error, "get CAP_PERFMON, or run: sysctl kernel.perf_event_paranoid=%d",
			     level);
		return OBSTACLE_PARANOID;
	}
	if (!permissions->perfmon && permissions->foreign_target)
		return blame(OBSTACLE_CAPABILITY, error, code,
			     "the process belongs to another user",
			     "run as its owner, or get CAP_PERFMON");
	if (!permissions->perfmon && failure->target.tid > 0 && !permissions->seccomp)
		return blame(OBSTACLE_CAPABILITY, error, code,
			     "the event or the process is closed to this user",
			     "run as the process's owner, or get CAP_PERFMON");
	if (permissions->seccomp)
		return blame(OBSTACLE_SECCOMP, error, code,
			     "a seccomp filter or a security module denies perf_event_open",
			     "allow that call in the sandbox");
	return blame(OBSTACLE_SECURITY_POLICY, error, code,
		     "the kernel denies it, although kernel.perf_event_paranoid does not",
		     "look for SELinux, AppArmor or lockdown in the kernel's log");
}

static enum obstacle diagnose_unsupported(const struct backend_failure *failure,
					  struct sonde_error *error)
{
	const struct attr *attr = failure->attr;
	int code = failure->code;

	if (code == EOPNOTSUPP && attr->sample_type & PERF_SAMPLE_BRANCH_STACK)
		return blame(OBSTACLE_NO_PMU, error, code, "its PMU keeps no record of branches",
			     "for call graphs, use -g");
	if (code == EOPNOTSUPP && attr->flags & ATTR_PRECISE_IP_MASK)
		return blame(OBSTACLE_NO_PMU, error, code, "its PMU is not that precise",
			     "use the modifier P in place of p");
	if (code == EOPNOTSUPP && attr->sample_period)
		return blame(OBSTACLE_NO_PMU, error, code, "its PMU can count but not sample",
			     "sample cpu-clock instead");
	if (attr->type == PERF_TYPE_HARDWARE || attr->type == PERF_TYPE_HW_CACHE ||
	    attr->type == PERF_TYPE_RAW)
		return blame(OBSTACLE_NO_PMU, error, code,
			     "this machine has no hardware counter for it",
			     "use cpu-clock, or give a virtual machine a PMU");
	/* The unified hierarchy gives out perf_event only once any controller has been turned on.
	 */
	if (code == ENOENT && failure->target.flags & PERF_FLAG_PID_CGROUP &&
	    (attr->type == PERF_TYPE_SOFTWARE || attr->type == PERF_TYPE_TRACEPOINT))
		return blame(OBSTACLE_NO_PMU, error, code,
			     "the cgroup is gone, or has no perf_event controller",
			     "write +pids to cgroup.subtree_control in the folders above it");
	return blame(OBSTACLE_NO_PMU, error, code, "no PMU of this kernel offers it", "");
}

static enum obstacle diagnose_opening(const struct permissions *permissions,
				      const struct backend_failure *failure,
				      struct sonde_error *error)
{
	const struct attr *attr = failure->attr;
	int code = failure->code;

	if (code_means_denied(code))
		return diagnose_refusal(permissions, failure, error);
	if (code_means_unsupported(code))
		return diagnose_unsupported(failure, error);
	if (code == EMFILE) {
		error_set(error, code, "all %" PRIu64 " file descriptors are in use",
			  permissions->descriptor_limit);
		error_remedy(error, "raise ulimit -n; each event takes one per CPU and thread");
		return OBSTACLE_DESCRIPTORS;
	}
	if (code == EINVAL && attr->flags & ATTR_FREQ &&
	    attr->sample_period > permissions->sample_rate_hz) {
		error_set(error, code, "kernel.perf_event_max_sample_rate is %" PRIu64 " Hz",
			  permissions->sample_rate_hz);
		error_remedy(error, "ask for a lower frequency");
		return OBSTACLE_SAMPLE_RATE;
	}
	if (code == ENOSPC && attr->type == PERF_TYPE_BREAKPOINT)
		return blame(OBSTACLE_OTHER, error, code, "all breakpoint registers are in use",
			     "use fewer breakpoints");
	if (code == EINVAL && attr->type == PERF_TYPE_BREAKPOINT)
		return blame(OBSTACLE_OTHER, error, code, "the CPU has no such breakpoint",
			     "align the address to the length; x86 has w and rw, but no r alone");
	if (code == EBUSY)
		return blame(OBSTACLE_OTHER, error, code, "another user has its PMU to itself",
			     "stop the other profiler or tracer");
	if (code == EINVAL)
		return blame(OBSTACLE_OTHER, error, code, "its PMU refuses these settings",
			     "check its terms and modifiers; some PMUs cannot sample, "
			     "or cannot follow a process");
	error_set_system(error, code, "perf_event_open");
	return OBSTACLE_OTHER;
}

enum obstacle diagnose(const struct permissions *permissions, const struct backend_failure *failure,
		       struct sonde_error *error)
{
	if (failure->mapping_bytes)
		return diagnose_mapping(permissions, failure, error);
	return diagnose_opening(permissions, failure, error);
}
