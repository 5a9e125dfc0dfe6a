/* Targets, hybrid CPUs and scaling, on a made-up machine with made-up system calls. */
#include "fake_tree.h"

#include "events/kernel.h"
#include "stat/stat.h"
#include "survey/catalogue.h"

#define TASK_STAT "1 (a) b) S 1 1 1 0 -1 0 0 0 0 0 0 0 0 0 20 0 2 0 77 0"

static const char *const files[][2] = {
	{ "sys/devices/system/cpu/online", "0-3" },
	{ DEVICES "cpu_core/type", "4" },
	{ DEVICES "cpu_core/cpus", "0-1" },
	{ DEVICES "cpu_atom/type", "8" },
	{ DEVICES "cpu_atom/cpus", "2-3" },
	{ DEVICES "power/type", "11" },
	{ DEVICES "power/cpumask", "0" },
	{ DEVICES "power/format/event", "config:0-7" },
	{ DEVICES "power/events/energy-pkg", "event=0x02" },
	{ DEVICES "power/events/energy-pkg.scale", "2.5e-1" },
	{ DEVICES "power/events/energy-pkg.unit", "Joules" },
	{ "proc/mounts", "none /sys/fs/cgroup cgroup2 rw 0 0" },
	{ "sys/fs/cgroup/web/cgroup.procs", "" },
	{ "proc/50/task/50/stat", TASK_STAT },
	{ "proc/50/task/50/status", "Name:\ta\nTgid:\t50" },
	{ "proc/50/task/51/stat", TASK_STAT },
};

struct opened {
	struct attr attr;
	struct backend_target target;
	int leader_fd;
	bool closed;
};

static struct fake {
	char root[32];
	struct kernel_calls calls;
	struct opened opened[64]; /* by descriptor */
	int count;
	pid_t ended_tid;
	int threads_to_start;
	uint64_t reading[3]; /* value, enabled, running */
	int notice_count;
	struct sonde_target target;
	struct sonde_stat *stat;
	struct sonde_error error;
} fake;

static int fake_open(void *context, const uint8_t *bytes, const struct backend_target *target,
		     int leader_fd)
{
	struct opened opened = { .target = *target, .leader_fd = leader_fd };
	char name[64];

	(void)context;
	attr_decode(&opened.attr, bytes, ATTR_MAX_BYTES, false);
	if (fake.ended_tid && target->tid == fake.ended_tid)
		return -ESRCH;
	if (opened.attr.type == PERF_TYPE_HW_CACHE)
		return -ENOENT;
	if (fake.threads_to_start && target->tid == 50) {
		snprintf(name, sizeof(name), "proc/50/task/%d/stat", 60 + fake.threads_to_start--);
		put_file(fake.root, name, TASK_STAT);
	}
	require(fake.count < (int)COUNT_OF(fake.opened));
	fake.opened[fake.count] = opened;
	return fake.count++;
}

static int fake_ioctl(void *context, int fd, unsigned long request, uintptr_t argument)
{
	(void)context, (void)fd, (void)request, (void)argument;
	return 0;
}

static ssize_t fake_read(void *context, int fd, void *bytes, size_t size_bytes)
{
	(void)context, (void)fd, (void)size_bytes;
	memcpy(bytes, fake.reading, sizeof(fake.reading));
	return sizeof(fake.reading);
}

static void fake_close(void *context, int fd)
{
	(void)context;
	fake.opened[fd].closed = true;
}

static void count_notice(void *context, const char *message)
{
	(void)context, (void)message;
	fake.notice_count++;
}

static int set_up(__attribute__((unused)) void **state)
{
	fake = (struct fake){ .root = "/tmp/sonde-XXXXXX",
			      .calls = { .open = fake_open,
					 .ioctl = fake_ioctl,
					 .read = fake_read,
					 .close = fake_close },
			      .reading = { 100, 10, 10 },
			      .target.size = sizeof(fake.target) };
	require(mkdtemp(fake.root));
	for (size_t i = 0; i < COUNT_OF(files); i++)
		put_file(fake.root, files[i][0], files[i][1]);
	return 0;
}

static int tear_down(__attribute__((unused)) void **state)
{
	sonde_stat_free(fake.stat);
	for (int fd = 0; fd < fake.count; fd++)
		assert_true(fake.opened[fd].closed);
	return remove_tree(fake.root);
}

static struct backend *new_backend(void)
{
	struct backend *backend;

	require(!kernel_backend_new(&(struct kernel_options){ &fake.calls, NULL, fake.root },
				    &backend));
	return backend;
}

static int open_count(const char *events, enum sonde_stat_split split)
{
	static const char *texts[2];

	texts[0] = events;
	return stat_new_on(new_backend(),
			   &(struct sonde_stat_options){ .target = &fake.target,
							 .events = texts,
							 .split = split,
							 .notice = count_notice },
			   &fake.stat, &fake.error);
}

static const struct sonde_stat_count *const *read_counts(size_t expected_count)
{
	const struct sonde_stat_reading *reading;

	require(!sonde_stat_read(fake.stat, &reading, &fake.error));
	require(reading->count == expected_count);
	return reading->counts;
}

static const struct sonde_stat_count *const *count(const char *events, enum sonde_stat_split split,
						   size_t expected_count)
{
	if (open_count(events, split) || sonde_stat_start(fake.stat, &fake.error))
		fail_msg("%s\n", fake.error.message);
	return read_counts(expected_count);
}

TEST(all_cpus_are_summed_without_inheritance)
{
	fake.target.all_cpus = 1;
	assert_int_equal(count("cs", SONDE_STAT_TOTAL, 1)[0]->value, 400);
	for (int cpu = 0; cpu < 4; cpu++) {
		assert_true(fake.opened[cpu].target.cpu == cpu &&
			    fake.opened[cpu].target.tid == -1);
		assert_false(fake.opened[cpu].attr.flags & (ATTR_INHERIT | ATTR_ENABLE_ON_EXEC));
	}
}

TEST(a_cpu_that_runs_without_events_is_reported_once)
{
	char old[PATH_MAX], aside[PATH_MAX];

	put_file(fake.root, "sys/devices/system/cpu/cpu1/topology/core_id", "1");
	fake.target.all_cpus = 1;
	count("cs", SONDE_STAT_TOTAL, 1);
	snprintf(old, sizeof(old), "%s/sys/devices/system/cpu/cpu1", fake.root);
	snprintf(aside, sizeof(aside), "%s/gone", fake.root);
	require(!rename(old, aside));
	put_file(fake.root, "sys/devices/system/cpu/online", "0,2-3");
	read_counts(1);
	assert_int_equal(fake.notice_count, 0);

	put_file(fake.root, "sys/devices/system/cpu/cpu1/topology/core_id", "1");
	put_file(fake.root, "sys/devices/system/cpu/online", "0-4");
	for (int reading = 0; reading < 2; reading++) {
		read_counts(1);
		assert_int_equal(fake.notice_count, 2);
	}
}

TEST(chosen_cpus_get_rows_where_the_pmu_reaches)
{
	const struct sonde_stat_count *const *counts;

	fake.target.cpus = "9";
	assert_int_equal(open_count("cs", SONDE_STAT_TOTAL), -EINVAL);
	fake.target.cpus = "0,3";
	counts = count("cs,energy-pkg", SONDE_STAT_BY_CPU, 3);
	assert_true(counts[1]->cpu == 3 && counts[1]->value == 100 && counts[2]->cpu == 0);
	assert_string_equal(counts[2]->unit, "Joules");
	assert_true(counts[2]->unit_scale == 0.25);
}

TEST(cgroups_go_with_their_events)
{
	const struct sonde_stat_count *const *counts;

	fake.target.cpus = "1";
	fake.target.cgroups = "absent";
	assert_int_equal(open_count("cs", SONDE_STAT_TOTAL), -ENOENT);
	fake.target.cgroups = ",web";
	counts = count("cs,faults", SONDE_STAT_TOTAL, 2);
	assert_true(fake.opened[0].target.tid == -1 && !fake.opened[0].target.flags);
	assert_int_equal(fake.opened[1].target.flags, PERF_FLAG_PID_CGROUP);
	assert_int_equal(fake.opened[1].target.tid, fake.stat->target.cgroup_fds.items[1]);
	assert_string_equal(counts[0]->cgroup, "");
	assert_string_equal(counts[1]->cgroup, "web");
}

TEST(partly_scheduled_counts_are_scaled_and_marked)
{
	const struct sonde_stat_count *const *counts;

	fake.target.cpus = "0";
	fake.reading[1] = 40;
	counts = count("cpu_core/cycles/,cpu_core/LLC-loads/", SONDE_STAT_TOTAL, 2);
	assert_true(counts[0]->state == SONDE_STAT_SCALED && counts[0]->value == 400);
	assert_int_equal(counts[1]->state, SONDE_STAT_NOT_SUPPORTED);
	fake.reading[1] += 40;
	assert_int_equal(read_counts(2)[0]->state, SONDE_STAT_NOT_COUNTED);
	for (size_t i = 0; i < COUNT_OF(fake.reading); i++)
		fake.reading[i] += 7;
	counts = read_counts(2);
	assert_true(counts[0]->state == SONDE_STAT_COUNTED && counts[0]->value == 7);
}

/* linux/perf_event.h: the config of such an event is 0xEEEEEEEE000000AA, with the PMU's type in E.
 */
TEST(generic_events_expand_to_each_kind_of_core)
{
	const struct sonde_stat_count *const *counts;

	fake.target.all_cpus = 1;
	counts = count("instructions:u,r1a/period=9/k,LLC-loads", SONDE_STAT_TOTAL, 6);
	assert_string_equal(counts[0]->event, "cpu_atom/instructions/u");
	assert_true(counts[0]->type == PERF_TYPE_HARDWARE && counts[0]->config == 0x800000001);
	assert_true(counts[1]->config == 0x400000001 && counts[1]->value == 200);
	assert_true(fake.opened[0].target.cpu == 2 && fake.opened[2].target.cpu == 0);
	assert_string_equal(counts[2]->event, "cpu_atom/r1a,period=9/k");
	assert_true(counts[2]->type == 8 && counts[2]->config == 0x1a);
	assert_true(counts[5]->type == PERF_TYPE_HW_CACHE && counts[5]->config == 0x400000002);
}

TEST(a_group_splits_by_core_and_a_thread_is_not_scaled_across_cores)
{
	const struct sonde_stat_count *const *counts;

	fake.target.tids = "50";
	fake.reading[1] = 40;
	counts = count("{cycles,faults,instructions}", SONDE_STAT_TOTAL, 6);
	for (int fd = 0; fd < 6; fd++) {
		assert_int_equal(fake.opened[fd].leader_fd, fd % 3 ? fd / 3 * 3 : -1);
		assert_true(counts[fd]->state == SONDE_STAT_COUNTED && counts[fd]->value == 100);
	}
	assert_true(counts[2]->config == 0x800000001 && counts[5]->config == 0x400000001);
}

TEST(threads_that_end_or_start_while_attaching_count_once)
{
	fake.target.pids = "50,50";
	fake.ended_tid = 51;
	fake.threads_to_start = 1;
	assert_int_equal(count("cs", SONDE_STAT_TOTAL, 1)[0]->value, 200);
	/* The new thread may have inherited the first event, which therefore had to go. */
	assert_true(fake.count == 3 && fake.opened[0].closed && fake.opened[2].target.tid == 61);
	assert_int_equal(fake.notice_count, 0);
	assert_false(target_has_ended(&fake.stat->target));
	put_file(fake.root, "proc/50/task/50/stat",
		 "1 (c) S 1 1 1 0 -1 0 0 0 0 0 0 0 0 0 20 0 2 0 99");
	assert_true(target_has_ended(&fake.stat->target));
}

TEST(threads_that_keep_starting_get_a_notice)
{
	fake.target.pids = "50";
	fake.threads_to_start = 20;
	count("cs", SONDE_STAT_TOTAL, 1);
	assert_int_equal(fake.notice_count, 1);
}

static int append_name(void *names, const struct sonde_listed_event *event)
{
	size_t length = strlen(names);

	snprintf((char *)names + length, 256 - length, "%s %s;", event->name,
		 event->unit ? event->unit : "");
	return 0;
}

TEST(the_list_has_only_what_exists)
{
	const char *const selection[] = { "cache", "pmu", "instr", NULL };
	struct backend *backend = new_backend();
	char names[256] = "";

	assert_int_equal(catalogue_visit(backend,
					 &(struct sonde_list_options){ .selection = selection },
					 append_name, names),
			 0);
	backend_free(backend);
	assert_non_null(strstr(names, "instructions ;branches ;power/energy-pkg/ Joules;"));
}

#define WITH_MACHINE(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
	const struct CMUnitTest tests[] = {
		WITH_MACHINE(all_cpus_are_summed_without_inheritance),
		WITH_MACHINE(a_cpu_that_runs_without_events_is_reported_once),
		WITH_MACHINE(chosen_cpus_get_rows_where_the_pmu_reaches),
		WITH_MACHINE(cgroups_go_with_their_events),
		WITH_MACHINE(partly_scheduled_counts_are_scaled_and_marked),
		WITH_MACHINE(generic_events_expand_to_each_kind_of_core),
		WITH_MACHINE(a_group_splits_by_core_and_a_thread_is_not_scaled_across_cores),
		WITH_MACHINE(threads_that_end_or_start_while_attaching_count_once),
		WITH_MACHINE(threads_that_keep_starting_get_a_notice),
		WITH_MACHINE(the_list_has_only_what_exists),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
