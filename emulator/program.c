#include "emulator/program.h"

#include <stdio.h>
#include <unistd.h>

#include "base/array.h"
#include "base/file.h"
#include "symbols/binary.h"

static const struct {
	enum arch arch;
	const char *folder;
	const char *package;
} cross_sysroots[] = {
	{ ARCH_ARM64, "/usr/aarch64-linux-gnu", "libc6-arm64-cross" },
	{ ARCH_ARM, "/usr/arm-linux-gnueabihf", "libc6-armhf-cross" },
	{ ARCH_ARM, "/usr/arm-linux-gnueabi", "libc6-armel-cross" },
	{ ARCH_S390X, "/usr/s390x-linux-gnu", "libc6-s390x-cross" },
};

bool guest_search_path(const char *name, char path[PATH_MAX])
{
	const char *folders = getenv("PATH");
	struct stat status;

	for (const char *at = folders ? folders : "/bin:/usr/bin"; at;) {
		int length = (int)strcspn(at, ":");

		if (snprintf(path, PATH_MAX, "%.*s/%s", length ? length : 1, length ? at : ".",
			     name) < PATH_MAX &&
		    !stat(path, &status) && S_ISREG(status.st_mode) && !access(path, X_OK))
			return true;
		at = at[length] ? at + length + 1 : NULL;
	}
	return false;
}

static int locate(const char *name, char path[PATH_MAX], struct sonde_error *error)
{
	if (strchr(name, '/')) {
		if (snprintf(path, PATH_MAX, "%s", name) >= PATH_MAX)
			errno = ENAMETOOLONG;
		else if (!access(path, X_OK))
			return 0;
		return fail_system(error, errno, "cannot run '%s'", name);
	}
	if (guest_search_path(name, path))
		return 0;
	error_set(error, ENOENT, "cannot run '%s': there is no such command in PATH", name);
	if (!access(name, X_OK))
		error_remedy(error, "for the one in this folder, write ./%s", name);
	return -ENOENT;
}

static int refuse(const char *path, const char *what, const char *remedy, struct sonde_error *error)
{
	error_set(error, ENOEXEC, "cannot emulate '%s': it is %s", path, what);
	error_remedy(error, "%s", remedy);
	return -ENOEXEC;
}

static int refuse_other_format(const char *path, struct sonde_error *error)
{
	char start[2] = "";
	int fd = file_open_regular(path, NULL);

	if (fd >= 0) {
		file_read_at(fd, start, sizeof(start), 0);
		close(fd);
	}
	if (start[0] == '#' && start[1] == '!')
		return refuse(path, "a script", "name the Arm or s390x program that it runs",
			      error);
	return refuse(path, "not an ELF program", "name an arm64, 32-bit Arm or s390x program",
		      error);
}

static int check_header(struct guest_program *program, const GElf_Ehdr *header,
			struct sonde_error *error)
{
	static const char rebuild[] = "build it for arm64, 32-bit Arm or s390x";
	bool big_endian = header->e_ident[EI_DATA] == ELFDATA2MSB;
	bool wide = header->e_ident[EI_CLASS] == ELFCLASS64;
	enum arch arch = arch_from_elf(header->e_machine);
	const char *path = program->path;

	program->arch = arch;
	if (arch != ARCH_ARM64 && arch != ARCH_ARM && arch != ARCH_S390X) {
		if (arch != ARCH_UNKNOWN && arch == arch_of_host())
			return refuse(path, "a program for this machine", "leave out --emulate",
				      error);
		return refuse(path, "for an architecture that sonde does not emulate", rebuild,
			      error);
	}
	if (big_endian && arch != ARCH_S390X)
		return refuse(path, "for big-endian Arm", "build it little-endian", error);
	if (wide == (arch == ARCH_ARM) || big_endian != (arch == ARCH_S390X))
		return refuse(path, "for an ABI that sonde does not emulate", rebuild, error);
	if (header->e_type != ET_EXEC && header->e_type != ET_DYN)
		return refuse(path, "not an executable", "link it first", error);
	return 0;
}

/* Leaves it empty for a static program. */
static void read_loader(const struct binary *binary, char loader[PATH_MAX])
{
	GElf_Phdr segment;
	size_t length = 0;

	for (int i = 0; !length && gelf_getphdr(binary->elf, i, &segment); i++) {
		if (segment.p_type == PT_INTERP)
			length = binary_read(binary, segment.p_offset, loader,
					     MIN(segment.p_filesz, PATH_MAX - 1));
	}
	loader[length] = '\0';
}

static bool try_sysroot(struct guest_program *program, const char *folder, const char *loader)
{
	char path[2 * PATH_MAX];

	if (!folder || !realpath(folder, program->sysroot))
		return false;
	snprintf(path, sizeof(path), "%s/%s", program->sysroot, loader);
	return !access(path, R_OK);
}

static int use_given_sysroot(struct guest_program *program, const char *sysroot, const char *loader,
			     struct sonde_error *error)
{
	if (!try_sysroot(program, sysroot, ""))
		return fail_system(error, errno, "cannot use the sysroot '%s'", sysroot);
	if (try_sysroot(program, sysroot, loader))
		return 0;
	error_set(error, ENOENT, "cannot emulate '%s': its loader %s is not in %s", program->path,
		  loader, sysroot);
	error_remedy(error, "give --sysroot the folder that stands for the program's /");
	return -ENOENT;
}

static int find_sysroot(struct guest_program *program, const char *loader,
			struct sonde_error *error)
{
	const char *package = NULL;

	if (try_sysroot(program, getenv("QEMU_LD_PREFIX"), loader))
		return 0;
	for (size_t i = 0; i < COUNT_OF(cross_sysroots); i++) {
		if (cross_sysroots[i].arch != program->arch)
			continue;
		if (try_sysroot(program, cross_sysroots[i].folder, loader))
			return 0;
		package = package ? package : cross_sysroots[i].package;
	}
	if (try_sysroot(program, "/", loader))
		return 0;
	error_set(error, ENOENT, "cannot emulate '%s': its loader %s is missing", program->path,
		  loader);
	error_remedy(error,
		     "name its root folder with --sysroot, install %s, or link it statically",
		     package);
	return -ENOENT;
}

int guest_program_find(struct guest_program *program, const char *name, const char *sysroot,
		       struct sonde_error *error)
{
	struct binary binary = { 0 };
	char loader[PATH_MAX];
	int result = locate(name, program->path, error);

	if (result)
		return result;
	result = binary_open(&binary, program->path);
	if (result == -ENOEXEC)
		return refuse_other_format(program->path, error);
	if (result)
		return fail_system(error, result, "cannot run '%s'", name);
	result = check_header(program, &binary.header, error);
	read_loader(&binary, loader);
	binary_close(&binary);
	program->sysroot[0] = '\0';
	if (result || (!sysroot && !loader[0]))
		return result;
	return sysroot ? use_given_sysroot(program, sysroot, loader, error)
		       : find_sysroot(program, loader, error);
}
