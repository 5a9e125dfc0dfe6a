/* The plugin that sonde loads into qemu-user. It takes one argument, link=DESCRIPTOR. */
#include "plugin.h"

#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>

int qemu_plugin_version = PLUGIN_API_VERSION;
struct guest guest;

static void count_thread(uint64_t plugin, unsigned int vcpu)
{
	(void)plugin;
	if (vcpu)
		guest.threaded = true;
}

static bool choose_isa(const char *target)
{
	if (!strcmp(target, "aarch64"))
		guest.isa = LINK_A64;
	else if (!strcmp(target, "arm"))
		guest.isa = LINK_A32_OR_T32;
	else if (!strcmp(target, "s390x"))
		guest.isa = LINK_S390X;
	else
		return false;
	return true;
}

/* The descriptor is closed, so the program finds the same ones as without sonde. */
static bool map_link(const char *argument)
{
	static const char key[] = "link=";
	int fd;

	if (strncmp(argument, key, strlen(key)) != 0)
		return false;
	fd = (int)strtol(argument + strlen(key), NULL, 10);
	guest.link = mmap(NULL, sizeof(*guest.link), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	if (guest.link == MAP_FAILED)
		return false;
	close(fd);
	madvise(guest.link, sizeof(*guest.link), MADV_DONTDUMP);
	return true;
}

static void forbid_core_files(void)
{
	struct rlimit limit;

	if (getrlimit(RLIMIT_CORE, &limit))
		return;
	limit.rlim_cur = 0;
	setrlimit(RLIMIT_CORE, &limit);
}

int qemu_plugin_install(uint64_t plugin, const struct qemu_info *info, int argc, char **argv)
{
	if (argc != 1 || !choose_isa(info->target_name) || !map_link(argv[0]))
		return -1;
	forbid_core_files();
	queue_install();
	mappings_install();
	qemu_plugin_register_vcpu_init_cb(plugin, count_thread);
	qemu_plugin_register_vcpu_tb_trans_cb(plugin, blocks_translate);
	qemu_plugin_register_vcpu_syscall_cb(plugin, syscalls_enter);
	qemu_plugin_register_vcpu_syscall_ret_cb(plugin, syscalls_leave);
	atomic_store(&guest.link->greeted, 1);
	link_wake(&guest.link->greeted);
	return 0;
}
