/* Event syntax, negotiation and diagnosis, against a made-up sysfs and made-up system calls. */
#include "fake_tree.h"

#include "events/diagnosis.h"
#include "events/kernel.h"
#include "events/set.h"

#define TRACING "sys/kernel/tracing/events/"

static const char *const files[][2] = {
	{ DEVICES "cpu/type", "4" },
	{ DEVICES "cpu/format/event", "config:0-7,32-35" },
	{ DEVICES "cpu/format/umask", "config:8-15" },
	{ DEVICES "cpu/format/edge", "config:18" },
	{ DEVICES "cpu/format/ldlat", "config1:0-15" },
	{ DEVICES "cpu/events/mem-loads", "event=0xcd,umask=0x1,ldlat=3" },
	{ DEVICES "cpu/events/asks", "event=1,umask=?" },
	{ DEVICES "little/type", "9" },
	{ DEVICES "little/cpus", "1,3" },
	{ TRACING "enable", "0" },
	{ TRACING "sched/enable", "0" },
	{ TRACING "sched/sched_switch/id", "316" },
	{ TRACING "sched/sched_wakeup/id", "318" },
	{ "proc/sys/kernel/perf_event_paranoid", "2" },
};

static struct fake {
	char root[32];
	struct kernel_calls calls;
	struct backend *backend;
	struct event_list list;
	struct event_set set;
	struct sonde_error error;
	uint64_t refused_flags;
	bool user_only;
	int open_count;
	int notice_count;
	char notice[1024];
} fake;

static int fake_open(void *context, const uint8_t *bytes, const struct backend_target *target,
		     int leader_fd)
{
	struct attr attr;

	(void)context, (void)target, (void)leader_fd;
	attr_decode(&attr, bytes, ATTR_MAX_BYTES, false);
	if (attr.flags & fake.refused_flags)
		return -EINVAL;
	if (fake.user_only && !(attr.flags & ATTR_EXCLUDE_KERNEL))
		return -EACCES;
	if ((attr.flags & ATTR_PRECISE_IP_MASK) == ATTR_PRECISE_IP_MASK)
		return -EOPNOTSUPP;
	return ++fake.open_count;
}

static void fake_close(void *context, int fd)
{
	(void)context, (void)fd;
	fake.open_count--;
}

static void keep_notice(void *context, const char *message)
{
	(void)context;
	fake.notice_count++;
	snprintf(fake.notice, sizeof(fake.notice), "%s", message);
}

static int set_up(__attribute__((unused)) void **state)
{
	fake = (struct fake){ .root = "/tmp/sonde-XXXXXX",
			      .calls = { .open = fake_open, .close = fake_close } };
	require(mkdtemp(fake.root));
	for (size_t i = 0; i < COUNT_OF(files); i++)
		put_file(fake.root, files[i][0], files[i][1]);
	return kernel_backend_new(&(struct kernel_options){ &fake.calls, NULL, fake.root },
				  &fake.backend);
}

static int tear_down(__attribute__((unused)) void **state)
{
	event_set_close(&fake.set);
	event_list_free(&fake.list);
	backend_free(fake.backend);
	assert_int_equal(fake.open_count, 0);
	return remove_tree(fake.root);
}

static struct event *parse(const char *text)
{
	event_list_free(&fake.list);
	if (event_list_parse(&fake.list, fake.backend, text, &fake.error))
		fail_msg("%s\n", fake.error.message);
	return fake.list.all.items;
}

static int open_on_four_cpus(void)
{
	struct event_targets targets = { .cpus = (int[]){ 0, 1, 2, 3 },
					 .cpu_count = 4,
					 .tids = (pid_t[]){ 1 },
					 .tid_count = 1 };

	return event_set_open(&fake.set, fake.backend, &fake.list, &targets,
			      &(struct notifier){ keep_notice, NULL }, &fake.error);
}

TEST(terms_follow_formats_and_aliases)
{
	struct event *events = parse("cpu/event=0x1c2,umask=3,edge/u, cpu/mem-loads,ldlat=30/,"
				     "mem-loads:p,cpu/asks,umask=2,name='a,b',freq=50/,cpu/r1a8/");

	assert_int_equal(fake.list.all.count, 5);
	assert_int_equal(events[0].attr.type, 4);
	assert_int_equal(events[0].attr.config, 0x1000403c2);
	assert_string_equal(events[0].name, "cpu/event=0x1c2,umask=3,edge/u");
	assert_int_equal(events[1].attr.config, 0x1cd);
	assert_int_equal(events[1].attr.config1, 30);
	assert_int_equal(events[2].attr.config1, 3);
	assert_int_equal(events[3].attr.config, 0x201);
	assert_string_equal(events[3].name, "a,b");
	assert_true(events[3].attr.flags & ATTR_FREQ && events[3].attr.sample_period == 50);
	assert_int_equal(events[4].attr.config, 0x1a8);
}

TEST(wildcards_expand_inside_groups)
{
	struct event *events = parse("cs,{faults,s*:*/period=2/k}:SD");

	assert_int_equal(fake.list.all.count, 4);
	assert_string_equal(events[3].name, "sched:sched_wakeup/period=2/k");
	assert_int_equal(events[2].attr.config, 316);
	assert_int_equal(events[3].attr.sample_period, 2);
	assert_int_equal(events[3].leader, 1);
	assert_true(events[1].attr.flags & ATTR_PINNED && !(events[2].attr.flags & ATTR_PINNED));
	assert_true(events[1].sample_read && !events[0].sample_read);
}

TEST(mistakes_get_a_position_and_a_suggestion)
{
	static const char *const cases[][3] = {
		{ "cs,cylces", "unknown event 'cylces' at column 4", "'cycles'" },
		{ "L1-dcache-lods", "column 1", "'L1-dcache-loads'" },
		{ "cpu/umsk=1/", "unknown term 'umsk' at column 5", "'umask'" },
		{ "cpo/event=1/", "unknown PMU", "'cpu'" },
		{ "sched:sched_swich", "unknown tracepoint", "'sched:sched_switch'" },
		{ "cpu/umask=256/", "maximum of 0xff", "" },
		{ "cpu/asks/", "needs the term 'umask'", "" },
		{ "cpu/event=1", "closing '/' at column 12", "" },
		{ "cs/period=0/", "above zero", "" },
		{ "cs:uz", "modifier at column 5", "ukh" },
		{ "cs:pppp", "column 7", "" },
		{ "{cs,{cs}}", "column 5", "" },
		{ "{cs", "'}' at column 4", "" },
		{ "cs,", "expected an event at column 4", "" },
		{ "mem:0x10/9", "length", "" },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		assert_int_equal(
			event_list_parse(&fake.list, fake.backend, cases[i][0], &fake.error),
			-EINVAL);
		if (!strstr(fake.error.message, cases[i][1]) ||
		    !strstr(fake.error.remedy, cases[i][2]))
			fail_msg("%s; %s\n", fake.error.message, fake.error.remedy);
		assert_int_equal(fake.list.all.count, 0);
	}
}

TEST(only_the_refused_feature_is_dropped)
{
	struct event *events = parse("cycles:P,little//");

	fake.refused_flags = ATTR_KSYMBOL;
	for (size_t i = 0; i < 2; i++) {
		events[i].attr.flags |= ATTR_BUILD_ID | ATTR_KSYMBOL | ATTR_MMAP2;
		events[i].attr.read_format = PERF_FORMAT_LOST;
	}
	assert_int_equal(open_on_four_cpus(), 0);
	assert_int_equal(fake.open_count, 4 + 2);
	assert_int_equal(events[0].attr.flags, ATTR_BUILD_ID | ATTR_MMAP2 | ATTR_EXCLUDE_GUEST |
						       2 << ATTR_PRECISE_IP_SHIFT);
	assert_int_equal(events[1].attr.read_format, PERF_FORMAT_LOST);
	assert_int_equal(fake.notice_count, 1);
	assert_non_null(strstr(fake.notice, "Linux 5.1)"));
}

TEST(events_narrow_to_user_space_unless_that_is_meaningless)
{
	struct event *events = parse("cycles,faults:I,cpu/edge/");

	fake.user_only = true;
	assert_int_equal(open_on_four_cpus(), 0);
	assert_string_equal(events[0].name, "cycles:u");
	assert_string_equal(events[1].name, "faults:Iu");
	assert_string_equal(events[2].name, "cpu/edge/u");
	assert_int_equal(fake.notice_count, 1);
	event_set_close(&fake.set);
	parse("cycles,cs");
	assert_int_equal(open_on_four_cpus(), -EACCES);
	assert_non_null(strstr(fake.error.message, "cannot open cs: kernel.perf_event_paranoid"));
}

TEST(the_real_obstacle_is_named)
{
	static const struct {
		struct permissions permissions;
		struct backend_failure failure;
		enum obstacle obstacle;
	} cases[] = {
		{ { .paranoid = 2, .seccomp = true }, { .code = EPERM }, OBSTACLE_SECCOMP },
		{ { .paranoid = 2, .seccomp = true }, { .code = ENOSYS }, OBSTACLE_SECCOMP },
		{ { .paranoid = 2, .seccomp = true }, { .code = EACCES }, OBSTACLE_PARANOID },
		{ { .paranoid = 2 }, { .code = ENOSYS }, OBSTACLE_NO_PERF_EVENTS },
		{ { .paranoid = 1 }, { .code = EACCES, .target.tid = -1 }, OBSTACLE_PARANOID },
		{ { .paranoid = 1 }, { .code = EACCES, .target.tid = 1 }, OBSTACLE_CAPABILITY },
		{ { .paranoid = 3, .perfmon = true },
		  { .code = EACCES },
		  OBSTACLE_SECURITY_POLICY },
		{ { .paranoid = 2 }, { .code = ENOENT }, OBSTACLE_NO_PMU },
		{ { .paranoid = 2 }, { .code = EMFILE }, OBSTACLE_DESCRIPTORS },
		{ { .seccomp = true }, { .code = EPERM, .mapping_bytes = 1 }, OBSTACLE_MEMLOCK },
	};

	for (size_t i = 0; i < COUNT_OF(cases); i++) {
		struct backend_failure failure = cases[i].failure;

		failure.attr = &parse("cycles")->attr;
		assert_int_equal(diagnose(&cases[i].permissions, &failure, &fake.error),
				 cases[i].obstacle);
		assert_true(fake.error.remedy[0]);
	}
}

#define WITH_FAKE(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
	const struct CMUnitTest tests[] = {
		WITH_FAKE(terms_follow_formats_and_aliases),
		WITH_FAKE(wildcards_expand_inside_groups),
		WITH_FAKE(mistakes_get_a_position_and_a_suggestion),
		WITH_FAKE(only_the_refused_feature_is_dropped),
		WITH_FAKE(events_narrow_to_user_space_unless_that_is_meaningless),
		WITH_FAKE(the_real_obstacle_is_named),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
