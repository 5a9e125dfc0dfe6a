/* Tasks, address spaces, and the names of images. */
#include "unit.h"

#include <sys/mman.h>

#include "symbols/internal.h"

#define PAGE 0x1000ULL

static int set_up(void **state)
{
	return machine_new(&(struct machine_options){ .arch = ARCH_X86_64 },
			   (struct machine **)state);
}

static int tear_down(void **state)
{
	machine_free(*state);
	return 0;
}

static void apply(struct machine *machine, struct sideband record)
{
	assert_int_equal(machine_apply(machine, &record), 0);
}

static void map(struct machine *machine, uint16_t mode, uint32_t pid, uint64_t page, uint64_t pages,
		const char *path)
{
	apply(machine, (struct sideband){ .type = PERF_RECORD_MMAP2,
					  .misc = mode,
					  .pid = pid,
					  .tid = pid,
					  .mmap = { .start = page * PAGE,
						    .size_bytes = pages * PAGE,
						    .protection = PROT_EXEC,
						    .path = path } });
}

static void map_user(struct machine *machine, uint32_t pid, uint64_t page, const char *path)
{
	map(machine, PERF_RECORD_MISC_USER, pid, page, 1, path);
}

static void spawn(struct machine *machine, uint32_t parent, uint32_t pid, uint32_t tid,
		  uint16_t misc)
{
	apply(machine, (struct sideband){ .type = PERF_RECORD_FORK,
					  .misc = misc,
					  .pid = pid,
					  .tid = tid,
					  .task = { parent, parent } });
}

static void execute(struct machine *machine, uint32_t pid, const char *name)
{
	apply(machine, (struct sideband){ .type = PERF_RECORD_COMM,
					  .misc = PERF_RECORD_MISC_COMM_EXEC,
					  .pid = pid,
					  .tid = pid,
					  .comm.name = name });
}

static void end(struct machine *machine, uint32_t pid, uint32_t tid)
{
	apply(machine, (struct sideband){ .type = PERF_RECORD_EXIT, .pid = pid, .tid = tid });
}

static struct space *space_of(struct machine *machine, uint32_t pid)
{
	return machine_task(machine, pid, pid)->space;
}

static const char *name_at(struct space *space, uint64_t page)
{
	const struct mapping *mapping = space_find(space, page * PAGE);

	return mapping ? image_info(mapping->image)->name : "nothing";
}

TEST(overlapping_maps_and_forks_agree_with_a_page_table)
{
	enum {
		PAGES = 2000,
		PROCESSES = 4
	};
	static const char *const paths[] = { "nothing", "a", "b", "c" };
	static struct {
		size_t path;
		uint64_t offset;
	} model[PROCESSES + 1][PAGES];
	uint64_t seed = 1;

	for (int step = 0; step < 20000; step++) {
		uint32_t pid = 1 + next_random(&seed) % PROCESSES, other = 1 + pid % PROCESSES;
		uint64_t pages = 1 + next_random(&seed) % (step % 100 ? 4 : 300);
		uint64_t first = next_random(&seed) % (PAGES - pages), path = 1 + step % 3;

		map(*state, PERF_RECORD_MISC_USER, pid, first, pages, paths[path]);
		for (uint64_t i = 0; i < pages; i++) {
			model[pid][first + i].path = path;
			model[pid][first + i].offset = i * PAGE;
		}
		if (step % 500)
			continue;
		for (uint64_t page = 0; page < PAGES; page++) {
			const struct mapping *found =
				space_find(space_of(*state, other), page * PAGE);

			assert_string_equal(name_at(space_of(*state, other), page),
					    paths[model[other][page].path]);
			assert_int_equal(found ? mapping_offset(found, page * PAGE) : 0,
					 model[other][page].offset);
		}
		spawn(*state, pid, other, other, 0);
		memcpy(model[other], model[pid], sizeof(model[pid]));
	}
}

TEST(threads_share_and_exec_clears)
{
	execute(*state, 10, "shell");
	spawn(*state, 10, 10, 11, 0);
	map_user(*state, 10, 1, "/bin/sh");
	spawn(*state, 10, 20, 20, 0);
	spawn(*state, 10, 30, 30, PERF_RECORD_MISC_FORK_EXEC);
	assert_ptr_equal(machine_task(*state, 10, 11)->space, space_of(*state, 10));
	assert_string_equal(machine_task(*state, 20, 20)->comm, "shell");
	assert_string_equal(name_at(space_of(*state, 20), 1), "sh");
	assert_string_equal(name_at(space_of(*state, 30), 1), "nothing");

	execute(*state, 20, "ls\n");
	assert_string_equal(machine_task(*state, 20, 20)->comm, "ls\\x0a");
	assert_string_equal(name_at(space_of(*state, 20), 1), "nothing");
	assert_string_equal(name_at(space_of(*state, 10), 1), "sh");
	assert_string_equal(machine_task(*state, 0, 0)->comm, "swapper");
	assert_string_equal(machine_task(*state, 40, 41)->comm, ":41");
}

TEST(a_task_outlasts_its_exit_until_its_pid_is_reused)
{
	map_user(*state, 10, 1, "/old");
	end(*state, 10, 10);
	assert_string_equal(name_at(space_of(*state, 10), 1), "old");
	spawn(*state, 1, 10, 10, 0);
	assert_string_equal(name_at(space_of(*state, 10), 1), "nothing");
}

TEST(dead_tasks_are_reclaimed_and_live_threads_keep_their_space)
{
	struct machine *machine = *state;

	map_user(machine, 1, 1, "/init");
	spawn(machine, 1, 1, 2, 0);
	end(machine, 1, 1);
	for (uint32_t pid = 100; pid < 20000; pid++) {
		spawn(machine, 50, pid, pid, 0);
		map_user(machine, pid, 1, "/bin/true");
		end(machine, pid, pid);
	}
	assert_in_range(machine->tasks.threads.count, 1, EXITED_TASKS_KEPT + 2);
	assert_in_range(machine->tasks.processes.count, 1, EXITED_TASKS_KEPT + 2);
	assert_int_equal(machine_image_count(machine), 2);
	assert_string_equal(name_at(machine_task(machine, 1, 2)->space, 1), "init");
}

TEST(the_version_changes_only_when_code_changes_its_meaning)
{
	uint64_t version;

	map_user(*state, 1, 1, "/a");
	version = space_of(*state, 1)->version;
	map_user(*state, 1, 2, "/b");
	map_user(*state, 1, 1, "/a");
	assert_int_equal(space_of(*state, 1)->version, version);
	spawn(*state, 1, 2, 2, 0);
	assert_int_not_equal(space_of(*state, 2)->version, version);
	map_user(*state, 1, 1, "/b");
	assert_int_not_equal(space_of(*state, 1)->version, version);
}

TEST(images_have_the_names_that_perf_gives_them)
{
	struct space *kernel = machine_kernel_space(*state);

	map_user(*state, 7, 1, "//anon");
	map(*state, PERF_RECORD_MISC_KERNEL, UINT32_MAX, 5, 1, "/lib/modules/6.1/snd-pcm.ko.gz");
	map(*state, PERF_RECORD_MISC_KERNEL, UINT32_MAX, 0, 0, "[kernel.kallsyms]_text");
	map(*state, PERF_RECORD_MISC_GUEST_KERNEL, 9, 4, 4, "[guest.kernel.kallsyms]_text");
	assert_string_equal(name_at(space_of(*state, 7), 1), "[JIT] tid 7");
	assert_string_equal(image_info(machine_image(*state, 0))->path, "/tmp/perf-7.map");
	assert_string_equal(name_at(kernel, 4), "[kernel.kallsyms]");
	assert_string_equal(name_at(kernel, 5), "[snd_pcm]");
	assert_string_equal(name_at(kernel, 6), "[kernel.kallsyms]");
}

TEST(bpf_programs_come_and_go)
{
	struct sideband record = {
		.type = PERF_RECORD_KSYMBOL,
		.ksymbol = { .start = PAGE, .size_bytes = 64, .name = "bpf_prog_1" }
	};
	const struct mapping *mapping;

	apply(*state, record);
	mapping = space_find(machine_kernel_space(*state), PAGE + 63);
	require(mapping);
	assert_string_equal(image_symbol(mapping->image, PAGE + 63, 0)->name, "bpf_prog_1");
	record.ksymbol.flags = PERF_RECORD_KSYMBOL_FLAGS_UNREGISTER;
	apply(*state, record);
	assert_null(space_find(machine_kernel_space(*state), PAGE));
}

TEST(embedded_symbols_are_placed_by_the_first_executable_mapping)
{
	struct symbol symbol = { .offset = 0x400010, .size_bytes = 8, .linkage_name = "_Z3runv" };
	struct embedded_symbols embedded = { .path = "/gone",
					     .text_address = 0x400000,
					     .text_offset = UINT64_MAX,
					     .symbols = &symbol,
					     .count = 1 };

	assert_int_equal(machine_embed_symbols(*state, &embedded), 0);
	map_user(*state, 1, 1, "/gone");
	assert_string_equal(image_symbol(machine_image(*state, 0), 0x17, 0)->name, "run");
	assert_null(image_symbol(machine_image(*state, 0), 0x18, 0));
}

TEST(embedded_symbols_may_lack_sizes_and_have_run_time_addresses)
{
	struct symbol symbols[] = { { .offset = PAGE + 8, .linkage_name = "first" },
				    { .offset = PAGE + 64, .linkage_name = "second" } };
	struct embedded_symbols embedded = { .path = "jit_cache", .symbols = symbols, .count = 2 };
	const struct mapping *mapping;

	assert_int_equal(machine_embed_symbols(*state, &embedded), 0);
	map_user(*state, 1, 1, "jit_cache");
	mapping = space_find(space_of(*state, 1), PAGE);
	require(mapping);
	assert_string_equal(
		image_symbol(mapping->image, mapping_offset(mapping, PAGE + 63), 0)->name, "first");
}

#define CASE(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
	const struct CMUnitTest tests[] = {
		CASE(overlapping_maps_and_forks_agree_with_a_page_table),
		CASE(threads_share_and_exec_clears),
		CASE(a_task_outlasts_its_exit_until_its_pid_is_reused),
		CASE(dead_tasks_are_reclaimed_and_live_threads_keep_their_space),
		CASE(the_version_changes_only_when_code_changes_its_meaning),
		CASE(images_have_the_names_that_perf_gives_them),
		CASE(bpf_programs_come_and_go),
		CASE(embedded_symbols_may_lack_sizes_and_have_run_time_addresses),
		CASE(embedded_symbols_are_placed_by_the_first_executable_mapping),
	};

	return cmocka_run_group_tests(tests, NULL, NULL);
}
