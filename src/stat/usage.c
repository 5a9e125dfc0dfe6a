#include "stat/usage.h"

#include "events/sysfs.h"
#include "events/tasks.h"

enum usage_kind usage_kind_of(const struct event *event)
{
	/* Resource usage does not tell privilege levels apart. */
	if (event->attr.type != PERF_TYPE_SOFTWARE || event->levels_chosen)
		return USAGE_KIND_COUNT;
	switch (event->attr.config) {
	case PERF_COUNT_SW_CPU_CLOCK:
	case PERF_COUNT_SW_TASK_CLOCK:
		return USAGE_CPU_NS;
	case PERF_COUNT_SW_PAGE_FAULTS:
		return USAGE_FAULTS;
	case PERF_COUNT_SW_PAGE_FAULTS_MIN:
		return USAGE_MINOR_FAULTS;
	case PERF_COUNT_SW_PAGE_FAULTS_MAJ:
		return USAGE_MAJOR_FAULTS;
	case PERF_COUNT_SW_CONTEXT_SWITCHES:
		return USAGE_SWITCHES;
	case PERF_COUNT_SW_CPU_MIGRATIONS:
		return USAGE_MIGRATIONS;
	default:
		return USAGE_KIND_COUNT;
	}
}

static void know(struct task_usage *usage, enum usage_kind kind, uint64_t value)
{
	usage->values[kind] = value;
	usage->known[kind] = true;
}

static void know_faults(struct task_usage *usage, uint64_t minor, uint64_t major)
{
	know(usage, USAGE_MINOR_FAULTS, minor);
	know(usage, USAGE_MAJOR_FAULTS, major);
	know(usage, USAGE_FAULTS, minor + major);
}

void usage_of_thread(const char *root, pid_t tid, struct task_usage *usage)
{
	uint64_t voluntary, forced, migrations;
	struct task_state state;
	char line[128];

	*usage = (struct task_usage){ 0 };
	if (!task_read_state(root, tid, &state))
		know_faults(usage, state.minor_faults, state.major_faults);
	if (!task_read_number(root, tid, "status", "voluntary_ctxt_switches", &voluntary) &&
	    !task_read_number(root, tid, "status", "nonvoluntary_ctxt_switches", &forced))
		know(usage, USAGE_SWITCHES, voluntary + forced);
	if (!task_read_number(root, tid, "sched", "se.nr_migrations", &migrations))
		know(usage, USAGE_MIGRATIONS, migrations);
	if (!sysfs_read_line(line, sizeof(line), "%s/proc/%d/task/%d/schedstat", root, tid, tid))
		know(usage, USAGE_CPU_NS, strtoull(line, NULL, 10));
}

/* Another thread or a child would have added faults or switches. The last switch of the first
 * thread may come after it is seen to have ended. */
static bool ran_alone(const struct task_usage *total, const struct task_usage *first)
{
	return first->known[USAGE_FAULTS] && first->known[USAGE_SWITCHES] &&
	       total->values[USAGE_FAULTS] == first->values[USAGE_FAULTS] &&
	       total->values[USAGE_SWITCHES] <= first->values[USAGE_SWITCHES] + 1;
}

void usage_of_command(const struct rusage *total, const struct task_usage *first_thread,
		      struct task_usage *usage)
{
	*usage = (struct task_usage){ 0 };
	/* No process runs without a fault: the usage was lost, or a sandbox keeps none. */
	if (total->ru_minflt) {
		know_faults(usage, total->ru_minflt, total->ru_majflt);
		know(usage, USAGE_SWITCHES, total->ru_nvcsw + total->ru_nivcsw);
	}
	if (timeval_ns(total->ru_utime) || timeval_ns(total->ru_stime))
		know(usage, USAGE_CPU_NS,
		     timeval_ns(total->ru_utime) + timeval_ns(total->ru_stime));
	/* Migrations are kept only by thread. */
	if (first_thread->known[USAGE_MIGRATIONS] && ran_alone(usage, first_thread))
		know(usage, USAGE_MIGRATIONS, first_thread->values[USAGE_MIGRATIONS]);
}
